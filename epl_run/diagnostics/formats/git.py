"""git."""

import re
from collections.abc import Iterator

from epl_run.diagnostics.classify import category_of
from epl_run.diagnostics.log import SURVIVABLE, WARNING, Finding, Log, first_match, place_of, places_matching
from epl_run.model import Category

# Example: CONFLICT (content): Merge conflict in src/cart.py
# Example: CONFLICT (modify/delete): notes.txt deleted in HEAD and modified in topic.
_CONFLICT = r"CONFLICT \([^)]*\): (?:Merge conflict in (?P<file>.+)|.+)"
# Example:  ! [rejected]        main -> main (fetch first)
_REJECTED_PUSH = r" ! (?P<verdict>\[(?:remote )?rejected\]) +\S+ +-> \S+ (?P<reason>.*)"

# Example: Author identity unknown
# Example: nothing to commit, working tree clean
# Example: no changes added to commit (use "git add" and/or "git commit -a")
_REFUSED_COMMIT = r"\w+ identity unknown|(?:nothing|no changes) (?:added )?to commit.*"
# The length of git's advice on setting an identity, with the "fatal:" line at its end.
_IDENTITY_ADVICE_LINES = 16

# Example: There is no tracking information for the current branch.
_NO_TRACKING = r"There is no tracking information for the current branch\."

# Example: fatal: The current branch topic has no upstream branch.
_ERROR = r"(?:fatal|error): (?P<text>.+)"
# Example: \tsrc/cart.py
_LISTED_FILE = r"^\t(?P<file>.+)"
_END_OF_LIST = r"(?!\t)"
# Example: hint: Use 'git pull' before pushing again.
_HINT = r"^hint: .*\bgit\b"
_LAST_LINES_WITH_HINTS = 30

# Many tools start a line with "error: ". One of these words, in any case, shows that the line is git's.
_GIT_WORDS = (
    r"\bgit\b",
    r"branch",
    r"\bref(?:s|spec)?\b",
    r"pathspec",
    r"\bcommit",
    r"\bmerg",
    r"rebase",
    r"repository",
    r"remote",
    r"upstream",
    r"checkout",
    r"revision",
    r"work(?:ing)? tree",
    r"histories",
    r"\bstash",
    r"\bindex\b",
    r"\btag\b",
    r"submodule",
    r"\bpatch\b",
    r"\bHEAD\b",
    r"\bpull",
    r"destination path",
)

# Errors that only say that something above them failed.
_AFTERMATH = {
    # Example: failed to push some refs to '../shop.git'
    "rejected push": r"failed to push some refs",
    # Example: could not apply 3fa9c01... Add a cart
    "stopped rebase": r"could not apply",
    # Example: Could not read from remote repository.
    "lost remote": r"Could not read from remote",
    # Example: Failed to merge in the changes.
    "stopped merge": r"Failed to merge",
}


def read(log: Log) -> Iterator[Finding]:
    yield from _conflicts(log)
    yield from _rejected_pushes(log)
    yield from _refused_commits(log)
    yield from _untracked_branches(log)
    yield from _errors(log)


def _conflicts(log: Log) -> Iterator[Finding]:
    for index, match in log.matches(_CONFLICT, hint="CONFLICT"):
        yield Finding(at=index, message=match.group(), category="git", places=place_of(match))


def _rejected_pushes(log: Log) -> Iterator[Finding]:
    for index, match in log.matches(_REJECTED_PUSH, hint="rejected]"):
        message = f"! {match['verdict']} {match['reason']}: failed to push some refs"
        yield Finding(at=index, message=message, category="git")


def _refused_commits(log: Log) -> Iterator[Finding]:
    for index, match in log.matches(_REFUSED_COMMIT, hint="t"):
        message = match.group()
        if "identity" in message:
            yield Finding(
                at=index, message=message, category="git", covers=range(index, index + _IDENTITY_ADVICE_LINES)
            )
        else:  # `git status` says the same without failing
            yield Finding(at=index, message=message, category="git", weight=WARNING)


def _untracked_branches(log: Log) -> Iterator[Finding]:
    for index, match in log.matches(_NO_TRACKING, hint="no tracking"):
        yield Finding(at=index, message=match.group(), category="git", weight=SURVIVABLE)


def _errors(log: Log) -> Iterator[Finding]:
    ends_with_hint = first_match(_HINT, log.lines[-_LAST_LINES_WITH_HINTS:]) is not None
    for index, match in log.matches(_ERROR, hint=": "):
        text = match["text"]
        if not ends_with_hint and not _sounds_like_git(text):
            continue
        listed_files = log.after(index, limit=20, until=_END_OF_LIST)
        yield Finding(
            at=index,
            message=match.group(),
            category=_category(text),
            places=places_matching(_LISTED_FILE, listed_files),
            weight=_weight(text),
        )


def _sounds_like_git(text: str) -> bool:
    if text.startswith("unable to access"):
        return True
    return re.search("|".join(_GIT_WORDS), text, re.IGNORECASE) is not None


def _category(text: str) -> Category:
    if category_of(text, "git") == "network":
        return "network"
    return "git"


def _weight(text: str) -> int:
    if re.match("|".join(_AFTERMATH.values()), text):
        return WARNING
    return SURVIVABLE
