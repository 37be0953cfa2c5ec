"""How alike two pieces of source are."""

from collections.abc import Hashable, Sequence

from epl_run.syntax.tokens import tokens


def similarity(one: str, other: str) -> float:
    """Return 1 for the same tokens in the same order, down to 0 for none in common. A blank text is like nothing."""
    if not one.strip() or not other.strip():
        return 0
    return share_in_common(tokens(one), tokens(other))


def share_in_common(one: Sequence[Hashable], other: Sequence[Hashable]) -> float:
    """Return the share of their items that both have, in the same order."""
    if one == other:
        return 1
    from rapidfuzz.distance import Indel  # takes nearly as long as Python's start, and many runs do without it

    return Indel.normalized_similarity(one, other)
