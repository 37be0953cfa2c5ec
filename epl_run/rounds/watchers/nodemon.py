"""nodemon. Only the program that it runs can show that all is well."""

from epl_run.rounds.watcher import Watcher

WATCHER = Watcher(
    "nodemon",
    sign=r"\[nodemon\] (?:starting|restarting) ",
    begins=r"\[nodemon\] starting ",
)
