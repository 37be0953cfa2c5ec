"""The names of cycles' folders. They tell a passing run, with nothing read, whether it may close a cycle."""

import os
from collections.abc import Iterable

from epl_run.project import short_key


def new_name(program: str) -> str:
    return f"{_prefix(program)}{os.urandom(8).hex()}"


def may_be_of(name: str, programs: Iterable[str]) -> bool:
    """Return whether this may be the folder of a cycle of one of the programs."""
    is_from_first_release = "-" in name and not name.startswith(".")
    return is_from_first_release or any(name.startswith(_prefix(program)) for program in programs)


def is_of(name: str, program: str) -> bool:
    return name.startswith(_prefix(program))


def _prefix(program: str) -> str:
    return f"{short_key(program)}."
