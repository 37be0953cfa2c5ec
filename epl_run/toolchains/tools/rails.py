"""rails, or a project's `bin/rails`."""

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import CHANGES, CHECKS, LOOKING, PATHS, Flags, Job, Tool

_FLAGS = Flags(cosmetic="--trace", differs="-e|--environment= RAILS_ENV=", informs="-h -v|--version -T|--tasks")
_TEST_FLAGS = Flags(
    cosmetic="-v|--verbose -b|--backtrace -f|--fail-fast -d|--defer-output -c|--color --no-color",
    narrows="-n|--name= --exclude=",
)
_JOBS = {
    "test, t": Job(CHECKS, PATHS, _TEST_FLAGS),
    "routes, about, version, stats, notes, middleware, initializers, help, db:version, db:migrate:status": LOOKING,
    "zeitwerk:check": Job(CHECKS),
}


def _effect_of_task(command: Command) -> str | None:
    from epl_run.toolchains.effects import effect_of_first_operand

    return effect_of_first_operand(command)


def _leaves_out_system_tests(passed: Command, failed: Command) -> bool:
    """They run only when they are named."""
    return not passed.operands and any("test/system" in path for path in failed.operands)


TOOLS = [
    Tool(
        "rails",
        Job(CHANGES, judge=_effect_of_task),
        _FLAGS,
        subcommands=_JOBS,
        job_prefix="",
        manifests="Gemfile",
        wrapped="rails",
        bare_with="console, c, dbconsole, db",
        leaves_out=_leaves_out_system_tests,
    )
]
