"""conda, mamba and micromamba."""

from epl_run.toolchains.tool import CHANGING, LAUNCHES, LOOKING, LOOKS, Flags, Job, Tool

_FLAGS = Flags(
    cosmetic="-y|--yes -q|--quiet -v|--verbose --json", options="-c|--channel=", differs="-n|--name= -p|--prefix="
)
_RUN_FLAGS = Flags(cosmetic="--no-capture-output --live-stream", options="-n|--name= -p|--prefix=", folder="--cwd=")
_CONFIG_FLAGS = Flags(rewrites="--add --append --prepend --set --remove --remove-key")
_JOBS = {
    "run": Job(LAUNCHES, flags=_RUN_FLAGS),
    "config": Job(LOOKS, flags=_CONFIG_FLAGS),
    "config set, config append, config prepend, config remove": CHANGING,
    "list, info, search, doctor, compare, env list": LOOKING,
    "env export, export": Job(LOOKS, flags=Flags(rewrites="-f|--file=")),
}

TOOLS = [
    Tool("conda", CHANGING, _FLAGS, subcommands=_JOBS),
    Tool("mamba micromamba", CHANGING, _FLAGS, subcommands=_JOBS, job_prefix=""),
]
