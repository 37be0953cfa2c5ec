"""The functions, classes, methods and constants of a file, read by the look of its lines.

This is rough. It only proposes cases, and a real checker decides which of them are kept.
"""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

_PATTERNS = {
    ".py": [
        r"^(?P<indent>    )?(?:async )?def (?P<name>\w+)(?P<opening>\()",
        r"^class (?P<name>\w+)",
        r"^(?P<name>\w+)(?:: [^=\n]+)? = ",
    ],
    ".ts": [
        r"^(?:export )?(?:default )?(?:async )?function\*? (?P<name>\w+)(?:<[^(]*>)?(?P<opening>\()",
        r"^(?:export )?(?:abstract )?(?:class|interface|type|const enum|enum|const|let) (?P<name>\w+)",
        r"^(?P<indent>\t|  |    )(?:(?:public|private|protected|static|async|get) )*"
        r"(?!(?:if|for|while|switch|catch)\b)(?P<name>\w+)(?:<[^(\n]*>)?(?P<opening>\()(?=.*\{$|$)",
    ],
    ".go": [
        r"^func (?:\((?:\w+ )?\*?(?P<receiver>\w+)\) )?(?P<name>\w+)(?P<opening>\()",
        r"^(?:type|var|const) (?P<name>\w+)",
    ],
}
# "const (" up to its ")", and each name in it.
_GO_GROUP = re.compile(r"^(?:const|var|type) \($.*?^\)", re.MULTILINE | re.DOTALL)
_GO_GROUP_MEMBER = re.compile(r"^\t(?P<name>\w+)", re.MULTILINE)
_IDENTIFIER = re.compile(r"[A-Za-z_]\w*")


@dataclass
class Definition:
    name: str
    owner: str  # a method's class
    parameters: str
    body: str
    end_of_name: int  # an offset in the file


def definitions(path: str, text: str) -> list[Definition]:
    matches = _matches(path, text)
    ends = [match.start() for match in matches[1:]] + [len(text)]
    found = []
    outer_name = ""
    for match, end in zip(matches, ends, strict=False):
        parts = match.groupdict()
        if parts.get("indent"):
            owner = outer_name
        else:
            owner = parts.get("receiver") or ""
            outer_name = match["name"]
        parameters = ""
        if parts.get("opening"):
            parameters = text[match.end() : closing_bracket(text, match.end())]
        parameters = "".join(parameters.split()).rstrip(",")
        found.append(Definition(match["name"], owner, parameters, text[match.end() : end], match.end("name")))
    return found


def closing_bracket(text: str, start: int) -> int:
    """Return the offset of the ")" that closes the "(" just before `start`."""
    depth = 1
    for offset in range(start, len(text)):
        if text[offset] == "(":
            depth += 1
        elif text[offset] == ")":
            depth -= 1
        if depth == 0:
            return offset
    return len(text)


def identifiers(text: str) -> list[str]:
    return _IDENTIFIER.findall(text)


def _matches(path: str, text: str) -> list[re.Match[str]]:
    suffix = PurePosixPath(path).suffix
    matches: list[re.Match[str]] = []
    for pattern in _PATTERNS.get(suffix, []):
        matches += re.finditer(pattern, text, re.MULTILINE)
    if suffix == ".go":
        for group in _GO_GROUP.finditer(text):
            matches += _GO_GROUP_MEMBER.finditer(text, group.start(), group.end())
    return sorted(matches, key=lambda match: match.start())
