"""Apply a patch where the file still reads as it did, as `patch` would."""

from epl_run import redact
from epl_run.changes.snapshot import EXECUTABLE_MODE, LINK_MODE
from epl_run.records.diffs import Block, FilePatch, split_lines
from epl_run.repair.workspace import Declined, Unsafe, Workspace, line_end

# A line as it is, and masked. A stored diff has it masked, unless it comes from an epl that knew fewer secrets.
_Spellings = tuple[str, str]


def plan(workspace: Workspace, file: FilePatch) -> None:
    """Plan one file's patch in the workspace, or raise Declined."""
    _plan_file_itself(workspace, file)
    if file.old_path and file.path:
        _plan_blocks(workspace, file.old_path, file.blocks)


def is_in_place(workspace: Workspace, file: FilePatch) -> bool:
    """Return whether the file reads, around each of the patch's blocks, as the patch left it."""
    if not workspace.file(file.name):
        return False
    lines = _spellings(workspace.lines(file.name))
    return all(_fitting_positions(lines, block) for block in reverse(file).blocks)


def reverse(file: FilePatch) -> FilePatch:
    """Return the patch that takes this one back."""
    blocks = []
    lines_gained = 0
    for block in file.blocks:
        blocks.append(block._replace(start=block.start + lines_gained, removed=block.added, added=block.removed))
        lines_gained += len(block.added) - len(block.removed)
    return FilePatch(old_path=file.path, path=file.old_path, old_mode=file.mode, mode=file.old_mode, blocks=blocks)


def _plan_file_itself(workspace: Workspace, file: FilePatch) -> None:
    """Plan the file's creation, deletion, new name and new mode."""
    if LINK_MODE in (file.mode, file.old_mode):
        raise Unsafe(f"the fix makes or changes the symbolic link {file.name}")

    if file.old_path is None:
        _plan_creation(workspace, file)
    elif not workspace.file(file.old_path):
        raise Declined(f"the fix changes {file.old_path}, which this project does not have")
    elif file.path is None:
        _plan_deletion(workspace, file.old_path, file.blocks)
    elif file.path != file.old_path:
        workspace.renamed[file.old_path] = file.path

    if file.mode:
        workspace.executable[file.old_path or file.name] = file.mode == EXECUTABLE_MODE


def _plan_creation(workspace: Workspace, file: FilePatch) -> None:
    if workspace.file(file.name):
        raise Declined(f"the fix adds {file.name}, which exists already")
    lines = []
    for block in file.blocks:
        lines += block.added
    workspace.splice(file.name, 0, 0, lines)


def _plan_deletion(workspace: Workspace, path: str, blocks: list[Block]) -> None:
    expected = []
    for block in blocks:
        expected += block.removed
    if workspace.lines(path) != expected:
        raise Declined(f"the fix deletes {path}, which holds something else here")
    workspace.renamed[path] = None


def _plan_blocks(workspace: Workspace, path: str, blocks: list[Block]) -> None:
    lines = workspace.lines(path)
    spellings = _spellings(lines)
    for block in blocks:
        start = _position(spellings, block, path)
        stop = start + len(block.removed)
        workspace.splice(path, start, stop, _added_lines(block, line_end(lines)))


def _spellings(lines: list[str]) -> list[_Spellings]:
    masked_lines = split_lines(redact.mask("".join(lines)))
    return list(zip(_without_ends(lines), _without_ends(masked_lines), strict=True))


def _added_lines(block: Block, file_line_end: str) -> list[str]:
    """Return the block's new lines, with this file's line ends if the patch was made in a file with others."""
    patch_line_end = line_end(block.removed or block.above or block.below)
    if patch_line_end == file_line_end:
        return block.added

    converted = []
    for line in block.added:
        if line.endswith("\n"):
            line = line.rstrip("\r\n") + file_line_end
        converted.append(line)
    return converted


def _position(lines: list[_Spellings], block: Block, path: str) -> int:
    """Return the line at which the block starts: where it was, or else at the only place where it fits."""
    positions = _fitting_positions(lines, block)
    if block.start in positions:
        return block.start

    has_text = any(line.strip() for line in block.above + block.removed + block.below)
    if len(positions) == 1 and has_text:
        return positions[0]

    changed_lines = block.removed or block.added
    first_line = changed_lines[0] if changed_lines else ""
    raise Declined(f"{path} has changed around `{first_line.strip()}`")


def _fitting_positions(lines: list[_Spellings], block: Block) -> list[int]:
    wanted = _without_ends(block.above + block.removed + block.below)
    positions = []
    for top in range(len(lines) - len(wanted) + 1):
        bottom = top + len(wanted)
        if not all(line in lines[top + offset] for offset, line in enumerate(wanted)):
            continue
        # No context on a side means that the change was at that end of the file.
        fits_above = block.above or top == 0
        fits_below = block.below or bottom == len(lines)
        if fits_above and fits_below:
            positions.append(top + len(block.above))
    return positions


def _without_ends(lines: list[str]) -> list[str]:
    return [line.rstrip("\r\n") for line in lines]
