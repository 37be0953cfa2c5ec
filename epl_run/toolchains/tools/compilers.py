"""The compilers of C, C++, Fortran and Java. A new flag may be the fix, unless it only silences."""

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import COMPILES, WORDS, Flags, Job, Tool

_C_FLAGS = Flags(
    cosmetic="""
        -v -g -ggdb -pipe -fdiagnostics-* -fcolor-diagnostics -fno-color-diagnostics -fmax-errors=* -ferror-limit=*
    """,
    options="-I= -L= -l= -D= -U= -x= -include= -isystem= -iquote= -framework= -MF= -MT= -MD -MMD -MP -Wl,* -Wa,* -Wp,*",
    # A pattern of an earlier role wins, so `-W*` cannot stand here: it would take in `-Wno-*`.
    widens="-Werror* -Wall -Wextra -Wpedantic -pedantic -pedantic-errors -fsanitize=* -fanalyzer",
    narrows="-c -E -S -M -MM -fsyntax-only",
    silences="-w -Wno-* -fpermissive",
    operand="-o=",
    informs="-### -dumpversion -dumpmachine -print-* --help=*",
)
_JAVAC_FLAGS = Flags(
    cosmetic="-verbose -g -Xmaxerrs= -Xmaxwarns= -Xdiags:*",
    options="""
        -cp|-classpath|--class-path= -sourcepath|--source-path= -p|--module-path= -d= -encoding= --release=
        -source|--source= -target|--target= -h=
    """,
    widens="-Werror -Xlint -Xlint:all",
    narrows="-proc:only",
    silences="-nowarn -Xlint:none -Xlint:-*",
    informs="-help",
)


def _drops_a_warning(passed: Command, failed: Command) -> bool:
    """Under `-Werror`, each warning that is asked for is a check."""
    warnings = {flag.name for flag in failed.flags if flag.name.startswith(("-W", "-Xlint")) and not flag.is_known}
    return failed.has("-Werror") and not all(map(passed.has, warnings))


_COMPILES = Job(COMPILES, WORDS, unknown_flags="options")

TOOLS = [
    Tool(
        "gcc g++ cc c++ clang clang++ gfortran",
        _COMPILES,
        _C_FLAGS,
        wrapped="gcc g++ cc c++ clang clang++ gfortran",
        leaves_out=_drops_a_warning,
    ),
    Tool("javac", _COMPILES, _JAVAC_FLAGS, wrapped="javac", leaves_out=_drops_a_warning),
]
