"""The progress of reading pattern files into the catalog."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Fewer files than this are read in about half a second.
MIN_FILES_WITH_A_BAR = 1000


@contextmanager
def progress(file_count: int) -> Iterator[Callable[[int], None]]:
    if file_count < MIN_FILES_WITH_A_BAR:
        yield lambda done: None
        return
    from epl_run.views import screen  # it needs rich

    with screen.progress("Indexing patterns, once", file_count) as advance:
        yield advance
