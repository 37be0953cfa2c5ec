"""Play a command's output and a person's saves to the real pipeline, on a clock that does not wait."""

import json
import os
import time

from epl_run.observers.recorder import RunOptions
from epl_run.observers.rounds.follower import Follower
from epl_run.pipeline.process import process
from epl_run.pipeline.records import Observation
from epl_run.pipeline.subject import Subject
from epl_run.rounds.saves import Clock, Saves
from epl_run.store import cycles
from epl_run.store.opening import open_store
from epl_run.system import context
from support import REPOSITORY

TRANSCRIPTS = REPOSITORY / "tests/fixtures/rounds"
NAME_ERROR = (
    'Traceback (most recent call last):\n  File "{root}/app.py", line 2, in <module>\n'
    "NameError: name 'json' is not defined\n"
)


class PlayedClock(Clock):
    def __init__(self):
        self.time = time.time()
        self.written = {}

    def now(self):
        return self.time

    def written_at(self, full_path):
        return self.written.get(full_path, 1) if os.path.lexists(full_path) else None


class Play:
    """One command that keeps running. `said` has all that epl has printed among its output."""

    def __init__(self, project, command=("./dev",), *, on_terminal=True, **options):
        self.project = project
        self.clock = PlayedClock()
        self.began = self.clock.time
        self.began_ns = time.time_ns()
        self.command = tuple(command)
        self.output = b""
        self.was_interrupted = False
        self.said = ""
        run_options = RunOptions()
        vars(run_options).update(options)
        with self._acting():
            subject = Subject(tuple(command), str(project.path))
            saves = Saves(subject.project, subject.config.ignore_files, self.clock, self.began)
            self.follower = Follower(subject, saves, run_options, lambda: None)
        if on_terminal:
            self.follower.cutter.screen.rows, self.follower.cutter.screen.columns = 24, 80

    def _acting(self):
        return context.acting_in(str(self.project.path), self.project.sandbox.env | {"EPL_NOW": str(self.clock.time)})

    def wait(self, seconds):
        until = self.clock.time + seconds
        for _ in range(1000):
            with self._acting():
                due = self.follower.due
            if due is None or due > until:
                self.clock.time = until
                assert self.follower.handing.trouble is None, (self.project.sandbox.store / "epl.log").read_text()
                return self
            self.clock.time = max(due, self.clock.time)
            with self._acting():
                self.follower.wake(self.clock.time)
                if text := self.follower.speaker.text_to_print(self.clock.time):
                    self.said += text
                    self.follower.speaker.note_spoken()
        raise AssertionError("it never came to rest")

    def prints(self, text, then=0.001):
        data = text.replace("{root}", str(self.project.path)).encode()
        self.output += data
        with self._acting():
            self.follower.feed(data, self.clock.time)
        return self.wait(then)

    def writes(self, files, then=0.02):
        self.project.write(files)
        self.clock.written |= {str(self.project / name): self.clock.time for name in files}
        return self.wait(then)

    def round(self, files, text, then=5):
        """A save, and the command's answer."""
        return self.writes(files, then=0.1).prints(text, then)

    def ctrl_c(self):
        self.was_interrupted = True
        with self._acting():
            self.follower.interrupt(self.clock.time)
        return self

    def exits(self, status):
        with self._acting():
            self.said += self.follower.finish(self.clock.time, status)
            end = Observation(
                self.command, str(self.project.path), context.environment(), self.output, status, self.began
            )
            process(
                end._replace(
                    interrupted=self.was_interrupted, had_rounds=self.follower.had_rounds, started_ns=self.began_ns
                )
            )
        return self

    @property
    def fixes(self):
        with self._acting():
            return [fix for pattern in open_store().all() for fix in pattern.fixes]

    @property
    def cycles(self):
        with self._acting():
            return cycles.everywhere()


def transcript(name):
    return json.loads((TRANSCRIPTS / f"{name}.json").read_text())


def played(project, scenario):
    play = Play(project, [word.replace("{port}", "8000") for word in scenario["command"]])
    for event in scenario["events"]:
        play.wait(max(play.began + event["at"] - play.clock.time, 0))
        if "output" in event:
            play.prints(event["output"].replace("\r\n", "\n"), then=0)
        elif files := event.get("save") or event.get("wrote"):
            play.writes(
                {name: text for name, text in files.items() if text or (project / name).exists() or text == ""}, 0
            )
        elif event.get("keys") == "\x03":
            play.ctrl_c()
        elif "exit" in event:
            play.exits(event["exit"])
    return play


def is_the_fix(fix, expected):
    changed_lines = [line for line in fix.diff.splitlines() if line.startswith(("+", "-"))]
    has_the_edit = any(expected["diff"] in line for line in changed_lines)
    return expected["error"] in fix.error.message and has_the_edit and list(fix.files) == sorted(expected["files"])
