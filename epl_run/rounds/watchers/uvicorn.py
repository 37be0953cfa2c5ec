"""uvicorn. It says that it is running before it has loaded the application."""

from epl_run.rounds.watcher import Watcher

WATCHER = Watcher(
    "uvicorn",
    sign=r"Uvicorn running on |Started server process",
    begins=r"detected changes in .*Reloading",
    all_clear=r"Application startup complete",
    is_server=True,
    also_runs_once=True,
)
