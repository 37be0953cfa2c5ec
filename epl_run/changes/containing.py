"""Whether one diff makes the changes of another, among any others. Spacing and the kind of quotes may differ."""

from collections.abc import Sequence

from epl_run.records.diffs import Block, FilePatch


def makes(diff: Sequence[FilePatch], wanted: Sequence[FilePatch]) -> bool:
    """A wrong line that was never committed is in no commit's diff, so removals count only if they are all there is."""
    by_name = {file.name: file for file in diff}
    only_removes = not any(_plain(block.added) for file in wanted for block in file.blocks)
    verdicts = []
    for file in wanted:
        verdicts += _verdicts(by_name.get(file.name), file, counts_removals=only_removes)
    return bool(verdicts) and all(verdicts)


def undoes(diff: Sequence[FilePatch], wanted: Sequence[FilePatch]) -> bool:
    return makes([_reversed(file) for file in diff], wanted)


def _verdicts(made: FilePatch | None, wanted: FilePatch, *, counts_removals: bool) -> list[bool]:
    """Return for each change of the file that counts whether it is made."""
    if not wanted.blocks:  # a rename, a mode, or an empty file
        return [made is not None and _has_same_header(made, wanted)]
    verdicts = []
    for block in wanted.blocks:
        if _plain(block.added):
            verdicts.append(made is not None and _adds(made, block))
        elif _plain(block.removed) and counts_removals:
            verdicts.append(made is not None and _adds(_reversed(made), _reversed_block(block)))
    return verdicts


def _has_same_header(made: FilePatch, wanted: FilePatch) -> bool:
    return made.path == wanted.path and made.old_path == wanted.old_path and wanted.mode in (None, made.mode)


def _adds(made: FilePatch, block: Block) -> bool:
    return _brings_in(made, block) and _is_in_its_place(made, block)


def _brings_in(made: FilePatch, block: Block) -> bool:
    """Return whether the block's lines are new with this diff, and not only near its changes, moved or indented."""
    added = [line for each in made.blocks for line in each.added]
    removed = [line for each in made.blocks for line in each.removed]
    old_lines = _plain(block.removed)
    new_lines = [line for line in _plain(block.added) if line not in old_lines]
    if not new_lines:  # the block changes only spacing, quotes or order
        return set(block.added) <= set(added)
    telling_line = max(new_lines, key=len)
    return _plain(added).count(telling_line) > _plain(removed).count(telling_line)


def _is_in_its_place(made: FilePatch, block: Block) -> bool:
    """The same line elsewhere in the file is another change, so one of its neighbours must be the same too."""
    text = _as_text(_lines_after(made))
    added = _plain(block.added)
    above = _plain(block.above)[-1:]
    below = _plain(block.below)[:1]
    if not above and not below:
        return _as_text(added) in text
    is_below_the_same = bool(above) and _as_text(above + added) in text
    is_above_the_same = bool(below) and _as_text(added + below) in text
    return is_below_the_same or is_above_the_same


def _lines_after(file: FilePatch) -> list[str]:
    """Return what the diff shows of the file as it leaves it."""
    lines: list[str] = []
    shown = None
    for block in file.blocks:
        if block.above is not shown:  # within a hunk, what is below one block is above the next
            lines += block.above
        lines += block.added + block.below
        shown = block.below
    return _plain(lines)


def _reversed(file: FilePatch) -> FilePatch:
    return FilePatch(file.path, file.old_path, file.mode, file.old_mode, list(map(_reversed_block, file.blocks)))


def _reversed_block(block: Block) -> Block:
    return block._replace(removed=block.added, added=block.removed)


def _plain(lines: Sequence[str]) -> list[str]:
    return ["".join(line.split()).replace('"', "'") for line in lines if line.strip()]


def _as_text(lines: Sequence[str]) -> str:
    return "\n" + "\n".join(lines) + "\n"
