"""The note that a passing run leaves, for a background process to make a remembered pass of.

Every passing run writes one, so this imports next to nothing.
"""

import os
import time

from epl_run.project import Project
from epl_run.store.spool import to_json
from epl_run.system import files, places

ENDING = ".note"


def folder_of(project: Project) -> str:
    return places.state("passes", project.key)


def lock_of(project: Project) -> str:
    """It lies outside the project's folder, which goes with its last pass."""
    return places.state("pass-locks", project.key)


def add(project: Project, **fields: object) -> None:
    """The fields are those of `last_passes.LastPass`."""
    document = to_json({"version": 1, "record": fields})
    files.write(f"{folder_of(project)}/{time.time_ns()}{ENDING}", document.encode())


def paths(project: Project) -> list[str]:
    folder = folder_of(project)
    return [f"{folder}/{name}" for name in files.names_in(folder) if name.endswith(ENDING)]


def are_being_read(project: Project) -> bool:
    descriptor = files.open_private(lock_of(project), os.O_RDWR)
    try:
        return not files.try_lock(descriptor)
    finally:
        os.close(descriptor)
