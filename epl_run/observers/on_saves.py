"""`epl watch`: run a command again on every save."""

import os
import shlex
import signal
from collections.abc import Iterator
from typing import NoReturn

from epl_run import config
from epl_run.changes.saves import Saves
from epl_run.observers.recorder import Recorder, RunOptions
from epl_run.observers.wrapped import marked_as_recorded
from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.terminal import launch
from epl_run.terminal.own_terminal import OwnTerminalJob
from epl_run.views import waiting
from epl_run.views.text import DIM, one_line, styled, tell

# How long to wait for a change: briefly while some are settling, and longer while there are none.
SETTLING_WAIT_SECONDS = 0.05
IDLE_WAIT_SECONDS = 2


def run_on_every_save(argv: list[str], options: RunOptions, project: Project) -> NoReturn:
    saves = Saves(project, config.load(project).ignore_files)
    try:
        saves.watcher.start()
    except OSError as error:
        raise Problem(f"cannot watch {project.root}: {error}; `epl doctor` names the mend") from None
    waiting.stop()
    while True:
        saved = _Run(argv, options, saves).wait()
        if not saved:
            saved = _wait_for_saves(saves, project)
        # The name is empty if the watcher lost events.
        changed = one_line(saved[0], 50) or "something"
        _say(f"{changed} changed; running {one_line(shlex.join(argv), 50)}")


def _wait_for_saves(saves: Saves, project: Project) -> list[str]:
    while os.path.isdir(project.root):
        seconds = SETTLING_WAIT_SECONDS if saves.pending else IDLE_WAIT_SECONDS
        if saved := saves.take(wait=seconds):
            return saved
    raise Problem(f"{project.root} is gone")


class _Run:
    """One run, which a save may cut short."""

    def __init__(self, argv: list[str], options: RunOptions, saves: Saves) -> None:
        self.saves = saves
        self.saved: list[str] = []
        self.recorder = Recorder(argv, options)
        saves.run_started()
        environment = marked_as_recorded(launch.original_environment())
        self.job = OwnTerminalJob(argv, environment, self._sink, takes_input=False, has_keeper=True)

    def wait(self) -> list[str]:
        """Wait for the run, and return the saves that ended it, if any did."""
        status = self.job.wait(self._end_at_a_save())
        self.saves.run_ended()
        if self.job.interrupted:
            raise KeyboardInterrupt
        if self.saved:
            return self.saved
        self.recorder.finish(status)
        if status == 0:
            _say("passed; waiting for a save")
        else:
            _say(f"failed with status {launch.shell_status(status)}; waiting for a save")
        return []

    def _sink(self, stream: int, data: bytes) -> None:
        self.saves.run_printed()
        self.recorder.sink(stream, data)

    def _end_at_a_save(self) -> Iterator[bool]:
        """End the command once a file is saved. The job takes a step of this whenever it has no output to pass on."""
        while not self.saved and not self.job.interrupted:
            self.saved = self.saves.take()
            yield True
        if self.saved:
            self.job.signal_group(signal.SIGTERM)  # its keeper kills whatever outlasts the grace period


def _say(message: str) -> None:
    tell(styled(f"epl: {message}", DIM))
