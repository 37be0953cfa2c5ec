"""Take a fix's rules through the files of a project."""

import os
from collections.abc import Iterable

from epl_run.changes.kinds import DEPENDENCY_LISTS
from epl_run.model import Error
from epl_run.repair import parsing, whereabouts
from epl_run.repair.draft import Draft
from epl_run.repair.importing.table import rules_for
from epl_run.repair.spreading import code_rule, default_rule, import_rule
from epl_run.repair.spreading.origins import GLOBAL, Origins
from epl_run.repair.spreading.project_names import ProjectNames
from epl_run.repair.spreading.rule import Grounds, Rule
from epl_run.repair.spreading.samples import Sample
from epl_run.repair.workspace import Workspace

MAX_RULES = 40  # of one fix
_COPIED_CODE = {"vendor", "vendored", "_vendor", "third_party"}


def rules_of(samples: Iterable[Sample], error: Error) -> list[Rule]:
    rules: list[Rule] = []
    for sample in samples:
        rules += import_rule.rules_in(sample, error)
        rules += code_rule.rules_in(sample, error)
        rules += default_rule.rules_in(sample, error)
    return rules[:MAX_RULES]


def packages_of(rules: Iterable[Rule]) -> set[str]:
    """Return the packages that these rules are known to be about."""
    return {rule.origin[0] for rule in rules if rule.origin and not rule.may_mend_a_slip} - {GLOBAL}


class Sweep:
    """Plans rules in the package of one error. Another package of the project may be on another version."""

    def __init__(self, draft: Draft, error: Error, folder: str) -> None:
        """`folder` is where the command ran."""
        self.draft = draft
        self.error = error
        self._packages: dict[str, str | None] = {}
        self._package = self._package_around(os.path.dirname(error.file) if error.file else folder)

    def plan(self, rule: Rule, grounds: Grounds) -> Workspace:
        """Return the rule's edits at all its places. They are not yet in the draft."""
        workspace = self.draft.workspace()
        for path, text in rule.edited(self._files_for(rule, workspace), grounds, workspace):
            old_text = workspace.text(path)
            if text != old_text and parsing.faults_in(text, path) <= parsing.faults_in(old_text, path):
                workspace.rewrite(path, text)
        return workspace

    def at_the_error(self, rule: Rule, *, is_word_for_word: bool) -> Rule | None:
        for file in self._files_for(rule, self.draft.workspace()):
            if found := rule.at(self.error, file, is_word_for_word=is_word_for_word):
                return found
        return None

    def _files_for(self, rule: Rule, workspace: Workspace) -> list[Origins]:
        in_its_language = [path for path in self.draft.paths if rules_for(path) is rules_for(rule.path)]
        holding = workspace.paths_holding(rule.word, in_its_language)
        project_names = ProjectNames(workspace)
        return [project_names.in_file(path) for path in holding if self._is_own_code(path)]

    def _is_own_code(self, path: str) -> bool:
        is_copied = not _COPIED_CODE.isdisjoint(path.split("/"))
        return not is_copied and self._package_around(os.path.dirname(path)) == self._package

    def _package_around(self, folder: str) -> str | None:
        if folder not in self._packages:
            manifest = whereabouts.nearest(self.draft.project, folder, DEPENDENCY_LISTS)
            self._packages[folder] = manifest and os.path.dirname(manifest)
        return self._packages[folder]
