"""python -m unittest."""

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import CHECKS, PATHS, Flags, Job, Phrases, Tool

_FLAGS = Flags(
    cosmetic="-v|--verbose -q|--quiet -f|--failfast -c|--catch -b|--buffer --locals --durations=",
    options="-t|--top-level-directory=",
    narrows="-k=",
    differs="-p|--pattern=",
    operand="-s|--start-directory=",
    informs="-h",
)


def _includes(wide: str, narrow: str) -> bool:
    """A test is named by a path or by a module, so `tests/test_a.py` is `tests.test_a`."""
    return f"{_dotted(narrow)}.".startswith(f"{_dotted(wide)}.")


def _dotted(path: str) -> str:
    return path.removesuffix(".py").replace("/", ".")


def _has_other_pattern(passed: Command, failed: Command) -> bool:
    """The second operand of `discover` is a pattern for the names of files."""
    patterns = [command.operands[1:2] if command.subcommand else [] for command in (passed, failed)]
    return patterns[0] != patterns[1]


def _selects(command: Command, test: str, file: str | None) -> bool:
    from epl_run.toolchains.operand_rules import paths_of

    patterns = command.values_of("-k")
    if patterns and not any(pattern in test for pattern in patterns):
        return False
    for path in paths_of(command):
        names_the_test = path.endswith(f".{test}") and (file is None or _includes(file, path))
        if names_the_test or (file is not None and _includes(path, file)):
            return True
    return False


def _passed_tests(output: str) -> list[tuple[str, str]]:
    import re

    # A test with a docstring has its verdict on the next line.
    # Example: test_total (tests.test_cart.CartTest.test_total) ... ok
    verdicts = re.findall(r"(?m)^(\w+) \(([\w.]+)\)(?:\n(?!\w+ \().*)? \.\.\. ok$", output)
    passed = []
    for test, dotted in verdicts:
        module = dotted.removesuffix(f".{test}").rpartition(".")[0]
        passed.append((test, module.replace(".", "/") + ".py"))
    return passed


_PHRASES = Phrases(
    none_ran=r"^Ran 0 tests in ",
    some_ran=r"^Ran [1-9]\d* tests? in |^FAILED \(",
    skipped=r"^OK \(",
    passed_tests=_passed_tests,
    test_files=r"^test.*\.py$",
    selects=_selects,
)
_RUN = Job(CHECKS, PATHS, includes=_includes)

TOOLS = [
    Tool(
        "unittest",
        _RUN,
        _FLAGS,
        subcommands={"discover": _RUN},
        job_prefix="",
        manifests="pyproject.toml setup.cfg setup.py",
        leaves_out=_has_other_pattern,
        phrases=_PHRASES,
    )
]
