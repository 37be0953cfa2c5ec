"""Whether a passing command shows that a failed one now works, and which of its words may be the fix."""

import os

from epl_run.toolchains import places
from epl_run.toolchains.command import Command, Flag
from epl_run.toolchains.effects import effect_of, effect_of_target
from epl_run.toolchains.parts import parts_of
from epl_run.toolchains.tool import CHANGES, CHECKS, EXACT, FILTERS, IGNORED, LOOKS, PATHS, SCRIPT, TARGETS, WORDS

_NOT_TO_ADD = ("narrows", "silences", "differs", "informs")
_NOT_TO_DROP = ("enables", "widens", "differs")
_MAY_BE_THE_FIX = ("options", "enables", "checks", "rewrites")


def covers(passed: Command, failed: Command) -> bool:
    if _is_the_same(passed, failed):
        return True
    passed_parts = parts_of(passed)
    return all(any(_covers_part(wide, part) for wide in passed_parts) for part in parts_of(failed))


def telling_words(command: Command) -> list[str]:
    """Return the words that could make a command pass if they changed."""
    words = list(command.settings)
    parts = parts_of(command)
    if parts != [command]:
        words += [flag.text for flag in command.flags if flag.is_inherited and _may_be_the_fix(flag)]
    for part in parts:
        words += [flag.text for flag in part.flags if _may_be_the_fix(flag)]
        words += _telling_operands(part)
    return words


def is_same_job(passed: Command, failed: Command) -> bool:
    if passed.script is not None and failed.script is not None:
        is_same_script = passed.relative(passed.script) == failed.relative(failed.script)
        return is_same_script and _runs_scripts_alike(passed, failed)
    if not _is_same_program(passed, failed) or passed.script != failed.script:
        return False
    is_other_spelling = passed.job is failed.job and passed.job.effect == CHECKS and passed.job.operands != EXACT
    return passed.subcommand == failed.subcommand or is_other_spelling or _includes_job(passed, failed)


def paths_of(command: Command) -> list[str]:
    """Return the absolute paths that a command checks."""
    operands = command.all_operands or [command.job.default]
    return [os.path.normpath(os.path.join(command.folder, operand)) for operand in operands]


def path_includes(wide: str, narrow: str) -> bool:
    """A path may go on into its file, as `a.py::test_x[1]` and `a_spec.rb:12` do."""
    return narrow == wide or narrow.startswith((f"{wide}/", f"{wide}:", f"{wide}["))


def _is_the_same(passed: Command, failed: Command) -> bool:
    has_same_words = _is_same_program(passed, failed) and passed.arguments == failed.arguments
    return has_same_words and passed.folder == failed.folder and _flags_cover(passed, failed)


def _covers_part(passed: Command, failed: Command) -> bool:
    if not is_same_job(passed, failed):
        return False
    if effect_of(passed) == LOOKS and effect_of(failed) != LOOKS:
        return False
    if not _flags_cover(passed, failed) or not _work_covers(passed, failed):
        return False
    leaves_out = passed.tool.leaves_out
    return not (leaves_out and leaves_out(passed, failed))


def _is_same_program(passed: Command, failed: Command) -> bool:
    if passed.program != failed.program:
        return False
    is_known = bool(passed.tool.programs)
    return is_known or passed.relative(passed.program_word) == failed.relative(failed.program_word)


def _runs_scripts_alike(passed: Command, failed: Command) -> bool:
    """npm, pnpm and yarn all run the same script."""
    prefix = passed.tool.job_prefix
    return passed.program == failed.program or (bool(prefix) and prefix == failed.tool.job_prefix)


def _includes_job(passed: Command, failed: Command) -> bool:
    return any(failed.subcommand == [name] for name in passed.job.covers)


def _may_be_the_fix(flag: Flag) -> bool:
    is_variable = flag.is_inherited and not flag.name.startswith("-")  # it is among the settings already
    return flag.role in _MAY_BE_THE_FIX and not is_variable


def _telling_operands(command: Command) -> list[str]:
    operands = [command.relative(operand) for operand in command.all_operands]
    if command.job.operands == TARGETS:
        return [target for target in operands if _prepares(command, target)]
    if _kind_of_operands(command) == WORDS:
        return operands
    return []


def _prepares(command: Command, target: str) -> bool:
    """Whether a target is one such as `clean` or `generate`, and not just a later phase of the build."""
    includes = command.job.includes
    is_later_phase = includes is not None and includes(target, "test")
    return effect_of_target(command, target) == CHANGES and not is_later_phase


def _kind_of_operands(command: Command) -> str:
    if command.job.operands != SCRIPT:
        return command.job.operands
    # One more argument may mend a script, but it narrows a script that runs tests.
    return EXACT if effect_of(command) == CHECKS else WORDS


def _flags_cover(passed: Command, failed: Command) -> bool:
    new = _roles_by_flag(passed, failed)
    old = _roles_by_flag(failed, failed)
    added = {role for text, role in new.items() if text not in old}
    dropped = {role for text, role in old.items() if text not in new}
    if not added.isdisjoint(_NOT_TO_ADD) or not dropped.isdisjoint(_NOT_TO_DROP):
        return False
    if "selects" in new.values():
        return "selects" in old.values() and "selects" not in dropped
    return True


def _roles_by_flag(command: Command, failed: Command) -> dict[str, str]:
    """Return the role of each of a command's flags that bears on the failed job."""
    roles = {}
    runs_tests = command.job.operands == SCRIPT and effect_of(command) == CHECKS
    for flag in command.flags:
        if not _bears_on(flag, command, failed):
            continue
        if runs_tests and not flag.is_known:
            roles[flag.text] = "differs"
        elif flag.role in ("selects", "enables") and flag.value:
            roles |= {f"{flag.name}={item}": flag.role for item in flag.value.replace(",", " ").split()}
        else:
            roles[flag.text] = flag.role
    return roles


def _bears_on(flag: Flag, command: Command, failed: Command) -> bool:
    """A filter of `go test`, say, leaves out nothing that `go build` compiles."""
    if command.job is failed.job or flag.role != "narrows" or failed.job.effect == CHECKS:
        return True
    return command.job.flags.find(flag.name) is None or failed.job.flags.find(flag.name) is not None


def _work_covers(passed: Command, failed: Command) -> bool:
    kind = _kind_of_operands(failed)
    if kind == PATHS:
        return _paths_cover(passed, failed)
    if not places.works_on_all_of(passed, failed):
        return False
    if kind == IGNORED:
        return True
    wide = _operands(passed)
    narrow = _operands(failed)
    if kind == FILTERS and not (wide and narrow):
        return not wide
    if kind == EXACT:
        return wide == narrow or (passed.script is not None and _only_dropped_filters(passed, wide, narrow))
    includes = failed.job.includes or (_is_part_of_name if kind == FILTERS else str.__eq__)
    return all(any(includes(each, operand) for each in wide) for operand in narrow)


def _only_dropped_filters(passed: Command, wide: list[str], narrow: list[str]) -> bool:
    """Whether it is `npm test` after `npm test cart`, or `manage.py test` after `manage.py test cart`."""
    return wide == narrow[: len(wide)] and [passed.script, *wide][-1] in ("test", "lint")


def _operands(command: Command) -> list[str]:
    operands = [command.relative(operand) for operand in command.all_operands]
    if not operands and command.job.default:
        return [command.job.default]
    return operands


def _is_part_of_name(wide: str, narrow: str) -> bool:
    return wide == "." or wide in narrow


def _paths_cover(passed: Command, failed: Command) -> bool:
    includes = failed.job.includes or path_includes
    for narrow in paths_of(failed):
        including = [wide for wide in paths_of(passed) if includes(wide, narrow)]
        if passed.folder != failed.folder:
            including = [wide for wide in including if _is_same_package(passed, wide, narrow)]
        if not including:
            return False
    return True


def _is_same_package(command: Command, wide: str, narrow: str) -> bool:
    """A package inside another has its own settings, so a run from outside is another run."""
    manifests = command.tool.manifests
    return places.nearest(wide, manifests) == places.nearest(narrow, manifests)
