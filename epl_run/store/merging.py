"""Two patterns into one, losing no fix and counting nothing twice."""

from epl_run.model import Error, Fix, Pattern
from epl_run.store.hand_copies import is_unchanged_copy
from epl_run.store.tallies import highest, relabelled


def merged(pattern: Pattern, other: Pattern) -> Pattern:
    """`pattern` keeps its handle and wording. A copy of itself has the same counts; a twin's add up."""
    if pattern.uid != other.uid:
        pattern, other = _with_own_errors(pattern), _with_own_errors(other)
    for fix in other.fixes:
        pattern = _with_fix_merged(pattern, fix, other.uid)
    first_seen = [date for date in (pattern.first_seen, other.first_seen) if date]
    last_seen = [date for date in (pattern.last_seen, other.last_seen) if date]
    return pattern._replace(
        seen=highest(pattern.seen, relabelled(other.seen, other.uid, pattern.uid)),
        went_away=highest(pattern.went_away, relabelled(other.went_away, other.uid, pattern.uid)),
        first_seen=min(first_seen, default=None),
        last_seen=max(last_seen, default=None),
        file_types=_union(pattern.file_types, other.file_types),
        tags=_union(pattern.tags, other.tags),
        archived=pattern.archived and other.archived,
        merged_uids=tuple(sorted({*pattern.uids, *other.uids} - {pattern.uid})),
        extra=other.extra | pattern.extra,
    )


def _with_fix_merged(pattern: Pattern, fix: Fix, other_uid: str) -> Pattern:
    for own in pattern.fixes:
        if own.uid == fix.uid or is_unchanged_copy(fix, other_uid, own) or is_unchanged_copy(own, pattern.uid, fix):
            return pattern.with_fix(merged_fix(own, fix))
    return pattern.with_fix(fix)


def _with_own_errors(pattern: Pattern) -> Pattern:
    """Give each typed or imported fix its pattern's error, since that pattern is about to stand for another too."""
    error = Error(pattern.error_raw_example or pattern.error_normalized, pattern.error_code, pattern.category)
    fixes = tuple(fix._replace(error=fix.error or error) for fix in pattern.fixes)
    return pattern._replace(fixes=fixes)


def merged_fix(fix: Fix, other: Fix) -> Fix:
    return fix._replace(
        worked=highest(fix.worked, other.worked),
        failed=highest(fix.failed, other.failed),
        rejected_for=_union(fix.rejected_for, other.rejected_for),
        tried=_union(fix.tried, other.tried),
    )


def _union(one: tuple[str, ...], other: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(one + other))
