"""The process that reads a running command's rounds. `terminal.round_feed` starts it, and talks to it by pipes.

It keeps the command's stderr only to know the terminal's size and colours. It never writes there.
"""

from __future__ import annotations

import gc
import os
import select
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from epl_run.pipeline.subject import Subject
from epl_run.rounds.saves import Clock, Saves
from epl_run.terminal import launch, messages
from epl_run.terminal.launch import STDERR, STDIN, STDOUT
from epl_run.terminal.messages import packed

if TYPE_CHECKING:
    from epl_run.observers.rounds.follower import Follower
    from epl_run.terminal.messages import Message

READ_SIZE = 65536
NICENESS = 10


class Relay:
    """The pipes to the process that runs the command."""

    def __init__(self) -> None:
        self._input = os.dup(STDIN)
        self._output = os.dup(STDOUT)
        launch.close_all_but([self._input, self._output, STDERR])
        self._unpacker = messages.Unpacker()

    def receive(self, until: float | None) -> list[Message] | None:
        """Return None if nothing has come by then. If the relay has been killed, the command counts as interrupted."""
        seconds = None if until is None else max(until - time.time(), 0)
        readable, _, _ = select.select([self._input], [], [], seconds)
        if not readable:
            return None
        if data := os.read(self._input, READ_SIZE):
            return self._unpacker.messages_with(data)
        return [(messages.INTERRUPTED, time.time()), (messages.ENDED, time.time(), 0)]

    def send(self, *message: object) -> None:
        with suppress(BrokenPipeError):
            os.write(self._output, packed(*message))


def main(relay: Relay) -> None:
    received: list[Message] = []
    while not received:
        received = relay.receive(None) or []
    (_, argv, cwd, began, options), *received = received
    subject = Subject(tuple(argv), cwd)
    # The files come before all other imports, since the next save may come at once.
    saves = Saves(subject.project, subject.config.ignore_files, Clock(), began)
    os.nice(NICENESS)
    from epl_run.observers.recorder import RunOptions
    from epl_run.observers.rounds.follower import Follower

    run_options = RunOptions()
    vars(run_options).update(options)
    follower = Follower(subject, saves, run_options, lambda: relay.send(messages.ENGAGED))
    gc.freeze()
    _follow(relay, follower, received)


def _follow(relay: Relay, follower: Follower, received: list[Message] | None) -> None:
    output_bytes = 0
    while True:
        if received is None:
            follower.wake(time.time())
            if text := follower.speaker.text_to_print(time.time()):
                relay.send(messages.SPEAK, _encoded(text), _encoded(follower.speaker.eraser_of(text)), output_bytes)
            gc.collect()  # a look at the files is large, and refers to itself
        for message in received or []:
            match message:
                case (messages.OUTPUT, at, output_bytes, data):
                    _follow_size(follower)
                    follower.feed(data, at)
                case (messages.MISSED,):
                    follower.cutter.miss_output()
                case (messages.SPOKEN,):
                    follower.speaker.note_spoken()
                case (messages.ERASED,):
                    follower.speaker.note_erased()
                case (messages.INTERRUPTED, at):
                    follower.interrupt(at)
                case (messages.ENDED, at, status):
                    text = follower.finish(at, status)
                    relay.send(messages.DONE, follower.had_rounds, _encoded(text), follower.handing.trouble)
                    return
        received = relay.receive(follower.due)


def _follow_size(follower: Follower) -> None:
    with suppress(OSError):
        columns, rows = os.get_terminal_size(STDERR)
        if columns and rows:
            follower.cutter.screen.columns = columns
            follower.cutter.screen.rows = rows


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


if __name__ == "__main__":
    pipes = Relay()
    try:
        main(pipes)
    except Exception as error:
        from epl_run.views import crash

        pipes.send(messages.DONE, True, b"", crash.explain(error))
    finally:
        os._exit(0)
