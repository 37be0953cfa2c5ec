"""The terms in which each file of `watchers/` describes a tool's rounds."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Watcher(NamedTuple):
    """The texts are regular expressions, searched for in each line. General rules decide what is left out."""

    name: str  # that of its format, if it has one
    sign: str  # shows that the tool is at work
    begins: str = ""
    begins_with_a_wipe: bool = False  # of the screen
    ends: str = ""  # the last line of every round
    all_clear: str = ""  # a round without it has not passed
    still_failing: str = ""  # overrules `all_clear`; if there is none of it, a stack trace was only logged
    is_server: bool = False  # whether an error after `all_clear` belongs to a request
    errs_only_on_requests: bool = False
    also_runs_once: bool = False  # whether `sign` leaves open that it will exit
    leaves_last_line_open: bool = False
    is_from_config: bool = False


def says(expression: str, line: str) -> bool:
    return bool(expression) and re.search(expression, line) is not None


def any_says(expression: str, lines: Iterable[str]) -> bool:
    return any(says(expression, line) for line in lines)
