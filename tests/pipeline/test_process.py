"""process() acts for the command that was observed, wherever and however this process happens to run."""

import os
import time

import pytest

from epl_run.pipeline.process import process
from epl_run.pipeline.records import Observation, Report
from support import BROKEN, MENDED, fake_secret, until

TRACEBACK = b"""Traceback (most recent call last):
  File "app.py", line 2, in <module>
    print(json.dumps(orders))
NameError: name 'json' is not defined
"""


@pytest.fixture(autouse=True)
def elsewhere(sandbox, colleague, monkeypatch):
    """This process has another working folder, home and store than any observation."""
    monkeypatch.chdir(colleague.home)
    for name in ("HOME", "EPL_HOME"):
        monkeypatch.setenv(name, colleague.env[name])
    yield
    assert [path.name for path in colleague.store.iterdir()] == ["config.toml"]


def observed(project, status, output=b"", argv=("python", "app.py"), env=None, **fields):
    environment = project.sandbox.env | (env or {})
    return Observation(argv, str(project.path), environment, output, status, time.time(), 0, time.time_ns(), **fields)


def test_a_whole_cycle_is_reported_and_nothing_is_printed(sandbox, capfd):
    project = sandbox.project(files={"app.py": BROKEN}, git=True)
    failure = process(observed(project, 1, TRACEBACK))
    assert [(error.file, error.line) for error in failure.errors] == [("app.py", 2)]
    assert (failure.tracked_root, failure.advice.suggestions, failure.trouble) == (str(project.path), [], None)

    project.write({"app.py": MENDED})
    mended = process(observed(project, 0))
    assert [learned.fix.summary for learned in mended.learned] == ["Add an import of json to app.py"]
    assert mended.cycle_id == failure.cycle_id
    assert process(observed(project, 0)) == Report()

    project.write({"app.py": BROKEN})
    advice = process(observed(project, 1, TRACEBACK)).advice
    assert ([each.pattern.id for each in advice.suggestions], advice.is_reminder) == (["err-001"], False)
    assert process(observed(project, 1, TRACEBACK)).advice.is_reminder
    assert capfd.readouterr() == ("", "")


def test_an_observation_cannot_be_changed(sandbox):
    with pytest.raises(AttributeError):
        observed(sandbox.project(), 1).status = 0


def test_an_absolute_path_is_read_from_the_observed_folder(sandbox):
    project = sandbox.project(files={"app.py": BROKEN})
    process(observed(project, 1, TRACEBACK, argv=("python", str(project / "app.py"))))
    project.write({"app.py": MENDED})
    assert process(observed(project, 0)).learned


def test_a_secret_of_the_observed_environment_is_masked(sandbox):
    secret = fake_secret("", 20)
    output = f"error: {secret} was refused\n".encode()
    report = process(observed(sandbox.project(), 1, output, env={"DEPLOY_TOKEN": secret}))
    assert report.errors[0].message == "error: [REDACTED] was refused"
    assert sandbox.files_holding(secret) == []


@pytest.mark.parametrize("glob", ["~/shop", "$CLIENTS/shop", "${CLIENTS}/*"])
def test_ignored_projects_are_named_by_the_observed_environment(glob, sandbox):
    sandbox.configure(f"ignore_projects = [{glob!r}]")
    project = sandbox.project("home/shop")
    assert process(observed(project, 1, TRACEBACK, env={"CLIENTS": str(sandbox.home)})) == Report()


def test_the_monitor_gets_the_observed_environment_and_store(sandbox):
    sandbox.configure("", monitor=True)
    project = sandbox.project(files={"app.py": BROKEN})
    process(observed(project, 1, TRACEBACK, env={"EPL_HOME": "../store"}))

    def save_and_look():
        project.write({"app.py": MENDED})
        return list(sandbox.store.glob("cycles/*/journal"))

    until(save_and_look, "the monitor to journal a save")
    assert len(sandbox.monitors()) == 1
    assert os.environ["EPL_HOME"] != str(sandbox.store)


def test_a_quiet_failure_counts_nothing_as_shown(sandbox, taught):
    taught.write({"app.py": BROKEN})
    assert process(observed(taught, 1, TRACEBACK, quiet=True)).advice is None
    assert not process(observed(taught, 1, TRACEBACK)).advice.is_reminder


def test_trouble_is_reported_beside_the_advice(sandbox, taught):
    taught.write({"app.py": BROKEN})
    (sandbox.store / "cycles").write_text("in the way")
    report = process(observed(taught, 1, TRACEBACK))
    assert isinstance(report.trouble, OSError)
    assert (report.advice.suggestions[0].pattern.id, report.cycle_id) == ("err-001", None)


def test_a_typed_line_is_looked_up_by_the_observed_path(sandbox):
    project = sandbox.project(files={"tools/frobnicate": "#!/bin/sh\n", "Makefile": "tools:\n"})
    project.sh("chmod +x tools/frobnicate")
    project.epl("save", "--error", "frobnicate: command not found", "--fix", "Ran: make tools")
    typed = {"argv": (), "typed_line": "cd . && frobnicate --all"}
    assert process(observed(project, 127, **typed)).advice.suggestions[0].fix.commands == ("make tools",)
    assert process(observed(project, 127, env={"PATH": str(project / "tools")}, **typed)) == Report()


def test_a_suggestion_is_logged_as_shown_only_with_its_cycle(sandbox, taught):
    taught.write({"app.py": BROKEN})
    (sandbox.store / "cycles").write_text("in the way")
    assert process(observed(taught, 1, TRACEBACK)).advice.suggestions
    assert '"shown"' not in (sandbox.store / "history.jsonl").read_text()
