"""What `epl apply --all` does with its options, and what it says at the end."""

import argparse

from epl_run.model import Json
from epl_run.observers.replay import MAX_ROUNDS, Replay
from epl_run.problems import Problem
from epl_run.recall.replaying.steps import Part
from epl_run.recall.revisiting import Failure
from epl_run.repair import rerun
from epl_run.repair.workspace import Workspace
from epl_run.repair.writing import diff_of
from epl_run.system import clock
from epl_run.views import as_json, runs, screen
from epl_run.views import replay as view
from epl_run.views.text import conclude, remark
from epl_run.views.times import ago


def execute(failure: Failure, options: argparse.Namespace) -> int:
    dialogue = _Dialogue(failure, options)
    reason = None
    with screen.beside_json(options.json):
        try:
            dialogue.run()
        except Problem as problem:
            reason = str(problem)
        finally:
            dialogue.show_ending()
    if reason:
        conclude(reason)
    if options.json:
        as_json.show(dialogue.as_json() | {"reason": reason})
    return 1 if reason else 0


class _Dialogue:
    def __init__(self, failure: Failure, options: argparse.Namespace) -> None:
        self.failure = failure
        self.options = options
        self.replay = Replay(failure.store, failure.project, failure.run, failure.errors, yes=options.yes)
        self.is_verified = False  # whether the command has been run with the changes
        self.only_shown: tuple[list[Part], Workspace] | None = None

    def run(self) -> None:
        failed = self.failure.run
        runs.show_command(failed, failed_ago=ago(clock.stamp(failed.started)))
        if changed := self.failure.edited_file():
            raise Problem(f"{changed} has changed since that failure; run the command again")
        if self.options.dry_run:
            step = self.replay.first_step()
            view.show_step(1, self.failure.errors, step)
            self.only_shown = step.parts, step.plan
            return
        try:
            rerun.check_runnable(failed.command, keeps_running=failed.round is not None)
        except Problem as problem:
            remark(f"only one round is made, and it is not verified: {problem}")
            self.replay.apply_unverified(self.replay.first_step())
            return
        self.is_verified = True
        self.replay.run(self.options.max_rounds or MAX_ROUNDS)

    def show_ending(self) -> None:
        kept = self.replay.kept
        view.show_ending(kept.parts, self._files(), kept.errors if self.is_verified else None)

    def _files(self) -> list[str]:
        if self.only_shown:
            return sorted(self.only_shown[1].result())
        applied = self.replay.kept.applied
        return sorted(applied.paths) if applied else []

    def as_json(self) -> Json:
        replay, failed = self.replay, self.failure.run
        parts = list(replay.kept.parts)
        diff = diff_of(replay.kept.applied, replay.project) if replay.kept.applied else None
        if self.only_shown:
            parts, plan = self.only_shown
            diff = plan.diff() or None
        fixes = {part.suggestion.fix_id: as_json.fix(part.suggestion.pattern, part.suggestion.fix) for part in parts}
        return {
            "fix": next(iter(fixes.values()), None),
            "fixes": list(fixes.values()),
            "diff": diff,
            "files": self._files(),
            "ran": replay.ran,
            "applied": replay.kept.applied is not None,
            "verified": not replay.kept.errors if self.is_verified and replay.rounds else None,
            "rounds": replay.rounds,
            "rolled_back": list(dict.fromkeys(part.suggestion.fix_id for part in replay.rolled_back)),
            "errors_left": [as_json.error(error) for error in replay.kept.errors],
            "command": failed.command,
            "cwd": failed.cwd,
            "failed_at": clock.stamp(failed.started),
            "error": as_json.error(self.failure.errors[0]),
        }
