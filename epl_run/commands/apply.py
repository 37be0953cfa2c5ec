"""Make the fix that was suggested for this project's latest error. It shows the patch and asks first.

examples:
  epl apply
  epl apply err-001.2 --dry-run
  epl apply --yes --verify
  epl apply --all    every known fix at every place, until the command passes
"""

import argparse
from typing import NoReturn

from epl_run.learning import feedback
from epl_run.model import Json, Suggestion
from epl_run.observers import fix_steps
from epl_run.observers.verify import verify
from epl_run.options.flags import add_json, add_yes
from epl_run.problems import BadUsage, Problem
from epl_run.project import Project
from epl_run.recall import choosing
from epl_run.recall.revisiting import Failure
from epl_run.recall.voices import WITHHELD
from epl_run.repair import rerun, writing
from epl_run.repair.workspace import HOLDS_A_SECRET, Workspace
from epl_run.store import last_failure
from epl_run.store.opening import open_store
from epl_run.store.setbacks import Trial
from epl_run.system import clock
from epl_run.views import as_json, patterns, runs, screen
from epl_run.views.text import conclude, output, remark, safe
from epl_run.views.times import ago


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "id", nargs="?", metavar="ID", help="a pattern or fix, even one that may not fit; by default the one offered"
    )
    add_yes(parser)
    parser.add_argument("--dry-run", action="store_true", help="only show the patch")
    parser.add_argument(
        "--verify", action="store_true", help="run the command again; roll back unless the error is gone"
    )
    parser.add_argument(
        "--all", action="store_true", help="make every known fix wherever it holds, run the command again, and go on"
    )
    parser.add_argument("--max-rounds", type=int, metavar="N", help="with --all, stop after N runs (20)")
    add_json(parser)


def execute(options: argparse.Namespace) -> int:
    if options.all and options.id:
        raise BadUsage("--all finds its own fixes, so it takes no ID")
    if options.max_rounds is not None and (options.max_rounds < 1 or not options.all):
        raise BadUsage("--max-rounds goes with --all, and must be at least 1")
    project = Project.here()
    failed = last_failure.load(project)
    if not failed:
        raise Problem("nothing has failed under epl in this project, so there is no error to mend")
    failure = Failure(open_store(), project, failed)
    if options.all:
        from epl_run.observers import replay_dialogue

        return replay_dialogue.execute(failure, options)
    if not options.id and not failure.suggestions:
        age = ago(clock.stamp(failed.started))
        raise Problem(f"no stored fix matches the latest failure: `{runs.command_line(failed)}`, {age}")
    dialogue = _Dialogue(failure, options.id)
    reason = None
    try:
        with screen.beside_json(options.json):
            dialogue.run(options)
    except Problem as problem:
        reason = str(problem)
        conclude(reason)
    if options.json:
        as_json.show(dialogue.as_json() | {"reason": reason})
    return 1 if reason else 0


class _Dialogue:
    """The steps of one apply. Any of them may end it, so it records how far it got."""

    def __init__(self, failure: Failure, reference: str | None) -> None:
        self.failure = failure
        self.was_named = bool(reference)
        if reference:
            self.chosen = choosing.named(failure, reference)
        else:
            self.chosen = choosing.best_for(failure)
        self.diff: str | None = None
        self.files: list[str] = []
        self.ran: list[str] = []
        self.is_applied = False
        self.is_verified: bool | None = None

    def run(self, options: argparse.Namespace) -> None:
        runs.show_failure(self.failure.run, self.chosen.error)
        if options.verify:
            rerun.check_runnable(self.failure.run.command, keeps_running=self.failure.run.round is not None)
        workspace = self._plan()
        self._show(workspace)
        if self.chosen.is_withheld:
            self._leave_commands_out(workspace, verifies=options.verify)
        if not options.dry_run:
            self._carry_out(workspace, options)

    def _carry_out(self, workspace: Workspace | None, options: argparse.Namespace) -> None:
        if self.chosen.is_guess and not screen.can_ask():
            raise Problem("nothing was changed: a guess is applied only after a yes, on a terminal")
        trial = self.failure.trial_of(self.chosen)
        if workspace:
            screen.confirm("Apply this patch?", options.yes and not self.chosen.is_guess)
            self._write(workspace, trial)
        self.ran = fix_steps.offer_commands(self.failure.project, self.chosen)
        if not workspace and not self.ran:
            raise Problem("nothing was run: a fix's commands run only after a yes to each, on a terminal")
        feedback.note_applied(self.failure.project, self.failure.run, trial)
        if options.verify:
            self._verify(workspace, trial)

    def as_json(self) -> Json:
        return {
            "fix": as_json.fix(self.chosen.pattern, self.chosen.fix),
            "diff": self.diff,
            "files": self.files,
            "ran": self.ran,
            "applied": self.is_applied,
            "verified": self.is_verified,
            "command": self.failure.run.command,
            "cwd": self.failure.run.cwd,
            "failed_at": clock.stamp(self.failure.run.started),
            "error": as_json.error(self.chosen.error),
        }

    def _plan(self) -> Workspace | None:
        """Check the fix again. Return its patch, or None for a fix that its commands can make."""
        if self.chosen.fix.kind == "history":
            self._decline("this error went away with a pull, rebase or reset, which is not a patch")
        checked, workspace = self.failure.plan(self.chosen, was_named=self.was_named)
        if changed := self.failure.what_changed(checked):
            raise Problem(f"{changed} has changed since that failure, {self._age()}; run the command again")
        self._refuse_unless_offered()

        self.chosen = checked
        if not checked.has_a_plan:
            self._decline(checked.doubt or "this fix has no patch and no command")
        if checked.patch:
            return workspace
        if checked.fix.diff and checked.doubt and not checked.is_withheld:
            remark(f"only its commands are offered: {checked.doubt}")
        return None

    def _refuse_unless_offered(self) -> None:
        if not self.was_named and not _is_offered(self.chosen):
            self._decline(_why_not_offered(self.chosen))

    def _age(self) -> str:
        return ago(clock.stamp(self.failure.run.started))

    def _decline(self, reason: str) -> NoReturn:
        patterns.show_fix(self.chosen.pattern, self.chosen.fix)
        raise Problem(f"not applied: {reason}")

    def _show(self, workspace: Workspace | None) -> None:
        if workspace:
            self.diff = self.chosen.patch
            self.files = sorted(workspace.result())
        runs.show_plan(self.chosen)
        if self.chosen.is_guess:
            remark(fix_steps.GUESS_WARNING)

    def _leave_commands_out(self, workspace: Workspace | None, *, verifies: bool) -> None:
        """The commands of a fix go together, so none runs if one may not. Its patch alone can still be made."""
        if not workspace or verifies:
            raise Problem(f"not applied: {WITHHELD}")
        remark(f"only its patch is offered: {WITHHELD}")

    def _write(self, workspace: Workspace, trial: Trial) -> None:
        writing.apply(workspace, self.chosen.fix_id, self.chosen.error.category, trial)
        self.is_applied = True
        output(safe(f"Changed {', '.join(self.files)}. `epl undo` takes it back."))

    def _verify(self, workspace: Workspace | None, trial: Trial) -> None:
        self.is_applied = False  # unless it works, the patch is rolled back
        verdict = verify(self.failure.project, self.failure.run, self.chosen, workspace, trial)
        self.is_verified = verdict.worked
        if not verdict.worked:
            raise Problem(verdict.message)
        self.is_applied = workspace is not None
        output(safe(verdict.message))


def _is_offered(suggestion: Suggestion) -> bool:
    """Return whether `epl apply` takes it with no ID. A guess is not promised, but the person is asked about it."""
    is_shown_guess = suggestion.shown == "fix" and suggestion.is_guess
    return suggestion.is_promised or is_shown_guess


def _why_not_offered(suggestion: Suggestion) -> str:
    fix = suggestion.fix
    if not fix.diff and not fix.commands:
        return "this fix has no patch and no command"
    if suggestion.is_withheld and not suggestion.patch:
        return WITHHELD
    if suggestion.doubt == HOLDS_A_SECRET:
        return f"{HOLDS_A_SECRET}. See: epl show {suggestion.fix_id}"
    doubt = suggestion.doubt or "it may not fit here"
    return f"{doubt}. To try it all the same: epl apply {suggestion.fix_id}"
