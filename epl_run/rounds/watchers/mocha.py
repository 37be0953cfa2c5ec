"""mocha --watch."""

from epl_run.rounds.watcher import Watcher

WATCHER = Watcher(
    "mocha",
    sign=r"\[mocha\] waiting for changes",
    ends=r"\[mocha\] waiting for changes",
    all_clear=r"^ +[1-9]\d* passing \(",
    still_failing=r"^ +\d+ failing$",
)
