"""Every pattern of the user's store at once, for `list` and `export`.

A large store is read from its catalog, which also remembers in which files masking has found nothing.
"""

import time
import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from epl_run import __version__, redact
from epl_run.model import Pattern
from epl_run.records import toml_comments
from epl_run.records.plain import to_plain
from epl_run.redact import signs
from epl_run.redact.plain_data import mask_data
from epl_run.store import catalog, packed_patterns, remasking
from epl_run.store.catalog import BATCH, Catalog, Progress
from epl_run.store.patterns import PatternStore
from epl_run.system import context


class Outgoing(NamedTuple):
    """The patterns as they may leave the store."""

    patterns: list[Pattern]  # masked by today's rules
    secrets: remasking.Known  # those that were found in them
    without_comments: set[str]  # the ids of the files that are known to have none


class _Stored(NamedTuple):
    pattern: Pattern
    packed: str | None = None
    is_vetted: bool = False  # whether its file has no comments, and today's rules have found no secret in it

    def may_need_masking(self, signs_of_secrets: Sequence[str]) -> bool:
        if not self.is_vetted or self.packed is None:
            return True
        return any(map(self.packed.__contains__, signs_of_secrets))


class WholeStore:
    """Opening it brings the index up to date, and the catalog too if the store is large."""

    def __init__(self, progress: Progress = catalog.no_progress) -> None:
        self.progress = progress
        self.store = PatternStore(None)
        self.store.refresh_if_needed()
        self.catalog: Catalog | None = None
        if catalog.is_worth_preparing(self.store):
            self.catalog = Catalog(self.store)
            self.catalog.update(progress)

    def patterns(self) -> list[Pattern]:
        """Return what `PatternStore.all` would."""
        return [stored.pattern for stored in self._read()]

    def outgoing(self) -> Outgoing:
        """A vetted pattern is masked only if it holds a secret of the environment, or one that another gives away."""
        if self.catalog:
            _vet(self.catalog, self.progress, deadline=float("inf"))
        all_stored = self._read()

        of_environment = _signs_of(_secrets_of_environment())
        secrets = remasking.secrets_of(each.pattern for each in all_stored if each.may_need_masking(of_environment))
        of_all = of_environment + _signs_of(secrets)
        patterns = []
        for stored in all_stored:
            if stored.may_need_masking(of_all):
                patterns.append(remasking.pattern(stored.pattern, secrets))
            else:
                patterns.append(stored.pattern)
        return Outgoing(patterns, secrets, {stored.pattern.id for stored in all_stored if stored.is_vetted})

    def _read(self) -> list[_Stored]:
        records = self.catalog.database.records(_masking_rules()) if self.catalog else {}
        for copy_id in self.store.index.copies():  # its uids are not those in its file
            records.pop(copy_id, None)
        all_stored = []
        for pattern_id in self.store.ids():
            packed, is_vetted = records.get(pattern_id, (None, False))
            if packed and (pattern := packed_patterns.unpack(packed)):
                all_stored.append(_Stored(pattern, packed, is_vetted))
            elif pattern := self.store.get(pattern_id):
                all_stored.append(_Stored(pattern))
        return all_stored


def prepare(store: PatternStore, progress: Progress = catalog.no_progress, seconds: float = float("inf")) -> None:
    """Do now what the next search, list or export of a large store would have to do first."""
    if not catalog.is_worth_preparing(store):
        return
    deadline = time.monotonic() + seconds
    own_catalog = Catalog(store)
    own_catalog.update(progress, seconds)
    _vet(own_catalog, progress, deadline)


def _vet(own_catalog: Catalog, progress: Progress, deadline: float) -> None:
    database = own_catalog.database
    ids = database.not_vetted(_masking_rules())
    with progress(len(ids)) as advance:
        for start in range(0, len(ids), BATCH):
            if time.monotonic() > deadline:
                return
            batch = database.records_of(ids[start : start + BATCH])
            harmless = [record for record in batch if _is_harmless(own_catalog.store, record.packed)]
            database.mark_vetted(harmless, _masking_rules())
            advance(len(batch))


def _is_harmless(store: PatternStore, packed: str) -> bool:
    pattern = packed_patterns.unpack(packed)
    if not pattern or toml_comments.find_all(store.text_of(pattern.id)):
        return False
    plain = to_plain(pattern)
    return mask_data(plain) is plain


@cache
def _masking_rules() -> int:
    """Return a number that changes with the rules. It comes from their source, as a version may be left unraised."""
    number = zlib.crc32(__version__.encode())
    for path in sorted(Path(redact.__file__).parent.rglob("*.py")):
        number = zlib.crc32(path.read_bytes(), number)
    return number


def _secrets_of_environment() -> Iterable[str]:
    all_values = "\n".join(context.environment().values())
    return signs.variables_shown_in(all_values).values()


def _signs_of(secrets: Iterable[str]) -> list[str]:
    return [packed_patterns.sign_of(secret) for secret in secrets]
