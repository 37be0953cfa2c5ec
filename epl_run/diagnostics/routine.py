"""Tell when git or pre-commit stopped as a part of ordinary work, with nothing to mend."""

import re
from collections.abc import Sequence

from epl_run.diagnostics.log import Log
from epl_run.model import Error
from epl_run.syntax.regex_table import Entry, RegexTable

_PROGRAMS = ("git", "pre-commit")
_STOPS = RegexTable(
    Entry(
        "nothing to commit",
        r"^(?:nothing|no changes) (?:added )?to commit",
        "nothing to commit, working tree clean",
        "error: there is nothing to commit here",
    ),
    Entry("an empty commit", r"^The previous cherry-pick is now empty", "The previous cherry-pick is now empty, "),
    Entry("an empty amend", r"^You asked to amend the most", "You asked to amend the most recent commit, but"),
    Entry("no message", r"^Aborting commit(?: due to empty|; you did not)", "Aborting commit due to empty commit"),
    Entry("no message for a merge", r"^error: Empty commit message", "error: Empty commit message."),
    Entry("an emptied list of commits", r"^error: nothing to do$", "error: nothing to do"),
    Entry(
        "the editor was quit",
        r"error: [Tt]here was a problem with the editor",
        "error: There was a problem with the editor 'vi'.",
    ),
    Entry("a conflict", r"^CONFLICT \(", "CONFLICT (content): Merge conflict in cart.py"),
    Entry(
        "a conflict that is still there",
        r"^error: \S+ is not possible because you have unmerged files|^\S.*: needs merge$",
        "error: Committing is not possible because you have unmerged files.",
    ),
    Entry(
        "an operation that is not finished",
        r"^(?:fatal|error): (?:You have not concluded|It seems that there is already a|.* is already in progress)",
        "fatal: You have not concluded your merge (MERGE_HEAD exists).",
    ),
    Entry(
        "no operation to finish",
        r"^(?:fatal|error): (?:There is no merge|[Nn]o (?:rebase|cherry-pick or revert) in progress)",
        "fatal: No rebase in progress?",
    ),
    Entry("a hook mended files", r"^- files were modified by this hook$", "- files were modified by this hook"),
    flags=re.MULTILINE,
)
# A missing editor is a fault, though git then says that there was a problem with it.
_CANNOT_START = r"(?m)error: (?:cannot run|unable to start editor)|: (?:command )?not found$"


def is_routine(program: str, log: Log, errors: Sequence[Error]) -> bool:
    if program not in _PROGRAMS or not _STOPS.search(log.text) or re.search(_CANNOT_START, log.text):
        return False
    _, _, last_line = log.text.rstrip().rpartition("\n")
    if _STOPS.search(last_line):
        return True
    # One hook may mend files while another finds a fault.
    return not any(error.line or error.test for error in errors)
