"""Real cycles under an injected clock. The expected figures are worked out in the comments."""

import json

import pytest
from reporting import APP, at

from epl_run.store import history, spool
from support import BROKEN, MENDED

FIGURES = [
    "first_attempt_success_rate",
    "average_revisions",
    "error_recurrence_rate",
    "time_accuracy",
    "correction_rate",
]


def test_no_evidence_gives_no_figures(sandbox):
    stats = sandbox.ask("stats")
    for name in FIGURES:
        assert stats[name] is None
    assert sandbox.epl("stats").stdout.count("not enough data") == 5
    assert sandbox.ask("log") == sandbox.ask("insights") == sandbox.ask("guard", "list") == []


def test_the_five_figures(sandbox):
    project = sandbox.project(files={"app.py": "print(1)\n"})
    project.passes(*APP, **at(0))  # task 1: at once
    project.write({"app.py": BROKEN})
    project.epl("run", "--estimate", "5m", "--", *APP, **at(1))
    project.fails(*APP, **at(2))  # no change, so no revision
    project.write({"app.py": f"x = 1\n{BROKEN}"})
    project.fails(*APP, **at(5))
    project.write({"app.py": MENDED})
    project.passes(*APP, **at(11))  # task 2: two revisions, 10 minutes against 5
    project.fails("grep", "nothing", "app.py", **at(12))  # an answer, and no task
    other = sandbox.project("other", {"app.py": BROKEN})
    other.fails(*APP, **at(120))  # a new sitting; one suggestion shown
    other.epl("reject", **at(121))
    other.write({"app.py": MENDED})
    other.passes(*APP, **at(125))  # task 3: one revision, 5 minutes against the earlier 10
    stats = sandbox.ask("stats")
    assert stats["first_attempt_success_rate"] == pytest.approx(1 / 3, rel=0.02)
    assert stats["average_revisions"] == pytest.approx(3 / 3, rel=0.02)
    assert stats["error_recurrence_rate"] == pytest.approx(1 / 2, rel=0.02)
    assert stats["time_accuracy"] == pytest.approx((2 + 0.5) / 2, rel=0.02)
    assert stats["correction_rate"] == pytest.approx(1, rel=0.02)
    assert stats["errors_by_category"] == {"runtime": 2}
    assert stats["seconds_lost"] == pytest.approx(900, rel=0.02)

    for only_task_3 in (["--sitting"], ["--project", "other"], ["--since", "2026-12-25T10:00:00+00:00"]):
        narrowed = sandbox.ask("stats", *only_task_3)
        assert narrowed["first_attempt_success_rate"] == 0
        assert narrowed["average_revisions"] == 1
        assert narrowed["error_recurrence_rate"] == 1
    assert project.ask("stats", "--project")["tasks"] == 2
    assert "| shop | python app.py | no | 2 | 10 min |" in sandbox.epl("stats", "--format", "markdown").stdout
    assert "missed" in sandbox.epl("stats").stdout


def test_recurrence_looks_at_the_last_ten_sittings(sandbox):
    project = sandbox.project(files={"a.x": "0"})
    for hour in range(2):
        project.fail_with("error: old news", **at(hour * 60))
        project.write({"a.x": str(hour + 1)})
        project.now_passes(**at(hour * 60 + 1))
    for hour in range(2, 11):
        project.now_passes(**at(hour * 60))
    assert sandbox.ask("stats")["error_recurrence_rate"] == 1  # only the second cycle is in them


def test_a_cycle_closed_by_save_is_still_one_task(sandbox):
    project = sandbox.project()
    project.fail_with("error: stuck")
    project.epl("save", "--fix", "Wait")
    project.now_passes()
    stats = sandbox.ask("stats")
    assert stats["tasks"] == 1
    assert stats["first_attempt_success_rate"] == 0
    assert stats["average_revisions"] == 1


def test_the_log(sandbox):
    project = sandbox.project(files={"app.py": "if x\n"})
    project.fails(*APP, **at(0))
    project.fails(*APP, **at(10))
    project.write({"app.py": "pass\n"})
    project.fails("sh", "-c", "echo error: No module named x; test -d x", **at(11))
    project.passes("mkdir", "x", **at(12))
    project.passes("sh", "-c", "echo error: No module named x; test -d x", **at(13))
    project.passes(*APP, **at(300))
    first, second = project.ask("log", **at(301))
    assert first["id"] == "ERR-2026-1225-001"
    assert first["taxonomy"] == "Execution: syntax"
    assert first["severity"] == "minor"
    assert first["seen_before"] is False
    assert first["seconds_lost"] == pytest.approx(600, abs=10)  # the five idle hours are left out
    assert second["id"] == "ERR-2026-1225-002"
    assert second["taxonomy"] == "Process: skipped step"
    assert second["resolution"] == "Ran: mkdir x"
    assert "mkdir x" in second["prevention"]


@pytest.mark.parametrize(
    ("lines_kept", "severity", "asks_for_cause", "guardrails"),
    [(0, "critical", True, 1), (8, "major", True, 0), (18, "minor", False, 0)],
)
def test_severity_follows_the_rework(sandbox, lines_kept, severity, asks_for_cause, guardrails):
    old = [f"old_{n} = {n}\n" for n in range(20)]
    new = [f"completely_different_{n} = {n}\n" for n in range(20)]
    project = sandbox.project(files={"a.py": "".join(old)})
    project.teach("error: wrong design", {"a.py": "".join(old[:lines_kept] + new[lines_kept:])})
    assert project.ask("log")[0]["severity"] == severity
    assert ("--root-cause" in project.epl("log").stdout) == asks_for_cause
    assert len(project.ask("guard")) == guardrails


def test_a_long_cycle_is_major_and_yields_a_checklist_item(sandbox):
    project = sandbox.project(files={"app.py": BROKEN})
    for minute in (0, 20):
        project.fails(*APP, **at(minute))
    project.write({"app.py": MENDED})
    project.passes(*APP, **at(40))
    checklist = json.loads(project.epl("preflight", "--json", "--", *APP).stdout)
    assert "major" in checklist["items"][0]["evidence"]


def test_style_only_is_cosmetic(sandbox):
    project = sandbox.project(files={"a.py": "x=1\n"})
    project.teach("a.py:1:2: E225 missing whitespace around operator", {"a.py": "x = 1\n"})
    assert project.ask("log")[0]["severity"] == "cosmetic"


def test_an_entry_can_be_corrected(sandbox, taught):
    name = taught.ask("log")[0]["id"]
    by_flags = taught.epl("log", "edit", name, "--taxonomy", "wrong assumption", "--root-cause", "<b>a|b</b>")
    assert by_flags.returncode == 0
    assert taught.epl("log", "edit", name, env={"EDITOR": "sed -i s/minor/major/"}).returncode == 0
    assert taught.epl("log", "edit", name, "--severity", "dire").returncode == 2
    entry = taught.ask("log")[0]
    assert entry["taxonomy"] == "Comprehension: wrong assumption"
    assert entry["severity"] == "major"
    assert "&lt;b&gt;a\\|b&lt;/b&gt;" in taught.epl("log", "--format", "markdown").stdout


def test_the_history_is_bounded(sandbox, monkeypatch):
    monkeypatch.setitem(history.MAX_ROWS, "runs", 5)
    for number in range(20):
        spool.add(
            "run", at=number, seconds=0, root="/p", cwd="/p", command=["x"], key="x", exit=0, outcome="pass", cycle=None
        )
    assert history.rows("SELECT min(at), count(*) FROM runs") == [(15, 5)]


def test_an_error_that_came_second_in_its_cycle_has_been_seen(sandbox):
    project = sandbox.project()
    project.fail_with("error: the valve is stuck")
    for number in range(2):
        project.write({"a.ini": f"valve {number}\n"})
        project.teach("error: the disk quota is used up", {"b.ini": f"quota {number}\n"})
    assert [entry["seen_before"] for entry in sandbox.ask("log")] == [False, True]


def test_a_fix_made_across_an_idle_gap_has_no_time_accuracy(sandbox):
    project = sandbox.project(files={"check": "exit 1"})
    project.epl("run", "--estimate", "1h", "--", "sh", "check", env={"EPL_NOW": "1800000000"})
    project.write({"check": "true"})
    project.passes("sh", "check", env={"EPL_NOW": "1800003600"})
    assert sandbox.ask("stats")["time_accuracy"] is None
