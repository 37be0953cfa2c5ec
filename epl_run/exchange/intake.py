"""Put checked patterns into the store. Doing it twice, or again after a kill, adds nothing twice."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from epl_run.model import Pattern
from epl_run.problems import Problem
from epl_run.records import toml_comments
from epl_run.store import pattern_file, pruning, remasking
from epl_run.store.merging import merged
from epl_run.store.patterns import PatternStore, handle_with, number_in

BATCH = 500
# A pattern with less text than this fits in a file, however much of it TOML has to escape.
SURE_TO_FIT = pattern_file.MAX_BYTES // 20

# A handle is a file's name, so it must be a plain one: err-001 or watchers, and not ../x or shared-7fe7e1.
_PLAIN_HANDLE = r"(?!shared-)[A-Za-z0-9][A-Za-z0-9_-]{0,79}"


def checked(pattern: Pattern) -> Pattern:
    """Return the pattern with its secrets masked, or raise Problem if it would not fit in a file."""
    all_text = "\n".join(_texts_in(pattern))
    if len(all_text) > SURE_TO_FIT and len(pattern_file.dumps(pattern)) > pattern_file.MAX_BYTES:
        raise Problem(f"{pattern.id or 'a pattern'} is larger than the limit of {pattern_file.MAX_BYTES:,} bytes")
    return remasking.pattern(pattern)


def store_patterns(
    store: PatternStore, patterns: Sequence[Pattern], comments_from: Mapping[str, str], advance: Callable[[int], None]
) -> Counter[str]:
    """Return how many were "added", "updated", "unchanged", or skipped as "forgotten".

    `comments_from` has, by uid, the text that a pattern's file takes its comments from, if it has none yet.
    """
    outcomes: Counter[str] = Counter()
    intake = _Intake(store, patterns)
    for batch in store.in_batches(patterns, BATCH):
        for pattern in batch:
            outcomes[intake.take(pattern)] += 1
        intake.save_batch(comments_from)
        advance(len(batch))
    return outcomes


class _Intake:
    def __init__(self, store: PatternStore, patterns: Sequence[Pattern]) -> None:
        self.store = store
        self.forgotten = store.forgotten()
        self.handle_by_uid: dict[str, str] = {}
        for pattern in store.all():
            self._remember_handle(pattern)
        # A new handle must not take one that a later pattern of the file asks for.
        self.highest_asked_for = max((number_in(pattern.id) for pattern in patterns), default=0)
        # These two hold for one batch, as other runs may write between two.
        self.unsaved: dict[str, Pattern] = {}
        self.last_number: int | None = None

    def take(self, pattern: Pattern) -> str:
        """Add the pattern to the batch, if it is news, and return what became of it."""
        fixes = tuple(fix for fix in pattern.fixes if fix.uid not in self.forgotten)
        pattern = pattern._replace(fixes=fixes)
        if known := self._known_as(pattern):
            result = merged(known, pattern)
            if not _adds_to(known, result):
                return "unchanged"
            self.unsaved[known.id] = result
            return "updated"
        if pattern.uid in self.forgotten or pruning.tombstone(pattern) in self.forgotten:
            return "forgotten"
        if not self._is_free(pattern.id):
            pattern = pattern._replace(id=self._next_handle())
        self.unsaved[pattern.id] = pattern
        self._remember_handle(pattern)
        return "added"

    def save_batch(self, comments_from: Mapping[str, str]) -> None:
        patterns = list(self.unsaved.values())
        texts = {}
        for pattern in patterns:
            if pattern.uid in comments_from and not toml_comments.find_all(self.store.text_of(pattern.id)):
                texts[pattern.uid] = comments_from[pattern.uid]
        self.store.save_all(patterns, texts)
        self.unsaved = {}
        self.last_number = None

    def _known_as(self, pattern: Pattern) -> Pattern | None:
        for uid in pattern.uids:
            if handle := self.handle_by_uid.get(uid):
                return self.unsaved.get(handle) or self.store.get(handle)
        return None

    def _remember_handle(self, pattern: Pattern) -> None:
        for uid in pattern.uids:
            self.handle_by_uid[uid] = pattern.id

    def _is_free(self, handle: str) -> bool:
        if not re.fullmatch(_PLAIN_HANDLE, handle):
            return False
        return not (self.store.has(handle) or handle in self.unsaved or handle in self.forgotten)

    def _next_handle(self) -> str:
        if self.last_number is None:
            self.last_number = max(self.highest_asked_for, self.store.highest_number())
        self.last_number += 1
        return handle_with(self.last_number)


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple | list):
        for item in value:
            if item:
                yield from _texts_in(item)


def _adds_to(known: Pattern, result: Pattern) -> bool:
    """A tag that the user has since removed, say, is no news."""
    return result.seen != known.seen or len(result.fixes) > len(known.fixes)
