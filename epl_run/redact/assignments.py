"""Find the values that are given to telling names: by assignment, as a key's value, as a default or to a setter.

Text comes in any language and often in pieces, so this reads on from each name and does not parse the whole.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from epl_run.redact import bare_values, names, signs, values
from epl_run.redact.names import Telling
from epl_run.redact.passage import Passage, Span
from epl_run.syntax.literals import Literal, literal_at

MAX_NAME_LENGTH = 80
_MAX_LITERALS = 50

_NAME_FROM_STEM = re.compile(rf"(?:{'|'.join(signs.STEMS)}|_pat(?==))(?:\w|[.-]key\b){{0,{MAX_NAME_LENGTH}}}+")
_NAME_BACKWARDS = re.compile(r"(?:\w|[.-](?=\w))*")

# What may end a name: the quote and bracket of env["TOKEN"], the size of `password[32]`, the ? of `token?: string`.
_NAME_END = r"(?P<name_quote>\\*[\"'`])?(?:\[\d*\]|\](?!,)|\)(?= [=!]=)|\?(?=:))?"
# `: str | None`, `: &'static str` or `: Final[str]`
_ANNOTATION = r": ?(?:&|[A-Z]|str|bytes|typing\.|t\.)(?:[\w &'|.?*:]|[\[<][^\n=]{0,40}[\]>]){0,60}?"
_TYPE = rf"(?:{_ANNOTATION}| string| \[\]byte| As \w+| \{{ get; (?:\w+ )?\w+; \}})(?=[ \t]?=[^=])"
_SIGN = r"[=!]==?|\|\|=?|\?\?=?|[:?+]?=>?|<-|:(?!:)|(?:or|is)\b"
_LINK = re.compile(
    rf"{_NAME_END}(?:(?:{_TYPE})?[ \t]{{0,80}}(?P<sign>{_SIGN})|(?P<call>\()|(?P<comma>\]?,)|[ \t]+(?=\S))"
)
_SPACE = re.compile(r"(?:\\\r?\n|\s){0,200}")
# `SecretStr(`, `new String(`, `String::from(`, `[]byte(`, `Field(default=`, or only a bracket
_WRAPPER = re.compile(
    r"(?:new )?&?(?P<callee>[\w.:\[\]<>!]{0,60})(?P<bracket>[(\[])\s{0,200}(?:(?:default|value) ?= ?)?"
)
_KEEPS_ITS_ARGUMENT = r"(?i)|.*(?:secret(?!s)\w*|str|string|bytes?|some|\bof|from|new|field|ref|state|64decode|atob)"
_LOOKS_UP = {"ask", "delete", "fetch", "find", "get", "has", "is", "load", "prompt", "read", "remove", "require"}
# A function that takes a key and then a value for it, or a default.
_TAKES_A_PAIR = r"(?i)(?:\b|_)(?:set|put|get|define|fetch|env|config|add_?header)\w*\(\s*\\?['\"][\w.-]*$"
_FIRST_ITEM = r"""[(\[{] ?\\?['"][\w.-]*$"""
# user, password =
_SEVERAL_TARGETS = r"\s*(?:[\w.]+, )+[\w.]+ ="
_NEXT_PIECE = re.compile(r"\s{0,200}\+\s{0,200}|[ \t]*\r?\n\s{1,200}")
_NEXT_ITEM = re.compile(r",\s{0,200}")
# The end of `os.environ.get("X") or "fallback"`.
_BEFORE_FALLBACK = re.compile(r"[^\n;,]{1,100}? (?:or|\|\||\?\?|\?:) ")


class _Given(NamedTuple):
    """A name, and where the value that is given to it starts."""

    name: str
    telling: Telling
    position: int
    is_quoted: bool  # the name is a string of its own, so the next quote opens another

    def at_most(self, telling: Telling) -> "_Given":
        return self._replace(telling=min(self.telling, telling))

    def less_sure(self) -> "_Given":
        return self.at_most(Telling.LIKELY if self.telling is Telling.SURELY else Telling.FAINTLY)


def spans_in(passage: Passage) -> Iterator[Span]:
    masked_until = 0
    for found in _NAME_FROM_STEM.finditer(passage.lower):
        link = _LINK.match(passage.text, found.end())
        if not link or found.start() < masked_until:
            continue
        name = _whole_name(passage, found)
        given = _Given(name, names.telling(name), link.end(), is_quoted=bool(link["name_quote"]))
        if given.telling and (spans := _values(passage, given, link)):
            yield from spans
            _, masked_until = spans[-1]


def _whole_name(passage: Passage, found: re.Match[str]) -> str:
    before = passage.text[max(found.start() - MAX_NAME_LENGTH, 0) : found.start()]
    start = _NAME_BACKWARDS.match(before[::-1])
    return passage.text[found.start() - (start.end() if start else 0) : found.end()]


def _values(passage: Passage, given: _Given, link: re.Match[str]) -> list[Span]:
    if link["call"]:
        return _literals(passage, _as_argument(given))
    if link["comma"]:
        return _literals(passage, _as_next_item(passage, given, link))
    if not link["sign"]:
        return _literals(passage, _as_next_word(passage, given, link))

    sign = link["sign"]
    if sign == "=" and re.fullmatch(_SEVERAL_TARGETS, passage.line_before(link.end())):
        return []  # a rule of `places` takes the last value
    if sign in ("or", "is"):
        return _literals(passage, given.at_most(Telling.LIKELY))
    if spans := _literals(passage, given) or _in_wrapper(passage, given) or _fallback(passage, given):
        return spans
    return bare_values.after_sign(passage, given.name, given.telling, link)


def _as_argument(given: _Given) -> _Given:
    """In setPassword("x") the argument is the secret. In get_secret("x") it names one."""
    _, _, own_name = given.name.rpartition(".")
    function = names.words_of(own_name)
    if function[0] in _LOOKS_UP:
        return given.at_most(Telling.FAINTLY)
    is_setter = function[0] in ("set", "with", "bearer") or function == ["password"]
    return given if is_setter else given.less_sure()


def _as_next_item(passage: Passage, given: _Given, link: re.Match[str]) -> _Given:
    """In put("password", "x") the next item is the value. In ["password", "email"] it is another name."""
    if not link["name_quote"]:
        is_constant = given.name.isupper()  # as in setopt(CURLOPT_USERPWD, "x")
        return given.less_sure() if is_constant else given.at_most(Telling.FAINTLY)
    before = passage.line_before(link.start())
    is_flag = before.removesuffix(given.name).endswith("--")
    if is_flag or re.search(_TAKES_A_PAIR, before):
        return given
    starts_a_pair = re.search(_FIRST_ITEM, before) is not None
    return given.less_sure() if starts_a_pair or given.name.isupper() else given.at_most(Telling.FAINTLY)


def _as_next_word(passage: Passage, given: _Given, link: re.Match[str]) -> _Given:
    """With no sign, it may be a setting as in `storePassword "x"`, or a message as in `Unexpected token 'x'`."""
    starts_a_setting = passage.line_before(link.start()).strip().removeprefix("#define ") == given.name
    return given if starts_a_setting and given.telling is Telling.SURELY else given.less_sure()


def _in_wrapper(passage: Passage, given: _Given) -> list[Span]:
    for _ in range(2):
        wrapper = _WRAPPER.match(passage.text, _after_space(passage, given.position))
        if not wrapper:
            break
        is_list_or_index = wrapper["bracket"] == "["
        if is_list_or_index or not re.fullmatch(_KEEPS_ITS_ARGUMENT, wrapper["callee"]):
            given = given.at_most(Telling.FAINTLY)
        given = given._replace(position=wrapper.end())
        if not wrapper["callee"] and _starts_a_tuple(passage, given.position):
            given = given.at_most(Telling.FAINTLY)
        if spans := _literals(passage, given, _NEXT_ITEM if is_list_or_index else _NEXT_PIECE):
            return spans
    return []


def _starts_a_tuple(passage: Passage, position: int) -> bool:
    first = literal_at(passage.text, position)
    return first is not None and passage.text.startswith(",", first.end)


def _fallback(passage: Passage, given: _Given) -> list[Span]:
    if found := _BEFORE_FALLBACK.match(passage.text, given.position):
        return _literals(passage, given._replace(position=found.end()))
    return []


def _literals(passage: Passage, given: _Given, joiner: re.Pattern[str] = _NEXT_PIECE) -> list[Span]:
    """Return the literal at that place if it is a secret, with the literals that go on from it."""
    literal = _opening_literal(passage, given)
    spans: list[Span] = []
    while literal and len(spans) < _MAX_LITERALS and values.is_secret(literal.content, given.telling, given.name):
        spans.append(literal.content_span)
        joined = joiner.match(passage.text, literal.end)
        literal = literal_at(passage.text, joined.end()) if joined else None
        given = given.at_most(Telling.LIKELY)
    return spans


def _opening_literal(passage: Passage, given: _Given) -> Literal | None:
    start = _after_space(passage, given.position)
    literal = literal_at(passage.text, start)
    if not literal:
        return None
    is_on_a_later_line = "\n" in passage.text[given.position : start]
    is_key_or_docstring = passage.text.startswith(":", literal.end) or not literal.quote
    if is_on_a_later_line and is_key_or_docstring:
        return None
    # The second quote of "Password: " ends a string, and in "password='" + x + "'" the third does.
    is_closing_quote = literal.quote != "" and not given.is_quoted and passage.is_within(literal.quote, start)
    is_between_strings = re.fullmatch(r"""(["'`])\s*[+.,].*\1""", literal.content) is not None
    if is_closing_quote or is_between_strings:
        return None
    holds_a_literal = literal.content.startswith('\\"')  # as Gradle's "\"x\""
    return literal_at(passage.text, literal.start) if holds_a_literal else literal


def _after_space(passage: Passage, position: int) -> int:
    space = _SPACE.match(passage.text, position)
    return space.end() if space else position
