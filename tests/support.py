"""Real parts for tests: a home and store of their own, projects on disk, and terminals."""

import contextlib
import fcntl
import json
import os
import re
import select
import shutil
import signal
import subprocess
import sys
import termios
import time
from pathlib import Path

import pytest

BIN = Path(sys.executable).parent
EPL = str(BIN / "epl")
REPOSITORY = Path(__file__).parent.parent
PATIENCE = 30
# In front of a command, so that permissions bind even root.
WITHOUT_PRIVILEGE = ("setpriv", "--bounding-set=-dac_override,-dac_read_search") if os.geteuid() == 0 else ()

BROKEN = 'orders = {"tea": 2}\nprint(json.dumps(orders))\n'
MENDED = f"import json\n{BROKEN}"
# Fails with the text in ../verdict, if there is one, so that a test decides what fails and what changed.
SCRIPTED = ("sh", "-c", 'if [ -s "$VERDICT" ]; then cat "$VERDICT" >&2; exit 1; fi')


def until(condition, what="the condition"):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.02)
    return result


class Sandbox:
    """One user on one machine."""

    def __init__(self, folder):
        self.folder = folder.resolve()
        self.home, self.store = self.folder / "home", self.folder / "store"
        self.home.mkdir(parents=True)
        (self.home / ".gitconfig").write_text(
            "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n"
        )
        self.env = {
            "HOME": str(self.home),
            "EPL_HOME": str(self.store),
            "PATH": f"{BIN}:{os.environ['PATH']}",
            "LC_ALL": "C.UTF-8",
            "TERM": "xterm",
            "VERDICT": str(self.folder / "verdict"),
            "PYTHONDONTWRITEBYTECODE": "1",
            "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", os.path.expanduser("~/.rustup")),
        }
        self.terminals = []
        self.configure("")

    def configure(self, text, monitor=False, passes=False):
        """Each background process is off unless a test is about it: starting one costs more than most tests do."""
        switches = f"monitor = {str(monitor).lower()}\nremember_passes = {str(passes).lower()}\n"
        self.store.mkdir(mode=0o700, exist_ok=True)
        (self.store / "config.toml").write_text(switches + text)
        (self.store / "config.toml").chmod(0o600)

    def project(self, name="shop", files=None, git=False):
        project = Folder(self, self.folder / name)
        project.path.mkdir(parents=True, exist_ok=True)
        project.write(files or {})
        if git:
            project.sh(f"git init -q && git add -A && git commit -qm 'Start {name}' --allow-empty")
        return project

    def epl(self, *words, **options):
        return Folder(self, self.home).epl(*words, **options)

    def ask(self, *words):
        return Folder(self, self.home).ask(*words)

    def fixes(self):
        return [fix for pattern in sorted(self.ask("list", "--all"), key=lambda p: p["id"]) for fix in pattern["fixes"]]

    def only_fix(self):
        (fix,) = self.fixes()
        return fix

    def files_holding(self, text):
        return [path.name for path in self.store.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]

    def processes(self, holding=b""):
        """Those that this sandbox started, known by a variable that only it sets."""
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                ours = f"VERDICT={self.env['VERDICT']}\0".encode() in (folder / "environ").read_bytes()
                if ours and holding in (folder / "cmdline").read_bytes():
                    found.append(int(folder.name))
        return found

    def monitors(self):
        return self.processes(b"epl_run.background\0/")

    def close(self):
        for terminal in self.terminals:
            terminal.close()
        for pid in self.processes():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)


class Folder:
    def __init__(self, sandbox, path):
        self.sandbox, self.path = sandbox, path

    def __truediv__(self, name):
        return self.path / name

    def inside(self, name):
        return Folder(self.sandbox, self.path / name)

    def write(self, files):
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.path / name).read_bytes().decode(errors="surrogateescape")

    def call(self, argv, env=None, input="", **options):
        environment = {key: value for key, value in (self.sandbox.env | (env or {})).items() if value is not None}
        return subprocess.run(
            argv,
            cwd=self.path,
            env=environment,
            input=input,
            capture_output=True,
            text=True,
            errors="surrogateescape",
            timeout=120,
            check=False,
            **options,
        )

    def start(self, *words, **options):
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        return subprocess.Popen([EPL, *words], cwd=self.path, env=self.sandbox.env, text=True, **streams)

    def sh(self, script):
        done = self.call(["bash", "-ec", script])
        assert done.returncode == 0, done.stderr
        return done.stdout

    def epl(self, *words, **options):
        done = self.call([EPL, *words], **options)
        assert "internal error" not in done.stderr, (self.sandbox.store / "epl.log").read_text()
        return done

    def ask(self, *words, **options):
        return json.loads(self.epl(*words, "--json", **options).stdout)

    def run(self, *command, **options):
        return self.epl("run", "--", *command, **options)

    def fails(self, *command, **options):
        done = self.run(*command, **options)
        assert done.returncode != 0, done.stdout
        return done.stderr

    def passes(self, *command, **options):
        done = self.run(*command, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stderr

    def fail_with(self, output, **options):
        Path(self.sandbox.env["VERDICT"]).write_text(output + "\n")
        return self.fails(*SCRIPTED, **options)

    def now_passes(self, **options):
        Path(self.sandbox.env["VERDICT"]).write_text("")
        return self.passes(*SCRIPTED, **options)

    def cycle(self, command, files):
        self.fails(*command)
        self.write(files)
        return self.passes(*command)

    def teach(self, output, files, **options):
        self.fail_with(output, **options)
        self.write(files)
        self.now_passes(**options)

    def copy(self, name):
        return Folder(self.sandbox, Path(shutil.copytree(self.path, self.sandbox.folder / name, symlinks=True)))

    def terminal(self, *argv, env=None):
        self.sandbox.terminals.append(Terminal(argv, self.path, self.sandbox.env | (env or {})))
        return self.sandbox.terminals[-1]


class Terminal:
    def __init__(self, argv, cwd, env):
        self.master, slave = os.openpty()
        termios.tcsetwinsize(slave, (24, 80))
        self.job = subprocess.Popen(
            argv,
            cwd=cwd,
            env=env,
            stdin=slave,
            stdout=slave,
            stderr=slave,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(slave)
        self.screen, self.cursor = "", 0
        self.signs_of_life = 0
        self.has_sign_up = False

    def type(self, keys):
        os.write(self.master, keys.encode())

    def expect(self, pattern):
        """Wait for the expression to show; return what came before it."""
        expression, deadline = re.compile(pattern), time.monotonic() + PATIENCE
        while not (found := expression.search(self.screen, self.cursor)):
            assert time.monotonic() < deadline, f"no {pattern!r} in {self.screen[self.cursor :]!r}"
            self.read()
        before, self.cursor = self.screen[self.cursor : found.start()], found.end()
        return before

    def finish(self):
        deadline = time.monotonic() + PATIENCE  # not `until`: its pause after every read would hold a flood back
        while self.job.poll() is None:
            assert time.monotonic() < deadline, "the command did not end"
            if not self.read():
                time.sleep(0.02)
        while self.read():
            pass
        return self.job.returncode

    def read(self):
        with contextlib.suppress(OSError):
            if select.select([self.master], [], [], 0.02)[0]:
                self.screen += self._without_sign_of_life(os.read(self.master, 65536).decode(errors="replace"))
                return True
        return False

    def _without_sign_of_life(self, text):
        """On a busy machine, epl draws and erases it during any command."""
        *befores, rest = re.split(r"epl: working, \d+ s\x08+", text)
        self.signs_of_life += len(befores)
        self.has_sign_up |= bool(befores)
        if self.has_sign_up and "\x1b[K" in rest:
            rest = rest.replace("\x1b[K", "", 1)
            self.has_sign_up = False
        return "".join(befores) + rest

    def close(self):
        os.close(self.master)
        self.job.kill()
        self.job.wait()


def fake_secret(prefix, length=36, alphabet="aB3dE5gH7jK9mN1pQ2sT4vW6yZ8"):
    """Built at run time, so that no scanner finds a secret in the repository."""
    return prefix + (alphabet * 9)[:length]


def in_namespace(project, script):
    """Run it where it may mount things and lower limits, for itself alone."""
    if project.call(["unshare", "-rm", "mount", "-t", "tmpfs", "probe", "/mnt"]).returncode:
        pytest.skip("this system allows no user namespace")
    return project.call(["unshare", "-rm", "bash", "-ec", script])


def use_git(sandbox, age):
    """Put a git first on the sandbox's PATH: the "system" one, a "new" one, or one as "old" as before May 2024."""
    system_git = shutil.which("git")
    tools = sandbox.project("tools")
    if age == "old":
        tools.write({"git": f'#!/bin/sh\nunset GIT_NO_LAZY_FETCH\nexec {system_git} "$@"\n'})
        (tools / "git").chmod(0o755)
    elif age == "new":
        (tools / "git").symlink_to(os.environ.get("EPL_TEST_NEW_GIT") or system_git)
    sandbox.env["PATH"] = f"{tools.path}:{sandbox.env['PATH']}"
    tools.sh("git config --global gc.autoDetach false")  # or a test's own commit leaves maintenance running
