"""One file's part of a fix, as something to take rules from."""

from itertools import takewhile
from typing import NamedTuple

from epl_run.model import Error, Fix
from epl_run.records import diffs
from epl_run.records.diffs import Block, FilePatch
from epl_run.repair.importing.carrying import is_import_block
from epl_run.repair.importing.difference import Difference, difference_of, with_pairs
from epl_run.repair.importing.rules import Import, ImportRules, Replacement
from epl_run.repair.importing.table import rules_for
from epl_run.repair.rewriting.excerpts import Excerpt, excerpts_of
from epl_run.repair.spreading.origins import Inheritance
from epl_run.repair.workspace import Workspace
from epl_run.syntax.tokens import is_import

MAX_BLOCKS = 300


class Sample(NamedTuple):
    path: str
    excerpts: list[Excerpt]
    old_imports: list[Import]
    new_imports: list[Import]
    replaced: list[Replacement]
    inheritance: Inheritance | None = None  # only of a file that is at hand


def of_diff(diff: str, fix: Fix, learned: Error) -> list[Sample]:
    """`diff` is the fix's own, or that of its whole cycle."""
    samples = []
    blocks_left = MAX_BLOCKS
    for file in diffs.parse(diff):
        rules = rules_for(file.name)
        blocks_left -= len(file.blocks)
        if rules and file.old_path and file.path and blocks_left >= 0:
            samples.append(_of_file(file, rules, fix, learned))
    return samples


def _of_file(file: FilePatch, rules: ImportRules, fix: Fix, learned: Error) -> Sample:
    blocks = [part for block in file.blocks for part in _with_imports_apart(block)]
    import_blocks = [block for block in blocks if is_import_block(file, block)]
    code_blocks = [block for block in blocks if block not in import_blocks]
    difference = Difference([], [], [])
    for block in import_blocks:
        of_block = difference_of([block], file.name, rules)
        difference.added.extend(of_block.added)
        difference.removed.extend(of_block.removed)

    in_view = [line for block in file.blocks for line in (*block.above, *block.below)]
    known = rules.read("\n".join([*fix.imports, ""]), file.name) + rules.read("".join(in_view), file.name)
    for block in import_blocks:
        known += rules.read("".join(block.removed), file.name)
    old_imports = list(dict.fromkeys(known + difference.removed))
    new_imports = [each for each in old_imports if each not in difference.removed] + difference.added
    excerpts = excerpts_of(file.name, code_blocks, learned)
    return Sample(file.name, excerpts, old_imports, new_imports, with_pairs(difference, rules).replaced)


def _with_imports_apart(block: Block) -> list[Block]:
    """In a short script, an import and its first use may be neighbours."""
    old = len(list(takewhile(is_import, block.removed)))
    new = len(list(takewhile(is_import, block.added)))
    if not old or not new or (old, new) == (len(block.removed), len(block.added)):
        return [block]
    imports = Block(block.start, block.removed[:old], block.added[:new], block.above, [])
    return [imports, Block(block.start + old, block.removed[old:], block.added[new:], [], block.below)]


def of_plan(workspace: Workspace, inheritance: Inheritance) -> list[Sample]:
    """Read a patch that has been planned here. Its whole files are at hand, so more of its names are known."""
    planned = workspace.as_planned()
    samples = []
    for path in workspace.result():
        rules = rules_for(path)
        if not rules or not workspace.file(path) or not planned.file(path):
            continue
        old_imports = rules.read(workspace.text(path), path)
        new_imports = rules.read(planned.text(path), path)
        added = [each for each in new_imports if each not in old_imports]
        removed = [each for each in old_imports if each not in new_imports]
        replaced = with_pairs(Difference(added, removed, []), rules).replaced
        every_line = range(1, len(workspace.lines(path)) + 1)
        whole = Excerpt(path, workspace.tree(path), planned.tree(path), every_line, 0, None, None, mends_syntax=False)
        samples.append(Sample(path, [whole], old_imports, new_imports, replaced, inheritance))
    return samples
