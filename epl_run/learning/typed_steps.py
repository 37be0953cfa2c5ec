"""Which of the commands typed while an error lasted may be its fix, and which were tried in vain."""

import os
import re

from epl_run.changes import kinds
from epl_run.learning import variables
from epl_run.learning.failed_tests import is_failed_test
from epl_run.learning.spans import Span
from epl_run.learning.timeline import Timeline
from epl_run.model import Error
from epl_run.syntax import languages
from epl_run.system import clock
from epl_run.toolchains import lines, shell_scripts
from epl_run.toolchains.invocation import Invocation
from epl_run.toolchains.shell_syntax import simple_commands

# "sed -i s/a/b/ app.py" and "perl -pi -e ...".
_IN_PLACE_FLAG = r"(?:g?sed|perl|g?awk|ruby) (?:.* )?(?:-[a-zA-Z]*i|--in-place)"
_LINE_EDITORS = ("sd ", "ed ", "ex ")
# "... /etc/hosts" and "... ~/.bashrc".
_ENDS_WITH_OUTSIDE_PATH = r" [/~]\S*$"
# The name of a script or program such as "run_tests.sh", "test_cart" and "build.sh".
_TESTING_OR_BUILDING_NAME = r"(?:^|[_.-])(?:(?:re)?build|compile|(?:run|unit)?tests?|specs?|check|a\.out)(?:$|[_.-])"
_CANNOT_OPEN = r"(?i)no such|not found|not exist|director|folder|ENOENT|(?:can ?not|unable to|could not|failed to) "
_TUNING = ("alias", "unalias", "set", "unsetopt", "bind", "bindkey")
_EXPORTS_ALL = r"\bset (?:[-+][a-z]*a|[-+]o allexport)"
_INSTALLS_WITH_PIP = r"\bpip[\d.]* install\b"
_MAKES_A_VIRTUALENV = r"-m venv |\bvirtualenv |\buv venv\b"
_PREPARES_A_VIRTUALENV = rf"{_MAKES_A_VIRTUALENV}|/bin/activate\b"
_GIT_WORDS = r"\b(?:git|(?:un)?commit\w*|stash\w*|unstaged|untracked|dirty|branch|tags?)\b"


def candidates(timeline: Timeline, span: Span, mended: int) -> list[str]:
    """Return the commands that may be the fix: those since the error last showed, and their first halves."""
    first_shown = timeline.runs[span.first].started
    last_shown = timeline.runs[span.last].started
    next_run = timeline.run_at(mended)
    stop = next_run.started if next_run else clock.now()
    recent = _steps_between(timeline, span.error, last_shown, stop, span.last, mended)
    earlier = _steps_between(timeline, span.error, first_shown, last_shown, span.first, mended)
    if timeline.changes(span.last, mended):
        # It did not help last time, so this time the edit did: the person runs it out of habit.
        recent = [line for line in recent if line not in earlier]

    # Setting a name and then an email takes two commands, though the run between them fails alike.
    recent_jobs = {lines.job_of(line) for line in recent if "install" not in line}
    first_halves = [line for line in earlier if line not in recent and lines.job_of(line) in recent_jobs]
    if any(re.search(_INSTALLS_WITH_PIP, line) for line in recent):
        ground_work = [line for line in earlier if line not in recent and re.search(_PREPARES_A_VIRTUALENV, line)]
        return list(dict.fromkeys(ground_work + first_halves)) + recent
    return first_halves + recent


def tried_in_vain(timeline: Timeline, span: Span) -> list[str]:
    """Return the commands after which the error was still there."""
    may_be_fix = candidates(timeline, span, span.last + 1)
    first_shown = timeline.runs[span.first].started
    last_shown = timeline.runs[span.last].started
    typed = _steps_between(timeline, span.error, first_shown, last_shown, span.first, timeline.now)
    return [line for line in typed if line not in may_be_fix]


def _steps_between(timeline: Timeline, error: Error, start: float, stop: float, since: int, until: int) -> list[str]:
    """Return the commands of that time, less those that only go with the edits between the moments given."""
    typed = _lines_that_may_mend(timeline, error, start, stop)
    if not typed or not timeline.changes(0, timeline.now):
        return typed
    typed = [line for line in typed if not _shows_in_the_diff(line)]
    typed = [line for line in typed if not _only_echoes_an_edit(line, timeline, since, until)]
    edited = {change.path for change in timeline.changes(since, until) if not kinds.is_prose(change.path)}
    if not edited:
        return typed  # a build that was stale is a cause of its own
    return [line for line in typed if not _only_tries_the_edits(line, edited, error)]


def _lines_that_may_mend(timeline: Timeline, error: Error, start: float, stop: float) -> list[str]:
    own_keys = {Invocation(run.command).key for run in timeline.runs}
    typed = [line for line in timeline.typed_commands(start, stop) if _may_mend(line, error, own_keys)]
    typed = [line for line in typed if not _runs_a_script_that_only_looks(line, timeline.project.root)]
    if _keeps_its_virtualenv(timeline, typed):
        typed = [line for line in typed if not _only_enters_or_leaves_a_virtualenv(line)]
    return typed


def _keeps_its_virtualenv(timeline: Timeline, typed: list[str]) -> bool:
    """Then the person only went to another project and came back."""
    virtualenvs = {run.variables.get("VIRTUAL_ENV") for run in timeline.runs}
    is_made_anew = any(re.search(_MAKES_A_VIRTUALENV, line) for line in typed)
    return len(timeline.runs) > 1 and len(virtualenvs) == 1 and None not in virtualenvs and not is_made_anew


def _only_enters_or_leaves_a_virtualenv(line: str) -> bool:
    commands = [words for words in lines.commands_in(line) if words[0] != "cd"]
    return all(words == ["deactivate"] or words[-1].endswith("/bin/activate") for words in commands)


def _may_mend(line: str, error: Error, own_keys: set[str]) -> bool:
    if _is_a_rerun(line, own_keys) or _only_makes_an_unnamed_folder(line, error) or _only_tunes_the_shell(line):
        return False
    if _only_sets_a_preference(line, error):
        return False
    return _is_about_git(error) or not _only_moves_work(line)


def _is_a_rerun(line: str, own_keys: set[str]) -> bool:
    return all(invocation.key in own_keys for invocation in _acting_commands(line))


def _runs_a_script_that_only_looks(line: str, root: str) -> bool:
    commands = [Invocation(words, root).command for words in lines.commands_in(line)]
    return ">" not in line and all(shell_scripts.only_looks(shell_scripts.lines_of(command)) for command in commands)


def _only_sets_a_preference(line: str, error: Error) -> bool:
    setting = re.fullmatch(r"(?:export|unset) (?P<name>\w+)(?:=[^;&|]*)?", line)
    if setting is None or not variables.is_a_preference(setting["name"]):
        return False
    return not re.search(r"(?i)editor|pager|browser", f"{error.message} {error.details}")


def _only_tunes_the_shell(line: str) -> bool:
    """No alias or option of the shell reaches a program, except the option that exports what is set next."""
    exports_all = re.search(_EXPORTS_ALL, line) is not None
    return not exports_all and all(invocation.program in _TUNING for invocation in _acting_commands(line))


def _only_makes_an_unnamed_folder(line: str, error: Error) -> bool:
    """An error that a new folder mends has that folder's name in it, or says that something cannot be opened."""
    invocations = _acting_commands(line)
    if error.category == "environment" or any(invocation.program != "mkdir" for invocation in invocations):
        return False
    said = f"{error.message} {error.details} {error.context}"
    if re.search(_CANNOT_OPEN, said):
        return False
    paths = [path for invocation in invocations for path in invocation.command.operands]
    return not any(name in said for path in paths for name in re.findall(r"\w+", path))


def _shows_in_the_diff(line: str) -> bool:
    """Return whether the line only served as an editor, or moved work about in git."""
    edits_in_place = line.startswith(_LINE_EDITORS) or re.match(_IN_PLACE_FLAG, line) is not None
    if edits_in_place:
        return not re.search(_ENDS_WITH_OUTSIDE_PATH, line)
    return _only_moves_work(line)


def _only_echoes_an_edit(line: str, timeline: Timeline, since: int, until: int) -> bool:
    """The patch has the line of `echo six >> requirements.txt` already, and must not write it twice."""
    commands = simple_commands(line)
    if not all(command.words[:1] in (["echo"], ["printf"]) and command.writes for command in commands):
        return False
    patched = {os.path.basename(edit.path) for edit in timeline.unmasked_edits(since, until) if not edit.of_file}
    written = [path for command in commands for path in command.writes]
    return all(os.path.basename(path) in patched and not path.startswith(("/", "~")) for path in written)


def _only_moves_work(line: str) -> bool:
    """A push that also sets an upstream mends only git's own errors."""
    return all(invocation.moves_work or invocation.job == "git:push" for invocation in _acting_commands(line))


def _is_about_git(error: Error) -> bool:
    """A commit or a tag changes no file, and still mends an error such as "Git working directory not clean"."""
    return error.category == "git" or re.search(_GIT_WORDS, error.message.lower()) is not None


def _only_tries_the_edits(line: str, edited: set[str], error: Error) -> bool:
    """Return whether the line rebuilds, or runs tests or the edited program, as one does after any edit."""
    edited_names = {os.path.basename(path) for path in edited}
    others = [invocation for invocation in _acting_commands(line) if not _builds_or_tests(invocation, edited_names)]
    # Stale output is a common cause of a failed build, and a rare one of a failed test whose code was edited.
    if is_failed_test(error) and any(map(languages.of_file, edited)):
        return all(invocation.starts_a_build_afresh for invocation in others)
    return not others


def _builds_or_tests(invocation: Invocation, edited_names: set[str]) -> bool:
    if invocation.only_builds:
        return True
    # The job of `python app.py` is "python:app.py", and that of `./app` is "app".
    _, _, script = invocation.job.rpartition(":")
    name = os.path.basename(script)
    return name in edited_names or re.search(_TESTING_OR_BUILDING_NAME, name) is not None


def _acting_commands(line: str) -> list[Invocation]:
    """Return the commands of a line that may change something, or all of them if it acts only by a redirection."""
    invocations = [Invocation(words) for words in lines.commands_in(line)]
    return [invocation for invocation in invocations if invocation.may_change_state] or invocations
