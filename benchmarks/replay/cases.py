"""A bug-fix commit made ready to replay, and the file in which a project's cases are kept."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .edits import Edit


@dataclass
class Case:
    project: str
    commit: str
    subject: str
    test_files: list[str]
    command: list[str]
    own: list[Edit]
    narrow_command: list[str] = field(default_factory=list)
    # The edits of one group are made together or not at all.
    unrelated: list[list[Edit]] = field(default_factory=list)

    @property
    def name(self) -> str:
        return f"{self.project}-{self.commit[:7]}"

    @property
    def parent(self) -> str:
        return f"{self.commit}^"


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
        fields["own"] = _edits(fields["own"])
        fields["unrelated"] = [_edits(group) for group in fields["unrelated"]]
        cases.append(Case(**fields))
    return cases


def _edits(records: list[dict]) -> list[Edit]:
    return [Edit(**record) for record in records]
