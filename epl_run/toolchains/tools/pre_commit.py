"""pre-commit."""

from epl_run.toolchains.tool import CHANGING, CHECKS, FILTERS, Flags, Job, Tool

_FLAGS = Flags(
    cosmetic="-v|--verbose --color= --show-diff-on-failure --fail-fast",
    widens="-a|--all-files",
    differs="-c|--config= --files=+ --hook-stage= -s|--from-ref|--source= -o|--to-ref|--origin=",
    informs="-h -V|--version",
)
_RUN = Job(CHECKS, FILTERS, includes=str.__eq__)

TOOLS = [
    Tool(
        "pre-commit",
        _RUN,
        _FLAGS,
        subcommands={"run": _RUN, "install, install-hooks, uninstall, autoupdate, clean, gc": CHANGING},
        job_prefix="",
        takes_in={"-a": "--files -s -o"},
        manifests=".pre-commit-config.yaml",
        wrapped="pre-commit",
    )
]
