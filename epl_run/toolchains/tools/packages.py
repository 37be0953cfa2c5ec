"""The system's package managers, and the tools of languages that epl knows little about."""

from epl_run.toolchains.command import Command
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
    WORDS,
    Flags,
    Job,
    Tool,
)


def _effect_of_script(command: Command) -> str | None:
    from epl_run.toolchains.effects import effect_of_first_operand

    return effect_of_first_operand(command)


_ASKING = {"list, search, show, info, policy, outdated, doctor, which, env, version, services list": LOOKING}
_BUNDLE = {**_ASKING, "exec": Job(LAUNCHES), "check": CHECKING, "config": Job(LOOKS, changes_with=2)}
_COMPOSER_INSTALL = Flags(
    cosmetic="-o|--optimize-autoloader --prefer-dist --no-progress",
    narrows="--no-dev",
    silences="--no-scripts --ignore-platform-req*",
)
_COMPOSER = {
    **_ASKING,
    "install, i, update, u, upgrade, require, r": Job(CHANGES, WORDS, _COMPOSER_INSTALL, unknown_flags="options"),
    "remove, reinstall, dump-autoload, dumpautoload, clear-cache, self-update": CHANGING,
    "validate, audit, check-platform-reqs": CHECKING,
    "about, why, depends, why-not, prohibits, licenses, status, suggests, fund, diagnose": LOOKING,
    "config": Job(LOOKS, flags=Flags(rewrites="--unset"), changes_with=2),
    "run, run-script": Job(CHANGES, judge=_effect_of_script),
}
_COMPOSER_FLAGS = Flags(
    cosmetic="-q|--quiet -v|--verbose -n|--no-interaction --ansi --no-ansi --profile",
    folder="-d|--working-dir=",
    informs="-h -V|--version",
)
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
    Tool("composer", flags=_COMPOSER_FLAGS, subcommands=_COMPOSER, wrapped="composer"),
    Tool(
        "mix swift zig", flags=_QUIET, subcommands=_BUILDING, wrapped="mix swift zig", bare_with="repl", has_repl=True
    ),
]
