"""dotnet."""

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import BUILDS, CHANGES, CHANGING, CHECKS, LOOKING, Flags, Job, Phrases, Tool

_FLAGS = Flags(
    cosmetic="""
        -v|--verbosity= --nologo --no-restore --no-build -l|--logger= --results-directory= --collect= -o|--output=
        --blame --tl -v:*
    """,
    options="-p|--property= -p:* --source= --force --no-incremental",
    widens="-warnaserror|--warnaserror -p:TreatWarningsAsErrors=true",
    narrows="--filter= --no-dependencies",
    silences="-p:NoWarn*",
    selects="-f|--framework=",
    differs="-c|--configuration= -r|--runtime= -s|--settings= --project=",
    informs="-h --info -t|--list-tests --list-sdks --list-runtimes",
)
_JOBS = {
    "build": Job(BUILDS),
    "test": Job(CHECKS, covers="build"),
    "format": Job(CHANGES, flags=Flags(checks="--verify-no-changes")),
    "restore, add, remove, clean, new, tool, workload": CHANGING,
    "run": Job(CHANGES, covers="build"),
    "publish, pack": Job(BUILDS, covers="build"),
    "list, tool list, workload list, sln list": LOOKING,
    "tool search, workload search, new list, new search, package list, package search, reference list": LOOKING,
    "sdk, nuget list, nuget why, user-secrets list": LOOKING,
    "ef, ef migrations, ef dbcontext": CHANGING,
    "ef migrations list, ef dbcontext info, ef dbcontext list": LOOKING,
}
_PHRASES = Phrases(none_ran=r"^No test (?:matches the given|is available)", some_ran=r"^(?:Passed|Failed)! ")


def _skips_the_build(passed: Command, failed: Command) -> bool:
    return passed.has("--no-build") and not failed.has("--no-build")


TOOLS = [
    Tool("dotnet", flags=_FLAGS, subcommands=_JOBS, wrapped="dotnet", leaves_out=_skips_the_build, phrases=_PHRASES)
]
