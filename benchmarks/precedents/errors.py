"""The errors in a checker's output, and which of them are new."""

import re
from collections import Counter
from dataclasses import dataclass

# Stands for the scratch clone's folder, which differs between `find` and `run`.
ROOT = "<root>"

# "a.py:3: error: ...", "a.ts(3,1): error ..." or "./a.go:3:1: ..."
_ERROR_LINE = re.compile(r"(?:\./)?(\S+?)(?::(\d+): error:|\((\d+),\d+\): error|:(\d+):\d+:) (.*)")
_FRAME = re.compile(rf'File "{ROOT}/(.+)", line (\d+)')


@dataclass
class Error:
    path: str
    line: int
    message: str
    text: str  # as printed, with its notes
    is_traceback: bool = False

    @property
    def identity(self) -> tuple[str, str]:
        """An edit shifts lines, so their numbers do not count."""
        return self.path, re.sub(r"\bline \d+|:\d+:\d+", "", self.message)


def read_errors(output: str) -> list[Error]:
    errors: list[Error] = []
    for line in output.splitlines():
        if match := _ERROR_LINE.fullmatch(line):
            number = int(match[2] or match[3] or match[4])
            errors.append(Error(match[1], number, match[5], f"{line}\n"))
        elif errors and _continues(errors[-1], line):
            errors[-1].text += f"{line}\n"
    return errors


def read_traceback(output: str) -> Error:
    frames = _FRAME.findall(output)
    path, line = frames[-1] if frames else ("", "0")
    message = output.strip().rpartition("\n")[2]
    return Error(path, int(line), message, output, is_traceback=True)


def new_errors(errors: list[Error], known: list[Error]) -> list[Error]:
    allowed = Counter(error.identity for error in known)
    new = []
    for error in errors:
        if allowed[error.identity]:
            allowed[error.identity] -= 1
        else:
            new.append(error)
    return new


def _continues(error: Error, line: str) -> bool:
    is_its_note = line.startswith(f"{error.path}:{error.line}: note:")
    return is_its_note or line.startswith((" ", "\t"))
