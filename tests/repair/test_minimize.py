from hypothesis import given
from hypothesis import strategies as st

from epl_run.repair.minimize import smallest

CHECK = (
    "sh",
    "-c",
    "echo ran >>trace.txt; grep -q on b.txt && grep -q on d.txt || { echo error: switched off; exit 1; }",
)
SWITCHES = [f"{name}.txt" for name in "abcde"]


def project_with_five_edits(sandbox):
    project = sandbox.project(files=dict.fromkeys(SWITCHES, "off\n"))
    project.cycle(CHECK, dict.fromkeys(SWITCHES, "on\n"))
    assert sandbox.only_fix()["files"] == SWITCHES
    return project


def test_the_smallest_passing_set_becomes_the_fix(sandbox):
    project = project_with_five_edits(sandbox)
    listing = "find . -type f -printf '%p %T@ %s\\n' | sort"
    untouched = project.sh(listing)
    assert project.epl("minimize").returncode == 0
    fix = sandbox.only_fix()
    assert fix["files"] == ["b.txt", "d.txt"]
    assert fix["proven"] is True
    assert "a.txt" not in fix["diff"]
    assert "a.txt" in fix["full_diff"]
    assert project.sh(listing) == untouched


def test_the_cap_on_runs_holds(sandbox):
    result = project_with_five_edits(sandbox).ask("minimize", "--max-runs", "3")
    assert result["runs"] == 3
    assert result["capped"] is True
    assert {"b.txt", "d.txt"} <= set(result["files"])


def test_nothing_is_proven_if_the_copy_does_not_fail_without_the_changes(sandbox):
    project = sandbox.project(files={"a.txt": "1\n"})
    project.teach("error: flaky", {"a.txt": "2\n"})
    assert "passes even without" in project.epl("minimize").stderr
    assert not sandbox.only_fix()["proven"]


def test_a_build_tool_is_not_fooled_by_what_it_built_before(sandbox):
    makefile = "app: a.c\n\tcc -o app a.c{}\n"
    source = "#include <math.h>\nint main(int n) { return sqrt(n); }\n"
    project = sandbox.project(files={"a.c": source, "Makefile": makefile.format("")})
    project.cycle(("make",), {"Makefile": makefile.format(" -lm"), "b.c": "int b;\n", "data.json": "{}\n"})
    assert project.ask("minimize")["files"] == ["Makefile"]


@given(st.sets(st.integers(0, 11), min_size=1))
def test_delta_debugging_finds_exactly_what_is_needed(needed):
    found = smallest(list(range(12)), passes=needed.issubset)
    assert set(found) == needed


def test_another_errors_fix_does_not_become_part_of_this_one(sandbox):
    source = "def test_dump():\n    assert json.dumps(1)\n\n\ndef test_label():\n    n = 1\n    assert 'a' + n\n"
    project = sandbox.project(files={"test_shop.py": source}, git=True)
    mended = "import json\n" + source.replace("+ n", "+ str(n)")
    project.cycle(("pytest", "-q", "-p", "no:cacheprovider"), {"test_shop.py": mended})
    fix = project.ask("minimize", "err-002")
    assert fix["proven"] is True
    assert fix["summary"] == "Change `n` to `str(n)` in test_label() in test_shop.py"
