"""ruff."""

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import CHANGES, CHANGING, CHECKING, CHECKS, LOOKING, PATHS, Flags, Job, Tool

_FLAGS = Flags(
    cosmetic="""
        -v|--verbose -q|--quiet -s|--silent --output-format= -o|--output-file= -n|--no-cache --cache-dir= --color=
        --statistics --show-fixes --no-show-fixes --no-fix --unsafe-fixes --no-unsafe-fixes --fixable= --unfixable=
        --exit-non-zero-on-fix --exit-non-zero-on-format -w|--watch
    """,
    widens="--extend-select= --preview --ignore-noqa --no-respect-gitignore",
    narrows="--ignore= --extend-ignore= --exclude= --extend-exclude= --force-exclude --range= --stdin-filename=",
    silences="-e|--exit-zero --per-file-ignores= --extend-per-file-ignores= --no-preview",
    differs="--select= --config= --isolated --target-version= --line-length= --extension=",
    informs="-h -V|--version --show-files --show-settings",
)
_CHECK_FLAGS = Flags(silences="--diff", rewrites="--fix --fix-only --add-noqa")


def _reports_nothing(passed: Command, failed: Command) -> bool:
    return passed.has("--fix-only", "--add-noqa")


_JOBS = {
    "check": Job(CHECKS, PATHS, _CHECK_FLAGS),
    "format": Job(CHANGES, PATHS, Flags(checks="--check|--diff")),
    "clean": CHANGING,
    "rule, config, linter, version, analyze": LOOKING,
}

TOOLS = [
    Tool(
        "ruff",
        CHECKING,
        _FLAGS,
        subcommands=_JOBS,
        manifests="pyproject.toml ruff.toml .ruff.toml",
        wrapped="ruff",
        leaves_out=_reports_nothing,
    )
]
