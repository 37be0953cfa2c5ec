import pytest

from epl_run.model import Fix, Pattern
from epl_run.project import short_key
from epl_run.store import pattern_file


class Shelf:
    """Writes pattern files as a person would, behind epl's back, and searches them."""

    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.project = sandbox.project()
        self.folder = sandbox.store / "patterns"
        self.folder.mkdir()

    def put(self, number, *fixes, error="error: the valve is stuck", **fields):
        handle = f"err-{number:03}"
        fixes = fixes or (Fix("Oil it"),)
        pattern = Pattern(handle, short_key(handle), error_raw_example=error, fixes=fixes, **fields)
        path = self.folder / f"{handle}.toml"
        path.write_bytes(pattern_file.dumps(pattern))
        return path

    def ask(self, *words):
        return self.project.ask("search", *words)

    def found(self, *words):
        return [suggestion["fix"]["id"] for suggestion in self.ask(*words)["suggestions"]]

    def text(self, *words, **options):
        return self.project.epl("search", *words, **options).stdout


@pytest.fixture
def shelf(sandbox):
    return Shelf(sandbox)
