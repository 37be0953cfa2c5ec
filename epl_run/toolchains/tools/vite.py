"""The bundlers vite and next."""

from epl_run.toolchains.tool import BUILDS, CHECKS, LOOKING, Flags, Job, Tool

_FLAGS = Flags(
    cosmetic="-l|--logLevel= --clearScreen -d|--debug=? --outDir= --emptyOutDir --sourcemap=? --profile --open=?",
    options="--force --base= --target= --port= --host=?",
    silences="--no-lint",
    differs="-c|--config= -m|--mode= --ssr=?",
    informs="-h -v|--version",
)
_JOBS = {"build": Job(BUILDS), "lint": Job(CHECKS, flags=Flags(rewrites="--fix")), "info": LOOKING}

TOOLS = [Tool("vite next", flags=_FLAGS, subcommands=_JOBS, wrapped="vite next")]
