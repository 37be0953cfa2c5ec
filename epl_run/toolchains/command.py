"""Reading a command's words by what its tool declares."""

import os

from epl_run.system import context
from epl_run.toolchains import tools
from epl_run.toolchains.tool import (
    LAUNCHES,
    OPTIONAL_NUMBER,
    SCRIPT,
    TARGETS,
    VALUE,
    VALUES,
    WORDS,
    Flags,
    Known,
)

# What these mean to any program that does not say otherwise.
_OF_ANY_TOOL = Flags(
    informs="--help --dry-run",
    cosmetic="--watch VERBOSE= NO_COLOR= FORCE_COLOR= PYTHONUNBUFFERED= PYTHONDONTWRITEBYTECODE=",
    narrows="SKIP*=* *_SKIP=* *_SKIP_*=* *TEST*=OFF *TEST*=0 *TEST*=no",
)
# A program that is given a value after one of these means something else by it, as `psql -h db` does.
_INFORM_WHEN_BARE = ("-h", "-V", "--version", "-version", "--list")
# What these most likely mean to a script.
_OF_ANY_SCRIPT = Flags(
    cosmetic="-q -v --quiet --silent --verbose --color --no-color --colour --failfast --keepdb --parallel=# --watch",
    informs="--help --dry-run --collect-only --listTests --showConfig --print-config",
    checks="--check",
    rewrites="--fix --write --update --updateSnapshot --snapshot-update",
)


class Flag:
    """One flag of a command, or one variable that is set for it."""

    def __init__(self, name: str, role: str, value: str | None = None) -> None:
        self.name = name  # the same for all of its spellings
        self.role = role
        self.value = value
        self.spelling = name
        self.is_value_apart = False  # whether the value was a word of its own
        self.is_known = True
        self.is_inherited = False  # whether it stood before the program, as a launcher's flag or a variable does

    @property
    def text(self) -> str:
        return self.name if self.value is None else f"{self.name}={self.value}"


class Command:
    """A command without whatever only starts it, with each word sorted by its meaning."""

    def __init__(self, words: list[str], cwd: str | None) -> None:
        self.program_word = words[0] if words else ""
        self.program = tools.program_named(self.program_word)
        self.arguments = words[1:]
        self.tool = tools.tool_of(self.program_word)
        self.job = self.tool.job
        self.settings: list[str] = []
        self.subcommand: list[str] = []
        self.operands: list[str] = []
        self.flags: list[Flag] = []
        self.script: str | None = None
        self.passed_on: list[str] = []  # what follows the script or `--`, or the command that this one launches
        self.given_cwd = cwd

    @property
    def cwd(self) -> str:
        return self.given_cwd or context.cwd()

    @property
    def folder(self) -> str:
        """Where it works, once flags such as `-C` are followed."""
        named = [flag.value or "" for flag in self.flags_that("folder")]
        return os.path.normpath(os.path.join(self.cwd, *named))

    @property
    def is_informational(self) -> bool:
        # To a program such as `rm`, "help" is only a name.
        commands = self.subcommand or (self.operands if self.job.operands != WORDS else [])
        return bool(self.flags_that("informs")) or commands[:1] == ["help"]

    @property
    def all_operands(self) -> list[str]:
        """The operands, with those that are given through a flag."""
        return self.operands + [flag.value for flag in self.flags_that("operand") if flag.value]

    def flags_that(self, *roles: str) -> list[Flag]:
        return [flag for flag in self.flags if flag.role in roles]

    def has(self, *names: str) -> bool:
        return any(flag.name in names for flag in self.flags)

    def values_of(self, *names: str) -> list[str]:
        return [flag.value for flag in self.flags if flag.name in names and flag.value is not None]

    def relative(self, word: str) -> str:
        """Return one spelling for a path, so that `./a.py` and `$PWD/a.py` are `a.py`."""
        if word.startswith("/"):
            try:
                word = word.removeprefix(f"{self.cwd}/")
            except OSError:  # the working folder has been deleted
                return word
        if word.startswith("./") or word.endswith("/"):
            return os.path.normpath(word)
        return word


def parse(argv: tuple[str, ...] | list[str], cwd: str | None = None) -> Command:
    words = list(argv)
    settings: list[str] = []
    inherited: list[Flag] = []
    while True:
        while words and is_assignment(words[0]):
            settings.append(words.pop(0))
        command = Command(words, cwd)
        reader = _Reader(command)
        reader.read()
        if not reader.has_launched:
            break
        if command.program == "sudo":
            settings.append("sudo")
        inherited += [flag for flag in command.flags if flag.role != "launches"]
        words = command.passed_on

    command.settings = settings
    for setting in settings:
        inherited += reader.variable_flags(setting)
    for flag in inherited:
        flag.is_inherited = True
    command.flags = inherited + command.flags
    return command


def is_assignment(word: str) -> bool:
    return "=" in word and word.partition("=")[0].isidentifier()


def _may_be_a_number(word: str) -> bool:
    """A typed line may hold `-j $(nproc)`."""
    return word.replace(".", "").isdigit() or word.startswith(("$", "`"))


class _Reader:
    """Takes a command's arguments one at a time, and fills the command in."""

    def __init__(self, command: Command) -> None:
        self.command = command
        self.words = list(command.arguments)
        self.tables = [command.job.flags, command.tool.flags, _OF_ANY_TOOL]
        self.has_launched = False

    def read(self) -> None:
        while self.words:
            word = self.words.pop(0)
            if word == "--":
                self.command.passed_on = self.command.passed_on or list(self.words)
            elif self._is_flag(word):
                self._read_flag(word)
            else:
                self._read_plain_word(word)

    def variable_flags(self, setting: str) -> list[Flag]:
        """Each word of the value is a flag, so that `CFLAGS="-g -Werror"` is seen to hold `-Werror`."""
        name, _, value = setting.partition("=")
        known = self._find(name) or Known(name, "options", VALUE)
        return [self._flag(known, name, word) for word in value.split() or [""]]

    def _is_flag(self, word: str) -> bool:
        picks_toolchain = word.startswith("+") and bool(self.command.tool.subcommands) and not self.command.subcommand
        return picks_toolchain or (word.startswith("-") and word != "-")

    def _read_plain_word(self, word: str) -> None:
        command = self.command
        if self._enter_subcommand(word):
            return
        if command.job.effect == LAUNCHES or command.flags_that("launches"):
            self._launch(word)
        elif command.job.operands == SCRIPT and command.script is None:
            command.script = word if command.subcommand else command.tool.aliases.get(word, word)
            command.passed_on = list(self.words)
            self._leave_the_rest_to_the_script()
        elif command.job.operands == TARGETS and "=" in word:
            command.flags += self.variable_flags(word)
        else:
            command.operands.append(word)

    def _launch(self, word: str) -> None:
        command = self.command
        is_duration = command.program == "timeout" and word[:1].isdigit()
        if is_duration or command.is_informational:
            command.operands.append(word)
            return
        command.passed_on = [word, *self.words]
        self.words = []
        self.has_launched = True

    def _leave_the_rest_to_the_script(self) -> None:
        self.tables = [self.command.job.flags, _OF_ANY_SCRIPT]

    def _enter_subcommand(self, word: str) -> bool:
        command = self.command
        tool = command.tool
        if command.operands or command.script is not None or not tool.subcommands:
            return False
        path = [*command.subcommand, word if command.subcommand else tool.aliases.get(word, word)]
        job = tool.subcommands.get(" ".join(path))
        if job:
            command.job = job
            self.tables = [job.flags, tool.flags, _OF_ANY_TOOL]
        is_unlisted = not command.subcommand and tool.job_prefix != "" and command.job.operands != SCRIPT
        if not job and not is_unlisted:
            return False
        command.subcommand = path
        return True

    def _read_flag(self, word: str) -> None:
        if self.command.tool.any_dashes and word.startswith("--") and word != "--help":
            word = word[1:]
        spelling, equals, value = word.partition("=")
        if spelling in self.command.tool.subcommands:  # a flag such as cmake's `--build` picks a job
            self._enter_subcommand(spelling)
        if known := self._find(spelling):
            self._add(known, spelling, value if equals else None)
        elif cluster := self._cluster(word):
            for known, spelling, glued in cluster:
                self._add(known, spelling, glued)
        else:
            self._add_unknown(word)

    def _cluster(self, word: str) -> list[tuple[Known, str, str | None]]:
        """Return the flags of `-sn` or `-xkfoo`, or none if one of the letters is unknown."""
        if word.startswith(("--", "+")) or self.command.tool.any_dashes:
            return []
        found: list[tuple[Known, str, str | None]] = []
        for position, letter in enumerate(word[1:], start=2):
            known = self._find(f"-{letter}")
            if not known:
                return []
            if known.takes:
                return [*found, (known, f"-{letter}", word[position:] or None)]
            found.append((known, f"-{letter}", None))
        return found

    def _add(self, known: Known, spelling: str, glued: str | None) -> None:
        values = self._take_values(known.takes) if glued is None else []
        if not values:
            self.command.flags.append(self._flag(known, spelling, glued))
        for value in values:
            flag = self._flag(known, spelling, value)
            flag.is_value_apart = True
            self.command.flags.append(flag)

    def _take_values(self, takes: str) -> list[str]:
        if takes == VALUE and self.words:
            return [self.words.pop(0)]
        values = []
        while takes and self._is_plain_word_next():
            if takes == OPTIONAL_NUMBER and not _may_be_a_number(self.words[0]):
                break
            values.append(self.words.pop(0))
            if takes != VALUES:
                break
        return values

    def _add_unknown(self, word: str) -> None:
        asks = word in _INFORM_WHEN_BARE and not self._is_plain_word_next()
        role = "informs" if asks else self.command.job.unknown_flags
        special_role = self._special_role(word)
        flag = Flag(word, special_role or role)
        flag.is_known = special_role is not None
        self.command.flags.append(flag)

    def _flag(self, known: Known, spelling: str, value: str | None) -> Flag:
        flag = Flag(known.name, known.role, value)
        flag.spelling = spelling
        flag.role = self._special_role(flag.text) or known.role
        return flag

    def _is_plain_word_next(self) -> bool:
        return bool(self.words) and not self.words[0].startswith("-")

    def _find(self, spelling: str) -> Known | None:
        for table in self.tables:
            if known := table.find(spelling):
                return known
        return None

    def _special_role(self, text: str) -> str | None:
        for table in self.tables:
            if role := table.special_role(text):
                return role
        return None
