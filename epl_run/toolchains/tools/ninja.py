"""ninja."""

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import BUILDS, BY_NAME, TARGETS, Flags, Job, Tool
from epl_run.toolchains.tools.make import tests_of_cmake

_FLAGS = Flags(
    cosmetic="-j= -k= -l= -v|--verbose --quiet -d=",
    differs="-f= -w=",
    folder="-C=",
    informs="-h --version -n -t=",
    rewrites="-t=clean -t=cleandead -t=restat -t=recompact",
)


def _effect(command: Command) -> str | None:
    """Any target that its name does not explain is a file to build."""
    from epl_run.toolchains.effects import effect_of_name

    return None if any(map(effect_of_name, command.operands)) else BUILDS


def _is_only_a_tool(passed: Command, failed: Command) -> bool:
    return passed.values_of("-t") != failed.values_of("-t")


TOOLS = [
    Tool(
        "ninja",
        Job(BY_NAME, TARGETS, default="all", judge=_effect),
        _FLAGS,
        wrapped="ninja",
        stands_for=tests_of_cmake,
        started_by="cmake meson",
        leaves_out=_is_only_a_tool,
    )
]
