"""The findings that stand in each project: one file a project. Hold `habit_counts.locked()` to change them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from epl_run.project import Project
from epl_run.store import documents
from epl_run.store.project_ids import project_id
from epl_run.system import files, places

_FOLDER = "findings"


class OpenFinding(NamedTuple):
    """A finding that has been counted, and is not known to be mended. `habit`, `what` and `job` are opaque keys."""

    habit: str
    file: str
    what: str  # its line's text, else its test or message: not its line number, which moves
    job: str  # the command that reported it
    is_on_a_line: bool = False
    hides_strings: bool = False  # whether its file is read with every string blanked
    context: tuple[str, ...] = ()  # the source lines around it, to make an example from once it is mended
    at: int = 0  # the index of its own line in the context
    tools: tuple[str, ...] = ()  # those that have reported it
    stamp: str = ""  # for a checker's finding: that of its file, when it was last seen to stand
    line: int = 0  # its line in the file with that stamp, if that is known

    @property
    def identity(self) -> tuple[str, str, str]:
        """Return what two runs have in common when they report the same finding."""
        return self.habit, self.file, self.what

    def without_context(self) -> "OpenFinding":
        return self._replace(context=(), at=0)


class _ProjectFindings(NamedTuple):
    findings: tuple[OpenFinding, ...] = ()
    project_id: str = ""


def load(project: Project) -> Sequence[OpenFinding]:
    """Return the project's findings. A new clone or worktree has those that were counted in the old one."""
    stored = documents.load(_path(project), _ProjectFindings)
    if stored is None:
        return _load_from_a_clone(project)
    return stored.findings


def save(project: Project, findings: Sequence[OpenFinding]) -> None:
    if findings:
        documents.save(_path(project), _ProjectFindings(tuple(findings), project_id(project)))
    else:
        files.remove(_path(project))


def forget_source() -> None:
    """Drop the source text that is kept for examples, in every project."""
    for path, stored in _all_files():
        findings = tuple(finding.without_context() for finding in stored.findings)
        documents.save(path, stored._replace(findings=findings))


def _load_from_a_clone(project: Project) -> list[OpenFinding]:
    own_id = project_id(project)
    for _, stored in _all_files():
        if stored.project_id == own_id:
            return [finding._replace(context=()) for finding in stored.findings]
    return []


def _all_files() -> Iterator[tuple[str, _ProjectFindings]]:
    """Yield the path and content of each project's file that can be read."""
    for name in files.names_in(places.state(_FOLDER)):
        if not name.endswith(".json"):  # kb/last_look.py keeps its files in the same folder
            continue
        path = places.state(_FOLDER, name)
        if stored := documents.load(path, _ProjectFindings):
            yield path, stored


def _path(project: Project) -> str:
    return places.state(_FOLDER, f"{project.key}.json")
