"""Each action comes from the person's own fixes, and every command that it names works."""

import json
import re
import shlex

import pytest
from reporting import APP, at, forget_import, import_cycle

from epl_run.redact import MASK
from epl_run.store import spool

BUILD = ("sh", "build.sh")
SCRIPTS = {
    "build.sh": "test -e gen/table.h || { echo 'main.c:1:10: fatal error: gen/table.h: No such file'; exit 1; }",
    "generate.sh": "mkdir -p gen; echo 1 > gen/table.h",
    ".gitignore": "gen\n",
}


@pytest.fixture
def shop(sandbox):
    return sandbox.project(files=SCRIPTS, git=True)


@pytest.fixture
def repeated(shop):
    for start in (0, 10, 20):
        import_cycle(shop, "json", start, start + 2)
    return shop


def typed(sandbox, text):
    """Run each epl command in the text, away from the project, and return what they printed."""
    printed = ""
    for line in re.findall(r"`epl ([^`]+)`", text):
        done = sandbox.epl(*shlex.split(line), env={"EDITOR": "true"})
        assert done.returncode == 0, (line, done.stderr)
        printed += done.stdout
    return printed


def findings(sandbox):
    found = sandbox.ask("insights")
    for insight in found:
        typed(sandbox, insight["action"])
    return {insight["kind"]: insight for insight in found}


def checks(project, command):
    return [item["check"] for item in json.loads(project.epl("preflight", "--json", "--", *command).stdout)["items"]]


def forget_to_generate(project):
    project.sh("rm -rf gen")
    project.fails(*BUILD)
    project.passes("sh", "generate.sh")
    project.passes(*BUILD)


def test_one_occurrence_is_no_finding_and_neither_is_a_command_that_passes(sandbox, shop):
    import_cycle(shop, "json", 0, 2)
    for _ in range(10):
        shop.passes("true")
    assert findings(sandbox) == {}


def test_a_repeated_error_gets_its_fix_once(sandbox, repeated):
    import_cycle(repeated, "json", 30, 32)
    (finding,) = findings(sandbox).values()  # and not again for its category, its file and its command
    assert finding["finding"] == "The same error 4 times: NameError: name 'json' is not defined"
    assert finding["action"].startswith("What mended it 4 times: Add an import of json to app.py.")
    printed = typed(sandbox, finding["action"])
    assert "+import json" in printed and "guard-001" in printed


def test_no_command_is_wrapped(sandbox, repeated):
    for columns in (60, 70, 80, 90):
        printed = sandbox.epl("insights", env={"COLUMNS": str(columns)}).stdout
        assert "`epl show err-001.1`" in printed and "`epl guard`" in printed


def test_errors_with_other_names_are_not_called_the_same(sandbox, repeated):
    import_cycle(repeated, "os", 30, 32)
    assert findings(sandbox)["repeated error"]["finding"].startswith("The same kind of error 4 times, such as:")


@pytest.mark.parametrize("way", ["mute", "remove", "delete the file", "spoil the file", "warn in vain"])
def test_a_guardrail_is_named_only_while_it_can_warn(sandbox, repeated, way):
    assert "guard-001" in findings(sandbox)["repeated error"]["action"]
    if way == "delete the file":
        (sandbox.store / "guardrails.toml").unlink()
    elif way == "spoil the file":
        (sandbox.store / "guardrails.toml").write_text("[[")
    elif way == "warn in vain":
        repeated.write({"app.py": "if 0:\n  pass\n'''\nprint(json.__name__)\n'''\n"})
        assert all(repeated.passes(*APP) for _ in range(3))
    else:
        sandbox.epl("guard", way, "guard-001")
    assert "guard" not in findings(sandbox)["repeated error"]["action"]


@pytest.mark.parametrize("way", ["forget the fix", "reject the fix", "delete the pattern"])
def test_a_fix_that_is_gone_is_not_offered(sandbox, repeated, way):
    if way == "forget the fix":
        sandbox.epl("forget", "err-001.1", "--yes")
    elif way == "reject the fix":
        sandbox.epl("reject", "err-001.1")
    else:
        (sandbox.store / "patterns/err-001.toml").unlink()
    assert findings(sandbox) == {}


def test_a_fix_is_told_in_its_present_words(sandbox, repeated):
    sandbox.epl("edit", "err-001", env={"EDITOR": "sed -i 's/Add an import of/Import/'"})
    assert findings(sandbox)["repeated error"]["action"].startswith("Its stored fix: Import json to app.py.")


def test_an_error_that_was_never_mended_has_no_finding(sandbox):
    for name in ("a", "b", "c", "d"):
        forget_import(sandbox.project(name), "json", 0)
    assert findings(sandbox) == {}


def test_a_costly_command_gets_the_step_that_it_needed(sandbox, shop):
    for _ in range(2):
        forget_to_generate(shop)
    action = findings(sandbox)["costly command"]["action"]
    assert "Run `sh generate.sh` before `sh build.sh`. That mended it 2 times." in action


@pytest.mark.parametrize(
    ("kind", "places"),
    [
        ("category", ["a.c", "b.c", "c.c", "d.c"]),
        ("file", ["a.c", "a.c", "a.c"]),
        ("file type", ["a.c", "b.c", "c.c"]),
        ("framework", ["a.ts", "b.tsx", "c.js"]),
    ],
)
def test_a_group_of_errors_gets_the_fix_of_its_costliest(sandbox, kind, places):
    project = sandbox.project(files={"package.json": '{"dependencies": {"react": "1"}}'} | dict.fromkeys(places, "0\n"))
    troubles = ["valve is stuck", "disk quota is used up", "pump has run dry", "belt has slipped off"]
    for number, (place, trouble) in enumerate(zip(places, troubles, strict=False)):
        project.fail_with(f"{place}:1:1: error: the {trouble}", **at(10 * number))
        project.write({place: f"{number + 1}\n"})
        project.now_passes(**at(10 * number + (5 if number == 1 else 1)))
    action = findings(sandbox)[kind]["action"]
    assert "disk quota is used up" in action and f"to `2` in {places[1]}" in action
    assert "err-002.1" in action


def test_estimates_corrections_and_flakes(sandbox, shop):
    for start, module in ((0, "json"), (10, "os"), (20, "re")):
        forget_import(shop, module, start, "--estimate", "1m")
        if start:
            shop.epl("reject", "err-001.1", **at(start + 1))
        shop.write({"app.py": f"import {module}\nprint({module}.__name__)\n"})
        shop.passes(*APP, **at(start + 5))
    for _ in range(2):
        shop.teach("error: the socket hung up", {})
    found = findings(sandbox)
    assert found["estimates"]["action"] == "Allow 5 min for such a fix, where you have allowed 60 s."
    assert found["corrections"]["action"].startswith("err-001.1 was taken back 2 times.")
    assert "the socket hung up" in found["flaky command"]["action"]
    sandbox.epl("forget", "err-001.1", "--yes")
    assert "corrections" not in findings(sandbox)


def test_an_antipattern_gets_the_persons_own_mend_and_no_general_advice(sandbox):
    entry = '[[entries]]\nid = "KB-00{}"\nclass = "architecture"\ntitle = "{}"\noccurrence_count = 3\n'
    general = 'description = "Restructure it as the rule\'s documentation describes."\n'
    mend = 'example_before = "a = list()"\nexample_after = "a = []"\n'
    book = entry.format(1, "Needless call") + general + mend + entry.format(2, "Too deep") + general
    (sandbox.store / "knowledge_base.toml").write_text(book)
    (finding,) = sandbox.ask("insights")
    assert finding["action"] == "Mend it as you did before: `a = list()` became `a = []`."
    assert checks(sandbox.project(), APP)[1] == "Avoid: Too deep."


def test_the_checklist_has_a_categorys_own_fixes_and_nothing_else(sandbox, shop):
    for _ in range(4):
        forget_to_generate(shop)
    sandbox.epl("guard", "remove", "guard-001")
    (check,) = checks(shop, BUILD)
    assert check.startswith("build errors: For ") and "Run `sh generate.sh` before `sh build.sh`" in check
    assert "sh generate.sh" in typed(sandbox, check)


def test_a_serious_entrys_prevention_is_its_fix_while_that_is_stored(sandbox, shop):
    forget_import(shop, "json", 0)
    import_cycle(shop, "json", 20, 40)
    prevention = sandbox.ask("log")[0]["prevention"]
    assert prevention == "If it comes back: Add an import of json to app.py. See `epl show err-001.1`."
    assert "+import json" in typed(sandbox, prevention)
    assert checks(shop, APP) == [prevention]
    (sandbox.store / "patterns/err-001.toml").unlink()
    assert sandbox.ask("log")[0]["prevention"] is None
    assert checks(shop, APP) == []


@pytest.mark.parametrize("line", [f"export TOKEN={MASK}", "pytest -x"])
def test_no_step_is_given_that_cannot_be_taken_first(sandbox, line):
    spool.add("cycle", id="a", at=1, root="/shop", fingerprint="x", command="pytest", job="pytest", commands=[line])
    assert sandbox.ask("log")[0]["prevention"] is None
