"""What `epl why` lists, and in which order."""

import time

import pytest
from causing import CART, CHECK, PYTEST, RENAMED_KEY, SHOP, WRONG_TOTAL, commit, edit, passing, pull, suspects, why


def test_the_hunk_that_the_check_runs_comes_before_harmless_ones(passed):
    passed.write(WRONG_TOTAL)
    edit(passed, "cart.py", "text.title()", "text.capitalize()")
    edit(passed, "cart.py", "import json\n", "# Prices are in cents.\nimport json\n")
    edit(passed, "tax.py", "20", "21")
    edit(passed, "README.md", "shop", "small shop")
    first, *others = suspects(passed)
    assert first == {
        "kind": "edit",
        "summary": "Change `sum(prices)` to `max(prices)` in total() in cart.py",
        "reason": "the failing code runs this",
        "file": "cart.py",
        "line": 6,
        "diff": first["diff"],
        "commit": None,
        "proven": False,
    }
    assert "-    return sum(prices)\n+    return max(prices)\n" in first["diff"] and "capitalize" not in first["diff"]
    assert [other["reason"] for other in others[:2]] == [
        "the failing code may reach this",
        "the failing code never imports this file",
    ]
    assert len(others) == 4


def test_the_document_has_the_command_the_error_and_the_time(passed):
    passed.write(WRONG_TOTAL)
    passed.fails(*CHECK)
    document = why(passed)
    assert (document["command"], document["error"]["file"]) == (list(CHECK), "check.py")
    assert document["last_passed_at"].startswith(time.strftime("%Y-", time.gmtime()))


def test_the_text_gives_each_reason_and_diff(passed):
    passed.write(WRONG_TOTAL | {"README.md": "A \x1b]0;x\x07 [red]shop.\n"})
    passed.fails(*CHECK)
    shown = passed.epl("why").stdout
    assert "It passed just now. Since then, the likeliest cause first:" in shown
    assert "cart.py:5  the failing code runs this" in shown and "+    return max(prices)" in shown
    assert "\x1b" not in shown and "[red]" in shown


def test_a_name_that_went_is_found_far_from_the_error(passed):
    edit(passed, "cart.py", "def total", "def sum_of")
    edit(passed, "cart.py", '["retries"]', '.get("retries")')
    assert suspects(passed)[0]["reason"] == "it changes a name that the error gives"


def test_work_that_was_there_at_the_pass_is_no_suspect(passed):
    edit(passed, "cart.py", "text.title()", "text.upper()")
    passed.write({"notes.py": "x = 1\n"})
    passing(passed)
    commit(passed, "Shout")
    edit(passed, "cart.py", "sum(prices)", "max(prices)")
    assert [suspect["line"] for suspect in suspects(passed)] == [5]


def test_an_edit_made_after_the_error_came_is_listed_last(passed):
    passed.write(WRONG_TOTAL)
    passed.fails(*CHECK)
    edit(passed, "check.py", "[1, 2]", "[2, 1]")
    assert [(each["file"], each["reason"]) for each in suspects(passed)][1] == ("check.py", "it came after the error")


def test_an_edit_made_after_the_failure_is_no_suspect(passed):
    passed.write(WRONG_TOTAL)
    passed.fails(*CHECK)
    edit(passed, "check.py", "[1, 2]", "[2, 1]")
    assert [suspect["file"] for suspect in why(passed)["suspects"]] == ["cart.py"]


def test_of_two_alike_the_one_saved_last_comes_first(sandbox):
    sandbox.configure("", passes=True)
    files = {"a.txt": "1\n", "b.txt": "1\n", "c.txt": "1\n"}
    project = sandbox.project(files=files, git=True)
    command = ("sh", "-c", "! grep -q 2 *.txt")
    passing(project, command)
    for name in ("a.txt", "c.txt", "b.txt"):
        time.sleep(0.02)
        project.write({name: "2\n"})
    assert suspects(project, command)[0]["file"] == "b.txt"


def test_what_the_runs_write_is_no_suspect(passed):
    command = ("sh", "-c", "date +%N > report.txt; python check.py")
    passing(passed, command).write(WRONG_TOTAL)
    assert [suspect["file"] for suspect in suspects(passed, command)] == ["cart.py"]


def test_a_pulled_hunk_has_its_commit_and_subject(passed):
    _, renaming, _ = pull(
        passed,
        ("Raise the tax", {"tax.py": SHOP["tax.py"].replace("20", "21")}),
        ("Rename retries", RENAMED_KEY),
        ("Add a limit", {"limits.json": '{\n  "max_retries": 3\n}\n\n'}),
    )
    edit(passed, "cart.py", "text.title()", "text.upper()")
    found = suspects(passed)
    assert (found[0]["kind"], found[0]["file"], found[0]["commit"]) == ("commit", "limits.json", renaming)
    assert '"Rename retries"' in found[0]["summary"] and found[0]["reason"].endswith("it came by a pull")
    assert [each["kind"] for each in found if each["file"] == "cart.py"] == ["edit"]


def test_own_and_pulled_hunks_of_one_file_are_told_apart(passed):
    pull(passed, ("Take the dearest", WRONG_TOTAL))
    edit(passed, "cart.py", "text.title()", "text.upper()")
    assert [(each["kind"], each["line"]) for each in suspects(passed)] == [("commit", 5), ("edit", 10)]


@pytest.mark.parametrize("then", ["true", "git rebase -q other"])
def test_a_commit_of_ones_own_is_an_edit(passed, then):
    passed.sh("git switch -qc other; echo More. >> README.md; git commit -qam Words; git switch -q main")
    commit(passed, "Take the dearest", WRONG_TOTAL)
    passed.sh(then)
    first = suspects(passed)[0]
    assert (first["kind"], first["commit"]) == ("edit", passed.sh("git rev-parse HEAD").strip())


def test_a_switch_back_names_the_commit_that_is_missing(sandbox):
    sandbox.configure("", passes=True)
    project = sandbox.project(files=SHOP | WRONG_TOTAL, git=True)
    project.sh("git branch old")
    mending = commit(project, "Add the prices up", {"cart.py": CART})
    passing(project).sh("git switch -q old")
    (suspect,) = suspects(project)
    assert (suspect["kind"], suspect["commit"]) == ("commit", mending)
    assert "(without " in suspect["summary"] and suspect["reason"].endswith("it came by a switch")


def test_a_wider_pass_serves_a_narrower_failure(passed):
    commit(passed, "Test", {"test_cart.py": "import cart\n\n\ndef test_total():\n    assert cart.total([1, 2]) == 3\n"})
    passing(passed, PYTEST).write(WRONG_TOTAL)
    assert suspects(passed, (*PYTEST, "test_cart.py"))[0]["reason"] == "the failing test runs this"
    assert why(passed)["compared_with"] == "pass"


def test_with_no_pass_it_says_so_and_compares_with_the_last_commit(passed):
    passed.write(WRONG_TOTAL)
    assert [each["file"] for each in suspects(passed, ("python", "-m", "check"))] == ["cart.py"]
    assert (why(passed)["last_passed_at"], why(passed)["compared_with"]) == (None, "commit")
    assert "epl has no earlier pass of this command. Since the last commit" in passed.epl("why").stdout


def test_a_project_without_git(sandbox):
    sandbox.configure("", passes=True)
    project = sandbox.project(files=SHOP | WRONG_TOTAL)
    project.fails(*CHECK)
    assert "there is no commit to compare with" in project.epl("why").stdout
    project.write({"cart.py": CART})
    passing(project).write(WRONG_TOTAL | {"README.md": None})
    assert [each["file"] for each in suspects(project)] == ["cart.py", "README.md"]


def test_with_nothing_failing_there_is_nothing_to_explain(passed):
    assert "nothing has failed" in passed.epl("why").stderr
    passed.write(WRONG_TOTAL)
    passed.fails(*CHECK)
    passed.write({"cart.py": CART})
    done = passing(passed).epl("why", "--json")
    assert (done.returncode, done.stdout) == (1, "null\n") and "has passed since it last failed" in done.stderr


def test_a_command_that_still_fails_is_explained_after_another_has_passed(passed):
    passed.write(WRONG_TOTAL)
    passed.fails(*CHECK)
    passed.fail_with("error: the valve is stuck")
    passed.now_passes()
    assert why(passed)["command"] == list(CHECK)


def test_past_the_limit_a_file_is_one_suspect_and_the_errors_own_come_first(passed):
    passed.write({f"a/m{number}.py": "x = 1\n" for number in range(130)})
    edit(passed, "cart.py", "def total", "def sum_of")
    found = suspects(passed)
    assert found[0]["file"] == "cart.py" and found[-1]["reason"] == "not examined, as too much has changed"
    assert "and 121 more; --full lists them" in passed.epl("why").stdout


def test_the_finding_is_the_logs_root_cause_until_the_person_corrects_it(passed):
    passed.write(WRONG_TOTAL)
    suspects(passed)
    (entry,) = passed.ask("log")
    assert entry["root_cause"] == "Likely: Change `sum(prices)` to `max(prices)` in total() in cart.py"
    why(passed, "--prove")
    why(passed)
    assert passed.ask("log")[0]["root_cause"].startswith("Change `sum(prices)`")


def test_a_harmless_change_is_not_logged_as_the_root_cause(passed):
    passing(passed, ("sh", "-c", "test ! -e ../flag")).write({"../flag": ""})
    edit(passed, "cart.py", "import json\n", "# Cents.\nimport json\n")
    assert len(suspects(passed, ("sh", "-c", "test ! -e ../flag"))) == 1
    assert passed.ask("log")[0]["root_cause"] is None


def test_a_change_that_nothing_ties_to_the_error_is_not_logged_as_the_root_cause(passed):
    command = ("sh", "-c", "test ! -e ../flag")
    passing(passed, command).write({"../flag": "", "colours.ini": "border = red\n"})
    assert len(suspects(passed, command)) == 1
    assert passed.ask("log")[0]["root_cause"] is None
