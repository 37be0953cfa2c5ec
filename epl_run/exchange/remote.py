"""A branch of a git remote, read and written through a repository that lasts for one sync."""

import os
import shutil
from collections.abc import Mapping
from subprocess import CompletedProcess
from typing import NamedTuple

from epl_run import redact
from epl_run.changes import git
from epl_run.exchange import git_complaint
from epl_run.problems import BadUsage, Problem
from epl_run.system import clock, context, git_command

BRANCH = "epl-store"
MAX_BYTES = 1_000_000_000
_REF = f"refs/heads/{BRANCH}"
_SHA256_DIGITS = 64

# The user's settings say how to reach the remote. These others are meant for their projects, and would harm a sync.
_OVERRIDDEN_SETTINGS = (
    "gc.auto=0",
    "maintenance.auto=false",
    f"core.hooksPath={os.devnull}",
    # A newer git also takes hooks from its settings.
    "hook.reference-transaction.enabled=false",
    "hook.pre-push.enabled=false",
    "push.recurseSubmodules=no",  # with "only", git would push nothing and report success
    "push.pushOption=",  # a server that takes no options would refuse the push
    "push.negotiate=false",  # it costs a connection, and so perhaps a password
)


class Overtaken(Problem):
    """Another machine pushed first."""


class _File(NamedTuple):
    blob_id: str
    size: int


def checked_address(given: str) -> str:
    """Return an address that can be remembered: a URL as it is, and a path made absolute."""
    if redact.mask(given) != given:
        raise BadUsage("that address holds a secret, which epl will not store; use SSH or a git credential helper")
    before_slash, _, _ = given.partition("/")
    is_url = ":" in before_slash and not os.path.exists(given)
    if is_url:
        return given
    return context.absolute(context.expand_home(given))


class Remote:
    """The repository is made in `folder`, which the caller removes."""

    def __init__(self, address: str, folder: str) -> None:
        self.address = address
        self.folder = folder
        self.head: str | None = None  # the commit that was fetched
        self._hash = ""  # the repository's, which has to be the remote's
        self._refused_heads: set[str | None] = set()
        self._use_hash("sha1")

    def fetch(self) -> dict[str, bytes]:
        """Return every file of the branch by its path. There are none if the branch does not exist yet."""
        listed_head = self._listed_head()
        if listed_head is None:
            self.head = None
            return {}
        self._use_hash("sha256" if len(listed_head) == _SHA256_DIGITS else "sha1")
        self._git("fetch", "--quiet", "--depth=1", "--no-tags", "--", self.address, _REF)
        self.head = self._git("rev-parse", "FETCH_HEAD").decode().strip()
        return self._read(self._files_in(self.head))

    def push(self, changes: Mapping[str, bytes | None]) -> None:
        """Push one commit on top of what was fetched. None deletes a file."""
        done = self._commit_and_push(changes)
        # With no branch to go by, only a push tells the remote's hash.
        if self.head is None and git_complaint.wants_another_hash(done):
            self._use_hash("sha256")
            done = self._commit_and_push(changes)
        if done.returncode == 0:
            return

        # A lock that was left behind reads like a lost race, but then the branch does not move.
        if git_complaint.may_have_lost_a_race(done) and self.head not in self._refused_heads:
            self._refused_heads.add(self.head)
            raise Overtaken("other machines kept pushing first; your store is whole, so run `epl sync` again")
        raise self._problem("push to", done)

    def _use_hash(self, name: str) -> None:
        """Make the repository, anew if it has another hash."""
        if name != self._hash:
            shutil.rmtree(f"{self.folder}/.git", ignore_errors=True)
            self._hash = name
            self._git("init", "--quiet", "--template=")

    def _listed_head(self) -> str | None:
        listing = self._git("ls-remote", "--", self.address, _REF)
        for line in listing.decode(errors="replace").splitlines():
            commit, _, reference = line.partition("\t")
            if reference == _REF:
                return commit
        return None

    def _files_in(self, commit: str) -> dict[str, _File]:
        listing = os.fsdecode(self._git("ls-tree", "-r", "-l", "-z", commit))
        *records, _ = listing.split("\0")
        files = {}
        for record in records:
            about, _, path = record.partition("\t")
            _mode, kind, blob_id, size = about.split()
            if kind == "blob":
                files[path] = _File(blob_id, int(size))
        return files

    def _read(self, files: Mapping[str, _File]) -> dict[str, bytes]:
        if sum(file.size for file in files.values()) > MAX_BYTES:
            raise Problem(f"the branch {BRANCH} holds more than the limit of {MAX_BYTES:,} bytes")
        data_by_id = git.contents(self.folder, [file.blob_id for file in files.values()])
        data_by_path = {}
        for path, file in files.items():
            if file.blob_id not in data_by_id:
                raise Problem(f"git could not read the branch {BRANCH}; run `epl sync` again")
            data_by_path[path] = data_by_id[file.blob_id]
        return data_by_path

    def _commit_and_push(self, changes: Mapping[str, bytes | None]) -> CompletedProcess[bytes]:
        self._git("fast-import", "--quiet", "--force", given=self._commit_script(changes))
        options = ["--porcelain", "--no-verify"]
        if git_command.ask(self.folder, "config", "--type=bool", "push.gpgSign") == b"true\n":
            options.append("--signed=if-asked")  # most servers take no signed push, and a few take no other
        return self._run("push", *options, "--", self.address, f"{_REF}:{_REF}")

    def _commit_script(self, changes: Mapping[str, bytes | None]) -> bytes:
        """Return the commit in the language of `git fast-import`."""
        script = [
            f"commit {_REF}\n".encode(),
            f"committer epl <epl@localhost> {int(clock.now())} +0000\n".encode(),
            _data_command(b"Sync"),
        ]
        if self.head:
            script.append(f"from {self.head}\n".encode())
        for path, data in changes.items():
            if data is None:
                script.append(f"D {path}\n".encode())
            else:
                script.append(f"M 644 inline {path}\n".encode())
                script.append(_data_command(data))
        return b"".join(script)

    def _git(self, *words: str, given: bytes = b"") -> bytes:
        done = self._run(*words, given=given)
        if done.returncode != 0:
            raise self._problem("read", done)
        return done.stdout

    def _run(self, *words: str, given: bytes = b"") -> CompletedProcess[bytes]:
        options = [word for setting in _OVERRIDDEN_SETTINGS for word in ("-c", setting)]
        variables = {
            "LC_ALL": "C",  # its messages are searched for English words
            "GIT_DEFAULT_HASH": self._hash,  # an older git would refuse `init --object-format`
        }
        if not os.isatty(0):
            variables["GIT_TERMINAL_PROMPT"] = "0"
        try:
            return git_command.run(self.folder, *options, *words, variables=variables, given=given)
        except FileNotFoundError:
            raise Problem("sync needs git, which is not installed") from None

    def _problem(self, action: str, done: CompletedProcess[bytes]) -> Problem:
        return Problem(
            f"cannot {action} {self.address} ({git_complaint.cause(done)}). Your store is whole;"
            " check the address and your access, then run `epl sync` again"
        )


def _data_command(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)
