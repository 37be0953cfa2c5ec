"""npm, pnpm, yarn and bun. A word that is not one of their subcommands names a script."""

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import (
    AS_ITS_PARTS,
    BY_NAME,
    CHANGES,
    CHANGING,
    CHECKS,
    FILTERS,
    LAUNCHES,
    LOOKING,
    LOOKS,
    SCRIPT,
    WORDS,
    Flags,
    Job,
    Tool,
)

_NPM = Flags(
    cosmetic="-s|--silent -q|--quiet -d --verbose --loglevel= --color --no-color --no-audit --no-fund --no-progress",
    silences="--if-present --ignore-scripts CI=false",
    widens="CI=true",
    differs="-w|--workspace= --workspaces|-ws|--ws --include-workspace-root -g|--global",
    folder="-C|--prefix=",
    informs="-h -v|--version",
)
_PNPM = Flags(
    cosmetic="-s|--silent --reporter= --loglevel= --stream --parallel --aggregate-output --color --no-color --no-bail",
    silences="--if-present",
    differs="-F|--filter= -r|--recursive -w|--workspace-root -g|--global",
    folder="-C|--dir=",
    informs="-h -v|--version",
)
_YARN = Flags(
    cosmetic="-s|--silent --verbose --no-progress", differs="--filter=", folder="--cwd=", informs="-h -v|--version"
)
_NPX = Flags(cosmetic="-y|--yes --no --no-install -q|--quiet --bun", options="-p|--package=", differs="-w|--workspace=")
_INSTALL_FLAGS = Flags(
    options="--ignore-scripts --registry= --include= --cache= --tag=",
    widens="--frozen-lockfile --immutable --strict-peer-deps",
    narrows="--omit= --production|--prod --package-lock-only --lockfile-only",
)
_SCRIPT = Job(BY_NAME, SCRIPT)
_LAUNCHES = Job(LAUNCHES, flags=_NPX)
_SUBCOMMANDS = {
    "exec, x, dlx": _LAUNCHES,
    "install, ci, add": Job(CHANGES, WORDS, _INSTALL_FLAGS, unknown_flags="options"),
    "uninstall, remove, rm, un, update, up, upgrade, rebuild, dedupe, prune, link, unlink, init, create": CHANGING,
    "publish, pack, login, set, cache, config, pkg, store, audit fix, approve-builds": CHANGING,
    "audit": Job(CHECKS, flags=Flags(cosmetic="--json", narrows="--omit= --production|--prod", rewrites="--fix")),
    "version": Job(LOOKS, changes_with=1, flags=Flags(rewrites="--major --minor --patch --new-version=")),
    "ls, list, ll, la, view, info, show, outdated, why, explain, search, doctor, fund, root, bin, prefix": LOOKING,
    "whoami, ping, get, help, docs, config get, config list, config ls, pkg get, cache ls, cache dir": LOOKING,
    "store path, workspaces list, workspaces info": LOOKING,
}


def _scripts(command: Command) -> list[tuple[list[str], str]]:
    from epl_run.toolchains import package_scripts

    return package_scripts.commands_run_by(command)


def _manager(program: str, flags: Flags, script: Job, own: dict[str, Job]) -> Tool:
    return Tool(
        program,
        script,
        flags,
        subcommands={**_SUBCOMMANDS, "run, run-script": script, **own},
        aliases={"t": "test", "tst": "test", "i": "install"},
        job_prefix="npm",
        manifests="package.json",
        wrapped=program,
        bare_with="repl",
        stands_for=_scripts,
        started_by="npm pnpm yarn bun",
    )


_BUN_TEST_FLAGS = Flags(
    cosmetic="--bail --coverage --timeout= --dots --only-failures",
    narrows="-t|--test-name-pattern= --only",
    silences="--pass-with-no-tests",
    rewrites="-u|--update-snapshots",
)
_BUN_JOBS = {
    "test": Job(CHECKS, FILTERS, _BUN_TEST_FLAGS),
    "pm": Job(LOOKS, changes_with=1),
    "pm ls, pm bin, pm hash, pm whoami, pm view, pm why, pm untrusted, pm default-trusted": LOOKING,
    "pm cache": Job(LOOKS, changes_with=1),
    "--revision": LOOKING,
}

TOOLS = [
    # npm alone goes on reading its own flags after the script's name.
    _manager("npm", _NPM, Job(BY_NAME, SCRIPT, _NPM), {}),
    _manager("pnpm", _PNPM, _SCRIPT, {}),
    _manager("yarn", _YARN, _SCRIPT, {"workspace": Job(AS_ITS_PARTS)}),
    _manager("bun", _YARN, _SCRIPT, _BUN_JOBS),
    Tool("npx bunx", _LAUNCHES, wrapped="npx bunx"),
]
