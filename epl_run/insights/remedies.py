"""What the person did about an error, worded as what to do next time. It names only what the store holds now."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from epl_run.insights.entries import Entry
from epl_run.insights.groups import group_by, summed_seconds
from epl_run.insights.history import History
from epl_run.insights.wording import times
from epl_run.model import Error, Fix, Pattern, total
from epl_run.store.history_briefs import Brief
from epl_run.toolchains.cautions import with_caution

if TYPE_CHECKING:
    from epl_run.store.patterns import PatternStore

# Of one error's cycles, only the latest so many are read to find its fix.
MAX_CYCLES_READ = 50
# A group whose commonest so many errors have no stored fix is left without one.
MAX_ERRORS_TRIED = 20
MAX_MESSAGE = 100


class Remedy(NamedTuple):
    cycles: list[Brief]  # those in which the error was mended
    pattern: Pattern
    message: str  # of the error that the fix mended
    has_other_wordings: bool  # whether its other cycles had other names or values in that message
    action: str

    @property
    def with_its_error(self) -> str:
        message = self.message
        if len(message) > MAX_MESSAGE:
            message = message[: MAX_MESSAGE - 1] + "…"
        return f'For "{message}": {self.action}'


class Remedies:
    def __init__(self, history: History) -> None:
        self._history = history

    @cached_property
    def store(self) -> "PatternStore":
        from epl_run.store.opening import open_store  # most logs need no pattern

        return open_store(in_a_run=True)  # which does not check every file of a large store

    def for_cycles(self, cycles: Sequence[Brief]) -> Iterator[Remedy]:
        """Yield a remedy for each error that has one: the commonest first, and of equals the costliest."""
        fixed = [cycle for cycle in cycles if cycle.ending == "fixed"]
        by_error = group_by(fixed, attrgetter("error"))
        for of_error in sorted(by_error.values(), key=_how_pressing, reverse=True)[:MAX_ERRORS_TRIED]:
            if remedy := self._for_error(of_error):
                yield remedy

    def _for_error(self, cycles: list[Brief]) -> Remedy | None:
        entries = self._history.entries_of(cycles[-MAX_CYCLES_READ:])
        pattern = self.pattern_of(entries[-1]) if entries else None
        if pattern is None:
            return None
        fix = _best_fix(pattern, entries)
        if fix is None:
            return None
        mended = _mended_by(fix, entries)
        message = (mended or entries)[-1].text("message")
        fix_id = pattern.fix_id(fix)
        action = _action(fix, mended, is_all=len(entries) == len(cycles))
        has_other_wordings = any(entry.text("message") != message for entry in entries)
        return Remedy(cycles, pattern, message, has_other_wordings, f"{action}. See `epl show {fix_id}`.")

    def for_entry(self, entry: Entry) -> str | None:
        """Return the fix that mended this very cycle, if it is still stored and has not been rejected since."""
        pattern = self.pattern_of(entry)
        fix = pattern and _best_fix(pattern, [entry])
        if not pattern or not fix or not _mended_by(fix, [entry]):
            return None
        return f"If it comes back: {_summary(fix)}. See `epl show {pattern.fix_id(fix)}`."

    def pattern_of(self, entry: Entry) -> Pattern | None:
        normalized, _, scope = entry.text("fingerprint").partition("\n")
        candidates = self.store.get_each(self.store.index.with_fingerprint(normalized, scope))
        taught = entry.facts.get("patterns", ())
        for pattern in candidates:
            if any(uid in taught for uid in pattern.uids):
                return pattern
        return None


def step_to_take_first(entry: Entry) -> str | None:
    """Return "Run X before Y", if commands mended the cycle and can be typed as they are stored."""
    lines = entry.facts.get("commands")
    if not lines:
        return None
    from epl_run import redact
    from epl_run.toolchains.lines import changes_something, job_of

    for line in lines:
        is_the_command_itself = job_of(line) == entry.text("job") and not changes_something(line)
        if redact.MASK in line or is_the_command_itself:
            return None
    advice = f"Run `{'; '.join(lines)}` before `{entry.text('command')}`"
    return with_caution(advice, [command for command in entry.placed_commands if command.line in lines])


def _how_pressing(cycles: list[Brief]) -> tuple[int, float]:
    return len(cycles), summed_seconds(cycles)


def _best_fix(pattern: Pattern, entries: list[Entry]) -> Fix | None:
    """Return the fix that these cycles needed most often. Of equals, it is the latest with the best record."""

    def rank(fix: Fix) -> tuple[int, int, int]:
        return len(_mended_by(fix, entries)), total(fix.worked) - total(fix.failed), fix.number

    return max((fix for fix in pattern.fixes if not _is_rejected(fix, entries)), key=rank, default=None)


def _is_rejected(fix: Fix, entries: list[Entry]) -> bool:
    if not fix.rejected_for:
        return False
    from epl_run.signatures.rejections import is_rejected  # few fixes have been rejected

    return any(is_rejected(fix, Error(entry.text("message"))) for entry in entries)


def _mended_by(fix: Fix, entries: list[Entry]) -> list[Entry]:
    """A cycle's resolution is the summaries of its fixes, with "; " between them."""
    return [entry for entry in entries if f"; {fix.summary}; " in f"; {entry.text('resolution')}; "]


def _action(fix: Fix, mended: list[Entry], *, is_all: bool) -> str:
    """`is_all` tells whether every cycle of the error was read."""
    if not mended:  # its words have been edited since
        return f"Its stored fix: {_summary(fix)}"
    how_often = times(len(mended))
    if not is_all:
        how_often += f" in the last {MAX_CYCLES_READ}"
    latest = mended[-1]
    was_only_commands = fix.commands and not fix.diff and list(fix.commands) == latest.facts.get("commands")
    if was_only_commands and (step := step_to_take_first(latest)):
        return f"{step}. That mended it {how_often}"
    return f"What mended it {how_often}: {_summary(fix)}"


def _summary(fix: Fix) -> str:
    return with_caution(fix.summary, fix.placed_commands).removesuffix(".")
