"""Entry: the quick path for `run`, lazy dispatch for the rest, and the error boundary."""

import gc
import os
import signal
import sys

# Imports and reports make many objects and little garbage.
OBJECTS_BETWEEN_COLLECTIONS = 500_000


def main() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        status = _execute(sys.argv[1:])
    except KeyboardInterrupt:
        from epl_run.terminal.launch import end_as

        end_as(-signal.SIGINT)
    except BrokenPipeError:
        os._exit(128 + signal.SIGPIPE)
    except Exception as error:
        from epl_run.views import crash
        from epl_run.views.text import conclude

        conclude(crash.explain(error))
        status = getattr(error, "status", 1)
    gc.freeze()  # or Python walks every object again on its way out
    sys.exit(status)


def _execute(words: list[str]) -> int:
    if words and words[0] == "run":
        from epl_run.commands import run

        run.start(words[1:])
    from epl_run.cli import dispatch

    status = dispatch.execute(words)
    if sys.stdout:
        sys.stdout.flush()
    return status
