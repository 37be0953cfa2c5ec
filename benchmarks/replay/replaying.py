"""One case's way through epl's public interface."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .cases import Case
from .checkout import Checkout
from .edits import Edit
from .plans import BRANCH, COMMIT, RUN, RUN_NARROW, Step, TakeOut

Json = dict[str, Any]


@dataclass
class Replay:
    """What was done, and what epl made of it."""

    case: Case
    story: list[str] = field(default_factory=list)
    unrelated: list[Edit] = field(default_factory=list)
    statuses: list[int | None] = field(default_factory=list)  # of each run; None is a hang
    first_errors: list[Json] = field(default_factory=list)
    patterns: list[Json] = field(default_factory=list)
    open_cycles: list[Json] = field(default_factory=list)
    log: list[Json] = field(default_factory=list)

    @property
    def is_sound(self) -> bool:
        """Whether the tests failed first and passed last, as they did when the case was found."""
        return None not in self.statuses and self.statuses[0] != 0 and self.statuses[-1] == 0


class Replayer:
    def __init__(self, epl: str, checkout: Checkout, case: Case, store: Path) -> None:
        self._epl = epl
        self._checkout = checkout
        self._store = store
        self._replay = Replay(case)
        self._made: list[Edit] = []

    def play(self, steps: list[Step]) -> Replay:
        # Content decides what a fix is, and a monitor would outlive a cycle that stays open.
        self._checkout.run([self._epl, "config", "set", "monitor", "false"], self._store).check_returncode()
        replay = self._replay
        for step in steps:
            replay.story.append(self._take(step))
        replay.patterns = self._ask("list", "--json")
        replay.open_cycles = self._ask("status", "--json")
        if not replay.patterns:
            replay.log = self._ask("log", "--format", "json")
        return replay

    def _take(self, step: Step) -> str:
        """Take a step, and return a word or two on it."""
        case = self._replay.case
        if isinstance(step, Edit):
            self._make(step)
            return step.kind
        if isinstance(step, TakeOut):
            self._made.remove(step.edit)
            self._checkout.lay_out(self._made)
            return "print out"
        if step == RUN:
            return self._run(case.command)
        if step == RUN_NARROW:
            return f"{self._run(case.narrow_command)} one test"
        if step == BRANCH:
            self._checkout.git("switch", "--quiet", "--create", "bugfix")
        if step == COMMIT:
            self._checkout.commit(case.subject if self._made else "Add a regression test")
        return step

    def _make(self, edit: Edit) -> None:
        self._made.append(edit)
        self._checkout.lay_out(self._made)
        if not edit.is_own:
            self._replay.unrelated.append(edit)

    def _run(self, command: list[str]) -> str:
        replay = self._replay
        done = self._checkout.run([self._epl, "run", "-v", "--", *command], self._store, self._checkout.seconds)
        if done is None:
            replay.statuses.append(None)
            return "HANG"
        replay.statuses.append(done.returncode)
        (self._store.parent / f"run-{len(replay.statuses)}.txt").write_text(done.stdout + done.stderr)
        if len(replay.statuses) == 1:
            replay.first_errors = (self._ask("last", "--json") or {}).get("errors", [])
        return "FAIL" if done.returncode else "PASS"

    def _ask(self, *words: str) -> Any:
        return json.loads(self._checkout.run([self._epl, *words], self._store).stdout)
