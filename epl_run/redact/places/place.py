"""A rule that knows a secret by the text around it, and the pieces that such rules share."""

from typing import NamedTuple

from epl_run.redact.names import Telling

# Its quotes are escaped if it is itself within a string.
STRING = r"""(?:'[^'\n]{0,2000}'|\\*"[^"\n]{0,2000}")"""
WORD = rf"(?P<word>{STRING}|[^\s`]\S{{0,2000}}+)"
QUOTED = rf"(?P<word>{STRING})"
NAME = r"(?P<name>[\w.-]{1,80}+)"


class Place(NamedTuple):
    """Its expression is written in lower case, and meets lowered text. One of its groups holds the value.

    That is `value` as it stands, or `word` for a word that may be quoted. A group `name` must tell of a secret.
    """

    name: str
    hints: tuple[str, ...]  # the expression is compiled only for text with one of these in it
    expression: str
    hit: str  # the tests put any password in place of S, and a random one in place of R
    near_miss: str
    telling: Telling = Telling.SURELY  # at most
    each: str = ""  # finds the values within a match that may have several
