"""Turn an exception into one line, with the details in a masked log if it is a bug."""

import os
import sys

from epl_run import __version__, redact
from epl_run.problems import Problem
from epl_run.system import clock, files, places

MAX_LOG_BYTES = 200_000


def explain(error: BaseException) -> str:
    """Return the line to show. Anything but a Problem is also logged, if the log can be written."""
    if isinstance(error, Problem):
        return redact.mask(str(error))
    try:
        log_path = _log(error)
    except (OSError, Problem):
        log_path = None

    if isinstance(error, OSError) and error.strerror:
        subject = error.filename or "cannot go on"
        return redact.mask(f"{subject}: {error.strerror}")
    line = f"internal error: {type(error).__name__}"
    if log_path:
        line += f" (details in {log_path})"
    return line


def _log(error: BaseException) -> str:
    """Add the traceback to the log, and return the log's path."""
    import traceback

    path = places.state("epl.log")
    if os.path.exists(path) and os.path.getsize(path) > MAX_LOG_BYTES:
        files.rename(path, f"{path}.old")
    python_version, *_ = sys.version.split()
    heading = f"{clock.stamp()} epl {__version__}, Python {python_version} on {sys.platform}\n"
    details = "".join(traceback.format_exception(error))
    files.append(path, redact.mask(heading + details).encode(errors="replace"))
    return path
