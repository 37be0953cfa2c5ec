"""cmake and ctest."""

import os

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import AS_ITS_PARTS, CHANGES, CHECKS, EXACT, FILTERS, WORDS, Flags, Job, Phrases, Tool
from epl_run.toolchains.tools.make import QUIETER_VARIABLES, STRICTER_VARIABLES

_CONFIGURE_FLAGS = Flags(
    cosmetic="""
        -Wdev -Wno-dev -Wno-deprecated --log-level= --trace --trace-expand --debug-output --debug-find -L -LA -LH
    """,
    options="-D= -U= -G= -T= -A= -C= --toolchain= --install-prefix= --fresh",
    widens=f"-Werror=* -D=*WARNING_AS_ERROR=ON {STRICTER_VARIABLES}",
    silences=f"-D=*WARNING_AS_ERROR=OFF --compile-no-warning-as-error {QUIETER_VARIABLES}",
    differs="-S= -B= --preset= -P=",
    informs="-N --list-presets --system-information --help-*",
)
_BUILD_FLAGS = Flags(
    cosmetic="-j|--parallel=# -v|--verbose",
    options="--clean-first",
    differs="--config= --preset=",
    folder="--build=?",
    operand="-t|--target=+",
    informs="--list-presets",
)
_CTEST_FLAGS = Flags(
    cosmetic="""
        -V|--verbose -VV|--extra-verbose -Q|--quiet --debug --progress --output-on-failure --stop-on-failure
        -j|--parallel=# -O|--output-log= --output-junit= --timeout= --test-timeout= --test-load= --schedule-random
        --rerun-failed --no-label-summary --no-subproject-summary --force-new-ctest-process --max-width= --no-tests=
        --test-output-size-passed= --test-output-size-failed= --no-compress-output
    """,
    widens="--repeat-until-fail= --repeat=until-fail*",
    narrows="""
        -R|--tests-regex= -E|--exclude-regex= -L|--label-regex= -LE|--label-exclude= -I|--tests-information=
        -FA|--fixture-exclude-any= -FS|--fixture-exclude-setup= -FC|--fixture-exclude-cleanup= --tests-from-file=
        --exclude-from-file= -F
    """,
    silences="--repeat=",
    differs="-C|--build-config= --preset= -T|--test-action= -D|--dashboard= -M|--test-model= -S|--script=",
    folder="--test-dir=",
    informs="-N|--show-only --print-labels --list-presets",
)
_CTEST_PHRASES = Phrases(
    none_ran=r"^No tests were found!!!|^No test configuration file found!",
    some_ran=r"^\d+% tests passed",
    passed=r"Test +#\d+: (?P<test>.+?) \.* +Passed\b",
)


def _stands_for(command: Command) -> list[tuple[list[str], str]]:
    if command.subcommand == ["--build"]:
        return _native_build(command)
    if command.subcommand or command.has("--preset", "-P"):
        return []
    return _configuring_in_full(command)


def _native_build(command: Command) -> list[tuple[list[str], str]]:
    """`cmake --build` runs the make or ninja of its folder."""
    program = "ninja" if os.path.exists(f"{command.folder}/build.ninja") else "make"
    before_dashes = command.arguments[: len(command.arguments) - len(command.passed_on)]
    own = [flag for flag in command.flags_that("differs") if _is_among(flag.spelling, before_dashes)]
    # To make and ninja these are unknown flags, and so must be the same in both runs.
    words = [f"--cmake{flag.text}" for flag in own]
    if command.has("--clean-first"):
        words.append("CLEAN_FIRST=1")
    return [([program, *words, *command.values_of("-t"), *command.passed_on], command.folder)]


def _is_among(spelling: str, words: list[str]) -> bool:
    return any(word.startswith(spelling) for word in words)


def _configuring_in_full(command: Command) -> list[tuple[list[str], str]]:
    """Spell out both folders, so that `cmake ..` in build/ is `cmake -S . -B build`."""
    sources = command.values_of("-S") or command.operands or ["."]
    source = os.path.normpath(os.path.join(command.cwd, sources[-1]))
    build = os.path.normpath(os.path.join(command.cwd, *command.values_of("-B")[-1:]))
    words = ["cmake", "-S", source, "-B", build]
    for flag in command.flags:
        if flag.name not in ("-S", "-B") and not flag.is_inherited:
            words += [flag.name] if flag.value is None else [flag.name, flag.value]
    return [] if words[1:] == command.arguments else [(words, build)]


TOOLS = [
    Tool(
        "cmake",
        Job(CHANGES, EXACT, _CONFIGURE_FLAGS, unknown_flags="options"),
        subcommands={
            "--build": Job(AS_ITS_PARTS, WORDS, _BUILD_FLAGS),
            "--install": Job(CHANGES, EXACT, Flags(folder="--install=", options="--prefix=")),
            "-E": Job(CHANGES, EXACT, Flags(cosmetic="-E")),
        },
        job_prefix="",
        wrapped="cmake",
        stands_for=_stands_for,
    ),
    Tool(
        "ctest",
        Job(CHECKS, FILTERS),
        _CTEST_FLAGS,
        wrapped="ctest",
        started_by="make ninja cmake",
        phrases=_CTEST_PHRASES,
    ),
]
