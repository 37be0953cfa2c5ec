"""Translate a line that was typed in fish into POSIX syntax, in which epl reads, stores and runs commands.

Only plain lines are translated. A fix that is missed costs less than one that does something else.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from epl_run.fish.words import WORD, Unsure, posix_word

_TOKENS = {
    "blank": r"[ \t]+|\\\n|#[^\n]*",
    "redirection": r"\d?>&\d(?!\w)|(?:\d?>>?|&>>?|<)(?![|?&>])",
    "joint": r"&&|\|\||&\||[;\n|]|&(?=\s*$)",
    "word": rf"(?!\d+[<>]){WORD}",  # those digits would be a descriptor
}
_TOKEN = "|".join(f"(?P<{kind}>{expression})" for kind, expression in _TOKENS.items())
_JOINTS_OF_WORDS = {"and": "&&", "or": "||"}
_ASSIGNMENT = r"\w+="
# These are syntax, or exist only in fish, or do something else in a POSIX shell.
_ONLY_FISH = {
    "!", "abbr", "alias", "and", "argparse", "begin", "bind", "block", "break", "builtin", "case", "cdh", "complete",
    "contains", "continue", "count", "else", "emit", "end", "eval", "exec", "for", "funced", "funcsave", "function",
    "functions", "if", "math", "nextd", "not", "or", "path", "prevd", "psub", "random", "read", "return", "set_color",
    "setenv", "status", "string", "switch", "trap", "vared", "while",
}  # fmt: skip
_LONG_FLAGS_OF_SET = {"--export": "x", "--erase": "e", "--global": "g", "--universal": "U"}
_SCOPES = set("gU")
_ACTIVATE_SCRIPT = r"""(?P<path>(?:.*/)?bin/activate)\.fish(?P<quote>['"]?)"""
_PATH_AFTER_ENV = r"(?!-)[^=]*/[^=]*"


@dataclass
class _Command:
    joint: str  # what comes before it
    words: list[str] = field(default_factory=list)
    redirections: list[str] = field(default_factory=list)  # each operator, and then its target if it takes one


def posix_line(line: str, aliases: Mapping[str, str], variables: Mapping[str, str]) -> str | None:
    """Return None if the line is not plain. `aliases` holds the body of the function that `alias` made for a name."""
    try:
        commands = _joined(_commands_of(line))
        return "".join(
            _posix_joint(command.joint) + _posix_command(command, aliases, variables) for command in commands
        )
    except Unsure:
        return None


def _commands_of(line: str) -> list[_Command]:
    commands = [_Command(joint="")]
    wants_a_target = False
    position = 0
    while position < len(line):
        token = re.compile(_TOKEN, re.DOTALL).match(line, position)
        if not token:
            raise Unsure
        position = token.end()
        if token.lastgroup == "joint":
            commands.append(_Command(token[0]))
        elif token.lastgroup == "redirection":
            commands[-1].redirections.append(token[0])
            wants_a_target = ">&" not in token[0]
        elif token.lastgroup == "word" and wants_a_target:
            commands[-1].redirections.append(token[0])
            wants_a_target = False
        elif token.lastgroup == "word":
            commands[-1].words.append(token[0])
    return commands


def _joined(commands: list[_Command]) -> list[_Command]:
    """Drop the empty commands, and turn `; and` into `&&`."""
    joined: list[_Command] = []
    open_joint = ""  # an operator at the end of a row, whose command is on the next
    governing = ""  # the `and` or `or` that the commands since the last `;` stand behind
    for command in commands:
        joint = open_joint or command.joint.replace("\n", ";")
        if joint == "&":
            raise Unsure  # a POSIX shell would put all of `a && b &` in the background
        if not command.words:
            open_joint = "" if joint == ";" else joint
            continue
        open_joint = ""
        if joint == ";" and joined and command.words[0] in _JOINTS_OF_WORDS:
            joint = governing = _JOINTS_OF_WORDS[command.words.pop(0)]
        elif joint == ";":
            governing = ""
        elif governing and joint in ("&&", "||") and joint != governing:
            raise Unsure  # `a; and b || c` skips c too, if a fails
        joined.append(_Command(joint if joined else "", command.words, command.redirections))
    return joined


def _posix_joint(joint: str) -> str:
    return {"": "", ";": "; ", "&|": " 2>&1 | "}.get(joint, f" {joint} ")


def _posix_command(command: _Command, aliases: Mapping[str, str], variables: Mapping[str, str]) -> str:
    words = list(command.words)
    front = []
    while words and (words[0] == "time" or re.match(_ASSIGNMENT, words[0])):
        front.append(_posix_setting(words.pop(0), variables))
    if not words:
        raise Unsure
    if words[0] in aliases:
        words = _alias_words(words[0], aliases[words[0]]) + words[1:]
    return " ".join(front + _posix_words(words, variables) + _posix_redirections(command.redirections, variables))


def _posix_setting(word: str, variables: Mapping[str, str]) -> str:
    name, equals, value = word.partition("=")
    if "*" in value:
        raise Unsure
    return name + equals + posix_word(value, variables)


def _alias_words(name: str, body: str) -> list[str]:
    match _commands_of(body.strip().rstrip(";")):
        case [_Command(words=[*words, "$argv"], redirections=[])] if words:
            return words[1:] if words[:2] == ["command", name] else words
    raise Unsure


def _posix_words(words: list[str], variables: Mapping[str, str]) -> list[str]:
    program = words[0]
    is_spelled_out = re.fullmatch(r"[\w@+:,./~-]+", program) is not None
    if program in _ONLY_FISH or program.startswith(("fish_", "__")) or program.endswith(("/", "..")):
        raise Unsure
    if not is_spelled_out and "/" not in program:
        raise Unsure
    match words:
        case ["set", *arguments]:
            return _posix_set(arguments, variables)
        case ["source" | ".", script] if found := re.fullmatch(_ACTIVATE_SCRIPT, script):
            return ["source", posix_word(found["path"] + found["quote"], variables)]
        case ["source" | ".", *_]:
            raise Unsure  # the file is in fish's syntax
        case ["echo", *arguments] if "\\" in "".join(arguments):
            raise Unsure  # shells differ in what they make of it
        case ["env", path, *_] if re.fullmatch(_PATH_AFTER_ENV, path):
            words = words[1:]  # the hook put it there, and fish 3 keeps it in history
    return [posix_word(word, variables) for word in words]


def _posix_set(arguments: list[str], variables: Mapping[str, str]) -> list[str]:
    flags: set[str] = set()
    while arguments and arguments[0].startswith("-"):
        flag = arguments.pop(0)
        flags |= set(_LONG_FLAGS_OF_SET.get(flag, flag[1:]))
    flags -= _SCOPES
    if not arguments or not arguments[0].isidentifier():
        raise Unsure
    name, *values = arguments
    if flags == {"e"} and not values:
        return ["unset", name]
    is_list_of_folders = name.endswith("PATH")
    if flags != {"x"} or not values or (len(values) > 1 and not is_list_of_folders):
        raise Unsure
    entries = [_posix_entry(name, value, variables) for value in values]
    return ["export", f"{name}={':'.join(entries)}"]


def _posix_entry(name: str, value: str, variables: Mapping[str, str]) -> str:
    if value == f"${name}" and name.endswith("PATH"):
        return value
    if "*" in value:
        raise Unsure  # fish expands it here, and a POSIX shell does not
    return re.sub("^~", "$HOME", posix_word(value, variables))


def _posix_redirections(redirections: list[str], variables: Mapping[str, str]) -> list[str]:
    written = []
    tokens = iter(redirections)
    for operator in tokens:
        if ">&" in operator:
            written.append(operator)
            continue
        written += [operator.removeprefix("&"), posix_word(next(tokens, "?"), variables)]
        if operator.startswith("&"):
            written.append("2>&1")
    return written
