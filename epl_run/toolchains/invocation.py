"""What a command line means: which job it runs, on what, and what its passing shows.

Every run needs a job and a key. The rest matters only while a cycle is open, so it is imported when it is asked for.
"""

import os

from epl_run.toolchains import naming, tools
from epl_run.toolchains.command import parse
from epl_run.toolchains.tool import BUILDS, CHANGES, COMPILES, LOOKS, NO_OPERAND


class Invocation:
    def __init__(self, argv: tuple[str, ...] | list[str], cwd: str | None = None) -> None:
        """`cwd` is the absolute folder that it ran in, if that is not the working folder."""
        self.command = parse(argv, cwd)
        self.settings = self.command.settings  # the variables set in front, and `sudo`
        self.program = self.command.program
        self.arguments = self.command.arguments
        self.job = naming.job_name(self.command)

    @property
    def key(self) -> str:
        """The same for every run that is another attempt at this one."""
        return naming.key(self.command)

    @property
    def is_informational(self) -> bool:
        """Whether it prints something, such as its help, instead of doing its job."""
        return self.command.is_informational

    @property
    def runs_a_script(self) -> bool:
        """Whether it is a project's own program, or an interpreter with a script."""
        return self.command.tool is tools.UNKNOWN or NO_OPERAND in self.command.tool.bare_with

    @property
    def only_looks(self) -> bool:
        return bool(self.program) and self._effect() == LOOKS

    @property
    def only_builds(self) -> bool:
        """Whether it is a plain rebuild."""
        return self._effect() in (BUILDS, COMPILES)

    @property
    def starts_a_build_afresh(self) -> bool:
        """Whether it only clears away a build's output, or configures a build with no setting."""
        from epl_run.toolchains import cleaning

        return cleaning.cleans(self.command) or cleaning.only_configures(self.command)

    @property
    def may_change_state(self) -> bool:
        """Whether running it could be a fix. A rebuild could, since a stale build is a real cause."""
        return self._effect() in (BUILDS, CHANGES)

    @property
    def moves_work(self) -> bool:
        """Whether it is a git command whose whole effect shows in the diff or the reflog."""
        return self.command.job.moves_work and not self.command.flags_that("rewrites")

    @property
    def programs_reached(self) -> frozenset[str]:
        """The program of every failed command that this one could cover or correct."""
        from epl_run.toolchains import parts

        return parts.programs_reached(self.command)

    def covers(self, failed: "Invocation") -> bool:
        """Whether passing shows that what failed now works: the same work in the same place, or more."""
        from epl_run.toolchains import covering

        return covering.covers(self.command, failed.command)

    def corrects(self, failed: "Invocation", message: str) -> bool:
        """Whether the failed command was only mistyped, and this is what was meant."""
        from epl_run.toolchains import typos

        return typos.corrects(self.command, failed.command, message)

    def telling_words(self) -> list[str]:
        """Return the words that could make the command pass if they changed."""
        from epl_run.toolchains import telling

        return telling.telling_words(self.command)

    def _effect(self) -> str:
        from epl_run.toolchains import effects

        return effects.effect_of(self.command)


def is_listed(argv: tuple[str, ...] | list[str], commands: list[str]) -> bool:
    """Whether the command starts like one of these, such as "grep" or "git diff"."""
    command = parse(argv)
    words = [os.path.basename(command.program_word), *command.arguments]
    return any(words[: len(listed)] == listed for listed in map(str.split, commands) if listed)
