"""pip and pipx."""

from epl_run.toolchains.tool import CHANGES, CHANGING, CHECKING, LAUNCHES, LOOKING, WORDS, Flags, Job, Tool

_FLAGS = Flags(cosmetic="-q|--quiet -v|--verbose --no-color --disable-pip-version-check --no-input", informs="-h -V")
_INSTALL_FLAGS = Flags(
    cosmetic="--progress-bar=",
    options="-i|--index-url= --extra-index-url= -f|--find-links= -c|--constraint= --no-binary= --only-binary=",
    narrows="--no-deps",
    operand="-r|--requirement= -e|--editable=",
)


def _is_same_package(wide: str, narrow: str) -> bool:
    """Another version of a package may be the fix."""
    return _without_version(wide) == _without_version(narrow)


def _without_version(requirement: str) -> str:
    for sign in "=<>~!":
        requirement = requirement.partition(sign)[0]
    return requirement.strip().lower()


INSTALL = Job(CHANGES, WORDS, _INSTALL_FLAGS, unknown_flags="options", includes=_is_same_package)
_JOBS = {
    "install, download, wheel": INSTALL,
    "check": CHECKING,
    "list, show, freeze, inspect, search, index, debug, hash, config list, config get, config debug": LOOKING,
    "cache dir, cache info, cache list": LOOKING,
}
_PIPX_RUN = Job(LAUNCHES, flags=Flags(options="--spec= --python="), unknown_flags="options")

TOOLS = [
    Tool("pip", CHANGING, _FLAGS, subcommands=_JOBS, wrapped="pip pip3"),
    Tool("pipx", CHANGING, subcommands={"run": _PIPX_RUN, "list, environment": LOOKING}, job_prefix=""),
]
