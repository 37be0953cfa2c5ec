"""`epl run`: run a command once, as if bare, and end as it ended."""

from __future__ import annotations

import os
import sys
from contextlib import suppress

from epl_run.observers.recorder import Recorder, RunOptions, is_on_hidden_line, warm_up
from epl_run.terminal import launch
from epl_run.terminal.shared_terminal import SharedTerminalJob

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from epl_run.observers.handed_line import HandedLine
    from epl_run.terminal.own_terminal import OwnTerminalJob


def run_and_exit(argv: list[str], options: RunOptions) -> NoReturn:
    handed_line = _take_handed_line()
    environment = launch.original_environment()
    environment.pop(b"EPL_SHOWN_NAMES", None)  # the shell hook's word to epl, not to the command
    silent_shell = environment.pop(b"EPL_NAME_SIGNAL", None)
    is_from_the_hook = os.environ.pop("EPL_PENDING", None) is not None
    # The shell hook runs the command itself if this file is still there, so it goes at the last moment.
    if marker := environment.pop(b"EPL_PENDING", None):
        os.unlink(marker)
    is_disabled = os.environ.get("EPL_DISABLE", "") not in ("", "0")
    has_nothing_to_record = _is_nested() or is_on_hidden_line()
    if is_disabled or (is_from_the_hook and _opens_a_shell(argv)) or (has_nothing_to_record and not options.tty):
        launch.become(argv, environment)
    launch.plug_closed_streams()
    if options.no_color:
        os.environ["NO_COLOR"] = "1"  # for epl's own lines: the command's environment is already copied
    recorder = Recorder(argv, options, handed_line=handed_line)
    job = _start(argv, marked_as_recorded(environment), recorder)
    try:
        status = job.wait(warm_up(recorder.subject), lambda: recorder.make_feed(lambda: job.interrupted))
        if silent_shell and status < 0:
            launch.name_signal_as(silent_shell, -status, argv[0])
        recorder.finish(status, job.interrupted)
    except Exception as error:
        recorder.show_trouble(error)
    finally:
        with suppress(OSError, ValueError, AttributeError):
            sys.stderr.flush()
        launch.end_as(1 if job.status is None else job.status)


def _opens_a_shell(argv: list[str]) -> bool:
    """Under epl, a shell that a script opens for the person would have no job control."""
    may_be_a_shell_script = "/" in argv[0] or argv[0].endswith("sh")
    if not may_be_a_shell_script:
        return False
    from epl_run.toolchains import nested_shells

    return nested_shells.opens_a_shell(argv)


def _take_handed_line() -> HandedLine | None:
    """The shell hook hands over the typed line only if it holds more than the command's words."""
    if "EPL_LINE" not in os.environ:
        return None
    from epl_run.observers.handed_line import HandedLine

    return HandedLine()


def marked_as_recorded(environment: dict[bytes, bytes]) -> dict[bytes, bytes]:
    """An epl that the command starts will see the mark, and leave the recording to this one."""
    return environment | {b"EPL_ACTIVE": b"%d" % os.getpid()}


def _start(argv: list[str], environment: dict[bytes, bytes], recorder: Recorder) -> SharedTerminalJob | OwnTerminalJob:
    if recorder.options.tty:
        from epl_run.terminal.own_terminal import OwnTerminalJob

        try:
            return OwnTerminalJob(argv, environment, recorder.sink)
        except OSError:
            pass  # the usual way then says why it cannot start
        except Exception as error:
            recorder.trouble = error
    try:
        return SharedTerminalJob(argv, environment, recorder.sink)
    except Exception:  # no pty or process left: the command still comes first
        launch.become(argv, environment)


def _is_nested() -> bool:
    """Return whether an epl above this one is recording. An editor that it started may have outlived it."""
    try:
        os.kill(int(os.environ.get("EPL_ACTIVE", "")), 0)
    except (OSError, ValueError, OverflowError):
        return False
    return True
