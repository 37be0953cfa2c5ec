"""The system's package managers, and the tools of languages that epl knows little about."""

from epl_run.toolchains.tool import (
    BUILDS,
    CHANGES,
    CHANGING,
    CHECKING,
    CHECKS,
    FILTERS,
    LAUNCHES,
    LOOKING,
    LOOKS,
    Flags,
    Job,
    Tool,
)

_ASKING = {"list, search, show, info, policy, outdated, doctor, which, env, version, services list": LOOKING}
_BUNDLE = {**_ASKING, "exec": Job(LAUNCHES), "check": CHECKING, "config": Job(LOOKS, changes_with=2)}
_BUILDING = {
    "build, compile": Job(BUILDS),
    "test": Job(CHECKS, FILTERS, Flags(narrows="--filter= --skip= --only= --exclude="), covers="build"),
    "build test": CHECKING,
    "format, fmt": Job(CHANGES, flags=Flags(checks="--check|--check-formatted")),
    "version, env, deps.tree": LOOKING,
}
_QUIET = Flags(cosmetic="-y|--yes -q|--quiet --verbose")

TOOLS = [
    Tool("apt apt-get brew gem", CHANGING, _QUIET, subcommands=_ASKING),
    Tool("bundle", CHANGING, _QUIET, subcommands=_BUNDLE, wrapped="bundle", bare_with="console, open"),
    Tool("composer", flags=_QUIET, subcommands={**_ASKING, "install, update, require": CHANGING}, wrapped="composer"),
    Tool(
        "mix swift zig", flags=_QUIET, subcommands=_BUILDING, wrapped="mix swift zig", bare_with="repl", has_repl=True
    ),
]
