"""mocha."""

from epl_run.toolchains.tool import CHECKS, PATHS, Flags, Job, Phrases, Tool

_FLAGS = Flags(
    cosmetic="""
        -R|--reporter= -O|--reporter-option|--reporter-options= -b|--bail -c|--color|--colors -C|--no-color|--no-colors
        --diff --no-diff --inline-diffs --full-trace -t|--timeout|--timeouts= -s|--slow= -p|--parallel -j|--jobs= --exit
        --no-exit -S|--sort -w|--watch --trace-warnings --allow-uncaught
    """,
    options="-r|--require= -u|--ui= --file= -n|--node-option= --global|--globals=",
    widens="--recursive --extension= --check-leaks --forbid-only --forbid-pending --fail-zero -A|--async-only",
    narrows="-g|--grep= -f|--fgrep= --ignore|--exclude=",
    silences="--retries= --pass-on-failing-test-suite",
    differs="-i|--invert --config= --no-config --package= --no-package",
    operand="--spec=",
    informs="-h -V|--version --list-interfaces --list-reporters",
)


def _passed_tests(output: str) -> list[tuple[str, str]]:
    """A failure is named by its own title, or by all the titles down to it."""
    from epl_run.toolchains.ticked_tests import ticked_tests

    return [(name, "") for titles, _ in ticked_tests(output) for name in (titles[-1], " ".join(titles))]


_PHRASES = Phrases(
    none_ran=r"^Error: No test files found|^ +0 passing \(",
    some_ran=r"^ +[1-9]\d* (?:passing|failing)",
    passed_tests=_passed_tests,
    test_files=r"test|spec",
)

TOOLS = [
    Tool(
        "mocha", Job(CHECKS, PATHS, default="test"), _FLAGS, manifests="package.json", wrapped="mocha", phrases=_PHRASES
    )
]
