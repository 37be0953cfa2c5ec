"""What a command line may destroy, judged by its text alone. What a script or a make target does is not seen."""

import os
import re
from collections.abc import Iterator
from functools import cache
from itertools import dropwhile, pairwise, takewhile

from epl_run.model import Fix
from epl_run.toolchains import harms
from epl_run.toolchains.harms import Harm, is_literal
from epl_run.toolchains.invocation import Invocation
from epl_run.toolchains.shell_syntax import SimpleCommand, simple_commands

MAX_LENGTH = 10_000
MAX_DEPTH = 8

_UNREADABLE = Harm("other", "is too long or too involved to judge")
_AS_ANOTHER_USER = ("sudo", "doas", "su", "pkexec", "run0", "runuser")
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash", "fish")
# These run the command that follows, in the same folder unless a flag says otherwise.
_STARTERS = (
    "sudo", "doas", "env", "time", "nice", "ionice", "nohup", "timeout", "stdbuf", "setsid", "flock", "command",
    "builtin", "exec", "eval", "busybox", "cross-env", "shx",
)  # fmt: skip
# These run it in another place, or add arguments of their own.
_OTHER_STARTERS = (*_AS_ANOTHER_USER, "xargs", "parallel", "watch", "ssh", "chroot", "concurrently")
# These start one only after such a word.
_STARTS_AFTER = {
    "find": ("-exec", "-execdir", "-ok", "-okdir"),
    "fd": ("-x", "-X", "--exec", "--exec-batch"),
    "docker": ("exec", "run"),
    "docker-compose": ("exec", "run"),
    "podman": ("exec", "run"),
    "kubectl": ("exec",),
}
# Each of these runs a package's program as a subcommand, as in `yarn rimraf dist`.
_PACKAGE_RUNNERS = ("yarn", "pnpm", "bun")
_PACKAGED_PROGRAMS = ("rimraf", "del-cli", "del", "shx", "trash", "kill-port")
_USER_FLAGS = ("-u", "--user")
_ENDS_OF_EXEC = (";", "+")
_SETTING = r"\w+=.*"
_NESTED_SUBSTITUTION = r"\$\((?P<line>[^()]*\(.*)\)"  # "$(rm $(ls))"
_SHELL_FLAG_FOR_A_LINE = r"-[a-z]*c[a-z]*"  # -c, -ec


@cache
def harms_of(line: str) -> tuple[Harm, ...]:
    """Return what the line may do that deserves a warning. Paths are relative to the folder in which it starts."""
    if len(line) > MAX_LENGTH:
        return (_UNREADABLE,)
    return tuple(dict.fromkeys(_of_line(line, depth=0)))


def is_destructive(line: str) -> bool:
    """Return whether it destroys something wherever it runs. Writing a file does so only where the file exists."""
    return any(harm.kind not in ("privilege", "overwrite") for harm in harms_of(line))


def destroy_the_same(one: Fix, other: Fix) -> bool:
    """Return whether two fixes with the same commands have each destructive one in the same folder."""
    pairs = zip(one.placed_commands, other.placed_commands, strict=True)
    return all(mine == theirs or not is_destructive(mine.line) for mine, theirs in pairs)


def _of_line(line: str, depth: int) -> Iterator[Harm]:
    # Appending destroys no more than reading does.
    commands = simple_commands(line.replace(">>", "<"))
    # The line's own commands come after those inside any `$(...)`, and only the first of each has no operator.
    start = max(position for position, command in enumerate(commands) if not command.operator)
    for command in commands[:start]:
        yield from _moved(_of_command(command, depth), folder=None)
    folder: str | None = ""
    for command in commands[start:]:
        # After a `cd`, only `&&` makes sure that the next command runs in that folder.
        if folder and command.operator not in ("&&", "("):
            folder = None
        yield from _moved(_of_command(command, depth), folder)
        folder = _folder_after(command, folder)


def _of_inner_line(line: str, depth: int) -> Iterator[Harm]:
    if depth >= MAX_DEPTH:
        yield _UNREADABLE
    else:
        yield from _of_line(line, depth + 1)


def _folder_after(command: SimpleCommand, folder: str | None) -> str | None:
    """Return None once the line's text no longer tells the folder."""
    if {"cd", "pushd", "popd", "eval"}.isdisjoint(command.words):
        return folder
    may_be_skipped = command.operator in ("||", "|")
    match command.words:
        case ["cd", target] if folder is not None and is_literal(target) and target != "-" and not may_be_skipped:
            return os.path.join(folder, target)
    return None


def _moved(found: Iterator[Harm], folder: str | None) -> Iterator[Harm]:
    """Yield the harms of a command that runs in this folder, or with None, in one that is not known."""
    for harm in found:
        if folder and harm in (harms.WILDCARD, harms.UNNAMED_FILES):
            yield harm._replace(verb=f"{harm.verb} after `cd {folder}`")
        elif not harm.path:
            yield harm
        elif folder is None:
            yield harms.to_unsure_path(harm)
        else:
            yield harm._replace(path=os.path.join(folder, harm.path))


def _of_command(command: SimpleCommand, depth: int) -> Iterator[Harm]:
    yield from _of_words(command.words, depth)
    yield from harms.of_redirections(command.words, command.writes)
    for word in command.words:
        if nested := re.search(_NESTED_SUBSTITUTION, word):
            yield from _moved(_of_inner_line(nested["line"], depth), folder=None)


def _of_words(words: list[str], depth: int) -> Iterator[Harm]:
    words = _without_settings(words)
    if not words:
        return
    if depth >= MAX_DEPTH:
        yield _UNREADABLE
        return
    program = _name_of(words[0])
    if program in _AS_ANOTHER_USER:
        yield Harm("privilege", f"uses {program}")
    yield from harms.of_program(program, words[1:])

    leading, started = _split_at_started_command(words)
    found = _of_started(started, depth)
    if _keeps_the_folder(program, leading):
        yield from found
    else:
        yield from _moved(found, folder=None)
    if started and program in ("xargs", "parallel", "find", "fd") and _name_of(started[0]) in harms.DELETERS:
        yield harms.UNNAMED_FILES


def _of_started(words: list[str], depth: int) -> Iterator[Harm]:
    is_a_whole_line = bool(words) and " " in words[0]
    if is_a_whole_line:
        return _of_inner_line(" ".join(words), depth)
    return _of_words(words, depth + 1)


def _without_settings(words: list[str]) -> list[str]:
    for position, word in enumerate(words):
        if not re.fullmatch(_SETTING, word):
            return words[position:]
    return []


def _name_of(word: str) -> str:
    """Return "rm" for /bin/rm, and "rimraf" for rimraf@5."""
    name, _, _version = os.path.basename(word).partition("@")
    return name.lower()


def _split_at_started_command(words: list[str]) -> tuple[list[str], list[str]]:
    """Return the words that only start another command, without the first, and the words of that command."""
    program = _name_of(words[0])
    if program in _SHELLS:
        return [], _line_given_to_shell(words)
    if program in _STARTS_AFTER:
        return [], _started_after(words, _STARTS_AFTER[program])
    if program in _STARTERS or program in _OTHER_STARTERS:
        start = _start_of_command(words)
    elif program in _PACKAGE_RUNNERS and words[1:2] and words[1] in _PACKAGED_PROGRAMS:
        start = 1
    else:
        # A launcher, such as `npx` or `uv run`, or else the program itself.
        start = len(words) - len(Invocation(words).arguments) - 1
    if start <= 0:
        return [], []
    return words[1:start], words[start:]


def _line_given_to_shell(words: list[str]) -> list[str]:
    for position, word in enumerate(words):
        if re.fullmatch(_SHELL_FLAG_FOR_A_LINE, word):
            lines = [line for line in words[position:] if not line.startswith("-")]
            # The space marks it as a line, even if it has none of its own.
            return [f" {line}" for line in lines[:1]]
    return []


def _started_after(words: list[str], marks: tuple[str, ...]) -> list[str]:
    from_mark = list(dropwhile(lambda word: word not in marks, words))
    own = list(takewhile(lambda word: word not in _ENDS_OF_EXEC, from_mark))
    if start := _start_of_command(own):
        return own[start:]
    return []


def _start_of_command(words: list[str]) -> int:
    """Return the position of the started command, or 0. Each starter has flags of its own, so a known name wins."""
    known = {*_SHELLS, *_STARTERS, *_OTHER_STARTERS, *_STARTS_AFTER, *harms.PROGRAMS}
    candidates = []
    for position, (previous, word) in enumerate(pairwise(words), start=1):
        if previous in _USER_FLAGS or word.startswith("-") or re.fullmatch(_SETTING, word):
            continue
        if _name_of(word) in known or " " in word:
            return position
        candidates.append(position)
    return min(candidates, default=0)


def _keeps_the_folder(program: str, leading: list[str]) -> bool:
    if program in (*_OTHER_STARTERS, *_STARTS_AFTER) and program not in _STARTERS:
        return False
    return not any(word.startswith("-") and word not in ("-y", "--yes", "--") for word in leading)
