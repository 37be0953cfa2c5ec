"""Whether a fix that let one program start may do so for another."""

import re

from epl_run.diagnostics.not_started import bad_interpreter_in
from epl_run.model import Suggestion

_ACTIVATION = r"(?:source|\.) \S*/bin/activate\S*"


def may_let_it_start(suggestion: Suggestion) -> bool:
    """The suggestion's error says that the command's own program could not be started."""
    if "command not found" in suggestion.error.message:
        # What installed another program is no help. A virtualenv may be, and the check looks into it.
        return not suggestion.learned_for or _only_activates(suggestion.fix.commands)
    here = bad_interpreter_in(suggestion.error)
    there = bad_interpreter_in(suggestion.pattern.error_of(suggestion.fix))
    if here and there:
        both_have_windows_line_ends = here.endswith("^M") and there.endswith("^M")
        return here == there or both_have_windows_line_ends
    return True


def _only_activates(commands: tuple[str, ...]) -> bool:
    return len(commands) == 1 and re.fullmatch(_ACTIVATION, commands[0]) is not None
