"""Gather every checked fix for a run's errors, with the other places that those fixes and their companions hold for."""

from collections.abc import Iterator, Sequence

from epl_run.model import Error, Fix, Pattern, Run, Suggestion
from epl_run.project import Project
from epl_run.recall import precedents, ranking
from epl_run.recall.replaying.steps import Key, Part, Step, key_of
from epl_run.recall.sameness import edit_keys
from epl_run.recall.voices import Checker, unchecked
from epl_run.records import diffs
from epl_run.repair.draft import Draft
from epl_run.repair.importing.table import rules_for
from epl_run.repair.spreading import samples, sweeping
from epl_run.repair.spreading.project_names import ProjectNames
from epl_run.repair.spreading.rule import Grounds, Rule
from epl_run.repair.spreading.sweeping import Sweep
from epl_run.repair.workspace import Workspace
from epl_run.store import companions, setbacks
from epl_run.store.opening import open_shared
from epl_run.store.patterns import PatternStore

MAX_ERRORS = 200  # of one run; the others wait for the next


class Planner:
    """Plans the rounds of one replay. `can_run_commands` is false where there is no terminal to ask on."""

    def __init__(self, store: PatternStore, project: Project, failed: Run, *, can_run_commands: bool) -> None:
        self.store = store
        self.project = project
        self.command = failed.command
        self.folder = project.folder_of(failed.cwd)
        self.can_run_commands = can_run_commands
        self.barred: set[Key] = set()  # the parts that have been taken back
        self.takes_one_at_a_time = False
        self.fitting: dict[str, tuple[Pattern, Fix]] = {}  # the fixes that have helped, by their uids
        self.upgraded: set[str] = set()  # the packages that those have shown to be new

    def step_for(self, errors: Sequence[Error]) -> Step:
        return _Round(self).step_for(errors[:MAX_ERRORS])

    def note_helped(self, step: Step) -> None:
        self.upgraded |= step.upgraded
        for part in step.named_parts:
            self.fitting[part.suggestion.fix.uid] = part.suggestion.pattern, part.suggestion.fix

    def with_companions(self, pattern: Pattern, fix: Fix) -> list[tuple[Pattern, Fix]]:
        """Leave out those that the person has turned down in this project."""
        stores = [store for store in (self.store, open_shared(self.project)) if store]
        turned_down = {setback.trial.fix_uid for setback in setbacks.load(self.project)}
        others = [pair for pair in companions.of(fix, stores) if pair[1].uid not in turned_down]
        return [(pattern, fix), *others]


class _Round:
    def __init__(self, planner: Planner) -> None:
        self.planner = planner
        self.draft = Draft(planner.project)
        self.parts: list[Part] = []
        self.left: Suggestion | None = None
        self._fits: list[tuple[Suggestion, list[Rule]]] = []  # each with the rules that it has shown to hold here

    def step_for(self, errors: Sequence[Error]) -> Step:
        for position, error in enumerate(errors):
            if position == 0 or not ranking.follows_from(error, errors[0]):
                self._mend(error, is_first=position == 0)
            if self._is_full():
                break
        if not self.planner.takes_one_at_a_time:
            self._bring_companions()
        return Step(self.parts, self.draft.as_one_plan(), self.left, self._upgraded())

    def _is_full(self) -> bool:
        """A command cannot be taken back and may mend much, so its fix has a round to itself."""
        has_commands = any(part.suggestion.commands for part in self.parts)
        return has_commands or (self.planner.takes_one_at_a_time and bool(self.parts))

    def _mend(self, error: Error, *, is_first: bool) -> None:
        moved = self.draft.moved(error)
        if moved is None:
            return
        planner = self.planner
        checker = Checker(planner.project, planner.folder, self.draft)
        candidates = ranking.ranked_for(planner.store, moved, planner.project, planner.command)
        if not is_first:
            candidates = ranking.only_sure(candidates)
        untried = [each for each in candidates if key_of(each.fix.uid, error) not in planner.barred]
        best = next(iter(checker.check_in_turn(untried)), None)
        if is_first and not (best and best.shown == "fix"):
            best = self._from_history(checker, error) or best

        if best and self._can_take(best):
            self._take(checker, best, error)
        elif not self._take_a_rule(checker, untried, moved, error) and is_first:
            self.left = best if best and best.shown else None

    def _from_history(self, checker: Checker, error: Error) -> Suggestion | None:
        found = precedents.search(checker, error, precedents.IN_A_RUN)
        if found and key_of(found.fix.uid, error) not in self.planner.barred:
            return found
        return None

    def _can_take(self, checked: Suggestion) -> bool:
        if not checked.commands:
            return checked.is_promised
        is_offered = checked.is_promised or (checked.is_guess and checked.shown == "fix" and not checked.is_withheld)
        return is_offered and self.planner.can_run_commands and not self.parts

    def _take(self, checker: Checker, best: Suggestion, error: Error) -> None:
        checked, workspace = checker.check(unchecked(best))
        rules: list[Rule] = []
        if workspace and checked.patch:
            here = samples.of_plan(workspace, ProjectNames(workspace).ancestor_with)
            rules = sweeping.rules_of(here, checked.error)
            if self._does_more_than_its_rule(checked, rules) and self._take_one_of(rules, checked, error):
                return
            self.draft.take(workspace)
        self.parts.append(Part(checked, error))
        self._fits.append((checked, rules))
        # At once, so that a hundred more errors of its kind need no check each.
        if not self.planner.takes_one_at_a_time:
            self._sweep(Sweep(self.draft, checked.error, self.planner.folder), checked, rules, is_called_for=True)

    def _does_more_than_its_rule(self, checked: Suggestion, rules: list[Rule]) -> bool:
        """A stored fix may hold other work that was done beside it. If the error needs that too, a run will tell."""
        is_all_code = all(rules_for(file.name) for file in diffs.parse(checked.patch or ""))
        if not rules or checked.commands or not is_all_code:
            return False
        sweep = Sweep(self.draft, checked.error, self.planner.folder)
        called_for: set[str] = set()
        for rule in rules:
            called_for.update(edit_keys(sweep.plan(rule, self._grounds(is_called_for=True)).diff(), ()))
        return not called_for.issuperset(edit_keys(checked.patch, ()))

    def _take_a_rule(self, checker: Checker, candidates: list[Suggestion], moved: Error, error: Error) -> bool:
        """A fix may fit only in part, and one cycle may have mended far more than had failed."""
        for suggestion, diff in self._diffs_to_try(candidates, moved):
            is_allowed = not checker.objection_to(suggestion)
            if is_allowed and self._take_one_of(_rules_in(diff, suggestion, moved), suggestion, error):
                return True
        return False

    def _take_one_of(self, rules: list[Rule], suggestion: Suggestion, error: Error) -> bool:
        """Take the first rule that holds at the error. It goes to all of its places at once."""
        if key_of(suggestion.fix.uid, error, is_one_rule=True) in self.planner.barred:
            return False
        sweep = Sweep(self.draft, suggestion.error, self.planner.folder)
        is_word_for_word = suggestion.pattern.error_of(suggestion.fix).message == error.message
        for learned in rules:
            rule = sweep.at_the_error(learned, is_word_for_word=is_word_for_word)
            if rule and self._add(suggestion, sweep.plan(rule, self._grounds(is_called_for=True)), error):
                self._fits.append((suggestion, [rule]))
                return True
        return False

    def _grounds(self, *, is_called_for: bool) -> Grounds:
        return Grounds(is_called_for, self._upgraded())

    def _diffs_to_try(self, candidates: list[Suggestion], error: Error) -> Iterator[tuple[Suggestion, str]]:
        for candidate in candidates:
            if candidate.kinship == "same" and not candidate.fix.commands:
                yield candidate, candidate.fix.diff
        for fitting in self.planner.fitting.values():
            for pattern, fix in self.planner.with_companions(*fitting):
                yield _as_companion(pattern, fix, error), fix.full_diff or fix.diff

    def _bring_companions(self) -> None:
        swept: set[str] = set()
        for fit, rules in self._fits:
            sweep = Sweep(self.draft, fit.error, self.planner.folder)
            if all(rule.may_mend_a_slip for rule in rules):  # nothing shows that this project has had the upgrade
                continue
            for pattern, fix in self.planner.with_companions(fit.pattern, fit.fix):
                if fix.uid not in swept:
                    swept.add(fix.uid)
                    companion = _as_companion(pattern, fix, pattern.error_of(fix))
                    its_rules = _rules_in(fix.diff, companion, companion.error)
                    self._sweep(sweep, companion, its_rules, is_called_for=False)

    def _upgraded(self) -> set[str]:
        return self.planner.upgraded | sweeping.packages_of(rule for _, rules in self._fits for rule in rules)

    def _sweep(self, sweep: Sweep, suggestion: Suggestion, rules: list[Rule], *, is_called_for: bool) -> None:
        grounds = self._grounds(is_called_for=is_called_for)
        if key_of(suggestion.fix.uid, None) not in self.planner.barred:
            for rule in rules:
                self._add(suggestion, sweep.plan(rule, grounds), None)

    def _add(self, suggestion: Suggestion, workspace: Workspace, mends: Error | None) -> bool:
        """Return whether the workspace had anything to add."""
        if not workspace.result():
            return False
        with_its_patch = unchecked(suggestion)._replace(shown="fix", patch=workspace.diff())
        self.parts.append(Part(with_its_patch, mends, is_one_rule=True))
        self.draft.take(workspace)
        return True


def _as_companion(pattern: Pattern, fix: Fix, error: Error) -> Suggestion:
    return Suggestion(pattern, fix, error, "high", "it was learned together with a fix that fits")


def _rules_in(diff: str, suggestion: Suggestion, error: Error) -> list[Rule]:
    learned = suggestion.pattern.error_of(suggestion.fix)
    return sweeping.rules_of(samples.of_diff(diff, suggestion.fix, learned), error)
