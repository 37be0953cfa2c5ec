"""Whether a passing run worked on everything that a failed run did: its packages, paths, targets or tests."""

import os

from epl_run.toolchains import places
from epl_run.toolchains.command import Command
from epl_run.toolchains.effects import effect_of
from epl_run.toolchains.tool import CHECKS, EXACT, FILTERS, IGNORED, PATHS, SCRIPT, WORDS


def operands_cover(passed: Command, failed: Command) -> bool:
    kind = kind_of_operands(failed)
    if kind == PATHS:
        return _paths_cover(passed, failed)
    if not places.works_on_all_of(passed, failed):
        return False
    if kind == IGNORED:
        return True
    if kind == EXACT:
        return _operands(passed) == _operands(failed) or _only_dropped_filters(passed, failed)
    if kind == FILTERS and not (passed.all_operands and failed.all_operands):
        return not passed.all_operands
    return _each_is_included(passed, failed)


def kind_of_operands(command: Command) -> str:
    if command.job.operands != SCRIPT:
        return command.job.operands
    # One more argument may mend a script, but it narrows a script that runs tests.
    return EXACT if effect_of(command) == CHECKS else WORDS


def paths_of(command: Command) -> list[str]:
    """Return the absolute paths that a command checks."""
    operands = command.all_operands or [command.job.default]
    return [os.path.normpath(os.path.join(command.folder, operand)) for operand in operands]


def path_includes(wide: str, narrow: str) -> bool:
    """A path may go on into its file, as `a.py::test_x[1]` and `a_spec.rb:12` do."""
    return narrow == wide or narrow.startswith((f"{wide}/", f"{wide}:", f"{wide}["))


def _operands(command: Command) -> list[str]:
    operands = [command.relative(operand) for operand in command.all_operands]
    if not operands and command.job.default:
        return [command.job.default]
    return operands


def _only_dropped_filters(passed: Command, failed: Command) -> bool:
    """Whether it is `npm test` after `npm test cart`, or `manage.py test` after `manage.py test cart`."""
    kept = _operands(passed)
    if passed.script is None or kept != _operands(failed)[: len(kept)]:
        return False
    return [passed.script, *kept][-1] in ("test", "lint")


def _each_is_included(passed: Command, failed: Command) -> bool:
    usual_rule = _is_part_of_name if failed.job.operands == FILTERS else str.__eq__
    includes = failed.job.includes or usual_rule
    return all(any(includes(wide, narrow) for wide in _operands(passed)) for narrow in _operands(failed))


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
