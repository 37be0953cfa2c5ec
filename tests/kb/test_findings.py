"""Findings from tools' output become entries. The fixtures' labels are model-labelled."""

import json
import time

import pytest

from epl_run.diagnostics.reading import Reading
from epl_run.kb import checkers, gate, rules, sightings
from epl_run.kb.own_code import OwnCode
from epl_run.project import Project
from support import REPOSITORY, fake_secret

FINDINGS = REPOSITORY / "tests/fixtures/findings"
CASES = {
    f"{path.stem}-{case['name']}": case
    for path in sorted(FINDINGS.glob("*.json"))
    for case in json.loads(path.read_text())["cases"]
}
RUFF = ("ruff", "check", "--no-cache", "--select", "E,N,S,F", ".")


def bare(name):
    return f"def {name}(path):\n    try:\n        return open(path)\n    except:\n        return None\n"


def replay(project, case):
    project.write(case["files"] | {"../output": case["pipe"].replace("<ROOT>", str(project.path))})
    return project.run("sh", "-c", f"cat ../output; exit {case['exit']}")


def entries(sandbox):
    return sorted(sandbox.ask("kb", "query"), key=lambda entry: entry["id"])


@pytest.mark.parametrize("form", ["pipe", "terminal"])
@pytest.mark.parametrize("name", CASES)
def test_every_finding_is_read(name, form, sandbox):
    case = CASES[name]
    root = str(sandbox.project(files=case["files"]).path)
    output = case[form].replace("<ROOT>", root).encode()
    reading = Reading(output, Project(root), root, tuple(case["argv"]))
    found = list(sightings.in_output(reading))
    is_announced = case["exit"] or gate.may_hold_findings(output)
    if checked := checkers.in_output(reading, OwnCode(Project(root), root, ()), case["exit"] == 0).found:
        found += checked
        is_announced = gate.rows_in(output)
        assert case["expect"].get("tool", checked[0].tool) in {checked[0].tool, checked[-1].tool}
    expected = case["expect"]["findings"]
    assert sorted((each.test or each.code, each.file, each.line) for each in found) == sorted(
        (each.get("rule") or each["test"].replace("::", "."), each["file"], each["line"]) for each in expected
    )
    assert is_announced or not expected


@pytest.mark.parametrize(
    "name", [name for name, case in CASES.items() if name.startswith(("bandit", "gosec", "tfsec", "npm"))]
)
def test_a_security_finding_makes_an_entry_at_once_whatever_the_status(name, sandbox):
    project, case = sandbox.project(), CASES[name]
    done = replay(project, case)
    made = entries(sandbox)
    assert done.returncode == case["exit"]
    assert len(made) == len({each.get("package") or each["rule"] for each in case["expect"]["findings"]})
    assert {entry["class"] for entry in made} <= {"security"}
    assert len(done.stderr.splitlines()) == done.stderr.count("new antipattern KB-001") == bool(made)
    assert replay(project, case).stderr == ""
    assert entries(sandbox) == made


@pytest.mark.parametrize(
    ("language", "rule", "message", "expected"),
    [
        ("python", "E722", "", "error-handling"),
        ("python", "N802", "", "naming"),
        ("python", "PERF401", "", "performance"),
        ("python", "S608", "", "security"),
        ("python", "SIM101", "", "duplication"),
        ("python", "ERA001", "", "architecture"),
        ("python", "PT011", "", "testing"),
        ("python", "ANN001", "", "type-safety"),
        ("python", "E501", "", None),
        ("python", "I001", "", None),
        ("javascript", "@typescript-eslint/no-explicit-any", "", "type-safety"),
        ("javascript", "max-len", "", None),
        ("javascript", "max-params", "", "architecture"),
        ("javascript", "security/detect-eval-with-expression", "", "security"),
        ("go", "errcheck", "", "error-handling"),
        ("go", "gofmt", "", None),
        ("terraform", "aws_instance_invalid_type", "", "type-safety"),
        ("ruby", "Lint/SuppressedException", "Do not suppress exceptions", "error-handling"),
        ("ruby", "Layout/X", "Trailing whitespace detected", None),
    ],
)
def test_class_of_a_rule(language, rule, message, expected):
    assert rules.class_of(language, rule, message) == expected


def test_a_habit_needs_three_findings_in_more_than_one_file(sandbox):
    project = sandbox.project(files={"a.py": bare("one") + bare("two") + bare("three")})
    assert [project.fails(*RUFF) for _ in range(3)] == [""] * 3
    assert entries(sandbox) == []
    project.write({"b.py": bare("four")})
    assert project.fails(*RUFF).startswith("epl: new antipattern KB-001: Do not use bare `except`.")
    (entry,) = entries(sandbox)
    assert (entry["class"], entry["language"], entry["source"]) == ("error-handling", "python", "ruff")
    assert (entry["occurrence_count"], entry["confidence"], entry["tags"]) == (4, "medium", ["E722", "ruff"])
    assert entry["description"] == "Do not use bare `except`. Catch the exceptions that you expect, by name."


@pytest.fixture
def habit(sandbox):
    project = sandbox.project(files={"a.py": bare("one") + bare("two"), "b.py": bare("three")})
    project.fails(*RUFF)
    return project


def test_findings_that_only_moved_count_nothing(sandbox, habit):
    habit.fails(*RUFF[:-1], "b.py")
    habit.write({"a.py": "# Files.\n" + habit.read("a.py").replace("except:", "except:  # hm"), "b.py": None})
    habit.write({"c.py": bare("three")})
    assert habit.fails(*RUFF) == ""
    assert entries(sandbox)[0]["occurrence_count"] == 3


def test_a_new_finding_shows_the_advice_once_a_day(sandbox, habit):
    said = []
    for number, hours in enumerate((0, 1, 25)):
        habit.write({f"more{number}.py": bare("more")})
        said.append(habit.fails(*RUFF, env={"EPL_NOW": str(time.time() + hours * 3600)}))
    advice = "epl: antipattern KB-001 again: Do not use bare `except`. Catch the exceptions that you expect, by name.\n"
    assert said == [advice, "", advice]
    assert entries(sandbox)[0]["occurrence_count"] == 6


def test_the_example_is_the_users_own_fix_and_not_a_suppression(sandbox, habit):
    habit.write({"b.py": bare("three").replace("except:", "except:  # noqa")})
    habit.fails(*RUFF)
    assert entries(sandbox)[0]["example_after"] is None
    habit.write({"a.py": habit.read("a.py").replace("except:", "except OSError:")})
    assert habit.passes(*RUFF) == ""
    (entry,) = entries(sandbox)
    assert (entry["example_before"], entry["example_after"]) == ("except:", "except OSError:")
    habit.write({"a.py": bare("one")})
    habit.fails(*RUFF)
    assert entries(sandbox)[0]["occurrence_count"] == 4


def test_an_example_comes_from_a_tool_that_never_fails_and_holds_no_secret(sandbox):
    secret, command = fake_secret("", 9, "plainword"), (*RUFF, "--exit-zero")
    project = sandbox.project(files={"a.py": f'import os\nos.sync()\ndef ok(pwd):\n    return pwd == "{secret}"\n'})
    assert "new antipattern" in project.passes(*command)
    project.write({"a.py": 'import os\nos.sync()\ndef ok(pwd):\n    return pwd == os.getenv("PW")\n'})
    project.passes(*command)
    assert entries(sandbox)[0]["example_before"] == 'return pwd == "…"'
    assert sandbox.files_holding(secret) == []


def test_formatting_is_no_antipattern(sandbox):
    project = sandbox.project(files={f"{name}.py": f"x = {'1 + ' * 40}1\n" for name in "abcd"})
    assert project.fails(*RUFF) == ""
    assert entries(sandbox) == []


def test_names_that_differ_are_left_out_of_the_title(sandbox):
    sandbox.project(files={f"{name}.py": f"def Get{name}():\n    pass\n" for name in "abc"}).fails(*RUFF)
    assert [(e["class"], e["title"]) for e in entries(sandbox)] == [("naming", "Function name `…` should be lowercase")]


def test_tests_that_fail_alike_in_several_files(sandbox):
    test = "def test_{0}():\n    assert {{}}['{0}']\n"
    files = {"test_a.py": test.format("one") + test.format("two"), "test_b.py": test.format("three")}
    project, command = sandbox.project(files=files), ("pytest", "-q", "-p", "no:cacheprovider")
    assert "new antipattern KB-001: KeyError: '…'" in project.fails(*command)
    project.fails(*command)
    project.write({name: text.replace("{}[", "[") for name, text in files.items()})
    project.passes(*command)
    (entry,) = entries(sandbox)
    assert (entry["class"], entry["occurrence_count"]) == ("testing", 3)
    assert entry["example_before"].startswith("assert {}[") and entry["example_after"].startswith("assert [")


def test_a_review_of_the_same_concern_makes_it_high_confidence(sandbox, habit):
    words = ("--language", "python", "--title", "Do not use a bare except", "--description", "It hides real errors.")
    assert habit.epl("kb", "add", *words, "--source", "review").stdout == "KB-001\n"
    assert [(e["confidence"], e["occurrence_count"]) for e in entries(sandbox)] == [("high", 4)]


def test_entries_reach_insights_and_preflight(sandbox, habit):
    assert [i["evidence"] for i in habit.ask("insights") if i["kind"] == "antipattern"] == [
        "KB-001, seen 3 times by ruff"
    ]
    assert "Avoid: Do not use bare `except`" in habit.epl("preflight", "--", "make").stdout
    other = sandbox.project("site", {"index.js": ""})
    assert "Avoid" not in other.epl("preflight", "--", "make").stdout


def test_a_broken_knowledge_base_costs_one_line_and_loses_no_finding(sandbox):
    (path := sandbox.store / "knowledge_base.toml").write_text("[[entries]\n")
    project = sandbox.project(files={"a.py": "eval(input())\n"})
    assert len(project.passes(*RUFF, "--exit-zero").splitlines()) == 1
    assert "line 1" in project.epl("doctor").stdout
    assert path.read_text() == "[[entries]\n"
    path.unlink()
    assert "new antipattern" in project.passes(*RUFF, "--exit-zero")


def test_forgetting_a_pattern_takes_its_text_out_of_the_knowledge_base(sandbox):
    project = sandbox.project(files={f"{name}.py": "print(marmalade)\n" for name in "abc"})
    project.cycle(RUFF, {f"{name}.py": "print('marmalade')\n" for name in "abc"})
    assert "knowledge_base.toml" in sandbox.files_holding("marmalade")
    project.epl("forget", "err-001", "--yes")
    assert sandbox.files_holding("marmalade") == []
    assert entries(sandbox)[0]["occurrence_count"] == 3


@pytest.mark.parametrize("tool", ["ruff", "bandit"])
def test_sarif(tool, sandbox):
    project = sandbox.project()
    first = project.ask("import", str(FINDINGS / f"{tool}.sarif"))
    made = entries(sandbox)
    assert first["created"] == [entry["id"] for entry in made]
    assert {entry["class"] for entry in made} == ({"security", "error-handling"} if tool == "ruff" else {"security"})
    assert project.ask("import", str(FINDINGS / f"{tool}.sarif"))["matched"] == []
    assert entries(sandbox) == made


def test_sarif_and_a_run_of_the_same_tool_count_once(sandbox, habit):
    habit.write({"../report": habit.call([*RUFF, "--output-format", "sarif"]).stdout})
    assert habit.ask("import", "../report")["findings"] == 3
    assert entries(sandbox)[0]["occurrence_count"] == 3


def test_sarif_cannot_have_a_file_outside_the_project_read(sandbox):
    project = sandbox.project(files={"../private.py": "marmalade = 1\n"})
    results = [
        {
            "ruleId": "sql",
            "message": {"text": "SQL injection"},
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": 1}}}],
        }
        for uri in ("../private.py", f"file://{sandbox.folder}/private.py")
    ]
    project.write({"report": json.dumps({"runs": [{"tool": {"driver": {"name": "Scan"}}, "results": results}]})})
    assert project.ask("import", "report")["created"] == ["KB-001"]
    assert sandbox.files_holding("marmalade") == []


def test_a_worktree_or_a_report_from_ci_counts_nothing_again(sandbox):
    project = sandbox.project(files={"a.py": bare("one") + bare("two"), "b.py": bare("three")}, git=True)
    project.fails(*RUFF)
    project.sh("git worktree add -q ../branch")
    sandbox.project("branch").fails(*RUFF)
    report = project.call([*RUFF, "--output-format", "sarif"]).stdout
    project.write({"../report": report.replace(str(project.path), "/builds/shop")})
    project.epl("import", "../report")
    assert entries(sandbox)[0]["occurrence_count"] == 3


def test_a_flagged_string_does_not_come_out_in_a_neighbours_example(sandbox):
    secret, command = fake_secret("", 9, "plainword"), (*RUFF, "--exit-zero", "--quiet")
    source = "import ast\nast.parse(input())\ndef run(token):\n    if token == {}:\n        return {}(token)\n"
    project = sandbox.project(files={"a.py": source.format(repr(secret), "eval")})
    project.passes(*command)
    project.write({"a.py": source.format("input()", "ast.literal_eval")})
    project.passes(*command)
    assert [bool(entry["example_after"]) for entry in entries(sandbox)] == [True, True]
    assert sandbox.files_holding(secret) == []


def test_go_tests_of_one_file_name_are_told_apart_by_their_package(sandbox):
    project = sandbox.project(files={f"{name}/handler_test.go": "" for name in "abc"})
    failed = (
        "--- FAIL: TestGet (0.00s)\n    handler_test.go:7: no route for the order\nFAIL\nFAIL\texample.com/m/{}\t0.1s\n"
    )
    assert "new antipattern" in project.fail_with("".join(map(failed.format, "abc")))
    assert [error["file"] for error in project.ask("last")["errors"]] == [f"{name}/handler_test.go" for name in "abc"]
