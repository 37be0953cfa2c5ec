"""guardrails.toml, which a person may edit."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Literal, NamedTuple

from epl_run.model import Json
from epl_run.problems import Problem
from epl_run.records import encoding, toml_text
from epl_run.records.plain import Invalid, from_plain, to_plain
from epl_run.store import guardrail_state, pattern_file
from epl_run.system import files, places

VERSION = 1


class Check(NamedTuple):
    """stale: `file` changed and `command` has not run since. returned: `old` is in `file`, and `new` is not."""

    says: str
    kind: Literal["stale", "returned", "reminder"] = "reminder"
    project: str = ""
    file: str = ""  # or with a slash at its end, for a stale check, a folder
    command: str = ""
    outputs: tuple[str, ...] = ()  # what the command writes, which shows that it ran outside epl
    old: str = ""
    new: str = ""


class Guardrail(NamedTuple):
    id: str
    triggered_by: str
    checks: tuple[Check, ...] = ()
    added_because: str | None = None
    pattern_uid: str = ""
    added_at: str = ""
    muted: bool = False
    removed: bool = False  # kept, so that the next cycle does not bring it back


class _File(NamedTuple):
    guardrails: tuple[Guardrail, ...] = ()


def load() -> list[Guardrail]:
    path = guardrail_state.source_path()
    data = files.read(path) or b""
    try:
        return _from_document(toml_text.loads(data))
    except Invalid as error:
        raise Problem(f"{path}: {toml_text.with_line(error, data)}") from None


@contextmanager
def changing(once_saved: Callable[[], object]) -> Iterator[list[Guardrail]]:
    """Yield the guardrails under a lock. If the block changes the list, save it and call `once_saved` in that lock."""
    with locked():
        guardrails = load()
        before = list(guardrails)
        yield guardrails
        if guardrails != before:
            _write(_dumps(guardrails, _read_text()))
            once_saved()


def forget(pattern_uids: set[str]) -> None:
    """Leave only the id of each guardrail that came from these patterns."""
    with locked():
        guardrails = load()
        others = [each for each in guardrails if each.pattern_uid not in pattern_uids]
        if others == guardrails:
            return
        for position, each in enumerate(guardrails):
            if each.pattern_uid in pattern_uids:
                guardrails[position] = Guardrail(each.id, "", removed=True)
        # Their comments may quote the pattern too, and go when their tables do.
        without_them = _dumps(others, _read_text()).decode()
        _write(_dumps(guardrails, without_them))


def locked() -> AbstractContextManager[None]:
    return files.locked(places.data("guardrails.lock"))


def _read_text() -> str:
    return encoding.decode(files.read(guardrail_state.source_path()) or b"")


def _write(data: bytes) -> None:
    files.write(guardrail_state.source_path(), data, durable=True)
    files.remove(guardrail_state.cache_path())  # it may hold text that is now forgotten


def _dumps(guardrails: list[Guardrail], previous: str) -> bytes:
    return toml_text.rewrite(previous, _to_document(guardrails), _normalize)


def _from_document(document: Json) -> list[Guardrail]:
    content = pattern_file.without_version(document, guardrail_state.source_path(), VERSION)
    return list(from_plain(_File, content).guardrails)


def _to_document(guardrails: list[Guardrail]) -> Json:
    content: Json = to_plain(_File(tuple(guardrails)))
    return {"version": VERSION} | content


def _normalize(document: Json) -> Json:
    return _to_document(_from_document(document))
