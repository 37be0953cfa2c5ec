"""Ask git early, in a thread, so that it works while epl does its imports."""

import contextvars
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from epl_run.system import ownership, places
from epl_run.system.git_command import ReadingCommand, ask

_Question = tuple[str, ...]


class _Asking(threading.Thread):
    def __init__(self, root: str, command: ReadingCommand, words: tuple[str, ...]) -> None:
        super().__init__(daemon=True)
        self.answer: bytes | None = None
        self._ask = partial(contextvars.copy_context().run, partial(ask, root, command, *words))

    def run(self) -> None:
        self.answer = self._ask()


_asked: dict[_Question, _Asking] = {}


@contextmanager
def asking(root: str, command: ReadingCommand, *words: str) -> Iterator[None]:
    """Within the block, the first `answer_to` this question is as of the block's start."""
    question = _question(root, command, words)
    # Under sudo this process takes the store's owner's identity now and then, which git must not inherit.
    if not ownership.is_in_store_of_another(places.state()):
        _asked[question] = _Asking(root, command, words)
        _asked[question].start()
    try:
        yield
    finally:
        if unused := _asked.pop(question, None):
            unused.join()


def answer_to(root: str, command: ReadingCommand, *words: str) -> bytes | None:
    early = _asked.pop(_question(root, command, words), None)
    if early is None:
        return ask(root, command, *words)
    early.join()
    return early.answer


def _question(root: str, command: str, words: tuple[str, ...]) -> _Question:
    return (root.rstrip("/"), command, *words)
