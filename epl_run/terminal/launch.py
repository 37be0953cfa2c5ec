"""Start a program as a shell would, and end as it ended."""

from __future__ import annotations

import errno
import os
import signal
import sys
from contextlib import suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

STDIN = 0
STDOUT = 1
STDERR = 2
_STANDARD_STREAMS = (STDIN, STDOUT, STDERR)

# A shell's exit statuses.
NOT_EXECUTABLE = 126
NOT_FOUND = 127
_SIGNAL_BASE = 128

BAD_INTERPRETER = "bad interpreter"

# What Python may put in LC_CTYPE when it starts in the C locale.
_COERCED_LOCALES = (b"C.UTF-8", b"C.utf8", b"UTF-8")
# macOS files a crash report for a process that dies by one of these.
_CRASH_SIGNALS = ("SIGABRT", "SIGBUS", "SIGEMT", "SIGFPE", "SIGILL", "SIGQUIT", "SIGSEGV", "SIGSYS", "SIGTRAP")
# How much of a file's first line is looked at, to tell a script from a binary.
_SCRIPT_SAMPLE_BYTES = 80
_MAX_SHEBANG_BYTES = 512

_spawned: list[int] = []


def plug_closed_streams() -> None:
    """Keep epl's own files off standard descriptors that are closed."""
    for descriptor in _STANDARD_STREAMS:
        try:
            os.fstat(descriptor)
        except OSError:
            os.open(os.devnull, os.O_RDWR)  # this takes the lowest free number, and is closed on exec


def open_streams() -> list[int]:
    """Return the standard descriptors that are not plugs."""
    return [descriptor for descriptor in _STANDARD_STREAMS if os.get_inheritable(descriptor)]


def inherited_descriptors() -> list[int]:
    """Return the other descriptors that epl was started with. Its own are closed on exec."""
    inherited = []
    for descriptor in _open_descriptors():
        with suppress(OSError):  # the one that listed them has been closed
            if descriptor not in _STANDARD_STREAMS and os.get_inheritable(descriptor):
                inherited.append(descriptor)
    return inherited


def original_environment() -> dict[bytes, bytes]:
    """Return the environment as it was before Python, in the C locale, set LC_CTYPE."""
    environment = dict(os.environb)
    if environment.get(b"LC_CTYPE") not in _COERCED_LOCALES:
        return environment

    original = _original_lc_ctype(environment)
    if original is None:
        del environment[b"LC_CTYPE"]
    else:
        environment[b"LC_CTYPE"] = original
    return environment


def _original_lc_ctype(environment: dict[bytes, bytes]) -> bytes | None:
    """Return the LC_CTYPE that this process was started with, or None if it had none."""
    try:
        with open("/proc/self/environ", "rb") as file:
            entries = file.read().split(b"\0")
    except OSError:
        return None if _python_set_lc_ctype(environment) else environment[b"LC_CTYPE"]

    for entry in entries:
        if entry.startswith(b"LC_CTYPE="):
            return entry.removeprefix(b"LC_CTYPE=")
    return None


def _python_set_lc_ctype(environment: dict[bytes, bytes]) -> bool:
    """Tell this with no /proc, as on macOS."""
    if environment.get(b"LC_ALL") or environment.get(b"PYTHONCOERCECLOCALE") == b"0":
        return False
    if sys.version_info < (3, 15):
        # The UTF-8 mode that Python turns on in the same step gives it away.
        return bool(sys.flags.utf8_mode) and b"PYTHONUTF8" not in environment

    # That mode is now always on, and only Python's C interface tells.
    try:
        import ctypes

        get_setting = ctypes.pythonapi.PyConfig_Get
        get_setting.restype = ctypes.py_object
        return bool(get_setting(b"coerce_c_locale"))
    except (ImportError, AttributeError, ValueError):
        return False


def undo_python_signals() -> None:
    """Restore the signals that Python ignores at start-up, as a command would go on ignoring them."""
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)


def become(argv: list[str], environment: dict[bytes, bytes]) -> NoReturn:
    """Replace this process with the command, or exit as a shell does when it cannot."""
    undo_python_signals()
    environment = dict(environment)
    script_shell = os.fsdecode(environment.pop(b"EPL_SCRIPT_SHELL", b"/bin/sh"))  # the bash hook names its own
    name = argv[0]
    is_path = "/" in name
    status = NOT_FOUND
    reason = os.strerror(errno.ENOENT) if is_path else "command not found"

    for path in _paths_to_try(name):
        if not os.path.exists(path):
            continue
        if not is_path and os.path.isdir(path):
            continue
        try:
            os.execve(path, argv, environment)
        except OSError as error:
            if error.errno == errno.ENOEXEC and _is_text(path):  # a script without a shebang
                os.execve(script_shell, [os.path.basename(script_shell), path, *argv[1:]], environment)
            status, reason = _explain_failed_exec(path, error)

    with suppress(OSError):
        os.write(STDERR, os.fsencode(f"epl: {name}: {reason}\n"))
    os._exit(status)


def _paths_to_try(name: str) -> list[str]:
    if "/" in name:
        return [name]
    if not name:
        return []
    folders = os.environ.get("PATH", os.defpath).split(":")
    return [os.path.join(folder or ".", name) for folder in folders]


def _is_text(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return b"\0" not in file.readline(_SCRIPT_SAMPLE_BYTES)
    except OSError:
        return False


def _explain_failed_exec(path: str, error: OSError) -> tuple[int, str]:
    """Return the exit status and the reason that a shell gives for a path that exists but does not start."""
    if error.errno == errno.ENOENT:
        return NOT_FOUND, bad_interpreter_reason(path)
    if os.path.isdir(path):
        return NOT_EXECUTABLE, os.strerror(errno.EISDIR)
    return NOT_EXECUTABLE, os.strerror(error.errno or 0)


def interpreter_of(path: str) -> str:
    """Return the program that a script's first line names, or "". To the kernel, a carriage return is part of it."""
    try:
        with open(path, "rb") as file:
            first_line = os.fsdecode(file.readline(_MAX_SHEBANG_BYTES))
    except OSError:
        return ""
    if not first_line.startswith("#!"):
        return ""
    words = first_line.removeprefix("#!").replace("\t", " ").strip(" \n")
    return words.partition(" ")[0]


def bad_interpreter_reason(path: str) -> str:
    """Name the interpreter as bash does, since one that is missing and one that ends in ^M have different fixes."""
    reason = f"{BAD_INTERPRETER}: {os.strerror(errno.ENOENT)}"
    interpreter = interpreter_of(path).replace("\r", "^M")
    if interpreter and interpreter.isprintable():
        return f"{interpreter}: {reason}"
    return reason


def end_as(status: int) -> NoReturn:
    """Exit with a status, or die by the signal that a negative one names."""
    if status < 0 and _would_file_crash_report(-status):
        _name_signal(-status)
    elif status < 0:
        _die_by_signal(-status)
    os._exit(shell_status(status))


def _would_file_crash_report(number: int) -> bool:
    """Such a report would blame Python for the command's crash."""
    is_crash = any(number == getattr(signal, name, None) for name in _CRASH_SIGNALS)
    return is_crash and sys.platform == "darwin"


def _name_signal(number: int) -> None:
    """Say "Segmentation fault", as the shell does only for a process that died by the signal."""
    if os.isatty(STDERR):
        with suppress(OSError):
            os.write(STDERR, f"epl: {signal.strsignal(number)}\n".encode())


def name_signal_as(shell: bytes, number: int, program: str) -> None:
    """Say "zsh: segmentation fault  make" for a shell that will not. No shell names Ctrl-C or a closed pipe."""
    is_named_at_the_end = _would_file_crash_report(number)
    if number in (signal.SIGINT, signal.SIGPIPE) or is_named_at_the_end or not os.isatty(STDERR):
        return
    with suppress(OSError):
        os.write(STDERR, shell + os.fsencode(f": {str(signal.strsignal(number)).lower()}  {program}\n"))


def _die_by_signal(number: int) -> None:
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # the command's core is the one that matters
    with suppress(OSError):  # SIGKILL has no handler to set
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [number])
    os.kill(os.getpid(), number)


def shell_status(status: int) -> int:
    """Return what a shell's `$?` shows for a status, in which a signal is negative."""
    if status >= 0:
        return status
    signal_number = -status
    return _SIGNAL_BASE + signal_number


def close_all_but(keep: list[int]) -> None:
    """Let go of the user's descriptors, or a pipeline would wait for this process too."""
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in _STANDARD_STREAMS:
        if descriptor not in keep:
            os.dup2(null, descriptor)
    for descriptor in _open_descriptors():
        if descriptor not in _STANDARD_STREAMS and descriptor not in keep:
            with suppress(OSError):
                os.close(descriptor)


def _open_descriptors() -> list[int]:
    folder = "/proc/self/fd" if os.path.isdir("/proc/self/fd") else "/dev/fd"
    return [int(name) for name in os.listdir(folder)]


def spawn_aside(argv: list[str], environment: dict[str, str], keep: tuple[int, ...] = ()) -> None:
    """Start a background process that outlives this one, and shares only the descriptors in `keep` with it."""
    for pid in list(_spawned):  # `epl watch` lives on, and would gather zombies
        with suppress(ChildProcessError):
            if os.waitpid(pid, os.WNOHANG) == (0, 0):
                continue
        _spawned.remove(pid)
    silenced = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in _STANDARD_STREAMS]
    closed = [(os.POSIX_SPAWN_CLOSE, descriptor) for descriptor in inherited_descriptors() if descriptor not in keep]
    for descriptor in keep:
        os.set_inheritable(descriptor, True)
    _spawned.append(spawn_apart(argv, environment, [*silenced, *closed]))


def spawn_apart(argv: list[str], environment: dict[str, str], file_actions: list[tuple[Any, ...]]) -> int:
    """Start a process that the keyboard's signals do not reach, and return its id."""
    try:
        return os.posix_spawn(argv[0], argv, environment, file_actions=file_actions, setsid=True)
    except NotImplementedError:  # conda's Python, for one, is built for a C library from before that flag
        return os.posix_spawn(argv[0], argv, environment, file_actions=file_actions, setpgroup=0)
