"""jest."""

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import CHECKS, FILTERS, Flags, Job, Phrases, Tool

_FLAGS = Flags(
    cosmetic="""
        --verbose --silent --color|--colors --no-color|--no-colors -b|--bail=# -w|--maxWorkers= -i|--runInBand
        --maxConcurrency= --ci --coverage|--collectCoverage --no-coverage --coverageDirectory= --coverageProvider=
        --coverageReporters=+ --collectCoverageFrom= --reporters=+ --json --outputFile= --useStderr -e|--expand
        --noStackTrace --logHeapUsage --detectOpenHandles --forceExit --testTimeout= --watchAll --no-watchman
        --watchman --no-watch --notify --randomize --seed= --showSeed --cacheDirectory= --cache --debug --workerThreads
        --workerIdleMemoryLimit= --testLocationInResults --passWithNoTests --runTestsByPath -f|--onlyFailures
        --watch=false
    """,
    options="--no-cache --env|--testEnvironment= --setupFiles=+ --setupFilesAfterEnv=+ --preset= --transform=",
    widens="--all --errorOnDeprecated --detectLeaks --coverageThreshold=",
    narrows="""
        -t|--testNamePattern= -o|--onlyChanged --changedSince= --lastCommit --changedFilesWithAncestor --shard= --watch
        --findRelatedTests --testPathIgnorePatterns=+ --ignoreProjects=+ --filter=
    """,
    silences="--testFailureExitCode=",
    selects="--selectProjects=+",
    differs="-c|--config= --rootDir= --roots=+ --projects=+ --testMatch=+ --testRegex=+",
    operand="--testPathPattern|--testPathPatterns=+",
    informs="-h -v|--version --listTests --collectTests --showConfig",
    rewrites="-u|--updateSnapshot --clearCache --init",
)


def selects_by_file(command: Command, test: str, file: str | None) -> bool:
    if file is None or command.flags_that("narrows", "selects") or command.has("-f"):
        return False
    parts = [command.relative(operand) for operand in command.all_operands]
    return not parts or any(part in file.removeprefix(command.folder) for part in parts)


def _passed_tests(output: str) -> list[tuple[str, str]]:
    from epl_run.toolchains.ticked_tests import ticked_tests

    # Example: PASS src/cart.test.js (5.1 s)
    file_head = r" ?PASS +(?:\S+ +)??(?P<file>\S+\.\w+)(?: \(.*\))?$"
    return [(" › ".join(titles), file) for titles, file in ticked_tests(output, file_head)]


def _does_no_tests(passed: Command, failed: Command) -> bool:
    return passed.has("--clearCache", "--init")


_PHRASES = Phrases(
    none_ran=r"^No tests found|^Tests: +(\d+) skipped, \1 total",
    some_ran=r"^(?:Tests|Test Suites): .*\d+ (?:passed|failed)",
    skipped=r"^Tests: .*\d+ (?:skipped|todo)",
    passed_tests=_passed_tests,
    test_files=r"\.(?:test|spec)\.",
    selects=selects_by_file,
)

TOOLS = [
    Tool(
        "jest",
        Job(CHECKS, FILTERS),
        _FLAGS,
        manifests="package.json",
        wrapped="jest",
        leaves_out=_does_no_tests,
        phrases=_PHRASES,
    )
]
