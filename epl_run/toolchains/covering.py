"""Whether a passing command shows that a failed one now works."""

from epl_run.toolchains.command import Command
from epl_run.toolchains.effects import effect_of
from epl_run.toolchains.flag_rules import flags_cover
from epl_run.toolchains.operand_rules import operands_cover
from epl_run.toolchains.parts import parts_of
from epl_run.toolchains.tool import CHECKS, EXACT, LOOKS


def covers(passed: Command, failed: Command) -> bool:
    if _is_the_same(passed, failed):
        return True
    passed_parts = parts_of(passed)
    return all(any(_covers_part(wide, part) for wide in passed_parts) for part in parts_of(failed))


def does_job_of(passed: Command, failed: Command) -> bool:
    """Whether it is the same job, or one that includes it."""
    if passed.script is not None and failed.script is not None:
        is_same_script = passed.relative(passed.script) == failed.relative(failed.script)
        return is_same_script and _runs_scripts_alike(passed, failed)
    if not _is_same_program(passed, failed) or passed.script != failed.script:
        return False
    return _is_same_subcommand(passed, failed) or " ".join(failed.subcommand) in passed.job.covers


def _is_the_same(passed: Command, failed: Command) -> bool:
    has_same_words = _is_same_program(passed, failed) and passed.arguments == failed.arguments
    return has_same_words and passed.folder == failed.folder and flags_cover(passed, failed)


def _covers_part(passed: Command, failed: Command) -> bool:
    if not does_job_of(passed, failed):
        return False
    if effect_of(passed) == LOOKS and effect_of(failed) != LOOKS:
        return False
    if not flags_cover(passed, failed) or not operands_cover(passed, failed):
        return False
    leaves_out = passed.tool.leaves_out
    return not (leaves_out and leaves_out(passed, failed))


def _is_same_program(passed: Command, failed: Command) -> bool:
    if passed.program != failed.program:
        return False
    is_known = bool(passed.tool.programs)
    return is_known or passed.relative(passed.program_word) == failed.relative(failed.program_word)


def _is_same_subcommand(passed: Command, failed: Command) -> bool:
    """Two subcommands that are given one Job for picking tests are one, as `vitest` and `vitest run` are."""
    picks_tests = passed.job.effect == CHECKS and passed.job.operands != EXACT
    return passed.subcommand == failed.subcommand or (passed.job is failed.job and picks_tests)


def _runs_scripts_alike(passed: Command, failed: Command) -> bool:
    """npm, pnpm and yarn all run the same script."""
    prefix = passed.tool.job_prefix
    return passed.program == failed.program or (bool(prefix) and prefix == failed.tool.job_prefix)
