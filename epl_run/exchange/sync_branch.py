"""The files of the remote's branch.

version             the number of this format
forgotten           what has been forgotten on any machine, a name a line
patterns/UID.toml   one pattern, without any machine's handle or paths
"""

from collections.abc import Iterable, Mapping, Sequence

from epl_run.exchange import intake
from epl_run.model import Fix, Pattern
from epl_run.problems import NewerFormat
from epl_run.store import pattern_file
from epl_run.store.pattern_file import is_uid

VERSION = 1
_PATTERNS_FOLDER = "patterns/"
_EXTENSION = ".toml"
_MAX_VERSION_SHOWN = 10

# By path, the new content of a file, or None to delete it.
Changes = dict[str, bytes | None]


def check_version(address: str, fetched: Mapping[str, bytes]) -> None:
    version = fetched.get("version", b"1").strip()
    if version != str(VERSION).encode():
        shown = version[:_MAX_VERSION_SHOWN].decode(errors="replace")
        raise NewerFormat(f"{address} (format {shown})")


def count_patterns(changes: Changes) -> int:
    return len([path for path in changes if path.startswith(_PATTERNS_FOLDER)])


class Branch:
    """What the branch held when it was fetched."""

    def __init__(self, address: str, fetched: Mapping[str, bytes]) -> None:
        self._fetched = fetched
        self._pattern_by_path: dict[str, Pattern] = {}
        self.paths_with_secrets = set()  # as an older epl may have sent
        for path, data in fetched.items():
            if uid := _uid_in(path):
                as_sent = _read_pattern(uid, data, where=f"{address}: {path}")
                self._pattern_by_path[path] = intake.checked(as_sent)
                if self._pattern_by_path[path] != as_sent:
                    self.paths_with_secrets.add(path)

        self.patterns = {pattern.uid: pattern for pattern in self._pattern_by_path.values()}
        forgotten_text = fetched.get("forgotten", b"").decode(errors="replace")
        self.forgotten = _without_handles(forgotten_text.split())

    def fixes_of(self, pattern: Pattern) -> dict[str, Fix]:
        """Return, by uid, the fixes that the branch has for this pattern, under any of its uids."""
        fixes: dict[str, Fix] = {}
        for uid in pattern.uids:
            if copy := self.patterns.get(uid):
                fixes |= {fix.uid: fix for fix in copy.fixes}
        return fixes

    def changes_to_hold(self, patterns: Sequence[Pattern], forgotten: Iterable[str]) -> Changes:
        """Return what has to change for the branch to hold just these patterns, and to know of these names."""
        wanted = {f"{_PATTERNS_FOLDER}{pattern.uid}{_EXTENSION}": pattern for pattern in patterns}
        changes: Changes = {}
        for path in self._pattern_by_path:
            if path not in wanted:
                changes[path] = None
        for path, pattern in wanted.items():
            if not self._holds(path, pattern):
                changes[path] = pattern_file.dumps(pattern)

        names = sorted(self.forgotten | _without_handles(forgotten))
        texts = {"version": f"{VERSION}\n", "forgotten": "".join(f"{name}\n" for name in names)}
        for path, text in texts.items():
            if self._fetched.get(path) != text.encode():
                changes[path] = text.encode()
        return changes

    def _holds(self, path: str, pattern: Pattern) -> bool:
        copy = self._pattern_by_path.get(path)
        if copy is None or path in self.paths_with_secrets:
            return False
        # TOML has no null, so an unknown key that holds one does not come back: the files may be equal all the same.
        return pattern == copy or pattern_file.dumps(pattern) == pattern_file.dumps(copy)


def _uid_in(path: str) -> str | None:
    """Return the uid of the pattern at this path, or None for any other file."""
    if not path.startswith(_PATTERNS_FOLDER):
        return None
    name = path.removeprefix(_PATTERNS_FOLDER)
    stem = name[: -len(_EXTENSION)]
    return stem if is_uid(stem) else None


def _read_pattern(uid: str, data: bytes, where: str) -> Pattern:
    pattern = pattern_file.loads(data, where)
    fixes = tuple(fix._replace(project_path=None) for fix in pattern.fixes)
    return pattern._replace(id="", uid=uid, project_path=None, fixes=fixes)


def _without_handles(forgotten: Iterable[str]) -> set[str]:
    """Keep the uids and the tombstones (UID-COUNT). Handles are forgotten too, but they are each machine's own."""
    kept = set()
    for name in forgotten:
        uid, _, _count = name.partition("-")
        if is_uid(uid):
            kept.add(name)
    return kept
