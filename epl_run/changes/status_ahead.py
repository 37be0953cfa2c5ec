"""Have `git status` under way before a snapshot needs it. This imports little, so that it can come first."""

from contextlib import AbstractContextManager, nullcontext

from epl_run.project import Project, is_too_wide
from epl_run.system import ahead

STATUS_OPTIONS = (
    "--porcelain=v2",
    "--branch",
    "-z",
    "-uall",
    "--no-renames",
    "--no-ahead-behind",
    "--ignored=matching",
    "--ignore-submodules=all",
)


def started(project: Project) -> AbstractContextManager[None]:
    if is_too_wide(project.root) or not project.git_folder():
        return nullcontext()
    return ahead.asking(project.root, "status", *STATUS_OPTIONS)
