"""Do a piece of work in a short-lived copy of this process: so as to keep none of its caches, or to use two cores."""

import os
import pickle
from collections.abc import Callable
from typing import TypeVar, cast

from epl_run.problems import Problem

T = TypeVar("T")


def result_of(work: Callable[[], T]) -> T:
    """`work` must not raise, and must return something that can be pickled."""
    return started(work, "read a round")()


def started(work: Callable[[], T], purpose: str) -> Callable[[], T]:
    """Start the work, as for `result_of`. Return a function that waits for its result."""
    read_end, write_end = os.pipe()
    with open(write_end, "wb") as answer:
        child = os.fork()
        if child == 0:
            try:
                os.close(read_end)  # or it would wait for ever to write to a parent that is gone
                pickle.dump(work(), answer)
                answer.flush()
            finally:
                os._exit(0)

    def result() -> T:
        with open(read_end, "rb") as results:
            data = results.read()
        os.waitpid(child, 0)
        if not data:
            raise Problem(f"the process that {purpose} ended too early")
        return cast(T, pickle.loads(data))

    return result
