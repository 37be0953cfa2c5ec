"""Whether a failed run should say what has changed. It speaks only of what the person did not just type."""

from epl_run.causes.inquiry import Inquiry
from epl_run.causes.suspect import Suspect, Tie
from epl_run.learning.suspects import CLEAR_LEAD

# With more rivals than this, no cause stands out, and each would cost a look at git's log.
MAX_RIVALS = 20


def cause_to_tell(inquiry: Inquiry) -> Suspect | None:
    in_play = [suspect for suspect in inquiry.suspects if suspect.tie > Tie.UNLIKELY]
    if not inquiry.passed or not in_play:
        return None
    best, *others = in_play
    may_come_at_any_time = inquiry.error.category == "network" and not best.is_tied
    if not best.may_matter or may_come_at_any_time:
        return None
    cause = _unless_rivalled(best, others, inquiry)
    if cause is None or _also_runs_an_own_edit(best, others, inquiry):
        return None
    return cause


def _unless_rivalled(best: Suspect, others: list[Suspect], inquiry: Inquiry) -> Suspect | None:
    """Return it with its commit, if it is not the person's own and nothing apart from it is about as likely."""
    rivals = [other for other in others if _is_a_rival(other, best)]
    if len(rivals) > MAX_RIVALS:
        return None
    best, *rivals = inquiry.with_commits([best, *rivals])
    if best.kind == "edit" or not all(_is_part_of(rival, best) for rival in rivals):
        return None
    return best


def _also_runs_an_own_edit(best: Suspect, others: list[Suspect], inquiry: Inquiry) -> bool:
    """What the person typed last is the usual cause, so it need not rank as high to be a reason for silence."""
    if best.tie is Tie.NAMED:
        return False
    also_run = [other for other in others if other.is_tied][:MAX_RIVALS]
    return any(other.kind == "edit" for other in inquiry.with_commits(also_run))


def _is_a_rival(other: Suspect, best: Suspect) -> bool:
    """A change that nothing ties to the error is told of only if it is the only one."""
    return other.tie >= Tie.AT_ITS_LINE or not best.is_tied or best.weight - other.weight < CLEAR_LEAD


def _is_part_of(rival: Suspect, best: Suspect) -> bool:
    """The line is still right if the cause is another hunk of that commit, as it names the commit."""
    if best.kind == "environment" and best.is_tied:
        return rival.kind != "edit"
    return rival.commit is not None and rival.commit == best.commit


def in_a_clause(suspect: Suspect) -> str:
    """Return such as `a pull changed limits.json (1a2b3c4 "Rename retries")`."""
    commit = suspect.commit
    if commit is None:
        return suspect.summary
    if suspect.kind == "environment":
        return f"{suspect.summary} ({commit.label})"
    if commit.is_taken_away:
        return f"a {commit.arrival} changed {suspect.file} (it left out {commit.label})"
    return f"a {commit.arrival} changed {suspect.file} ({commit.label})"
