"""Edit a file in the user's editor, and accept the result only if it is valid."""

import os
import subprocess
import tempfile
from collections.abc import Callable

from epl_run.problems import Problem
from epl_run.system import files, ownership, places
from epl_run.views import waiting
from epl_run.views.screen import ask, can_ask
from epl_run.views.text import remark


def edited(name: str, original: bytes, check: Callable[[bytes, str], object]) -> bytes | None:
    """Return the new text, or None if it is unchanged.

    `check` is given the text and the draft's path, and raises Problem. A draft that fails it is kept for next time.
    """
    waiting.stop()
    draft = places.state("drafts", name)
    goes_on_with_draft = os.path.exists(draft) and can_ask() and ask("Go on with your unfinished edit?")
    if not goes_on_with_draft:
        files.write(draft, original)
    while True:
        data = _edit(draft)
        try:
            if data != original:
                check(data, draft)
            break
        except Problem as problem:
            if not _wants_to_edit_again(problem):
                raise Problem(f"{problem}; nothing was changed, and your edit is kept in that file") from None
    files.remove(draft)
    return None if data == original else data


def _edit(draft: str) -> bytes:
    if not ownership.is_in_store_of_another(draft):
        return _run_editor(draft)
    # Root's editor would leave files of its own in that store.
    with tempfile.TemporaryDirectory(prefix="epl-") as folder:
        copy = os.path.join(folder, os.path.basename(draft))
        files.write(copy, files.read(draft) or b"")
        data = _run_editor(copy)
    files.write(draft, data)
    return data


def _run_editor(path: str) -> bytes:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    # The variable may hold arguments too, so a shell reads it.
    if status := subprocess.call(["sh", "-c", f'{editor} "$1"', "sh", path]):
        raise Problem(f"the editor ({editor}) ended with status {status}; nothing was changed")
    return files.read(path) or b""


def _wants_to_edit_again(problem: Problem) -> bool:
    if not can_ask():
        return False
    remark(str(problem))
    return ask("Edit it again?")
