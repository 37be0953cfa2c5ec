"""The records that pass between epl's parts.

They are named tuples because importing dataclasses costs as much as starting Python.
Defaults are shared between records, so a change always goes through _replace.
"""

from typing import Any, Literal, NamedTuple, get_args

Category = Literal["build", "runtime", "type", "test", "lint", "environment", "git", "network"]
CATEGORIES: tuple[Category, ...] = get_args(Category)
Confidence = Literal["highest", "high", "medium", "low"]
# What the wording of two errors says of their causes.
Kinship = Literal["same", "other names", "similar", "other cause"]
Voice = Literal["fix", "hint"]
Source = Literal["learned", "typed", "imported", "project", "repository"]
# "arguments" is a changed command line, and "history" a pull, rebase or reset.
FixKind = Literal["change", "arguments", "history"]
# A count for each machine, so that two stores merge without counting anything twice.
Tally = dict[str, int]
Json = dict[str, Any]


class Place(NamedTuple):
    file: str
    line: int | None = None
    column: int | None = None


class Error(NamedTuple):
    """One thing that went wrong. Paths are relative to the project."""

    message: str
    code: str | None = None
    category: Category = "runtime"
    file: str | None = None
    line: int | None = None
    column: int | None = None
    test: str | None = None
    tool: str | None = None
    stack: tuple[Place, ...] = ()
    source: str = ""  # the line at fault
    context: str = ""  # the lines around it
    details: str = ""  # what else the tool said of it: labels, notes and hints


class PlacedCommand(NamedTuple):
    line: str
    folder: str | None  # within the project: "" is its root, and None is not known

    @classmethod
    def from_stored(cls, line: str, folder: str) -> "PlacedCommand":
        """A stored folder is untrusted, so one that is no plain path within a project counts as not known."""
        names = [name for name in folder.split("/") if name not in ("", ".")]
        if not folder or folder.startswith("/") or ".." in names or not folder.isprintable():
            return cls(line, None)
        return cls(line, "/".join(names))

    @property
    def stored_folder(self) -> str:
        if self.folder is None:
            return ""
        return self.folder or "."


class Fix(NamedTuple):
    """One way in which an error was mended. The field names are keys of the pattern's file."""

    summary: str
    number: int = 0  # within its pattern on this machine: the 2 of err-001.2
    uid: str = ""  # the same on every machine
    example: str = ""
    kind: FixKind = "change"
    source: Source = "typed"
    learned_at: str | None = None
    project: str | None = None
    project_id: str | None = None
    project_origin: str | None = None  # a hash of the address that it was cloned from
    project_path: str | None = None
    local_only: bool = False  # so that it stays private when its project moves, or it is exported
    folder: str = ""  # where the command ran, within the project
    command: tuple[str, ...] = ()  # the words of the command that failed
    files: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()  # the command lines that are part of the fix
    # Where each of those ran, within the project: "." is its root, and "" is not known. Older fixes have none.
    command_folders: tuple[str, ...] = ()
    base_commit: str = ""  # the one that was checked out at the failure
    commit_subject: str = ""  # of the commit that made the fix, once that has been found
    tried: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    proven: bool = False  # by `epl minimize`
    command_keeps_running: bool = False  # so that it cannot be run again for a result
    name_was_local: bool | None = None  # whether another file of the project held the error's name
    rejected_for: tuple[str, ...] = ()  # error messages
    # The fixes of its cycle, itself too, in the order in which they were needed. Each is "pattern's uid.fix's uid".
    learned_with: tuple[str, ...] = ()
    imports: tuple[str, ...] = ()  # the statements that gave the diff's lines their names
    diff: str = ""
    full_diff: str = ""  # every change of the cycle, where that is more than the fix
    worked: Tally = {}
    failed: Tally = {}
    error: Error | None = None  # the error that it mended, with its own names and place
    extra: Json = {}  # keys of the file that epl does not know

    @property
    def placed_commands(self) -> tuple[PlacedCommand, ...]:
        """If a hand has left the two lists with different lengths, no folder is known."""
        if len(self.command_folders) != len(self.commands):
            return tuple(PlacedCommand(line, None) for line in self.commands)
        return tuple(map(PlacedCommand.from_stored, self.commands, self.command_folders))

    def with_commands(self, lines: tuple[str, ...]) -> "Fix":
        """Return the fix with these commands. Only one that it had already has a folder."""
        known = {command.line: command.stored_folder for command in self.placed_commands}
        folders = tuple(known.get(line, "") for line in lines)
        return self._replace(commands=lines, command_folders=folders if any(folders) else ())


class Pattern(NamedTuple):
    """An error that has been met, with its fixes. The field names are keys of its file."""

    id: str = ""  # its handle on this machine, such as err-001
    uid: str = ""  # the same on every machine
    category: Category = "runtime"
    error_normalized: str = ""
    error_raw_example: str = ""
    error_code: str | None = None
    scope: str | None = None  # the test or command, for an error that says too little by itself
    command: str | None = None
    file_types: tuple[str, ...] = ()
    language: str | None = None
    framework: str | None = None
    first_seen: str | None = None
    last_seen: str | None = None
    tags: tuple[str, ...] = ()
    project_path: str | None = None  # where it was first met
    local_only: bool = False
    archived: bool = False
    merged_uids: tuple[str, ...] = ()  # of the patterns that were merged into this one
    seen: Tally = {}
    went_away: Tally = {}
    fixes: tuple[Fix, ...] = ()
    extra: Json = {}  # keys of the file that epl does not know

    @property
    def occurrence_count(self) -> int:
        return total(self.seen)

    @property
    def uids(self) -> tuple[str, ...]:
        return (self.uid, *self.merged_uids)

    @property
    def usual_fix(self) -> Fix | None:
        """The fix with the best record; of equals, the latest."""
        return max(self.fixes, key=_rank, default=None)

    def error_of(self, fix: Fix) -> Error:
        """Return the error that a fix mended. A typed or imported fix has only its pattern's."""
        return fix.error or Error(self.error_raw_example or self.error_normalized)

    def fix_id(self, fix: Fix) -> str:
        if fix.source == "repository" and self.id.startswith(
            "git-"
        ):  # a commit stands for both the pattern and its one fix
            return self.id
        return f"{self.id}.{fix.number}"

    def with_fix(self, fix: Fix) -> "Pattern":
        """Return this pattern with the fix added, or put in place of its earlier self, whose number it keeps."""
        is_new = all(old.uid != fix.uid for old in self.fixes)
        if is_new:
            highest = max((old.number for old in self.fixes), default=0)
            return self._replace(fixes=(*self.fixes, fix._replace(number=highest + 1)))

        fixes = []
        for old in self.fixes:
            if old.uid == fix.uid:
                fixes.append(fix._replace(number=old.number))
            else:
                fixes.append(old)
        return self._replace(fixes=tuple(fixes))


class Suggestion(NamedTuple):
    """A stored fix that may mend an error at hand."""

    pattern: Pattern
    fix: Fix
    error: Error  # the error at hand that it answers
    confidence: Confidence
    matched_on: str
    score: float = 0
    learned_for: str | None = None  # the other name, if it was learned for one
    kinship: Kinship = "similar"
    # What the check found:
    shown: Voice | None = None  # how a run tells of it, if at all
    doubt: str | None = None  # why it is not shown as a fix, or has no patch
    patch: str | None = None  # the checked diff for here
    commands: tuple[str, ...] = ()  # the checked commands for here, as typed where the failing command ran
    placed_commands: tuple[PlacedCommand, ...] = ()  # the same, each in its own folder
    warning: str | None = None  # what they would destroy here, or that they use sudo
    is_withheld: bool = False  # whether they destroy too much for `epl apply` to run any of them
    is_guess: bool = False  # whether a command installs a package that only the error's text names
    is_promised: bool = False  # whether "Try: epl apply" may be printed
    is_tools_own: bool = False  # whether the tool that failed has itself printed this fix

    @property
    def fix_id(self) -> str:
        return self.pattern.fix_id(self.fix)

    @property
    def is_adapted(self) -> bool:
        return bool(self.patch or self.commands)

    @property
    def has_a_plan(self) -> bool:
        """Whether the check found something to do, be it only commands that have no sure folder."""
        return self.is_adapted or self.is_withheld


class Told(NamedTuple):
    """What a run said of a suggestion, with digests by which its patch is known again."""

    fix_id: str
    error: int  # its position among the run's errors
    voice: Voice | None = None
    is_tools_own: bool = False
    plan: str = ""  # of the patch and the commands together
    edits: tuple[str, ...] = ()  # of each changed line, and each command
    files: dict[str, str] = {}  # of each file that the patch changes, by its path


class Landmark(NamedTuple):
    """Digests of the masked lines around a place, by which it is found again after lines have moved."""

    place: Place
    digests: tuple[str, ...]
    position: int  # of the place's own line among them


class RoundFacts(NamedTuple):
    """What a later round must show, to pass one that failed. docs/rounds.md gives the rules."""

    watcher: str = ""  # the known tool whose all-clear counts
    request: str = ""  # a digest of the request that the error came on
    printed: tuple[int, ...] = ()  # a digest of each line before the error
    files: tuple[str, ...] = ()  # those of the project that its output names
    tests_run: int = 0
    tests_left_out: int = 0
    outputs: tuple[str, ...] = ()  # the files that the command has been seen to write


class Program(NamedTuple):
    path: str  # where it was found on PATH
    real_path: str
    stamp: str  # changes when the file is replaced


class Setup(NamedTuple):
    """The interpreters and compilers that a run could reach."""

    programs: dict[str, Program]
    managers: dict[str, str]  # the variables that name a virtualenv or a version, with their values


class Run(NamedTuple):
    """One run of a command, or one round of a command that keeps running. It is masked, with what was read from it."""

    command: tuple[str, ...]
    cwd: str
    started: float
    seconds: float = 0
    exit_code: int | None = None
    started_ns: int = 0  # by the clock that stamps files
    estimate: float | None = None
    variables: dict[str, int] = {}  # a short digest of each value in its environment, by name
    errors: tuple[Error, ...] = ()
    shown: tuple[str, ...] = ()  # the ids of the fixes that were shown as fixes
    told: tuple[Told, ...] = ()
    landmarks: tuple[Landmark, ...] = ()
    round: RoundFacts | None = None
    setup: Setup | None = None  # of a failure that has a pass to be compared with
    precedent: Pattern | None = None  # a fix that was found for it in git's history
    was_quiet: bool = False  # so that nothing was looked up for it

    @property
    def request(self) -> str:
        return self.round.request if self.round else ""


def _rank(fix: Fix) -> tuple[int, str, int]:
    net_successes = total(fix.worked) - total(fix.failed)
    return net_successes, fix.learned_at or "", fix.number


def total(tally: Tally) -> int:
    return sum(tally.values())


def increment(tally: Tally, machine: str) -> Tally:
    return tally | {machine: tally.get(machine, 0) + 1}
