"""The fixes that hold the few words that a person searched for, anywhere in their text."""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from epl_run.model import Fix, Pattern
from epl_run.recall import typos, unread_subjects
from epl_run.store.catalog import Catalog
from epl_run.store.catalog_database import Holder, Term

_RANK = itemgetter(0, 1)
_PATTERN_ID = itemgetter(2)


class Keyword(NamedTuple):
    typed: Term
    spellings: list[Term]  # a fix must hold one of these: the typed one, or those that it may have been meant as

    @property
    def is_mistyped(self) -> bool:
        return self.typed not in self.spellings


class Hit(NamedTuple):
    pattern: Pattern
    fix: Fix  # the usual one of those that hold the words best
    other_fix_count: int  # of the pattern's other fixes that hold them


class KeywordSearch:
    """The first of the catalogs is the person's own, and any other is their project's."""

    def __init__(self, terms: Sequence[Term], catalogs: Sequence[Catalog], *, tries_harder: bool) -> None:
        """With `tries_harder`, finding nothing leads to a look at commits, and then for typos."""
        self.catalogs = catalogs
        self.keywords = [Keyword(term, [term]) for term in terms]
        self._holders = self._find_holders()
        if tries_harder and not self._holders and unread_subjects.add_to(catalogs[0]):
            self._holders = self._find_holders()
        if tries_harder and not self._holders:
            self._try_other_spellings()
        # The best first. Of equals, the last seen.
        self.pattern_ids = dict.fromkeys(map(_PATTERN_ID, self._holders))

    @property
    def has_typo(self) -> bool:
        return any(keyword.is_mistyped for keyword in self.keywords)

    def has_found(self, pattern: Pattern, fix: Fix) -> bool:
        if pattern.id not in self.pattern_ids:
            return False
        return any((pattern_id, number) == (pattern.id, fix.number) for _, _, pattern_id, number, _ in self._holders)

    def hits(self, pattern_ids: Sequence[str]) -> Iterator[Hit]:
        by_pattern: dict[str, list[Holder]] = {pattern_id: [] for pattern_id in pattern_ids}
        for holder in self._holders:
            if _PATTERN_ID(holder) in by_pattern:
                by_pattern[_PATTERN_ID(holder)].append(holder)
        for pattern_id, holders in by_pattern.items():
            if hit := self._hit(pattern_id, holders):
                yield hit

    def _hit(self, pattern_id: str, holders: list[Holder]) -> Hit | None:
        """Return None if the file has been changed this very moment."""
        best_points = holders[0][0]
        numbers = {number for points, _, _, number, _ in holders if points == best_points}
        for catalog in self.catalogs:
            if pattern := catalog.store.get(pattern_id):
                best_fixes = tuple(fix for fix in pattern.fixes if fix.number in numbers)
                if fix := pattern._replace(fixes=best_fixes).usual_fix:
                    return Hit(pattern, fix, len(holders) - 1)
        return None

    def _find_holders(self) -> list[Holder]:
        wanted = [keyword.spellings for keyword in self.keywords]
        own, *shared = self.catalogs
        holders = own.database.holders(wanted)
        for catalog in shared:
            holders += _without_copies(catalog.database.holders(wanted), holders)
        return sorted(holders, key=_RANK, reverse=True)

    def _try_other_spellings(self) -> None:
        """Only a keyword that no fix holds is taken for a typo."""
        databases = [catalog.database for catalog in self.catalogs]
        keywords = []
        for keyword in self.keywords:
            # A single keyword has just been looked for.
            is_held = len(self.keywords) > 1 and any(database.holds(keyword.typed) for database in databases)
            if not is_held:
                keyword = keyword._replace(spellings=typos.spellings_of(keyword.typed, databases))
            if not keyword.spellings:
                return
            keywords.append(keyword)
        if keywords != self.keywords:
            self.keywords = keywords
            self._holders = self._find_holders()


def _without_copies(shared: list[Holder], own: list[Holder]) -> list[Holder]:
    """Leave out the project's copy of a fix that has been found in the person's own store too."""
    own_uids = {uid for _, _, _, _, uid in own}
    return [holder for holder in shared if holder[-1] not in own_uids]
