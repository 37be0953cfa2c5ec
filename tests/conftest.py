import compileall
import signal

import causing
import pytest
from hypothesis import settings

from support import BROKEN, MENDED, REPOSITORY, Sandbox

settings.register_profile("seeded", derandomize=True, max_examples=120, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    # Sandboxes write no bytecode, and compiling epl in every run would triple the suite's time.
    compileall.compile_dir(REPOSITORY / "epl_run", quiet=1)
    # After `&` or nohup these are ignored, and every process of a test would inherit that. A handler is not inherited.
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        if signal.getsignal(number) is signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.fixture
def sandbox(tmp_path, monkeypatch):
    box = Sandbox(tmp_path / "one")
    for name in ("HOME", "EPL_HOME"):
        monkeypatch.setenv(name, box.env[name])
    yield box
    box.close()


@pytest.fixture
def colleague(tmp_path):
    box = Sandbox(tmp_path / "two")
    yield box
    box.close()


@pytest.fixture
def taught(sandbox):
    """A project in which a missing `import json` has been learned as err-001."""
    project = sandbox.project("shop", {"app.py": BROKEN}, git=True)
    project.cycle(("python", "app.py"), {"app.py": MENDED})
    return project


@pytest.fixture
def passed(sandbox):
    """A project in git whose check has passed, and has been remembered."""
    sandbox.configure("", passes=True)
    return causing.passing(sandbox.project("shop", causing.SHOP, git=True))
