"""What a line says about a round, in words that many tools share."""

import re
import zlib
from collections import Counter
from enum import Enum, auto

from epl_run.diagnostics.verdicts import TEST_PASSED
from epl_run.syntax.regex_table import Entry, RegexTable

# Only so much of a line is judged, to bound the time that an expression takes.
MAX_CHARACTERS = 300


class Kind(Enum):
    FAILURE = auto()
    SERVING = auto()  # the program has started, and takes requests
    SUCCESS = auto()
    WAITING = auto()  # for the next save
    ANSWER = auto()  # to a save: a round begins
    PROGRESS = auto()
    OTHER = auto()


_NOT_IN_A_PATH = r"(?<![\w/.-])(?:{})(?![\w/-]|\.\w)"
_THREE_DOTS = r"(?:\.\.\.|…)\s*$"
_EXIT_STATUS = r"\bexit(?:ed)? (?:with )?(?:exit )?(?:code|status|with):? "

NONE_FAILED = RegexTable(
    Entry(
        "count first",
        r"\b(?:0|no|zero|without) (?:\w+ )?(?:errors?|issues?|problems?|fail(?:ures?|ed|ing)?)\b",
        "Found 0 errors.",
        "Found 10 errors.",
    ),
    Entry("count last", r"\b(?:errors?|fail(?:ed|ures)?|cancelled)[:=]? ?0\b", "Failures: 0", "Failures: 2"),
    Entry("exit status", rf"{_EXIT_STATUS}0\b", "exited with code 0"),
    lower_case=True,
)
_FAILURE = RegexTable(
    Entry(
        "a word for it",
        _NOT_IN_A_PATH.format(r"errors?|err|fail(?:s|ed|ing|ures?)?|fatal|panic(?:ked)?|crash(?:ed)?|traceback"),
        "Build failed.",
        "compiled src/errors.ts",
    ),
    Entry("an exception's name", r"\w(?:error|exception)(?:[: ]|$)|\bexception\b", "KeyError: 'port'"),
    Entry("a refusal", r"\b(?:cannot|can't|could not|couldn't|unable to|not ok|aborted)\b", "Cannot find module"),
    Entry("a compiler's word", r"\b(?:undefined|undeclared|unresolved|unexpected|not defined)\b", "undefined: total"),
    Entry("a cross", r"[✖✘✗⨯×❌]", "✖ adds the tax"),
    Entry("exit status", rf"{_EXIT_STATUS}[1-9]", "exit status 2"),
    Entry("a crash", r"segmentation fault|core dumped", "Segmentation fault"),
    lower_case=True,
)
# Example: Press f to run only failed tests.
# Example: > f : run only failed tests
_HELP_ON_KEYS = r"(?i)\W*(?:(?:press|type) \S+ (?:\S+ ){0,2}to |\w +: [a-z])"
_WARNING = r"(?i)\bwarn|deprecat"
_COUNT_OF_FAILURES = r"(?i)\b[1-9]\d* (?:errors?|failed)"

_SERVING = RegexTable(
    Entry("listening", r"\blistening\b|\baccepting connections", "Listening on port 3000"),
    Entry(
        "at an address",
        r"\b(?:running|serving|started|ready|available|up|server|local)\b.{0,40}(?:https?://|\bport\b|(?:\D|\.\d+):\d{2,5}\b)",
        "Server running at http://localhost:3000",
        "running 3 tests since 09:30:00",
    ),
    Entry("started up", r"\bstartup complete|\bserver (?:is )?(?:started|ready|running|up)\b", "Server started"),
    Entry("ready", _NOT_IN_A_PATH.format("ready"), "worker ready."),
    lower_case=True,
)
_SUCCESS = RegexTable(
    Entry(
        "a word for it",
        _NOT_IN_A_PATH.format(r"success(?:ful(?:ly)?)?|succeeded|pass(?:ed|es|ing)?|ok|done|clean|green"),
        "Build succeeded",
        "reading ok.txt",
    ),
    Entry(
        "work that is done",
        r"\b(?:(?:re)?(?:compiled|built|bundled|generated)|created|wrote|written|finished|completed?)\b",
        "created dist/app.js in 41ms",
    ),
    Entry("all is well", r"\ball (?:good|clear)\b|\bup to date\b|[✓✔√✅]", "All good!"),
    lower_case=True,
)
_STOPPING = RegexTable(
    Entry(
        "the old process ends",
        r"\b(?:shut(?:ting)? ?down|stopp(?:ing|ed)|kill(?:ing|ed)|terminat|exiting|signal|sigterm|sigint|closing|dead)",
        "Application shutdown complete.",
    ),
    Entry("the screen", r"\bclear(?:ed|ing)\b", "Console cleared"),
    lower_case=True,
)
_HELD_UP = RegexTable(
    Entry(
        "not yet",
        r"(?:\bnot|n't|\bnever|\bno longer) (?:yet )?(?:\w+ed|ready|done|up|running|listening)\b",
        "not ready",
    ),
    Entry("another try", r"\bretr(?:y|ying)\b|\bunavailable\b|\btimed out\b|\brefused\b", "retrying in 30s"),
    Entry("under way", r"\bin progress\b|\bwaiting (?:for|on|until)\b", "Type-checking in progress..."),
    lower_case=True,
)
_RESTARTED = r"(?i)\bre(?:start|load)"

WATCHES = RegexTable(
    Entry(
        "waiting for a change",
        r"\b(?:watch(?:ing)?|waiting|listening|monitoring) (?:\S+ ){0,3}for (?:\w+ ){0,2}(?:change|save|edit|modif)",
        "Waiting for file changes before restarting...",
        "Blocking waiting for file lock on build directory",
    ),
    Entry(
        "watching something",
        r"(?:^|[^\w ] ?|\b(?:now|started|still) )watching\b",
        "[build] Watching 14 files",
        "thanks for watching our talk",
    ),
    Entry("monitoring", r"\bmonitoring (?:\w+ )?files\b|\bauto-?regeneration: enabled", "Monitoring source files"),
    Entry("a mode", r"\bwatch usage\b|\bin watch mode\b|\bwatch mode (?:enabled|started|on)\b", "Watch Usage"),
    Entry("a label", r"^\W{0,3}\[watch(?:er)?\]|\bwatcher (?:is )?(?:started|ready)\b", "[watch] build finished"),
    Entry(
        "a promise",
        r"\bre-?(?:start|load|build|run)\w* (?:\w+ )?(?:on|when) (?:\w+ ){0,2}(?:change|save)",
        "Restarting on file change...",
    ),
    Entry("a reloader", r"\bstarted reloader|\brestarting with (?:stat|watchdog|inotify)", "* Restarting with stat"),
    lower_case=True,
)
_ANSWER = RegexTable(
    Entry(
        "a change",
        r"\b(?:changed|modified|triggered)\b|\bchanges?(?::| detected| in\b| to\b)|\bdetected (?:\w+ ){0,2}change",
        "a.c changed",
    ),
    Entry(
        "again",
        r"\bre-?(?:start|load|run)|\bre(?:building|compiling|bundling|generating|checking)|\brebuild\b",
        "Restarting 'app.js'",
        "Building the site",
    ),
    lower_case=True,
)
_PROGRESS = RegexTable(
    Entry("three dots", _THREE_DOTS, "one moment..."),
    Entry(
        "work that goes on",
        r"\b(?:start(?:ing|ed|s)?|building|compiling|bundl(?:ing|es)|running|loading|checking|booting|spawn|waiting)\b",
        "starting `node app.js`",
    ),
    Entry("a process", r"\bpid\b|^\s*[$>] \S", "Worker with pid 4711"),
    Entry("only a rule or a time", r"^[\W\d_]*(?:[ap]m\W*)?$", "-------- 09:30:00 --------"),
    lower_case=True,
)

# Example: src/cart.test.js
_PATH = r"[\w./@+-]*\w\.[A-Za-z]\w*"
# Example: Tests:       1 failed, 2 passed, 3 total
# Example: 2 passing (4ms)
_COUNT_FIRST = (
    r"\b(?P<count>\d{1,6}) (?:tests? )?(?P<outcome>pass|fail|skip|pending|deselected|ignored|filtered|excluded)"
)
# Example: # pass 2
_COUNT_LAST = r"^\W*(?P<outcome>pass|fail|skip)\w* (?P<count>\d{1,6})$"
# Example: 3 examples, 0 failures
# Example: Ran 3 tests in 0.1s
_COUNT_OF_ALL = r"(?:^\W*|\bRan )(?P<count>\d{1,6}) (?:test|example|spec|run)s?(?:,| in\b)"
_COUNT_OF_FILES = r"\s*Test (?:Files|Suites)"


def kind_of(line: str) -> Kind:
    """The first rule that applies decides."""
    line = line[:MAX_CHARACTERS]
    if is_help_on_keys(line):
        return Kind.PROGRESS
    if tells_of_failure(line):
        return Kind.FAILURE
    if _STOPPING.search(line):
        return Kind.ANSWER if _ANSWER.search(line) else Kind.PROGRESS
    if NONE_FAILED.search(line):
        return Kind.SUCCESS
    is_waiting = WATCHES.search(line) is not None
    if _HELD_UP.search(line) and not is_waiting and not TEST_PASSED.search(line):
        return Kind.PROGRESS
    if _SERVING.search(line) and not is_waiting:
        return Kind.SERVING
    if _SUCCESS.search(line) and (is_waiting or not re.search(_RESTARTED, line)):
        return Kind.SUCCESS
    if is_waiting:
        return Kind.WAITING
    if _ANSWER.search(line):
        return Kind.ANSWER
    return Kind.PROGRESS if _PROGRESS.search(line) else Kind.OTHER


def is_still_at_work(lines: list[str]) -> bool:
    """Return whether the last line says that more is to come."""
    last_line = next((line for line in reversed(lines) if line.strip()), "")
    goes_on = _HELD_UP.search(last_line) or re.search(_THREE_DOTS, last_line)
    return bool(goes_on) and kind_of(last_line) is Kind.PROGRESS and not is_help_on_keys(last_line)


def is_help_on_keys(line: str) -> bool:
    return re.match(_HELP_ON_KEYS, line) is not None


def tells_of_failure(line: str) -> bool:
    if not _FAILURE.search(line) or TEST_PASSED.search(line) or is_help_on_keys(line):
        return False
    if re.search(_WARNING, line) and not re.search(_COUNT_OF_FAILURES, line):
        return False
    rest = NONE_FAILED.compiled.sub("", line.lower())
    if _STOPPING.search(line):  # the status is that of the last round's process
        rest = re.sub(_EXIT_STATUS, "", rest)
    return _FAILURE.search(rest) is not None


def says_it_watches(line: str) -> bool:
    """A test's title may say anything."""
    line = line[:MAX_CHARACTERS]
    return WATCHES.search(line) is not None and not TEST_PASSED.search(line)


def shape_of(line: str) -> int:
    """Return a digest that is the same for lines that differ only in numbers, unless one counts no failures."""
    words = re.sub(r"[\d.]+", "", line).split()
    if NONE_FAILED.search(line):
        words.append("none")
    return zlib.crc32(" ".join(words).encode(errors="replace")) & 0xFFFF


def without_times(line: str) -> str:
    return re.sub(r"\d+:\d\d:\d\d[.,]?\d*", "", line[:MAX_CHARACTERS])


def paths_in(line: str) -> list[str]:
    return [path.removeprefix("./") for path in re.findall(_PATH, line[:MAX_CHARACTERS])]


def names_any(line: str, files: list[str]) -> bool:
    """A path may be printed from a folder above the project's root, or from one below."""
    pairs = [(f"/{printed}", f"/{file}") for printed in paths_in(line) for file in files]
    return any(printed.endswith(file) or file.endswith(printed) for printed, file in pairs)


def count_tests(lines: list[str]) -> tuple[int, int]:
    """Return how many tests the summaries among the lines say were run, and how many were left out."""
    counts: Counter[str] = Counter()
    for line in dict.fromkeys(lines):  # a status line may have been printed many times
        if re.match(_COUNT_OF_FILES, line):
            continue
        for found in [*re.finditer(_COUNT_FIRST, line), *re.finditer(_COUNT_LAST, line)]:
            counts["ran" if found["outcome"] in ("pass", "fail") else "left out"] += int(found["count"])
        if found_all := re.search(_COUNT_OF_ALL, line):
            counts["all"] += int(found_all["count"])
    return max(counts["ran"], counts["all"]), counts["left out"]
