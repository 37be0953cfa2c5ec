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


def _passed_tests(output: str) -> list[tuple[str, str]]:
    """A verbose run gives each test one whole line, but on a terminal it draws a tree for each file."""
    import re

    from epl_run.toolchains.ticked_tests import ticked_tests

    # Example:  ✓ src/cart.test.js > cart > adds tax 2ms
    lines = re.findall(r"(?m)^ *✓ +(?:\|.+?\| +)?(\S+) > (.+?)(?: \d+ms)?$", output)
    # Example:  ✓ src/cart.test.js (2 tests) 20ms
    trees = ticked_tests(output, r" [✓❯↓] +(?:\|.+?\| +)?(?P<file>\S+) \(\d+ tests?\b")
    return [(test, file) for file, test in lines] + [(" > ".join(titles), file) for titles, file in trees]


_PHRASES = Phrases(
    none_ran=r"^No test files found|^ *Tests +(\d+) skipped \(\1\)",
    some_ran=r"^ *(?:Tests|Test Files) .*\b[1-9]\d* (?:passed|failed)",
    skipped=r"^ *Tests .*\d+ (?:skipped|todo)",
    passed_tests=_passed_tests,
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
