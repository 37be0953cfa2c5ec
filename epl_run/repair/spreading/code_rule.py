"""Make one lesson's edit at every use of the thing that it is about."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from epl_run.model import Error
from epl_run.repair.importing import uses
from epl_run.repair.importing.rules import Import, ImportRules
from epl_run.repair.importing.table import rules_for
from epl_run.repair.rewriting import rendering
from epl_run.repair.rewriting.scene import Spot
from epl_run.repair.spreading import breakage, code_lessons, code_places, installed, origins
from epl_run.repair.spreading.code_lessons import Lesson
from epl_run.repair.spreading.code_places import Use
from epl_run.repair.spreading.import_rule import ImportRule
from epl_run.repair.spreading.origins import RESULT, Origin, Origins
from epl_run.repair.spreading.rule import Grounds, Rule
from epl_run.repair.spreading.samples import Sample
from epl_run.repair.spreading.statement_changes import is_renaming
from epl_run.repair.workspace import Declined, Workspace
from epl_run.syntax import names, trees


def rules_in(sample: Sample, error: Error) -> Iterator[Rule]:
    for lesson in code_lessons.lessons_in(sample, error):
        yield CodeRule(lesson)
        if imported := _for_those_who_import_it(lesson):
            yield imported


def _for_those_who_import_it(lesson: Lesson) -> ImportRule | None:
    """What one file calls `numpy.Inf`, another imports by its name."""
    origin, path = lesson.origin, lesson.change.excerpt.path
    is_of_a_module = origin and RESULT not in origin and origins.receiver_of(lesson.anchor)
    if not origin or not is_of_a_module or lesson.is_about_a_call or not is_renaming(lesson.change):
        return None
    if not path.endswith(".py"):
        return None
    old = Import(".".join(origin[:-1]), origin[-1])
    return ImportRule(old, old._replace(name=lesson.change.added[0].text), origin, False, lesson.error, path)


class CodeRule(NamedTuple):
    lesson: Lesson

    @property
    def path(self) -> str:
        return self.lesson.change.excerpt.path

    @property
    def origin(self) -> Origin | None:
        return self.lesson.origin

    @property
    def word(self) -> str:
        return self.lesson.anchor.text

    @property
    def may_mend_a_slip(self) -> bool:
        change = self.lesson.change
        return is_renaming(change) and breakage.may_be_a_slip(self.word, change.added[0].text, self.lesson.error)

    def at(self, error: Error, file: Origins, *, is_word_for_word: bool) -> "CodeRule | None":
        if origins.is_setting(self.lesson.anchor):  # it fails where its class is used
            return self if code_places.uses_in(file, self.lesson) else None
        for rule in (self, *self._for_sister_functions(file, is_word_for_word)):
            if any(_holds(use.place.spot, error) for use in code_places.uses_in(file, rule.lesson)):
                return rule
        return None

    def _for_sister_functions(self, file: Origins, is_word_for_word: bool) -> list["CodeRule"]:
        """`Int(missing=1)` fails in the very words of `Str(missing="")`, as both pass it on to one function."""
        origin = self.origin
        if not is_word_for_word or not origin or not origins.is_keyword(self.lesson.anchor):
            return []
        keywords = [file.of_name(leaf) for leaf in file.tree.occurrences(self.word) if origins.is_keyword(leaf)]
        of_its_package = [each for each in dict.fromkeys(keywords) if each and each[0] == origin[0]]
        return [CodeRule(self.lesson._replace(origin=each)) for each in of_its_package]

    def edited(self, files: list[Origins], grounds: Grounds, workspace: Workspace) -> Iterator[tuple[str, str]]:
        found = {file: code_places.uses_in(file, self.lesson) for file in files}
        # Where only the error told the type, two types of that name leave it open which was meant.
        if len({use.origin for in_file in found.values() for use in in_file}) > 1:
            return
        for file, in_file in found.items():
            rules = rules_for(file.path)
            if rules and in_file and self._is_due(in_file[0].origin, file.path, grounds, workspace):
                with suppress(Declined):
                    text = _with_edits(file.tree.text, in_file)
                    text = self._with_new_imports(text, file, in_file[0], rules, workspace)
                    yield file.path, self._without_orphaned_imports(text, file, rules, workspace)

    def _is_due(self, origin: Origin, path: str, grounds: Grounds, workspace: Workspace) -> bool:
        error = self.lesson.error
        should_be_gone = breakage.is_gone(self.word, error) and not breakage.is_only_deprecated(error)
        if should_be_gone and installed.has(origin, path, workspace):
            return False
        return grounds.cover(origin, path, workspace)

    def _with_new_imports(self, text: str, file: Origins, use: Use, rules: ImportRules, workspace: Workspace) -> str:
        for needed in self.lesson.needs:
            if not self._is_lacking(needed, file, use, rules):
                continue
            if rules.exists(needed, file.path, workspace) is False:
                raise Declined(f"{needed.module} is not here")
            text = rules.with_added(text, file.path, needed, workspace)
        return text

    def _is_lacking(self, needed: Import, file: Origins, use: Use, rules: ImportRules) -> bool:
        """Raise Declined if the file has that name for something else."""
        name = rules.bound_name(needed) or ""
        name_here = use.spellings.get(name, name)
        wanted = origins.of_import(needed, self.path)
        imported_here = [origins.of_import(each, file.path) for each in file.imports_of(name_here)]
        if wanted in imported_here:
            return False
        is_the_same_package = needed.name is None and all(origin[0] == wanted[0] for origin in imported_here)
        is_imported_otherwise = bool(imported_here) and not is_the_same_package
        is_defined_here = any(not names.is_imported(node) for node in names.definitions(file.tree, name_here))
        leads_elsewhere = name_here != name or origins.of_import(needed, file.path) != wanted
        if is_imported_otherwise or is_defined_here or leads_elsewhere:
            raise Declined(f"`{name}` means something else in {file.path}")
        return True

    def _without_orphaned_imports(self, text: str, file: Origins, rules: ImportRules, workspace: Workspace) -> str:
        """An import of what is gone would fail, and one that has no use left is an error in Go."""
        removed = [leaf for node in self.lesson.change.removed for leaf in node.leaves()]
        for name in dict.fromkeys(leaf.text for leaf in removed if names.is_variable(leaf)):
            is_exported = f'"{name}"' in text or f"'{name}'" in text
            if is_exported or uses.free_uses(trees.parse(text, file.path), name):
                continue
            for imported in file.imports_of(name):
                text = rules.with_replaced(text, file.path, imported, None, workspace)
        return text


def _with_edits(text: str, found: list[Use]) -> str:
    unedited_up_to = len(text)
    for use in reversed(found):
        edit = rendering.edit_for(use.place, rendering.new_text(use.place, use.spellings, {}))
        if edit.end <= unedited_up_to:  # of two that lie within each other, one is left for a later round
            text = text[: edit.start] + edit.text + text[edit.end :]
            unedited_up_to = edit.start
    return text


def _holds(spot: Spot, error: Error) -> bool:
    return spot.path == error.file and spot.node.line <= (error.line or 0) <= spot.node.last_line
