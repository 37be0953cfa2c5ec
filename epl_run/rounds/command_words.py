"""What a command's words say of whether it keeps running."""

import re

from epl_run.toolchains.effects import effect_of
from epl_run.toolchains.invocation import Invocation
from epl_run.toolchains.parts import parts_of
from epl_run.toolchains.tool import BUILDS, CHECKS, COMPILES

# Example: --watch=forever
# Example: --reload
# Example: test:watch
# Near miss: --watch=false
# Near miss: --watchman
_WATCHES = r"(?:--watch(?:All|-[\w-]+)?|--reload|--hot)(?:=(?!false$).*)?|(?:\w+[:-])?watch(?:[:-]\w+)?"
_ALWAYS_WATCH = ("watchexec", "watchfiles", "watchmedo", "entr", "reflex", "air", "ptw")
_WATCH_BY_PROGRAM = {"webpack": ("-w", "serve", "server"), "tsc": ("-w",), "rollup": ("-w", "-cw")}
_NAMES_ITS_STREAMS = ("concurrently", "npm-run-all", "run-p")


def says_it_watches(invocation: Invocation) -> bool:
    for part in [invocation.command, *parts_of(invocation.command)]:
        flags = [word for word in part.arguments if word.startswith("-")]
        # Any later operand may be a file's name, or a filter.
        first_word = part.arguments[:1] if effect_of(part) != CHECKS else []
        if any(re.fullmatch(_WATCHES, word) for word in [*flags, *first_word, part.script or ""]):
            return True
        if part.program in _ALWAYS_WATCH or any(
            word in part.arguments for word in _WATCH_BY_PROGRAM.get(part.program, ())
        ):
            return True
    return False


def is_meant_to_end(invocation: Invocation) -> bool:
    """Tests and builds may start a server of their own."""
    return effect_of(invocation.command) in (CHECKS, BUILDS, COMPILES)


def names_its_streams(invocation: Invocation) -> bool:
    return any(part.program in _NAMES_ITS_STREAMS for part in parts_of(invocation.command))
