import pytest

from playing import NAME_ERROR, Play
from support import BROKEN


@pytest.fixture
def project(sandbox):
    return sandbox.project("mine", {"app.py": BROKEN, "other.py": "size = 1\n"}, git=True)


@pytest.fixture
def failing(project):
    """A tool that nobody has described, which has said that it watches and then failed."""
    return Play(project).prints("Watching for changes\nloading\n", then=0.2).prints(NAME_ERROR, then=3)
