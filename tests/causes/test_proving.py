"""`epl why --prove`."""

from causing import CART, CHECK, SHOP, WRONG_TOTAL, commit, edit, passing, pull, why

FILLER = {f"other{number}.py": "x = 1\n" for number in range(6)}


def proven(project, *flags, command=CHECK):
    project.fails(*command)
    document = why(project, "--prove", *flags)
    return [(each["file"], each["line"]) for each in document["suspects"] if each["proven"]], document["proof"]


def test_the_likeliest_hunk_is_proven_in_a_few_runs_and_the_project_is_untouched(passed):
    passed.write(WRONG_TOTAL | FILLER)
    passed.fails(*CHECK)
    state = "find . -type f -printf '%p %C@\\n' | sort"
    before = passed.sh(state)
    assert proven(passed) == ([("cart.py", 5)], {"runs": 4, "doubt": None})
    assert passed.sh(state) == before
    assert "Proven in 4 runs: 1 change of 7." in passed.epl("why", "--prove").stdout


def test_a_cause_that_the_order_missed_comes_first_once_proven(passed):
    commit(passed, "Hide it", {"check.py": "import cart\nassert cart.total([__import__('t' + 'ax').RATE]) == 20\n"})
    passing(passed).write({"tax.py": SHOP["tax.py"].replace("20", "21")} | FILLER)
    edit(passed, "cart.py", "sum(prices)", "sum(prices, 0)")
    assert proven(passed)[0] == [("tax.py", 1)]
    assert why(passed, "--prove")["suspects"][0]["file"] == "tax.py"


def test_a_cause_that_takes_two_hunks(passed):
    commit(passed, "Bound it", {"a.py": "A = 1\n", "b.py": "B = 3\n", "check.py": "import a, b\nassert a.A < b.B\n"})
    passing(passed).write({"a.py": "A = 2\n", "b.py": "B = 2\n"} | FILLER)
    assert sorted(proven(passed)[0]) == [("a.py", 1), ("b.py", 1)]


def test_two_causes_that_would_each_do(passed):
    commit(passed, "Bound it", {"a.py": "A = 1\n", "b.py": "B = 1\n", "check.py": "import a, b\nassert a.A and b.B\n"})
    passing(passed).write({"a.py": "A = 0\n", "b.py": "B = 0\n"} | FILLER)
    assert sorted(proven(passed)[0]) == [("a.py", 1), ("b.py", 1)]


def test_a_hunk_that_brings_another_error_is_not_the_cause(passed):
    passed.write({"cart.py": CART.replace("sum(prices)", "max(prices)"), "limits.json": '{"retries": 4}\n'})
    assert proven(passed)[0] == [("cart.py", 5)]


def test_a_pulled_hunk_is_proven_with_its_commit(passed):
    pull(passed, ("More", FILLER), ("Take the dearest", WRONG_TOTAL))
    assert proven(passed)[0] == [("cart.py", 5)]
    assert "Take the dearest" in why(passed, "--prove")["suspects"][0]["summary"]


def test_what_was_saved_after_the_failure_is_left_out_of_the_copy(passed):
    passed.write(WRONG_TOTAL)
    passed.fails(*CHECK)
    passed.write({"check.py": "half typed ("})
    assert why(passed, "--prove")["suspects"][0]["proven"]


def test_it_says_so_when_the_command_loads_the_real_files(passed):
    passed.write({"../site/finder.py": f"import sys\nsys.path.insert(0, {str(passed.path)!r})\n"})
    passed.sandbox.env["PYTHONPATH"] = str(passed.sandbox.folder / "site")
    commit(passed, "Install it", {"check.py": f"import finder\n{SHOP['check.py']}"})
    passing(passed).write(WRONG_TOTAL)
    passed.fails(*CHECK)
    done = passed.epl("why", "--prove")
    assert done.returncode == 1 and "cannot reproduce" in done.stderr and "editable install" in done.stderr
    assert "max(prices)" in done.stdout


def test_it_says_so_when_the_copy_passes(passed):
    command = ("sh", "-c", "test ! -e ../flag")
    passing(passed, command).write(WRONG_TOTAL | {"../flag": ""})
    doubt = "the copy cannot reproduce the error: there the command passes"
    assert proven(passed, command=command) == ([], {"runs": 1, "doubt": doubt})


def test_the_runs_are_capped(passed):
    passed.write(WRONG_TOTAL | FILLER)
    assert proven(passed, "--max-runs", "2") == ([], {"runs": 2, "doubt": "2 runs were too few to find the cause"})
    assert passed.epl("why", "--prove", "--max-runs", "1").returncode == 2


def test_progress_is_shown_on_a_terminal(passed):
    passed.write(WRONG_TOTAL)
    passed.fails(*CHECK)
    terminal = passed.terminal("epl", "why", "--prove")
    assert terminal.finish() == 0 and "Running python check.py" in terminal.screen
