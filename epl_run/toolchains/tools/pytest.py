"""pytest, with the flags of its commonest plugins."""

import os

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import CHECKS, PATHS, Flags, Job, Phrases, Tool

_FLAGS = Flags(
    cosmetic="""
        -q|--quiet -v|--verbose --verbosity= -s --capture= -x|--exitfirst --maxfail= -r= --tb= --show-capture=
        --full-trace -l|--showlocals --no-showlocals --color= --code-highlight= --no-header --no-summary
        --no-fold-skipped --force-short-summary --xfail-tb --disable-warnings|--disable-pytest-warnings
        --durations= --durations-min= --junitxml= --junit-prefix= --pastebin= --basetemp= --assert= --debug=?
        --lf|--last-failed --ff|--failed-first --nf|--new-first --lfnf|--last-failed-no-failures= --sw|--stepwise
        --sw-reset|--stepwise-reset --pdb --pdbcls= --trace --setup-show --trace-config --keep-duplicates
        --continue-on-collection-errors --doctest-report= --doctest-continue-on-failure --log-level= --log-format=
        --log-date-format= --log-cli-level= --log-cli-format= --log-cli-date-format= --log-file= --log-file-mode=
        --log-file-level= --log-file-format= --log-file-date-format= --log-auto-indent= --log-disable=
        --cov=? --cov-report= --cov-config= --cov-append --cov-branch --cov-context= --cov-reset --cov-precision=
        --no-cov-on-fail -n|--numprocesses= --maxprocesses= --dist= --max-worker-restart= --timeout=
        --timeout-method= --session-timeout= --html= --self-contained-html --reuse-db --randomly-seed=
        --report-chars= --hypothesis-show-statistics --hypothesis-seed= --instafail --alluredir= --json-report
        -p=no:cacheprovider -p=no:warnings -p=no:randomly -W=ignore* -W=default* -W=always* -o=log_* -o=junit_*
    """,
    options="-p= --import-mode= --cache-clear --create-db --asyncio-mode= --ds= -o=pythonpath=*",
    widens="""
        -W|--pythonwarnings= --strict --strict-markers --strict-config --runxfail --doctest-modules --doctest-glob=
        --cov-fail-under= --max-warnings= --collect-in-virtualenv
    """,
    narrows="-k= -m= --deselect= --ignore= --ignore-glob= --sw-skip|--stepwise-skip",
    silences="--reruns= --no-cov --doctest-ignore-import-errors --suppress-no-test-exit-code",
    differs="-c|--config-file= --rootdir= -o|--override-ini= --confcutdir= --noconftest --pyargs PYTEST_ADDOPTS=",
    informs="""
        -h -V|--version --co|--collect-only --setup-only --setup-plan --fixtures|--funcargs --fixtures-per-test
        --markers --cache-show=?
    """,
    rewrites="--snapshot-update --force-regen",
)
_SETTINGS_FILES = ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")


def _leaves_out(passed: Command, failed: Command) -> bool:
    """A plain `pytest` runs only what the settings and the names of files let it find."""
    from epl_run.toolchains import places

    home = places.home_of(passed)
    settings = "\n".join(places.text_of(home, name) for name in _SETTINGS_FILES)
    if _picks_markers(settings) and passed.values_of("-m") != failed.values_of("-m"):
        return True
    unnamed = _files_named(failed) - _files_named(passed)
    if "python_files" not in settings and any(map(_is_never_collected, unnamed)):
        return True
    uses_testpaths = not passed.operands and passed.folder == home
    return uses_testpaths and not all(_is_in_testpaths(path, home, settings) for path in unnamed)


def _files_named(command: Command) -> set[str]:
    from epl_run.toolchains.operand_rules import paths_of

    return {path.partition("::")[0] for path in paths_of(command)}


def _picks_markers(settings: str) -> bool:
    import re

    # Example: addopts = -ra -m "not slow"
    return re.search(r"""(?m)^addopts\s*=(?:.|\n[ \t])*?[\s"']-m\b""", settings) is not None


def _is_in_testpaths(path: str, home: str, settings: str) -> bool:
    import re
    from fnmatch import fnmatch

    # Example: testpaths = ["tests", "docs"]
    testpaths = re.search(r"(?m)^testpaths\s*=((?:.|\n[ \t])*)", settings)
    if not testpaths:
        return True
    patterns = [os.path.normpath(word) for word in re.findall(r"[\w./*-]+", testpaths[1])]
    relative = os.path.relpath(path, home)
    return any(pattern == "." or fnmatch(f"{relative}/", f"{pattern}/*") for pattern in patterns)


def _is_never_collected(path: str) -> bool:
    name = os.path.basename(path)
    return name.endswith(".py") and not name.startswith("test_") and not name.endswith("_test.py")


def _selects(command: Command, test: str, file: str | None) -> bool:
    from epl_run.toolchains.operand_rules import path_includes, paths_of

    for flag in command.flags_that("narrows"):
        if flag.name != "-k" or not _is_picked_by(flag.value or "", test):
            return False
    name, bracket, parameters = test.partition("[")
    node = name.replace(".", "::") + bracket + parameters
    for path in paths_of(command):
        named_file, _, named_node = path.partition("::")
        if path_includes(path, f"{file}::{node}"):
            return True
        if file is None and named_node and path_includes(path, f"{named_file}::{node}"):
            return True
    return False


def _is_picked_by(expression: str, test: str) -> bool:
    words = expression.lower().split()
    return "not" not in words and "and" not in words and any(word in test.lower() for word in words if word != "or")


_PHRASES = Phrases(
    status_if_none_ran=5,
    none_ran=r"^=* ?(?:\d+ deselected(?:, \d+ warnings?)?) in [\d.]+s",
    some_ran=r"\b\d+ (?:passed|failed)\b.* in [\d.]+s",
    skipped=r"\b\d+ (?:skipped|xfailed)\b.* in [\d.]+s|^run-last-failure:",
    passed=r"^(?=.*\bPASSED\b)(?:\[gw.*?\] PASSED |PASSED )?(?P<file>\S+?\.py)::(?P<test>.+?)(?: PASSED\b.*)? *$",
    test_files=r"^test.*\.py$|_test\.py$",
    selects=_selects,
)

TOOLS = [
    Tool(
        "pytest",
        Job(CHECKS, PATHS, _FLAGS),
        manifests="pytest.ini pyproject.toml tox.ini setup.cfg setup.py",
        wrapped="pytest",
        leaves_out=_leaves_out,
        phrases=_PHRASES,
    )
]
