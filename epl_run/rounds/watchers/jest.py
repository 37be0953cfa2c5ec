"""jest --watch and --watchAll."""

from epl_run.rounds.watcher import Watcher

WATCHER = Watcher(
    "jest",
    sign=r"^Watch Usage",
    begins_with_a_wipe=True,
    ends=r"^Watch Usage",
    all_clear=r"^Tests: .*\d+ passed",
    still_failing=r"^(?:Tests|Test Suites): .*\d+ failed|^Test run was interrupted",
    leaves_last_line_open=True,
)
