"""Whether a round has helped, and if not, which of its parts are to blame."""

from collections.abc import Sequence
from typing import NamedTuple

from epl_run.model import Error
from epl_run.recall.replaying.steps import Part, Step
from epl_run.records import diffs
from epl_run.repair.importing.wording import missing_name
from epl_run.repair.spreading import breakage
from epl_run.signatures.signature import identity
from epl_run.syntax.tokens import identifiers


class Objection(NamedTuple):
    reason: str
    blamed: list[Part]  # none, if nothing tells which
    caused: Error | None = None  # a new error, which a further fix may mend


def objection_to(step: Step, before: Sequence[Error], after: Sequence[Error]) -> Objection | None:
    """`before` and `after` are the errors of the runs on either side of the step."""
    in_vain = [part for part in step.named_parts if _is_still_there(part, before, after)]
    if in_vain:
        return Objection("the error is still there", in_vain)

    known = {identity(error) for error in before}
    for error in after:
        causes = [part for part in step.parts if identity(error) not in known and _may_have_caused(part, error)]
        if causes:
            return Objection("it caused another error", causes, error)

    if _do_more_tests_fail(before, after):
        return Objection("fewer tests pass", [])
    return None


def _is_still_there(part: Part, before: Sequence[Error], after: Sequence[Error]) -> bool:
    """The same words about another line are another error, unless that line is the part's own work."""
    error = part.mends
    if error is None:
        return False
    if count_of(error, after) >= count_of(error, before):
        return True
    same_words = [other for other in after if identity(other) == identity(error)]
    has_not_moved = [other.line for other in same_words] == [error.line] and count_of(error, before) == 1
    return has_not_moved or any(_is_on_a_line_of(part, other) for other in same_words)


def _is_on_a_line_of(part: Part, error: Error) -> bool:
    for file in diffs.parse(part.suggestion.patch or ""):
        if file.name == error.file and any(_holds_line(block, error) for block in file.blocks):
            return True
    return False


def _holds_line(block: diffs.Block, error: Error) -> bool:
    return bool(_code_of(error)) and _code_of(error) in map(str.strip, block.added)


def count_of(error: Error, errors: Sequence[Error]) -> int:
    return sum(_is_alike(error, other) for other in errors)


def _is_alike(one: Error, other: Error) -> bool:
    return identity(one) == identity(other) and _code_of(one) == _code_of(other)


def _code_of(error: Error) -> str:
    return error.source.strip()


def _may_have_caused(part: Part, error: Error) -> bool:
    for file in diffs.parse(part.suggestion.patch or ""):
        for block in file.blocks:
            old_names = identifiers("".join(block.removed))
            new_names = identifiers("".join(block.added))
            if missing_name(error) in old_names - new_names and error.file == file.name:
                return True
            is_on_a_new_line = error.file == file.name and _holds_line(block, error)
            if is_on_a_new_line and not _is_about_one_of(old_names & new_names, new_names, error):
                return True
    return False


def _is_about_one_of(kept: set[str], on_the_line: set[str], error: Error) -> bool:
    """One line may use two things that are gone, and the second shows only once the first is mended."""
    named = {name for name in on_the_line if breakage.is_gone(name, error)}
    return bool(named) and named <= kept


def _do_more_tests_fail(before: Sequence[Error], after: Sequence[Error]) -> bool:
    """Until tests run at all, a count says nothing: one bad import hides any number of failures."""
    if not after or not all(error.test for error in before):
        return False
    failing = {error.test for error in after if error.test}
    return not failing or len(failing) > len({error.test for error in before})
