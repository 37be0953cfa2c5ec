"""vitest. Its banner says PASS if the tests of this round passed, so its counts have the last word."""

from epl_run.rounds.watcher import Watcher

WATCHER = Watcher(
    "vitest",
    sign=r"\bDEV  v\d|\bRERUN  ",
    begins=r"\bDEV  v\d|\bRERUN  ",
    ends=r"\b(?:PASS|FAIL)  .*(?:Waiting|Watching) for file changes",
    all_clear=r"\bPASS  Waiting for file changes",
    still_failing=r"\b(?:Tests|Test Files|Errors) +[1-9]\d* (?:failed|errors?)|\bFAIL  ",
)
