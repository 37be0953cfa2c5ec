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
    informs="-h -v|--version --listTests --showConfig",
    rewrites="-u|--updateSnapshot --clearCache --init",
)


def selects_by_file(command: Command, test: str, file: str | None) -> bool:
    if file is None or command.flags_that("narrows", "selects") or command.has("-f"):
        return False
    parts = [command.relative(operand) for operand in command.all_operands]
    return not parts or any(part in file.removeprefix(command.folder) for part in parts)


def _passed_tests(output: str) -> list[tuple[str, str]]:
    """A verbose run lists each file's tests, indented beneath their `describe` blocks."""
    import re

    passed = []
    file = ""
    titles: dict[int, str] = {}
    for line in output.splitlines():
        indent = len(line) - len(line.lstrip())
        titles = {depth: title for depth, title in titles.items() if depth < indent}
        # Example: PASS src/cart.test.js (5.1 s)
        if head := re.match(r" ?PASS +(?:\S+ +)??(\S+\.\w+)(?: \(.*\))?$", line):
            file = head[1]
        # Example:     ✓ adds tax (2 ms)
        elif verdict := re.match(r" +[✓√] (.+?)(?: \([\d.]+ m?s\))?$", line):
            passed.append((" › ".join([*titles.values(), verdict[1]]), file))
        elif indent:
            titles[indent] = line.strip()
    return passed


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
