"""Failures that epl expects, and explains in one message."""


class Problem(Exception):
    """epl found nothing, declined or failed. The message is shown to the user as it is."""

    status = 1  # the exit status


class BadUsage(Problem):
    """The command line is wrong."""

    status = 2


class NewerFormat(Problem):
    """A file is in a format that only a later release knows."""

    ENDING = " was written by a newer epl and is left untouched; upgrade epl to use it"

    def __init__(self, path: str) -> None:
        super().__init__(path + self.ENDING)


class TakenByRoot(Problem, PermissionError):
    """Root owns a part of a user's store. What copes with a file that it may not use copes with this too."""
