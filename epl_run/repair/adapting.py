"""Plan a stored fix's patch for the error at hand, and check it. Every edit comes from the stored diff."""

from collections.abc import Collection

from epl_run import redact
from epl_run.changes import kinds
from epl_run.records import diffs
from epl_run.records.diffs import Block, FilePatch
from epl_run.repair import counterpart_files, exact, parsing, whereabouts
from epl_run.repair.situation import Situation
from epl_run.repair.workspace import Contradicted, Declined, Unsafe, checked_path


def plan(situation: Situation, *, was_named: bool, leaving_out: Collection[str] = ()) -> None:
    """Put the patch in the situation's workspace, or raise Declined with the reason.

    A fix that the person named need only have a place here, and parse.
    """
    files = [file for file in _files_to_patch(situation) if file.name not in leaving_out]
    tries_exactly_first = whereabouts.is_same_project(situation) and not _edits_a_line_with_a_secret(files)
    if not (tries_exactly_first and _plan_exactly(situation, files)):
        from epl_run.repair import carrying_over  # half of the check's code, which an exact patch does without

        try:
            carrying_over.plan(situation, files, was_named=was_named)
        except (Contradicted, Unsafe):
            raise
        except Declined:
            if not _plan_exactly(situation, files):
                raise
    if not situation.workspace.result():
        raise Contradicted("the fix is in place already")
    parsing.check(situation.workspace)


def _files_to_patch(situation: Situation) -> list[FilePatch]:
    files = diffs.parse(situation.fix.diff)
    patched = {path for file in files for path in (file.old_path, file.path) if path}
    for path in sorted(patched):
        checked_path(situation.workspace.project, path)
    for path in situation.fix.files:
        if path not in patched and not kinds.is_lockfile(path):
            raise Declined(f"the fix also changed {path}, which is known by name only")
    files = [file for file in files if not kinds.is_lockfile(file.name)]
    if not files:
        raise Declined("this fix has no patch")
    return files


def _edits_a_line_with_a_secret(files: list[FilePatch]) -> bool:
    """As a patch, that would write the mask. Adapted, it changes only the other tokens of the line."""
    blocks = [block for file in files for block in file.blocks if redact.MASK in "".join(block.added)]
    return bool(blocks) and all(map(_keeps_its_secret, blocks))


def _keeps_its_secret(block: Block) -> bool:
    """Where the two sides read alike, it is the secret itself that changed."""
    return redact.MASK in "".join(block.removed) and block.removed != block.added


def _plan_exactly(situation: Situation, files: list[FilePatch]) -> bool:
    """Apply the diff as `patch` would, if it is for this very error and the files read as they did."""
    learned, error = situation.learned, situation.error
    is_in_another_file = learned.file != error.file and any(file.old_path == learned.file for file in files)
    only_adds_files = all(file.old_path is None or not file.blocks for file in files)
    if is_in_another_file or situation.other_names or (only_adds_files and learned.file != error.file):
        return False
    if not _is_led_to(situation, files):
        return False
    situation.workspace.forget_plans()
    try:
        for file in files:
            exact.plan(situation.workspace, file)
    except Unsafe:
        raise
    except Declined:
        situation.workspace.forget_plans()
        return False
    return True


def _is_led_to(situation: Situation, files: list[FilePatch]) -> bool:
    """Return whether the fix touches settings, the file at fault, or one that this error leads to."""
    learned, error = situation.learned, situation.error
    is_same_failure = (learned.file, learned.test, learned.source) == (error.file, error.test, error.source)
    paths = [file.old_path or file.name for file in files]
    if is_same_failure or any(map(counterpart_files.holds_settings, paths)):
        return True
    return error.file not in paths and bool(counterpart_files.led_to(situation, paths))
