"""GNU make."""

import os

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import BY_NAME, TARGETS, Flags, Job, Tool

# What a variable such as CFLAGS may hold that makes a compiler stricter, or quiets it.
STRICTER_VARIABLES = "*=-Werror* *=-pedantic-errors *=-fsanitize=* *WERROR=1 *WERROR=ON"
QUIETER_VARIABLES = "*=-w *=-Wno-* *=-fpermissive *WERROR=0 *WERROR=OFF *WERROR="

_FLAGS = Flags(
    cosmetic="""
        -j|--jobs=# -l|--load-average|--max-load=# -k|--keep-going -S|--no-keep-going|--stop -s|--silent|--quiet
        --no-silent -w|--print-directory --no-print-directory -O|--output-sync -Otarget -Oline -Orecurse -Onone -d
        --debug --trace --warn-undefined-variables -b -m -L|--check-symlink-times V= VERBOSE=
        CTEST_OUTPUT_ON_FAILURE=
    """,
    options="""
        -B|--always-make -e|--environment-overrides -I|--include-dir= -r|--no-builtin-rules -R|--no-builtin-variables
        -W|--what-if|--new-file|--assume-new=
    """,
    widens=STRICTER_VARIABLES,
    narrows="TEST= TESTS= T= FILTER= ONLY= SKIP= RUN= K= TESTNAME= TEST_FILTER= SUBDIRS=",
    silences=f"-i|--ignore-errors -t|--touch -o|--old-file|--assume-old= {QUIETER_VARIABLES}",
    differs="""
        -f|--file|--makefile= -E|--eval= MAKEFLAGS= ARGS= TESTARGS= TEST_ARGS= TESTFLAGS= PYTEST_ARGS= PKG= PKGS=
        TARGET= ARCH= PLATFORM= BOARD=
    """,
    folder="-C|--directory=",
    informs="-h -v|--version -n|--just-print|--dry-run|--recon -q|--question -p|--print-data-base",
)


def tests_of_cmake(command: Command) -> list[tuple[list[str], str]]:
    """In a folder that CMake made, the target `test` runs ctest."""
    is_plain = all(flag.role in ("cosmetic", "folder") or flag.is_inherited for flag in command.flags)
    if "test" not in command.operands or not is_plain or not os.path.exists(f"{command.folder}/CTestTestfile.cmake"):
        return []
    steps = [["ctest"] if target == "test" else [command.program, target] for target in command.operands]
    return [(words, command.folder) for words in steps]


TOOLS = [
    Tool(
        "make",
        Job(BY_NAME, TARGETS, default="all"),
        _FLAGS,
        wrapped="make gmake",
        stands_for=tests_of_cmake,
        started_by="cmake",
    )
]
