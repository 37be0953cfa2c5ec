"""poetry, and the project managers like it."""

from epl_run.toolchains.tool import CHANGES, CHANGING, CHECKS, LAUNCHES, LOOKING, LOOKS, WORDS, Flags, Job, Tool

_FLAGS = Flags(
    cosmetic="-q|--quiet -v|--verbose --ansi --no-ansi -n|--no-interaction",
    differs="-P|--project=",
    folder="-C|--directory=",
    informs="-h -V|--version",
)
_INSTALL_FLAGS = Flags(enables="--with= -E|--extras= --all-extras", narrows="--without= --only= --no-dev --only-root")
_JOBS = {
    "run": Job(LAUNCHES),
    "install, sync": Job(CHANGES, WORDS, _INSTALL_FLAGS, unknown_flags="options"),
    "lock": Job(CHANGES, flags=Flags(checks="--check"), unknown_flags="options"),
    "check, test, verify": Job(CHECKS, flags=Flags(widens="--lock --strict")),
    "version": Job(LOOKS, changes_with=1),
    "config": Job(LOOKS, flags=Flags(rewrites="--unset --migrate"), changes_with=2),
    "show, search, about, list, info, graph, debug, env info, env list, env show, env activate": LOOKING,
    "cache list, source show, self show": LOOKING,
}

TOOLS = [
    Tool(
        "poetry", CHANGING, _FLAGS, subcommands=_JOBS, manifests="pyproject.toml", wrapped="poetry", bare_with="shell"
    ),
    Tool("pdm pipenv hatch", CHANGING, subcommands=_JOBS, job_prefix="", wrapped="pdm pipenv hatch", bare_with="shell"),
]
