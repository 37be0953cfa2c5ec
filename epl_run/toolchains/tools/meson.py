"""meson."""

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import BUILDS, CHANGES, CHECKS, FILTERS, LOOKING, TARGETS, WORDS, Flags, Job, Phrases, Tool

_COMPILE_FLAGS = Flags(cosmetic="-j|--jobs= -l|--load-average= -v|--verbose", folder="-C=", rewrites="--clean")
_TEST_FLAGS = Flags(
    cosmetic="""
        -v|--verbose -q|--quiet --print-errorlogs -j|--num-processes= -t|--timeout-multiplier= --maxfail= --logbase=
        --no-stdsplit --no-rebuild
    """,
    widens="--repeat=",
    selects="--suite=",
    narrows="--no-suite= --slice=",
    differs="--setup= --wrapper= --benchmark --test-args=",
    folder="-C=",
    informs="--list",
)
_SETUP_FLAGS = Flags(options="-D= --buildtype= --prefix= --backend=", widens="--werror -D=werror=true")


def _ninja(command: Command) -> list[tuple[list[str], str]]:
    if command.subcommand != ["compile"] or command.flags_that("differs"):
        return []
    targets = ["clean"] if command.has("--clean") else command.operands
    return [(["ninja", *targets], command.folder)]


TOOLS = [
    Tool(
        "meson",
        Job(CHANGES, WORDS, unknown_flags="options"),
        subcommands={
            "setup, configure": Job(CHANGES, WORDS, _SETUP_FLAGS, unknown_flags="options"),
            "compile": Job(BUILDS, TARGETS, _COMPILE_FLAGS, default="all"),
            "test": Job(CHECKS, FILTERS, _TEST_FLAGS, includes=str.__eq__),
            "introspect": LOOKING,
        },
        wrapped="meson",
        stands_for=_ninja,
        phrases=Phrases(none_ran=r"^No (?:suitable )?tests defined", some_ran=r"^Ok: +[1-9]"),
    )
]
