"""`epl apply --all`, with a library that has been upgraded beneath two projects."""

import signal

import pytest

from support import BROKEN, EPL, MENDED, until

RUN = ("python", "app.py")
LIBRARY = {
    "acme/__init__.py": "def connect(host, deadline=1): pass\ndef fetch(url, timeout=1): pass\ndef dump(x): pass\n",
    "acme/prefs.py": "class Settings: pass\n",
}
SHOP = "from acme import Settings\nimport acme\n\nSettings()\n\n\nacme.connect('a', timeout=5)\n\n\nacme.to_text(1)\n"
UPGRADE = [("from acme import", "from acme.prefs import"), ("timeout", "deadline"), ("to_text", "dump")]
BILLING = {
    "app.py": "from acme import Settings, connect, fetch\n\nconnect('b', timeout=2)\nfetch('c', timeout=2)\n",
    "unused.py": "import acme\n\n\ndef report(x):\n    acme.connect('d', timeout=3)\n    return acme.to_text(x)\n",
}


def mend_in_turn(project, replacements, command=RUN, path="app.py"):
    for old, new in replacements:
        project.fails(*command)
        project.write({path: project.read(path).replace(old, new)})
    project.passes(*command)


@pytest.fixture
def upgraded(sandbox):
    sandbox.env["PYTHONPATH"] = str(sandbox.project("site", LIBRARY).path)
    mend_in_turn(sandbox.project("shop", {"app.py": SHOP}, git=True), UPGRADE)
    return sandbox


@pytest.fixture
def billing(upgraded):
    project = upgraded.project("billing", BILLING, git=True)
    assert "learned with 2 other fixes. For all that hold here: epl apply --all" in project.fails(*RUN)
    return project


def traceback(path, message):
    return f'Traceback (most recent call last):\n  File "{path}", line 1, in <module>\n{message}'


def is_untouched(project):
    return not project.sh("git status --porcelain")


def test_one_round_makes_the_whole_upgrade_and_one_undo_takes_it_back(billing, sandbox):
    answer = billing.ask("apply", "--all", "--yes")
    assert (answer["verified"], answer["rounds"], answer["reason"]) == (True, 1, None)
    assert [fix["id"] for fix in answer["fixes"]] == ["err-001.1", "err-002.1", "err-003.1"]
    assert billing.read("app.py").endswith("connect('b', deadline=2)\nfetch('c', timeout=2)\n")
    assert billing.read("unused.py") == BILLING["unused.py"].replace("timeout", "deadline").replace("to_text", "dump")
    assert "+    return acme.dump(x)" in answer["diff"]
    assert [fix["worked"] for fix in sandbox.fixes()] == [1, 0, 0]
    assert billing.ask("status") == []

    assert billing.ask("undo")["files"] == ["app.py", "unused.py"]
    assert is_untouched(billing)
    assert "Known error pattern" not in billing.fails(*RUN)


def test_nothing_changes_without_a_yes(billing):
    dry = billing.ask("apply", "--all", "--dry-run")
    assert dry["files"] == ["app.py", "unused.py"] and not dry["applied"] and "acme.dump" in dry["diff"]
    assert "add --yes" in billing.epl("apply", "--all").stderr
    terminal = billing.terminal(EPL, "apply", "--all")
    terminal.expect("Apply this patch")
    terminal.type("n\n")
    assert terminal.finish() == 1 and is_untouched(billing)


def test_fixes_that_are_shared_go_together_too(upgraded, colleague):
    shop = upgraded.project("shop")
    for number in "123":
        shop.epl("share", number, "--yes")
    colleague.env["PYTHONPATH"] = upgraded.env["PYTHONPATH"]
    clone = colleague.project("billing", BILLING)
    clone.sh(f"cp -r {shop / '.epl'} .")
    clone.fails(*RUN)
    assert clone.ask("apply", "--all", "--yes")["rounds"] == 1
    assert "acme.dump" in clone.read("unused.py")


def test_a_fix_that_shows_no_upgrade_brings_no_companions(sandbox):
    sandbox.env["PYTHONPATH"] = str(sandbox.project("site", LIBRARY).path)
    text = "import acme\n\nprint(json.dumps(1))\n\n\nacme.connect('a', timeout=5)\n"
    mend_in_turn(sandbox.project("shop", {"app.py": text}), [("import acme", "import json\nimport acme"), UPGRADE[1]])
    other = sandbox.project("other", {"app.py": "print(json.dumps(2))\n", "unused.py": BILLING["unused.py"]})
    other.fails(*RUN)
    assert other.ask("apply", "--all", "--yes")["files"] == ["app.py"]


def test_a_companion_that_was_turned_down_here_is_left_out(upgraded):
    project = upgraded.project("billing", {"app.py": "import acme\nacme.to_text(1)\n"})
    project.fails(*RUN)
    project.epl("reject")
    project.write(BILLING)
    project.fails(*RUN)
    project.epl("apply", "--all", "--yes")
    assert "acme.to_text" in project.read("unused.py")


def test_an_upgrade_that_was_made_at_once_is_replayed_as_its_errors_come(sandbox):
    sandbox.env["PYTHONPATH"] = str(sandbox.project("site", LIBRARY).path)
    mended = SHOP
    for old, new in UPGRADE:
        mended = mended.replace(old, new)
    sandbox.project("shop", {"app.py": SHOP}).cycle(RUN, {"app.py": mended})
    project = sandbox.project("billing", BILLING)
    project.fails(*RUN)
    answer = project.ask("apply", "--all", "--yes")
    assert (answer["verified"], answer["rounds"]) == (True, 2)
    assert "deadline=3" in project.read("unused.py")
    assert "to_text" in project.read("unused.py")  # nothing has shown that edit to be needed


MISSING_THREE = "print(json.dumps(1))\nprint(os.sep)\nprint(re.escape('a'))\n"


def test_it_goes_on_round_by_round_up_to_the_cap(taught, sandbox):
    project = sandbox.project("other", {"app.py": MISSING_THREE}, git=True)
    project.fails(*RUN)
    stopped = project.epl("apply", "--all", "--yes", "--max-rounds", "2")
    assert stopped.returncode == 1 and "stopped after 2 rounds" in stopped.stderr
    assert "Still failing: app.py:" in stopped.stdout and "name 're'" in stopped.stdout
    project.epl("undo")
    assert is_untouched(project)


def test_it_stops_where_nothing_is_known_and_keeps_what_helped(taught, sandbox):
    project = sandbox.project("other", {"app.py": MISSING_THREE + "1 / 0\n"})
    project.fails(*RUN)
    answer = project.ask("apply", "--all", "--yes")
    assert (answer["rounds"], answer["verified"]) == (3, False) and "nothing more is known" in answer["reason"]
    assert answer["errors_left"][0]["code"] == "ZeroDivisionError"
    project.write({"app.py": project.read("app.py").replace("1 / 0", "1 / 1")})
    project.passes(*RUN)
    assert [fix["worked"] for fix in sandbox.fixes()] == [1, 0]  # epl's own patch taught nothing


def test_every_error_of_a_run_is_mended_in_one_round(sandbox):
    lint = ("ruff", "check", "--isolated", "--select", "F821")
    sandbox.project("shop", {"a.py": BROKEN}).cycle(lint, {"a.py": MENDED})
    project = sandbox.project("other", {f"m{number}.py": MISSING_THREE + "print(os.name)\n" for number in range(5)})
    project.fails(*lint)
    answer = project.ask("apply", "--all", "--yes")
    assert (answer["verified"], answer["rounds"]) == (True, 1)
    assert project.read("m4.py").startswith("import json\nimport os\nimport re\n")


def test_a_round_that_does_not_help_is_rolled_back(taught, sandbox):
    project = sandbox.project("other", {"lib.py": "print(json.dumps(1))\n"}, git=True)
    project.fail_with(traceback("lib.py", "NameError: name 'json' is not defined"))
    answer = project.ask("apply", "--all", "--yes")
    assert answer["rolled_back"] == ["err-001.1"] and not answer["applied"] and is_untouched(project)
    assert "nothing to undo" in project.epl("undo").stderr


def test_only_the_edit_that_did_harm_is_left_out(upgraded):
    """In this version the old function still works and the new one fails, which no check can see."""
    picky = "def dump(x): raise ValueError('not for you')\ndef connect(host, deadline=1): pass\n"
    picky += "def fetch(url, timeout=1): pass\n"
    picky += "def __getattr__(name):\n    if name == 'to_' + 'text': return str\n    raise AttributeError(name)\n"
    upgraded.project("site", {"acme/__init__.py": picky})
    files = {"app.py": BILLING["app.py"] + "import acme\nacme.to_text(1)\n"}
    project = upgraded.project("billing", files)
    project.fails(*RUN)
    answer = project.ask("apply", "--all", "--yes")
    assert (answer["verified"], answer["rounds"], answer["rolled_back"]) == (True, 2, ["err-003.1"])
    assert "deadline=2" in project.read("app.py") and "acme.to_text(1)" in project.read("app.py")


def test_a_round_after_which_more_tests_fail_is_rolled_back(taught, sandbox):
    tests = "import lib\ndef test_a(): lib.f()\n"
    tests += "def test_b(): assert not hasattr(lib, 'json')\ndef test_c(): assert 'json' not in dir(lib)\n"
    project = sandbox.project("other", {"lib.py": "def f():\n    json.dumps(1)\n", "test_lib.py": tests}, git=True)
    project.fails("pytest", "-q", "-p", "no:cacheprovider")
    assert "Rolled back, since fewer tests pass" in project.epl("apply", "--all", "--yes").stdout
    assert is_untouched(project)


def test_an_interrupted_round_is_taken_back_and_those_before_it_stay(taught, sandbox):
    waits = "print(json.dumps(1))\nprint(os.sep)\nopen('../waiting', 'w')\nimport time; time.sleep(60)\n"
    project = sandbox.project("other", {"app.py": waits})
    project.fails(*RUN)
    with project.start("apply", "--all", "--yes") as job:
        until((sandbox.folder / "waiting").exists)
        job.send_signal(signal.SIGTERM)
    assert "import json" in project.read("app.py") and "import os" not in project.read("app.py")


@pytest.fixture
def newcomer(sandbox):
    """A project with two pitfalls, each of which a command has mended before."""
    files = {"app.py": "open('settings.ini')\nopen('data/out', 'w')\n", "settings.ini.example": ""}
    project = sandbox.project("shop", files | {".gitignore": "settings.ini\ndata\n"}, git=True)
    for step in (("cp", "settings.ini.example", "settings.ini"), ("mkdir", "data")):
        project.fails(*RUN)
        project.passes(*step)
    project.passes(*RUN)
    project.sh("git clean -qfdx")
    project.fails(*RUN)
    return project


def test_each_command_needs_its_own_yes(newcomer):
    assert "run only after a yes to each, on a terminal" in newcomer.epl("apply", "--all", "--yes").stderr
    terminal = newcomer.terminal(EPL, "apply", "--all", "--yes")
    for command in ("cp settings.ini.example settings.ini", "mkdir data"):
        terminal.expect(f"Run `{command}`")
        terminal.type("y\n")
    terminal.expect("It passes now.")
    assert terminal.finish() == 0


def test_a_no_to_a_command_ends_it(newcomer):
    terminal = newcomer.terminal(EPL, "apply", "--all", "--yes")
    terminal.expect("Run `cp")
    terminal.type("n\n")
    assert terminal.finish() == 1 and not (newcomer / "settings.ini").exists()


def test_a_line_that_was_edited_since_needs_a_new_run(billing):
    billing.write({"app.py": "from acme import Other\n"})
    assert "app.py has changed since that failure" in billing.epl("apply", "--all", "--yes").stderr


@pytest.mark.parametrize("words", [("--all", "err-001"), ("--max-rounds", "2"), ("--all", "--max-rounds", "0")])
def test_bad_usage(sandbox, words):
    assert sandbox.epl("apply", *words).returncode == 2


def test_each_failure_while_tests_load_is_a_fix_of_its_own(sandbox):
    sandbox.env["PYTHONPATH"] = str(sandbox.project("site", LIBRARY).path)
    text = "import acme\n\nacme.connect('a', timeout=5)\nacme.to_text(1)\n"
    project = sandbox.project("shop", {"app.py": text, "test_app.py": "import app\n\n\ndef test_it():\n    pass\n"})
    mend_in_turn(project, UPGRADE[1:], ("pytest", "-q"))
    assert [fix["diff"].count("\n+acme") for fix in sandbox.fixes()] == [1, 1]


def test_an_import_that_needs_a_new_package_comes_with_its_install(sandbox):
    sandbox.env["PYTHONPATH"] = str(sandbox.project("site", LIBRARY).path)
    message = "ImportError: cannot import name 'Settings' from 'acme'"
    files = {"config.py": "from acme import Settings\n", "requirements.txt": "acme\n"}
    shop = sandbox.project("shop", files)
    shop.fail_with(traceback("config.py", message))
    shop.write({"config.py": "from acme_prefs import Settings\n", "requirements.txt": "acme\nacme-prefs\n"})
    shop.epl("save", "--fix", "Ran: pip install acme-prefs==2")
    other = sandbox.project("other", {"app.py": "from acme import Settings\n"})
    advice = " ".join(other.fails(*RUN).split())
    assert "Change `acme` to `acme_prefs` in app.py:1, and run `pip install acme-prefs==2`" in advice


def test_the_same_error_on_the_line_that_was_edited_is_no_progress(sandbox):
    lesson = {"app.py": "count = 3\nprint('n: ' + count)\n"}
    sandbox.project("shop", lesson).cycle(RUN, {"app.py": "count = 3\nprint('n: ' + str(count))\n"})
    project = sandbox.project("other", {"app.py": "count = 3\nstr = int\nprint('n: ' + count)\n"}, git=True)
    project.fails(*RUN)
    assert project.ask("apply", "--all", "--yes")["rolled_back"] == ["err-001.1"]
    assert is_untouched(project)


def test_a_shared_typo_is_no_sign_of_an_upgrade(sandbox):
    sandbox.env["PYTHONPATH"] = str(sandbox.project("site", {"acme.py": "def dump(x): pass\n"}).path)
    text = "import acme\n\nacme.dunp(1)\n\n\nacme.to_text(1)\n"
    mend_in_turn(sandbox.project("shop", {"app.py": text}), [("dunp", "dump"), ("to_text", "dump")])
    sandbox.project("site", {"acme.py": "def dump(x): pass\ndef __getattr__(name): return {}[name]\n"})
    other = sandbox.project("other", {"app.py": "import acme\n\nacme.dunp(2)\n", "unused.py": BILLING["unused.py"]})
    other.fail_with(
        traceback("app.py", "AttributeError: module 'acme' has no attribute 'dunp'").replace("line 1", "line 3")
    )
    assert other.ask("apply", "--all", "--dry-run")["files"] == ["app.py"]


def test_other_work_that_a_fix_holds_is_not_replayed(sandbox):
    sandbox.env["PYTHONPATH"] = str(sandbox.project("site", LIBRARY).path)
    text = "import acme\n\n\ndef f(a):\n    acme.to_text(a)\n    return min(a)\n\n\nf([1])\n"
    sandbox.project("shop", {"app.py": text}).cycle(
        RUN, {"app.py": text.replace("to_text", "dump").replace("min", "max")}
    )
    assert "max" in sandbox.only_fix()["diff"]
    other = sandbox.project("other", {"app.py": text})
    other.fails(*RUN)
    other.epl("apply", "--all", "--yes")
    assert other.read("app.py") == text.replace("to_text", "dump")


def test_a_sister_function_that_fails_in_the_same_words_gets_the_same_edit(sandbox):
    library = "class Field:\n    def __init__(self, default=0): pass\nclass Str(Field): pass\nclass Int(Field): pass\n"
    sandbox.env["PYTHONPATH"] = str(sandbox.project("site", {"acme.py": library}).path)
    mend_in_turn(sandbox.project("shop", {"app.py": "import acme\n\nacme.Str(missing='')\n"}), [("missing", "default")])
    other = sandbox.project("other", {"app.py": "import acme\n\nacme.Int(\n    missing=1,\n)\n"})
    other.fails(*RUN)
    assert other.ask("apply", "--all", "--yes")["verified"]


def test_each_lost_name_in_a_running_test_is_a_fix_of_its_own(sandbox):
    sandbox.env["PYTHONPATH"] = str(sandbox.project("site", LIBRARY).path)
    text = "import acme\n\n\ndef f():\n    acme.connect('a', timeout=5)\n    acme.to_text(1)\n"
    project = sandbox.project("shop", {"app.py": text, "test_app.py": "import app\n\n\ndef test_it():\n    app.f()\n"})
    mend_in_turn(project, UPGRADE[1:], ("pytest", "-q"))
    assert [fix["diff"].count("\n+    acme") for fix in sandbox.fixes()] == [1, 1]


def test_a_command_that_cannot_be_run_again_gets_one_round(taught, sandbox):
    project = sandbox.project("other", {"app.py": MISSING_THREE})
    project.fails(*RUN, "--token", "ghp_" + "a1B2" * 9)
    done = project.epl("apply", "--all", "--yes")
    assert done.returncode == 0 and "it is not verified" in done.stderr
    assert "import json" in project.read("app.py") and "import os" not in project.read("app.py")


def test_a_long_line_of_a_patch_is_not_broken(taught, sandbox):
    line = f"print(json.dumps({list(range(40))}))"
    project = sandbox.project("other", {"app.py": f"{line}\n"})
    project.fails(*RUN)
    assert f"\n {line}\n" in project.epl("apply", "--all", "--dry-run", env={"COLUMNS": "80"}).stdout
