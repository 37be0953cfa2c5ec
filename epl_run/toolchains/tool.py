"""The terms in which each file of `tools/` describes a tool. docs/toolchains.md explains them with examples."""

from collections.abc import Callable

# What a job does.
LOOKS = "looks"
CHECKS = "checks"  # runs tests, a linter or another check
COMPILES = "compiles"  # builds afresh what it is given, so running it again mends nothing
BUILDS = "builds"  # brings a build up to date
CHANGES = "changes"
BY_NAME = "by name"  # the name of the script or target says which of these it does
AS_ITS_PARTS = "as its parts"  # the commands that it stands for say
LAUNCHES = "launches"  # only starts the command that follows

# What a job's operands are.
EXACT = "exact"  # nothing is known of them, so only the same ones cover
WORDS = "words"  # things to act on; one more may be the fix
PATHS = "paths"  # files and folders to check; with none, the working folder
FILTERS = "filters"  # parts of the names of tests; with none, all tests
TARGETS = "targets"  # things to make
SCRIPT = "script"  # the first is a script, and all that follows belongs to it
IGNORED = "ignored"  # it takes none, so those of a job that includes it say nothing

# How a flag takes its value, by the end of its entry.
VALUE = "="
OPTIONAL_VALUE = "=?"
OPTIONAL_NUMBER = "=#"
VALUES = "=+"
_ENDINGS = (VALUE, OPTIONAL_VALUE, OPTIONAL_NUMBER, VALUES)

# In `bare_with`: the command ends before any operand.
NO_OPERAND = ""


class Known:
    """One flag as its tool declares it."""

    def __init__(self, name: str, role: str, takes: str) -> None:
        self.name = name  # its first spelling
        self.role = role
        self.takes = takes  # one of the endings, or "" for a switch


class Flags:
    """Flags by role, as words: `-q|--quiet` is a switch with two spellings, and `-k=` takes a value.

    An entry with a star or a value, such as `-Wno-*` or `-D=skipTests`, gives just those flags another role.
    A name with no dash, such as `TOXENV=`, is a variable.
    """

    def __init__(
        self,
        *,
        cosmetic: str = "",  # change nothing that decides the result
        options: str = "",  # change how it runs, so adding or dropping one may be the fix
        enables: str = "",  # adding one may be the fix, but dropping one leaves something out
        widens: str = "",  # take in more, or are stricter
        narrows: str = "",  # leave something out
        silences: str = "",  # let it pass in spite of a fault
        selects: str = "",  # each adds a part to the run; with none, all parts run
        differs: str = "",  # make it another run, neither wider nor narrower
        folder: str = "",  # say where it works
        package: str = "",  # pick members of a workspace, which the tool's `places` compares
        operand: str = "",  # their values count as operands
        informs: str = "",  # make it print something instead of doing its job
        checks: str = "",  # make it check instead of change
        rewrites: str = "",  # make it change something
        launches: str = "",  # the rest of the line is the real command
    ) -> None:
        self._entries = {
            "cosmetic": cosmetic, "options": options, "enables": enables, "widens": widens, "narrows": narrows,
            "silences": silences, "selects": selects, "differs": differs, "folder": folder, "operand": operand,
            "informs": informs, "checks": checks, "rewrites": rewrites, "launches": launches, "package": package,
        }  # fmt: skip
        self._by_spelling: dict[str, Known] = {}
        self._patterns: list[tuple[str, str]] = []

    def find(self, spelling: str) -> Known | None:
        self._read_entries()
        return self._by_spelling.get(_plain(spelling))

    def special_role(self, text: str) -> str | None:
        """Return the role of the first entry with a star or a value that fits a flag such as `-D=skipTests`."""
        self._read_entries()
        for pattern, role in self._patterns:
            if _fits(pattern, text):
                return role
        return None

    def has_role(self, role: str) -> bool:
        return bool(self._entries[role])

    def spellings_with_values(self) -> list[str]:
        """Return the flags that take the next word as their value."""
        entries = " ".join(self._entries.values()).split()
        with_values = [
            entry.removesuffix(VALUE) for entry in entries if entry.startswith("-") and entry.endswith(VALUE)
        ]
        return [spelling for entry in with_values for spelling in entry.split("|")]

    def _read_entries(self) -> None:
        """This waits for the first flag, since most of a tool's jobs are not the one that runs."""
        if self._by_spelling or self._patterns:
            return
        for role, entries in self._entries.items():
            for entry in entries.split():
                self._add(entry, role)

    def _add(self, entry: str, role: str) -> None:
        spellings, equals, value = entry.partition("=")
        takes = equals + value
        if "*" in entry or takes not in ("", *_ENDINGS):
            self._patterns.append((entry, role))
            return
        known = Known(spellings.partition("|")[0], role, takes)
        for spelling in spellings.split("|"):
            self._by_spelling[_plain(spelling)] = known


NO_FLAGS = Flags()


class Job:
    """What a tool does when it is given one subcommand, or none."""

    def __init__(
        self,
        effect: str,
        operands: str = EXACT,
        flags: Flags = NO_FLAGS,
        *,
        unknown_flags: str = "differs",  # the role of a flag that is not declared
        covers: str = "",  # the subcommands whose work this one does too
        default: str = "",  # the operand that is meant when none is given
        includes: Callable[[str, str], bool] | None = None,  # whether one operand takes in another
        changes_with: int | None = None,  # given this many operands, it changes something
        judge: Callable[..., str | None] | None = None,  # the effect of a Command, where flags alone do not say
        moves_work: bool = False,  # whether all that it changes shows in git's diff or reflog
    ) -> None:
        self.effect = effect
        self.operands = operands
        self.flags = flags
        self.unknown_flags = unknown_flags
        self.covers = covers.split()
        self.default = default
        self.includes = includes
        self.changes_with = changes_with
        self.judge = judge
        self.moves_work = moves_work


UNKNOWN_JOB = Job(BY_NAME)
LOOKING = Job(LOOKS)
CHECKING = Job(CHECKS)
CHANGING = Job(CHANGES, WORDS, unknown_flags="options")


class Phrases:
    """Regular expressions for what a test runner prints. `^` and `$` match at each line."""

    def __init__(
        self,
        *,
        none_ran: str = "",  # the run, or one package of it, had no tests
        some_ran: str = "",  # it overrules `none_ran`
        status_if_none_ran: int | None = None,
        skipped: str = "",  # some test was left out
        passed: str = "",  # one test passed: the group `test`, and perhaps `file`
        passed_tests: Callable[[str], list[tuple[str, str]]] | None = None,  # for names that span lines
        test_files: str = "",  # the names of files of tests, if an error may be placed in another file
        selects: Callable[..., bool] | None = None,  # whether a Command surely runs a test of a file
    ) -> None:
        self.none_ran = none_ran
        self.some_ran = some_ran
        self.status_if_none_ran = status_if_none_ran
        self.skipped = skipped
        self.passed = passed
        self.passed_tests = passed_tests
        self.test_files = test_files
        self.selects = selects


class Tool:
    """One or more programs whose command lines mean the same. The functions are each given a Command."""

    def __init__(
        self,
        programs: str,
        job: Job = UNKNOWN_JOB,  # with no subcommand, or one that is not listed
        flags: Flags = NO_FLAGS,  # those of every job
        *,
        subcommands: dict[str, Job] | None = None,  # a key is a list such as "install, i, pip install"
        aliases: dict[str, str] | None = None,  # short spellings of subcommands
        job_prefix: str | None = None,  # what stands before the subcommand in a job's name; "" for no subcommand
        takes_in: dict[str, str] | None = None,  # for a flag such as `--all-features`, the flags that it includes
        manifests: str = "",  # the files that mark a package, which it looks for upwards
        any_dashes: bool = False,  # whether `-run` and `--run` are one flag, so that none cluster
        wrapped: str = "",  # the programs that the shell hook wraps by default
        wrapped_with: str = "",  # if it wraps only some subcommands, those, as in "build, compose up"
        unwrapped_with: str = "",  # flags and subcommands that it wraps only if the user has listed the program
        bare_with: str = "",  # those that it never wraps, since they open a prompt or only inform
        has_repl: bool = False,  # whether it opens a prompt when it is given no operand
        looked_behind: str = "",  # the launchers that it wraps if it would wrap what they start
        stands_for: Callable[..., list[tuple[list[str], str]]] | None = None,  # the commands it runs, and where
        started_by: str = "",  # the programs whose commands may stand for its own
        places: Callable[..., list[str]] | None = None,  # the packages that it works on, as `root::member`
        leaves_out: Callable[..., bool] | None = None,  # whether its settings keep a pass from a failed Command
        phrases: Phrases | None = None,
    ) -> None:
        self.programs = programs.split()
        self.job = job
        self.flags = flags
        self.subcommands = {name: job for names, job in (subcommands or {}).items() for name in names.split(", ")}
        self.aliases = aliases or {}
        self.job_prefix = job_prefix
        self.takes_in = takes_in or {}
        self.manifests = manifests.split()
        self.any_dashes = any_dashes
        self.wrapped = wrapped.split()
        self.wrapped_with = _listed_in(wrapped_with)
        self.unwrapped_with = _listed_in(unwrapped_with)
        self.bare_with = _listed_in(bare_with)
        if has_repl:
            self.bare_with.append(NO_OPERAND)
        self.looked_behind = looked_behind.split()
        self.stands_for = stands_for
        self.started_by = started_by.split()
        self.places = places
        self.leaves_out = leaves_out
        self.phrases = phrases


def _listed_in(text: str) -> list[str]:
    return text.split(", ") if text else []


def _plain(spelling: str) -> str:
    """Many tools take both `--maxWorkers` and `--max-workers`."""
    if spelling.startswith("--"):
        return "--" + spelling.replace("-", "").lower()
    return spelling


def _fits(pattern: str, text: str) -> bool:
    first, star, rest = pattern.partition("*")
    if not star:
        return text == pattern
    if not text.startswith(first):
        return False
    return any(_fits(rest, text[start:]) for start in range(len(first), len(text) + 1))
