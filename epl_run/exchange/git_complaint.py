"""Read why git failed to reach a remote, or to push to it. A server writes much of that text, so it is untrusted."""

import re
from subprocess import CompletedProcess

from epl_run import redact

MAX_CAUSE_LENGTH = 500

# "!<tab>refs/heads/a:refs/heads/a<tab>[remote rejected] (pre-receive hook declined)", from `git push --porcelain`
_REFUSED_BRANCH = r"(?m)^!\t[^\t]*\t\[[a-z ]+\] \((?P<reason>.*)\)$"
# The reasons that are given when the branch has moved since it was fetched, or is being moved.
_SIGNS_OF_A_RACE = (
    "fetch first", "non-fast-forward", "lock ref", "failed to lock", "failed to update ref", "incorrect old value",
    "already exists",
)  # fmt: skip
_OTHER_HASH = b"does not support this repository's hash algorithm"
_COLOUR = r"\x1b\[[0-9;]*[mK]"
_SPEAKER = r"(?m)^(?:remote: ?)?(?:fatal: |error: )?"
# How the lines begin that git and ssh print whatever the cause.
_SAYS_NOTHING = (
    "hint:", "failed to push some refs", "Could not read from remote repository", "Please make sure you have",
    "and the repository exists", "Warning: Permanently added",
)  # fmt: skip


def wants_another_hash(push: CompletedProcess[bytes]) -> bool:
    return push.returncode != 0 and _OTHER_HASH in push.stderr


def may_have_lost_a_race(push: CompletedProcess[bytes]) -> bool:
    """Only the reason for the branch counts, as a server's hook may print any words."""
    reason = _reason_for_the_branch(push)
    return any(sign in reason for sign in _SIGNS_OF_A_RACE)


def cause(done: CompletedProcess[bytes]) -> str:
    """Return what git and the server said, as one masked line."""
    said = done.stderr.decode(errors="replace")
    lines = [line for line in _masked_lines(said) if _says_something(line)]
    explanation = _shortened("; ".join(lines))
    verdict = _shortened(" ".join(_masked_lines(_reason_for_the_branch(done))))
    return ": ".join(filter(None, [verdict, explanation])) or f"status {done.returncode}"


def _reason_for_the_branch(done: CompletedProcess[bytes]) -> str:
    found = re.search(_REFUSED_BRANCH, done.stdout.decode(errors="replace"))
    return found["reason"] if found else ""


def _masked_lines(text: str) -> list[str]:
    # A colour before a token, or "remote:" before each line of a key, would hide it from the masking.
    plain = re.sub(_SPEAKER, "", re.sub(_COLOUR, "", text))
    return [line.strip() for line in redact.mask(plain).splitlines()]


def _says_something(line: str) -> bool:
    has_words = any(character.isalnum() for character in line)  # servers draw frames around their messages
    return has_words and not line.startswith(_SAYS_NOTHING)


def _shortened(text: str) -> str:
    if len(text) <= MAX_CAUSE_LENGTH:
        return text
    return text[: MAX_CAUSE_LENGTH - 1] + "…"
