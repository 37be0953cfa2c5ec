"""The checks of `epl doctor`. Each tries a part of epl for real."""

import os
import shutil
import tempfile
import threading
from collections.abc import Callable
from typing import NamedTuple

from epl_run.config import config_file
from epl_run.health import secrets, shell
from epl_run.health.verdict import Verdict, fault
from epl_run.problems import Problem, TakenByRoot
from epl_run.project import Project
from epl_run.store import guardrail_file, history
from epl_run.store.kb import book
from epl_run.store.opening import open_shared, open_store
from epl_run.system import files, ownership, places

# The monitor has three seconds in all to see a write.
PROBE_WRITES = 30
SECONDS_AFTER_PROBE_WRITE = 0.1
# A whole block, so that a full disk shows.
PROBE_BYTES = 4096
MAX_HOLDERS_NAMED = 5


class Checkup(NamedTuple):
    verdicts: dict[str, list[Verdict]]  # by the name of the check

    @property
    def ok(self) -> bool:
        for of_check in self.verdicts.values():
            for verdict in of_check:
                if not verdict.ok:
                    return False
        return True


class _Check(NamedTuple):
    name: str
    run: Callable[[], list[Verdict]]
    mend_if_it_raises: str


def check_everything() -> Checkup:
    checks = (
        _Check("pty", _check_pty, "mount /dev/pts, or raise kernel.pty.max"),
        _Check("monitor", _check_monitor, "raise fs.inotify.max_user_watches and max_user_instances with sysctl"),
        _Check("shell", shell.check, "reinstall epl"),
        _Check("config", _check_config, "make the file readable"),
        _Check(
            "store", _check_store, "make that folder writable, free some space, end a stuck epl process, or upgrade epl"
        ),
        _Check("secrets", _check_secrets, "mend the store first"),
        _Check("git", _check_git, "install git"),
    )
    verdicts = {}
    for check in checks:
        try:
            verdicts[check.name] = check.run()
        except (OSError, Problem, ImportError) as error:
            verdicts[check.name] = [fault(str(error), check.mend_if_it_raises)]
    return Checkup(verdicts)


def _check_pty() -> list[Verdict]:
    master, slave = os.openpty()
    with open(master, "rb", buffering=0) as screen, open(slave, "wb", buffering=0) as program:
        program.write(b"x")
        if screen.read(1) != b"x":
            raise Problem("a pty gave back something else than was written to it")
    return [Verdict("one can be opened, and carries output")]


def _check_monitor() -> list[Verdict]:
    # Imported here so that a broken watchdog is this check's fault, and the other checks still run.
    from epl_run.changes.watcher import Watcher

    seen = threading.Event()
    with tempfile.TemporaryDirectory(prefix="epl-") as folder:
        watcher = Watcher(Project(os.path.realpath(folder)), lambda path: seen.set())
        watcher.start()
        for _ in range(PROBE_WRITES):
            files.append(f"{folder}/probe", b"x")
            if seen.wait(SECONDS_AFTER_PROBE_WRITE):
                break
        watcher.stop()
    if not seen.is_set():
        raise Problem("it did not see a write within three seconds")
    return [Verdict("it sees a write")]


def _check_config() -> list[Verdict]:
    if problems := config_file.problems(Project.here()):
        return [fault(problem, "correct that file; `epl config edit` opens your own") for problem in problems]
    if os.path.exists(places.config_file()):
        return [Verdict("it parses")]
    return [Verdict("none, so the defaults apply")]


def _check_store() -> list[Verdict]:
    try:
        ownership.check_whole_store()
    except TakenByRoot as problem:
        return [fault(str(problem), "run that command")]
    _try_writing_in(places.data())
    _try_writing_in(places.state())

    store = open_store()
    shared = open_shared(Project.here(), None)
    with store.writing():
        problems = list(store.problems())
        if shared:
            problems += shared.problems()
    faults = [fault(problem, "correct or delete that file; until then it is skipped") for problem in problems]

    history.check()
    for load in (guardrail_file.load, book.load):
        try:
            load()
        except Problem as problem:
            faults.append(fault(str(problem), "correct or delete that file"))
    if faults:
        return faults

    count = len(store.ids())
    noun = "pattern" if count == 1 else "patterns"
    return [Verdict(f"{count:,} {noun} and the history are whole")]


def _check_secrets() -> list[Verdict]:
    exposure = secrets.find(open_store())
    notes = [Verdict(warning, mend) for warning, mend in exposure.copies]
    if not exposure.holders:
        return [Verdict("nothing stored looks like one"), *notes]
    names = [holder.name if holder.pattern else os.path.basename(holder.name) for holder in exposure.holders]
    listed = ", ".join(names[:MAX_HOLDERS_NAMED])
    if len(names) > MAX_HOLDERS_NAMED:
        listed += f" and {len(names) - MAX_HOLDERS_NAMED:,} other places"
    mend = "run `epl doctor --scrub`, which shows it masked and asks first"
    return [fault(f"what looks like a secret is stored in {listed}", mend), *notes]


def _try_writing_in(folder: str) -> None:
    probe = f"{folder}/probe"
    files.write(probe, b"x" * PROBE_BYTES, durable=True)
    files.remove(probe)


def _check_git() -> list[Verdict]:
    if shutil.which("git"):
        return [Verdict("it is installed")]
    return [Verdict("it is missing, so large projects are tracked in part and sync does not work", "install git")]
