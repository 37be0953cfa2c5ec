"""Find the commit that made a fix. It is known by its content, which an amend, a rebase or a squash leaves alone."""

import os
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from epl_run import redact
from epl_run.changes.containing import makes, undoes
from epl_run.model import Fix
from epl_run.project import Project
from epl_run.records import diffs
from epl_run.system import clock
from epl_run.system.git_command import ask

GIT_SECONDS = 2
# These bound the history that is read. A cycle is open for two weeks at most.
MAX_DAYS_BEFORE = 14
MAX_DAYS_AFTER = 90
MAX_SUBJECT = 200

# Each overrides a setting that would change the form of the log, or start a program.
_PLAIN_LOG = (
    "--patch", "--unified=3", "--find-renames", "--src-prefix=a/", "--dst-prefix=b/", "--no-color", "--no-ext-diff",
    "--no-textconv", "--no-follow", "--no-show-signature", "--no-notes", "--encoding=UTF-8",
)  # fmt: skip
_COMMIT_ID = r"[0-9a-f]{40,64}"
_START_OF_A_COMMIT = r"(?m)^\0"
_TO_BE_REWORDED = r"(?i)(?:fixup|squash|amend)! |\W*wip\b"
_EMPTY_WORDS = {
    "a", "add", "added", "again", "and", "asdf", "bug", "bugfix", "bugs", "change", "changed", "changes", "checkpoint",
    "chore", "cleanup", "code", "commit", "done", "edit", "error", "errors", "file", "files", "first", "fix", "fixed",
    "fixes", "fixing", "fixup", "foo", "in", "init", "initial", "it", "minor", "misc", "more", "oops", "progress",
    "quick", "save", "small", "some", "stuff", "temp", "test", "tests", "the", "things", "tmp", "tweak", "tweaks",
    "update", "updated", "updates", "work", "x",
}  # fmt: skip


class _Commit(NamedTuple):
    authored: int
    subject: str
    files: list[diffs.FilePatch]


def subject_of(project: Project, fix: Fix, since: str | None) -> str:
    """Return the masked subject of the first commit since that date that makes the fix and says something, or ""."""
    wanted = diffs.parse(fix.diff)
    if not wanted or not fix.learned_at or not since:
        return ""
    learned = _seconds(fix.learned_at)
    start = max(_seconds(since), learned - MAX_DAYS_BEFORE * clock.DAY)
    commits = _commits(project, fix, wanted, start, learned + MAX_DAYS_AFTER * clock.DAY)
    subject = _first_subject(commits, wanted, learned)
    return " ".join(redact.mask(subject).split())[:MAX_SUBJECT]


def _first_subject(commits: Iterator[_Commit], wanted: list[diffs.FilePatch], learned: int) -> str:
    subject = ""
    for commit in commits:
        if not subject and makes(commit.files, wanted) and _says_something(commit.subject, wanted):
            subject = commit.subject
        elif commit.authored <= learned and undoes(commit.files, wanted):
            # So that was an earlier mend, which a rebase has given a new date.
            subject = ""
    return subject


def _seconds(stamp: str) -> int:
    moment = datetime.fromisoformat(stamp)
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


def _commits(project: Project, fix: Fix, wanted: list[diffs.FilePatch], start: int, stop: int) -> Iterator[_Commit]:
    """Yield the commits of any local branch that touch the fix's files, the oldest first."""
    paths = {path for file in wanted for path in (file.old_path, file.path) if path and "\0" not in path}
    printed = ask(
        project.root,
        "log",
        *(*_PLAIN_LOG, "--format=%x00%at %s", "--reverse", "--date-order", "--no-merges", "--full-history"),
        *(f"--since={clock.stamp(start)}", f"--until={clock.stamp(stop)}", "--ignore-missing", "HEAD", "--branches"),
        "--min-parents=1",  # the first commit, as of a shallow clone, seems to add every line
        *_not_before_the_failure(fix),
        *("--", *sorted(paths)),
        timeout=GIT_SECONDS,
    )
    _, *entries = re.split(_START_OF_A_COMMIT, (printed or b"").decode(errors="surrogateescape"))
    for entry in entries:
        header, _, diff = entry.partition("\n")
        authored, _, subject = header.partition(" ")
        if redact.MASK in fix.diff:
            diff = redact.mask(diff)
        if authored.isdigit():
            yield _Commit(int(authored), subject, diffs.parse(diff))


def _not_before_the_failure(fix: Fix) -> list[str]:
    """Dates are whole seconds, so they alone do not tell what came first."""
    if re.fullmatch(_COMMIT_ID, fix.base_commit):
        return [f"^{fix.base_commit}"]
    return []


def _says_something(subject: str, wanted: list[diffs.FilePatch]) -> bool:
    """Subjects such as "wip", "fixup! ..." and "Update app.py" do not."""
    if re.match(_TO_BE_REWORDED, subject):
        return False
    for file in wanted:
        subject = subject.replace(file.name, " ").replace(os.path.basename(file.name), " ")
    words = re.findall(r"[^\W\d_]+", subject.lower())
    return not _EMPTY_WORDS.issuperset(words)
