"""deno. Any word that is not listed here is read as a script, and so are `run` and `task`."""

from epl_run.toolchains.tool import (
    BY_NAME,
    CHANGES,
    CHANGING,
    CHECKS,
    LOOKING,
    LOOKS,
    PATHS,
    SCRIPT,
    Flags,
    Job,
    Tool,
)

_FLAGS = Flags(
    cosmetic="-q|--quiet --no-prompt",
    options="-A --allow-*",
    silences="--no-check",
    informs="-h -v|-V|--version",
)
_TEST_FLAGS = Flags(
    cosmetic="--parallel --fail-fast --coverage --trace-leaks --hide-stacktraces",
    widens="--doc",
    narrows="--filter= --no-run",
    silences="--permit-no-files",
)
_RUNS_A_SCRIPT = Job(BY_NAME, SCRIPT, _FLAGS, unknown_flags="enables")
_JOBS = {
    "test": Job(CHECKS, PATHS, _TEST_FLAGS),
    "lint": Job(CHECKS, PATHS, Flags(rewrites="--fix", informs="--rules")),
    "check": Job(CHECKS, PATHS),
    "fmt": Job(CHANGES, PATHS, Flags(checks="--check")),
    "install, i, ci, add, remove, uninstall, cache, clean, upgrade": CHANGING,
    "outdated": Job(LOOKS, flags=Flags(rewrites="-u|--update")),
    "info, doc, why, types, coverage, completions, help": LOOKING,
}

TOOLS = [Tool("deno", _RUNS_A_SCRIPT, _FLAGS, subcommands=_JOBS, wrapped="deno", bare_with="repl, lsp", has_repl=True)]
