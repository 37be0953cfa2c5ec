"""Do a piece of work in a short-lived copy of this process, so that a long-lived one keeps none of its caches."""

import os
import pickle
from collections.abc import Callable
from typing import TypeVar, cast

from epl_run.problems import Problem

T = TypeVar("T")


def result_of(work: Callable[[], T]) -> T:
    """`work` must not raise, and must return something that can be pickled."""
    read_end, write_end = os.pipe()
    with open(read_end, "rb") as results:
        with open(write_end, "wb") as answer:
            child = os.fork()
            if child == 0:
                try:
                    pickle.dump(work(), answer)
                    answer.flush()
                finally:
                    os._exit(0)
        data = results.read()
    os.waitpid(child, 0)
    if not data:
        raise Problem("the process that read a round ended too early")
    return cast(T, pickle.loads(data))
