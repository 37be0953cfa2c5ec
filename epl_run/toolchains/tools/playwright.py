"""playwright."""

from epl_run.toolchains.tool import CHANGING, CHECKS, FILTERS, LOOKING, Flags, Job, Phrases, Tool

_TEST_FLAGS = Flags(
    cosmetic="""
        --reporter= --quiet --headed --debug -j|--workers= -x --max-failures= --timeout= --global-timeout= --trace=
        --output= --fully-parallel --last-failed --pass-with-no-tests
    """,
    widens="--forbid-only --fail-on-flaky-tests --repeat-each=",
    narrows="-g|--grep= --grep-invert= --shard= --only-changed=? --no-deps",
    silences="--retries= --ignore-snapshots",
    selects="--project=+",
    differs="-c|--config= --browser= --ui",
    informs="-h --list",
    rewrites="-u|--update-snapshots=?",
)
_JOBS = {"test": Job(CHECKS, FILTERS, _TEST_FLAGS), "show-report, show-trace": LOOKING}
_PHRASES = Phrases(none_ran=r"^Error: No tests found", some_ran=r"^Running [1-9]\d* tests? using")

TOOLS = [Tool("playwright", CHANGING, subcommands=_JOBS, job_prefix="", wrapped="playwright", phrases=_PHRASES)]
