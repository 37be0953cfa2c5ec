"""Edits made from texts, and what epl keeps and says of them."""

from epl_run.changes.edits import edits_of
from epl_run.changes.file_change import FileChange
from epl_run.changes.snapshot import PLAIN_MODE, TEXT, Content
from epl_run.learning import relevance
from epl_run.learning.clues import Clues
from epl_run.learning.links import with_matching_brackets


def edits_between(before, after):
    """Both map paths to texts. A path that `after` lacks is unchanged, and one that it maps to None is deleted."""

    def content(text):
        return None if text is None else Content(TEXT, text.encode(), PLAIN_MODE)

    return edits_of([FileChange(path, content(before.get(path)), content(text)) for path, text in after.items()])


def kept(error, before, after, project=None):
    edits = edits_between(before, after)
    return with_matching_brackets(relevance.select(Clues(error, project), edits, []).edits, edits)


def paths(edits):
    return sorted({edit.path for edit in edits})


def added(edits):
    return [line.strip() for edit in edits for line in edit.added if line.strip()]
