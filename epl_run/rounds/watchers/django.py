"""Django's runserver."""

from epl_run.rounds.watcher import Watcher

WATCHER = Watcher(
    "django",
    sign=r"Watching for file changes with \w+Reloader",
    begins=r" changed, reloading\.$",
    all_clear=r"Starting .*development server at",
    is_server=True,
)
