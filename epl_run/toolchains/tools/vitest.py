"""vitest."""

from epl_run.toolchains.tool import CHANGING, CHECKING, CHECKS, FILTERS, LOOKING, Flags, Job, Phrases, Tool
from epl_run.toolchains.tools.jest import selects_by_file

_FLAGS = Flags(
    cosmetic="""
        --run -w|--watch --no-watch --reporter= --outputFile= --outputFile.* --silent --hideSkippedTests --color
        --no-color --coverage --no-coverage --coverage.* --bail= --maxWorkers= --minWorkers= --maxConcurrency=
        --fileParallelism --no-file-parallelism --testTimeout= --hookTimeout= --teardownTimeout= --logHeapUsage
        --slowTestThreshold= --passWithNoTests --sequence.* --clearScreen --ui --open --allowOnly --no-cache
        --expandSnapshotDiff --disableConsoleIntercept --printConsoleTrace
    """,
    options="--environment= --globals --dom --pool= --isolate --no-isolate",
    widens="--typecheck",
    narrows="-t|--testNamePattern= --changed=? --shard= --exclude= --dir=",
    silences="--retry= --dangerouslyIgnoreUnhandledErrors",
    selects="--project=",
    differs="-c|--config= --mode= --workspace= --browser",
    folder="-r|--root=",
    informs="-h -v|--version",
    rewrites="-u|--update",
)
_PHRASES = Phrases(
    none_ran=r"^No test files found|^ *Tests +(\d+) skipped \(\1\)",
    some_ran=r"^ *(?:Tests|Test Files) .*\d+ (?:passed|failed)",
    skipped=r"^ *Tests .*\d+ (?:skipped|todo)",
    passed=r"^ *✓ +(?:\|.+?\| +)?(?P<file>\S+) > (?P<test>.+?)(?: \d+ms)?$",
    test_files=r"\.(?:test|spec)\.",
    selects=selects_by_file,
)
_RUN = Job(CHECKS, FILTERS)

TOOLS = [
    Tool(
        "vitest",
        _RUN,
        _FLAGS,
        subcommands={"run, watch, dev": _RUN, "related, bench": CHECKING, "list": LOOKING, "init": CHANGING},
        job_prefix="",
        wrapped="vitest",
        phrases=_PHRASES,
    )
]
