"""Edit a pattern in $EDITOR. It is checked before it is stored.

examples:
  epl edit err-001
"""

import argparse
from contextlib import suppress

from epl_run.model import Pattern
from epl_run.records import encoding, toml_text
from epl_run.store import pattern_file, remasking
from epl_run.store.opening import open_store
from epl_run.store.tallies import highest
from epl_run.system import files
from epl_run.views.editor import edited
from epl_run.views.text import output


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a pattern, such as err-001")


def execute(options: argparse.Namespace) -> None:
    store = open_store()
    pattern_id = store.handle_of(options.id)
    path = store.path(pattern_id)
    with store.writing():  # which gives a copied file its own uids
        original = files.read(path) or b""
    with suppress(pattern_file.BrokenPattern):  # mending one is what this is for; a newer format is refused
        pattern_file.loads(original, path)
    data = edited(f"{pattern_id}.toml", original, pattern_file.loads)
    if data is None:
        output(f"{pattern_id} is unchanged.")
        return
    masked = remasking.toml_file(encoding.decode(data))
    pattern = pattern_file.from_document(pattern_file.without_version(toml_text.loads(masked.encode()), path))
    with store.writing():
        current = store.get(pattern_id)
        if current and files.read(path) != original:
            pattern = _with_what_was_learned_meanwhile(pattern, current, original)
        store.save(pattern._replace(id=pattern_id), comments_from=masked)
    output(f"Saved {pattern_id}.")


def _with_what_was_learned_meanwhile(pattern: Pattern, current: Pattern, original: bytes) -> Pattern:
    """A run may have changed the file while the editor was open."""
    for fix in current.fixes:
        is_new = fix.uid.encode() not in original
        if is_new:
            pattern = pattern.with_fix(fix)
    return pattern._replace(seen=highest(pattern.seen, current.seen))
