"""Programs that only start another command."""

from epl_run.toolchains.command import Command, parse
from epl_run.toolchains.tool import CHANGES, CHANGING, CHECKING, LAUNCHES, LOOKS, Flags, Job, Tool

_LAUNCHES = Job(LAUNCHES, unknown_flags="cosmetic")
_COVERAGE_RUN = Flags(cosmetic="--source= --include= --omit= --rcfile= --data-file= --context= --concurrency= -m")
_XARGS = Flags(cosmetic="-0 -r -t -n= -P= -I= -L= -d= -a= -s= -E= --max-args= --max-procs= --delimiter=")


def _effect_of_xargs(command: Command) -> str:
    """It is no launcher, since its input adds words to the command that nobody sees."""
    from epl_run.toolchains.effects import effect_of

    if not command.operands:
        return LOOKS
    start = command.arguments.index(command.operands[0])
    return effect_of(parse([*command.arguments[start:], "{}"], command.cwd))


TOOLS = [
    Tool(
        "env",
        _LAUNCHES,
        Flags(options="-u|--unset= -i|--ignore-environment", folder="-C|--chdir="),
        looked_behind="env",
    ),
    Tool(
        "sudo",
        _LAUNCHES,
        Flags(options="-u|--user= -g|--group= -E|--preserve-env", folder="-D|--chdir="),
        looked_behind="sudo",
    ),
    Tool("time", _LAUNCHES, Flags(cosmetic="-f|--format= -o|--output="), looked_behind="time"),
    Tool("nice nohup cross-env", _LAUNCHES, Flags(cosmetic="-n|--adjustment="), looked_behind="nice cross-env"),
    Tool("timeout", _LAUNCHES, Flags(cosmetic="-s|--signal= -k|--kill-after="), looked_behind="timeout"),
    Tool("stdbuf", _LAUNCHES, Flags(cosmetic="-i= -o= -e=")),
    Tool("xvfb-run", _LAUNCHES, Flags(cosmetic="-s|--server-args= -n|--server-num="), looked_behind="xvfb-run"),
    Tool("command", _LAUNCHES, Flags(informs="-v -V")),
    Tool(
        "coverage",
        CHECKING,
        subcommands={"run": Job(LAUNCHES, flags=_COVERAGE_RUN, unknown_flags="cosmetic"), "erase": CHANGING},
        job_prefix="",
        wrapped="coverage",
    ),
    Tool("xargs", Job(CHANGES, judge=_effect_of_xargs), _XARGS),
]
