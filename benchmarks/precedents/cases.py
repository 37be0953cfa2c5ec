"""A broken caller with its errors, and the file in which a project's cases are kept."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from .callers import Caller
from .changes import Change
from .errors import Error


@dataclass
class Case:
    project: str
    commit: str  # made the change
    subject: str
    head: str  # is checked out: the commit, or a later one
    change: Change
    mode: str
    caller: Caller
    baseline: list[Error]  # the checker's, with the sound caller
    errors: list[Error]  # the checker's, beyond the baseline
    imports: bool  # whether Python can import the sound caller
    traceback: list[Error]  # one, if it cannot import the broken caller

    @property
    def name(self) -> str:
        return f"{self.project}-{self.commit[:7]}-{self.mode}"

    @property
    def shown(self) -> list[Error]:
        """The errors that epl gets to see."""
        return self.traceback or self.errors

    @property
    def error_text(self) -> str:
        return "".join(error.text for error in self.shown)


def save(cases: list[Case], file: Path) -> None:
    file.parent.mkdir(exist_ok=True)
    unfinished = file.with_suffix(".new")
    unfinished.write_text(json.dumps([asdict(case) for case in cases], indent=1))
    unfinished.replace(file)


def load(file: Path) -> list[Case]:
    if not file.exists():
        return []
    cases = []
    for fields in json.loads(file.read_text()):
        fields["change"] = Change(**fields["change"])
        fields["caller"] = Caller(**fields["caller"])
        for key in ("baseline", "errors", "traceback"):
            fields[key] = [Error(**record) for record in fields[key]]
        cases.append(Case(**fields))
    return cases
