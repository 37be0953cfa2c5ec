"""Plan a fix's edits in code that does not read as it did where the fix was learned."""

from contextlib import suppress

from epl_run.records.diffs import Block, FilePatch
from epl_run.repair import counterpart_files, exact, proofs, whole_files
from epl_run.repair.importing import carrying as importing
from epl_run.repair.objections import breadth, calls, heads, naming, rivals, values
from epl_run.repair.rewriting import carrying as rewriting
from epl_run.repair.rewriting import reindenting
from epl_run.repair.rewriting.carrying import Rewrite
from epl_run.repair.rewriting.ties import Tie
from epl_run.repair.situation import Situation
from epl_run.repair.workspace import Contradicted, Declined

MAX_LINES_CARRIED = 200
_OBJECTIONS = (naming, calls, heads, rivals, breadth, values)


def plan(situation: Situation, files: list[FilePatch], *, was_named: bool) -> None:
    lines = sum(len(block.removed) + len(block.added) for file in files for block in file.blocks)
    if lines > MAX_LINES_CARRIED:
        raise Declined(f"the files differ here, and a fix of over {MAX_LINES_CARRIED} lines is not carried over")
    if len(files) == 1 and importing.carry_listed_name(situation, files[0]):
        situation.is_proven = True
        return
    edited = []
    for file in files:
        if not whole_files.is_about_whole_file(file):
            edited.append(file)
        elif path := whole_files.carry(situation, file):
            exact.plan(situation.workspace, FilePatch(path, path, None, None, file.blocks))
    try:
        _plan_edits(situation, edited, was_named=was_named, imports_apart=True)
    except importing.NotAnImportChange:
        _plan_edits(situation, edited, was_named=was_named, imports_apart=False)


def _plan_edits(situation: Situation, files: list[FilePatch], *, was_named: bool, imports_apart: bool) -> None:
    """Imports have rules of their own, and so has indentation. All else is rewritten on syntax trees."""
    import_blocks: dict[str, list[Block]] = {}
    code_blocks: dict[str, list[Block]] = {}
    for file in files:
        for block in filter(_changes_something, file.blocks):
            if imports_apart and importing.is_import_block(file, block):
                import_blocks.setdefault(file.name, []).append(block)
            elif reindenting.is_reindenting(block):
                reindenting.carry(situation, file, block)
            else:
                code_blocks.setdefault(file.old_path or file.name, []).append(block)

    rewrites = rewriting.plan(situation, code_blocks)
    situation.is_proven = proofs.is_proven(situation, rewrites)
    if rewrites and not was_named:
        for objection in _OBJECTIONS:
            objection.check(situation, rewrites)
        _check_that_the_fault_may_be_back(situation, files, rewrites)
    rewriting.write(situation, rewrites)
    for file in files:
        if file.name in import_blocks:
            path = _path_for_imports(situation, file, rewrites)
            importing.carry(situation, file, import_blocks[file.name], path, is_whole_fix=not rewrites)
            situation.is_proven = situation.is_proven or not rewrites
    for rewrite in rewrites:
        for name in rewrite.unknown_names:
            importing.provide(situation, rewrite.place.spot.path, name)
    if code_blocks and not rewrites and not import_blocks:
        raise Declined("the fix changed only comments or layout")


def _check_that_the_fault_may_be_back(situation: Situation, files: list[FilePatch], rewrites: list[Rewrite]) -> None:
    """While the mended code stays mended, a statement that only looks like it was most likely there all along."""
    are_only_alike = all(rewrite.place.tie is Tie.ALIKE for rewrite in rewrites)
    if are_only_alike and all(exact.is_in_place(situation.workspace, file) for file in files):
        raise Contradicted("the fix is in place already")


def _changes_something(block: Block) -> bool:
    return any(line.strip() for line in block.removed + block.added)


def _path_for_imports(situation: Situation, file: FilePatch, rewrites: list[Rewrite]) -> str:
    for rewrite in rewrites:
        if rewrite.place.change.excerpt.path == file.old_path:
            return rewrite.place.spot.path
    learned, error = situation.learned, situation.error
    if file.old_path == learned.file and error.file:
        return error.file
    if learned.file is None:
        with suppress(Declined):
            return counterpart_files.importer_named_by_error(situation, file.name)
    if situation.workspace.file(file.name) and counterpart_files.led_to(situation, [file.name]):
        return file.name
    raise Declined(f"no file here plays the part of {file.name}")
