"""What a run tells of: its fixes, one hint, or nothing."""

import pytest

from epl_run.model import Error, Fix, Pattern, Suggestion
from epl_run.project import Project
from epl_run.recall import voices
from support import BROKEN, EPL

APP = ("python", "app.py")
HINT = "epl: a similar error was mended before (err-001), but that fix may not fit here. See: epl last\n"


def checked(name, shown=None, **fields):
    return Suggestion(Pattern(name), Fix(name, uid=name), Error("error: no tea"), "high", "", shown=shown, **fields)


def told(*rankings):
    return [(each.pattern.id, each.shown) for each in voices.as_told(list(rankings))]


def test_each_error_gets_one_fix_and_a_promise_comes_first():
    first = [checked("a", "fix"), checked("b", "fix")]
    second = [checked("c", "fix", is_promised=True)]
    third = [checked("d", "hint")]
    assert told(first, second, third) == [("c", "fix"), ("a", "fix"), ("b", None), ("d", None)]


def test_there_is_one_hint_and_only_for_the_first_error():
    assert told([checked("a", "hint"), checked("b", "hint")]) == [("a", "hint"), ("b", None)]
    assert told([], [checked("c", "hint")]) == [("c", None)]
    assert told([checked("a", "hint")], [checked("c", "fix")]) == [("c", "fix"), ("a", None)]


def candidates(count, **fix_fields):
    error = Error("error: the kettle is empty")
    fixes = [Fix(f"Way {number}", uid=str(number), error=error, **fix_fields) for number in range(count)]
    return [Suggestion(Pattern("err-001"), fix, error, "high", "", kinship="same") for fix in fixes]


def count_checked(results):
    return sum("not checked" not in (each.doubt or "") for each in results)


def test_the_checks_of_an_error_and_of_a_run_are_bounded(sandbox):
    checker = voices.Checker(Project(str(sandbox.project().path)), "")
    of_three_errors = [candidates(12, example=str(number)) for number in range(3)]
    assert [count_checked(checker.check_in_turn(each)) for each in of_three_errors] == [8, 8, 0]


def test_checking_stops_at_a_promise(sandbox):
    checker = voices.Checker(Project(str(sandbox.project().path)), "")
    assert count_checked(checker.check_in_turn(candidates(3, commands=("mkdir water",)))) == 1


def test_a_fix_is_worded_for_here_and_the_json_has_its_patch(sandbox, taught):
    project = sandbox.project("blog", {"src/menu.py": "print(os.sep)\n"})
    assert project.fails("python", "src/menu.py").split("\n\n")[-1].splitlines() == [
        "Known error pattern found (err-001, seen 2 times):",
        "  Error: NameError - name 'os' is not defined",
        "  Usual fix: Add `import os` to menu.py",
        "  Last fix applied: Added `import json` (app.py in shop, just now)",
        "  This comes from an earlier fix, so check it. Try: epl apply",
    ]
    (suggestion,) = project.ask("last")["suggestions"]
    expected = {"shown": "fix", "advice": "Add `import os` to menu.py", "commands": [], "doubt": None, "guess": False}
    assert {key: suggestion[key] for key in expected} == expected
    project.call(["git", "apply"], input=suggestion["patch"])
    project.passes("python", "src/menu.py")


def test_one_stored_fix_gets_a_line_for_each_error_that_it_mends(sandbox, taught):
    files = {"test_a.py": "def test_a():\n    os.sep\n", "test_b.py": "def test_b():\n    sys.argv\n"}
    project = sandbox.project("blog", files)
    said = project.fails("pytest")
    advice = [each["advice"] for each in project.ask("last")["suggestions"]]
    assert sorted(advice) == ["Add `import os` to test_a.py", "Add `import sys` to test_b.py"]
    assert f"  Also err-001: {advice[1]}\n" in said
    for _ in advice:
        assert project.epl("apply", "err-001", "--yes").returncode == 0
    project.passes("pytest")


@pytest.fixture
def hinted(sandbox):
    """A project that has just had a hint."""
    project = sandbox.project()
    project.epl("save", "--error", "error: the kettle 'a' has no water in it", "--fix", "Fill it")
    assert project.fail_with("error: the kettle 'b' has no water in it").endswith(f"in it\n{HINT}")
    return project


def test_a_hint_is_no_reminder_no_annotation_and_no_shown_fix(sandbox, hinted):
    again = hinted.fail_with("error: the kettle 'b' has no water in it", env={"GITHUB_ACTIONS": "true"})
    assert again.endswith(f"in it\n{HINT}")
    assert '"kind":"suggestion"' not in (sandbox.store / "history.jsonl").read_text()
    assert hinted.ask("last")["suggestions"][0]["shown"] == "hint"
    assert "Only a hint: " in hinted.epl("last").stdout


def test_a_rejected_hint_has_not_failed(sandbox, hinted):
    assert hinted.ask("reject")["rejected"] == "err-001.1"
    assert '"rejected"' not in (sandbox.store / "history.jsonl").read_text()
    assert sandbox.only_fix()["failed"] == 0
    assert "err-" not in hinted.fail_with("error: the kettle 'b' has no water in it")
    (suggestion,) = hinted.ask("last")["suggestions"]
    assert (suggestion["shown"], suggestion["doubt"]) == (None, "you rejected it")


def test_a_fix_that_is_stored_after_a_hint_takes_its_place(hinted):
    hinted.epl("save", "--error", "error: the kettle 'b' has no water in it", "--fix", "Top it up")
    assert [(each["advice"], each["shown"]) for each in hinted.ask("last")["suggestions"]] == [
        ("Top it up", "fix"),
        ("Fill it", None),
    ]


def test_a_command_that_apply_cannot_run_is_not_promised(sandbox):
    project = sandbox.project()
    project.epl("save", "--error", "error: TEA_KIND is not set", "--fix", "Ran: export TEA_KIND=green")
    said = project.fail_with("error: TEA_KIND is not set")
    assert "Usual fix: Run `export TEA_KIND=green`" in said
    assert "Try: epl apply" not in said


def test_a_secret_in_a_stored_command_is_masked(sandbox):
    project = sandbox.project()
    project.epl("save", "--error", "error: the login has expired", "--fix", "Ran: login oolong-and-sencha")
    env = {"LOGIN_TOKEN": "oolong-and-sencha"}
    assert "oolong" not in project.fail_with("error: the login has expired", env=env)
    assert project.ask("last", env=env)["suggestions"][0]["commands"] == ["login [REDACTED]"]


def test_the_tools_own_fix_gets_one_line_that_offers_to_apply_it(sandbox):
    command = ("gcc", "-c", "app.c")
    sandbox.project("one", {"app.c": "bool on;\n"}).cycle(command, {"app.c": "#include <stdbool.h>\nbool on;\n"})
    project = sandbox.project("two", {"app.c": "int n;\nbool ready(void);\n"})
    bare = project.call(command).stderr
    offer = "Known error pattern found (err-001): the tool's fix fits here. Try: epl apply\n"
    assert project.fails(*command) == bare + offer
    assert project.epl("apply", "--yes").returncode == 0
    project.passes(*command)


def test_the_tools_own_fix_gets_nothing_if_it_cannot_be_applied(sandbox):
    project = sandbox.project()
    project.epl("save", "--error", "error: TEA_KIND is not set", "--fix", "Ran: export TEA_KIND=green")
    assert "err-" not in project.fail_with("To go on, run `export TEA_KIND=green`\n\nerror: TEA_KIND is not set")
    (suggestion,) = project.ask("last")["suggestions"]
    assert (suggestion["shown"], suggestion["doubt"]) == (None, "the tool has printed this fix itself")


@pytest.mark.parametrize("words", [["list"], ["show", "1"], ["last"], ["log"], ["stats"], ["guard"], ["insights"]])
def test_people_read_real_names(taught, words):
    taught.write({"app.py": BROKEN})
    taught.fails(*APP)
    assert "[identifier]" not in taught.call([EPL, *words]).stdout


def test_an_error_on_a_line_that_the_first_broke_off_gets_no_fix(sandbox, taught):
    files = {
        "shop/__init__.py": "from .setup import *\n\nsetup.start()\n",
        "shop/setup.py": "def start():\n    raise OSError('no tea')\n",
        "test_a.py": "import shop\n",
        "test_b.py": "import shop\n",
    }
    project = sandbox.project("blog", files)
    done = project.run("pytest")
    assert "NameError: name 'setup' is not defined" in done.stdout
    assert "err-001" not in done.stderr
