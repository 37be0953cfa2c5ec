"""tsc -w."""

from epl_run.rounds.watcher import Watcher

WATCHER = Watcher(
    "tsc",
    sign=r"Starting compilation in watch mode|Starting incremental compilation",
    begins=r"Starting compilation in watch mode|Starting incremental compilation",
    ends=r"Found \d+ errors?\b.*Watching for file changes",
    all_clear=r"Found 0 errors\. Watching",
    still_failing=r"Found [1-9]\d* errors?\b",
)
