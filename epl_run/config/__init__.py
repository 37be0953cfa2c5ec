"""Settings: the defaults, then the user's config.toml, then the project's .epl/config.toml."""

import marshal
import os
from contextlib import suppress

from epl_run import __version__
from epl_run.project import Project
from epl_run.system import files, places


class Config:
    """The attributes are the keys, with their defaults. config_file.py checks what the files say."""

    def __init__(self) -> None:
        self.answer_commands = [
            "grep", "egrep", "fgrep", "rg", "ag", "diff", "cmp", "test", "[", "which", "pgrep",
            "git diff", "git grep",
        ]  # fmt: skip
        self.ignore_projects: list[str] = []
        self.local_only_projects: list[str] = []
        self.ignore_files: list[str] = []
        self.wrap: list[str] = []  # the shell hook reads this one for itself
        self.monitor = True
        self.remember_passes = True
        self.max_patterns = 200
        self.formats: list[dict[str, str]] = []


def load(project: Project | None = None) -> Config:
    """Return the settings in force. Whatever is wrong in a file falls back to its default."""
    config = Config()
    vars(config).update(_user_settings())
    if project:
        _add_project_settings(config, project)
    return config


def _add_project_settings(config: Config, project: Project) -> None:
    """A project can only add to lists."""
    path = project.path(".epl/config.toml")
    if not os.path.isfile(path):
        return
    from epl_run.config import config_file

    for key, added in config_file.read(path, from_project=True).values.items():
        setattr(config, key, getattr(config, key) + added)


def _user_settings() -> dict[str, object]:
    """Return the user's settings. They are cached, as importing tomllib would double the cost of a passing run."""
    path = places.config_file()
    try:
        status = os.stat(path)
    except OSError:
        return {}
    stamp = (__version__, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    cache = places.state("config.cache")
    with suppress(OSError, EOFError, ValueError, TypeError):
        cached_stamp, cached = marshal.loads(files.read(cache) or b"")
        if cached_stamp == stamp:
            return dict(cached)
    from epl_run.config import config_file

    values, problems = config_file.read(path)
    # Root may be refused a file that its owner can read, and the two share this cache.
    may_be_unread = problems and not values
    if not may_be_unread:
        with suppress(OSError):
            files.write(cache, marshal.dumps((stamp, values)))
    return values
