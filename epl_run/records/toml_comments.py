"""Find the comments in TOML text. This tells whether a file needs tomlkit, so it does without it."""

import re
from collections.abc import Callable, Iterator

# A `#` in a string starts no comment. The multi-line kinds come first, and may end in two quotes of their own.
# A string may lack its end: a parser stops there, and to search for the end from each later quote would be slow.
_MULTI_LINE_STRING = r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,5}'
_MULTI_LINE_LITERAL = r"'''(?:[^']++|'(?!''))*+'{0,5}"
_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_LITERAL = r"'[^'\n]*+'?"
ANY_STRING = "|".join((_MULTI_LINE_STRING, _MULTI_LINE_LITERAL, _STRING, _LITERAL))
# `tags = ["c#"]  # mine` has the code `tags = ["c#"]  ` and the comment `# mine`.
_LINE = rf"""(?!\Z)(?P<code>(?:[^"'#\n]++|{ANY_STRING})*+)(?P<comment>#.*)?\n?"""
# Comments and blank lines, up to the first key or table
_LEADING_BLOCK = r"(?:[ \t]*+(?:#.*+)?(?:\n|\Z))*+"


def lines(text: str) -> list[str]:
    """Return the lines without their ends. A multi-line string is part of the line that it starts on."""
    return [line.group().removesuffix("\n") for line in _scan(text)]


def find_all(text: str) -> list[str]:
    """Return each comment, from its `#` to the end of its line."""
    if "#" not in text:
        return []
    return [line["comment"] for line in _scan(text) if line["comment"]]


def split_leading_block(text: str) -> tuple[str, str]:
    """Return the comments and blank lines that the text starts with, and the rest."""
    block = re.match(_LEADING_BLOCK, text)
    assert block  # it may be empty
    return block.group(), text[block.end() :]


def masked(text: str, mask: Callable[[str], str]) -> str:
    """Return the text with its comments masked. `mask` sees all at once, as a private key takes many lines."""
    masked_comments = iter(mask("\n".join(find_all(text))).split("\n"))
    result = []
    for line in _scan(text):
        comment = ""
        if line["comment"]:
            comment = "#" + next(masked_comments).removeprefix("#")  # a secret may begin with the `#`
        result.append(f"{line['code']}{comment}\n")
    return "".join(result)


def _scan(text: str) -> Iterator[re.Match[str]]:
    return re.finditer(_LINE, text)
