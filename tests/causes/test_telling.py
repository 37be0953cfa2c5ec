"""The one line after a failure, which comes only when the cause is not what was just typed."""

import time

from causing import CART, CHECK, RENAMED_KEY, SHOP, WRONG_TOTAL, commit, edit, passing, pull, remarks


def test_a_pull_that_broke_it_gets_one_line_once(passed):
    (pulled,) = pull(passed, ("Rename retries", RENAMED_KEY))
    edit(passed, "cart.py", "text.title()", "text.upper()")
    later = {"EPL_NOW": str(time.time() + 7300)}
    assert remarks(passed.fails(*CHECK, env=later)) == [
        f'epl: this passed 2 hours ago; since then a pull changed limits.json ({pulled[:7]} "Rename retries"). '
        "See: epl why"
    ]
    assert '"Rename retries"' in passed.ask("log")[0]["root_cause"]
    assert remarks(passed.fails(*CHECK, env=later)) == []


def test_about_ones_own_edit_it_is_quiet(passed):
    pull(passed, ("Shout", {"cart.py": CART.replace("title", "upper")}))
    edit(passed, "cart.py", "sum(prices)", "max(prices)")
    assert remarks(passed.fails(*CHECK)) == []


def test_about_ones_own_commit_it_is_quiet(passed):
    commit(passed, "Take the dearest", WRONG_TOTAL)
    pull(passed, ("Words", {"README.md": "More.\n"}))
    assert remarks(passed.fails(*CHECK)) == []


def test_where_ones_own_edit_could_as_well_be_the_cause_it_is_quiet(passed):
    pull(passed, ("Use a list", {"cart.py": CART.replace("def total(prices)", "def total(prices=())")}))
    edit(passed, "check.py", "== 3\nassert cart.retries", "== 4\nassert cart.retries")
    assert remarks(passed.fails(*CHECK)) == []


def test_a_pull_that_cannot_matter_is_not_blamed(passed):
    commit(passed, "Check a flag", {"check.py": "import os\nassert not os.path.exists('../flag')\n"})
    pull(passing(passed), ("Raise it", {"tax.py": SHOP["tax.py"].replace("20", "21"), "README.md": "More.\n"}))
    passed.write({"../flag": ""})
    assert remarks(passed.fails(*CHECK)) == []


def test_a_network_error_is_not_blamed_on_a_pull(passed):
    passed.now_passes()
    pull(passed, ("Raise it", {"tax.py": SHOP["tax.py"].replace("20", "21")}))
    assert remarks(passed.fail_with("curl: (6) Could not resolve host: example.invalid")) == []


def test_a_known_fix_takes_the_lines_place(passed):
    passed.write({"cart.py": CART.replace("import json\n", "")})
    passed.cycle(CHECK, {"cart.py": CART})
    pull(passed, ("Tidy", {"cart.py": CART.replace("import json\n", "")}))
    said = passed.fails(*CHECK)
    assert "Known error pattern found" in said and remarks(said) == []


def test_a_subject_stays_text(passed):
    pull(passed, ("Rename \x1b[2J it", RENAMED_KEY))
    assert r"Rename \x1b[2J it" in passed.fails(*CHECK)


def test_a_pulled_line_of_the_stack_is_not_blamed_for_ones_own_data(passed):
    pull(passed, ("Explain", {"check.py": SHOP["check.py"].replace("retries() == 3", "retries() == 3, 'limit'")}))
    passed.write({"limits.json": '{\n  "retries": 3,\n}\n'})
    assert remarks(passed.fails(*CHECK)) == []


def test_pulled_code_that_the_failing_test_is_not_seen_to_reach_is_not_blamed(passed):
    test = "if (require('fs').existsSync('../flag')) throw new Error('late');\nrequire(process.env.X || 'fs');\n"
    commit(passed, "Test", {"test.js": test, "format.js": "exports.pad = (text) => text;\n"})
    pull(passing(passed, ("node", "test.js")), ("Pad", {"format.js": "exports.pad = (text) => text + ' ';\n"}))
    passed.write({"../flag": ""})
    assert remarks(passed.fails("node", "test.js")) == []


def test_the_only_change_is_named_where_the_error_has_no_file(passed):
    passed.now_passes()
    pull(passed, ("Raise it", {"tax.py": SHOP["tax.py"].replace("20", "21")}))
    assert "a pull changed tax.py" in passed.fail_with("error: the totals differ")
