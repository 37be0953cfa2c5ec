"""The warnings of gcc, clang and clang-tidy, whether or not `-Werror` has made errors of them."""

import os
import re
from collections.abc import Iterator
from functools import cached_property

from epl_run.diagnostics.log import FILE, Finding, Log
from epl_run.model import Place

# Other tools borrow the format, and even the flags.
_ENDING = r"\.(?:[chCH]|cc|hh|[chit]pp|[ch]xx|c\+\+|inl|tcc)"
# Example: main.c:6:9: warning: unused variable 'spare' [-Wunused-variable]
# Example: main.c:1:10: fatal error: shop.h: No such file or directory
# Near miss: main.c:6:9: note: declared here
# Near miss: Main.hs:3:1: warning: [GHC-66111] [-Wunused-imports]
_DIAGNOSTIC = (
    rf"(?P<file>{FILE}{_ENDING}):(?P<line>\d{{1,9}}):(?:\d+:)? (?P<level>warning|(?:fatal )?error): "
    r"(?P<message>.*?)(?: \[(?P<names>[\w#+=.,-]+)\])?$"
)
# Example: -Wformat=
# Example: -Werror=implicit-fallthrough=
# Example: -Werror,-Wunused-variable
# Example: -Wshadow=local
# Near miss: -fpermissive
_FLAG = r"^(?:(?P<promoted>-Werror=|-Werror,-W)|-W)(?P<name>[\w#+-]+)"
# Example: clang-analyzer-core.NullDereference
# Near miss: unused
_TIDY_CHECK = r"^[a-z]+-[\w.+-]+$"
_PROMOTED_BY_TIDY = "-warnings-as-errors"
_RELAYED_BY_TIDY = "clang-diagnostic-"
# The checks of these modules are mostly other names for a check of another module.
_MODULES_OF_ALIASES = ("cert-", "hicpp-", "cppcoreguidelines-", "google-", "llvm-", "fuchsia-")

# Example: 1 warning and 2 errors generated.
_CLANG_SUMMARY = r"(?P<first>\d{1,9}) (?:warning|error)s?(?: and (?P<second>\d{1,9}) errors?)? generated\.$"
# Example: cart.c: In function 'cart':
# Example: cart.c: At top level:
_GCC_HEADING = r"(?m)^\S+: (?:In [a-z ]+ '|At top level:|At global scope:)"
# gcc spreads some warnings over several places, and indents the message at all but the first.
# Example:   'int Cart::first'
# Example: 'Cart::second' will be initialized after
# Near miss:   when initialized here
_PART_OF_ANOTHER = r"^ (?! when initialized here)|will be initialized after$"
# Example: make[1]: Entering directory '/shop/lib'
# Example: ninja: Entering directory `build'
_FOLDER_CHANGE = r"\S+: (?P<verb>Entering|Leaving) directory [`'](?P<folder>.+)'$"


def read(log: Log) -> Iterator[Finding]:
    """Yield each warning with its flag or check as the code, and each plain error with no code.

    A finding's places are the paths that its one file may have, the likeliest first.
    """
    diagnostics = dict(log.matches(_DIAGNOSTIC, hint=": "))
    compilers = _Compilers(log, list(diagnostics))
    folder_changes = dict(log.matches(_FOLDER_CHANGE, hint=" directory "))
    open_folders: list[str] = []
    for index in sorted(diagnostics | folder_changes):
        if index in folder_changes:
            _follow(folder_changes[index], open_folders)
        elif finding := _finding(index, diagnostics[index], compilers):
            yield finding._replace(places=_places(diagnostics[index], open_folders))


class _Compilers:
    """Which compiler printed each diagnostic. The command does not tell, as `cc` and even `gcc` may be clang."""

    def __init__(self, log: Log, diagnostics: list[int]) -> None:
        self._log = log
        self._diagnostics = set(diagnostics)
        self._summaries = dict(log.matches(_CLANG_SUMMARY, hint=" generated."))
        self._gcc_ran = re.search(_GCC_HEADING, log.text) is not None

    def name_at(self, index: int) -> str:
        if not self._summaries:
            return "gcc"
        if not self._gcc_ran or index in self._counted_by_clang:
            return "clang"
        return "gcc"

    @cached_property
    def _counted_by_clang(self) -> set[int]:
        """clang ends with a count of the diagnostics above. clang-tidy starts with one, which follows no source."""
        counted = set()
        left_to_count = 0
        for index in sorted(self._diagnostics | set(self._summaries), reverse=True):
            if summary := self._summaries.get(index):
                follows_source = self._log.line(index - 1).startswith((" ", "^", "~"))
                left_to_count = int(summary["first"]) + int(summary["second"] or 0) if follows_source else 0
            elif left_to_count:
                counted.add(index)
                left_to_count -= 1
        return counted


def _finding(index: int, diagnostic: re.Match[str], compilers: _Compilers) -> Finding | None:
    message = diagnostic["message"]
    names = diagnostic["names"] or ""
    is_warning = diagnostic["level"] == "warning"
    finding = Finding(at=index, message=message.strip(), category="lint", tool=compilers.name_at(index))

    flag = re.match(_FLAG, names)
    if flag and (is_warning or flag["promoted"]):
        if re.search(_PART_OF_ANOTHER, message):
            return None
        return finding._replace(code=f"-W{flag['name']}")
    checks = [name for name in names.split(",") if re.match(_TIDY_CHECK, name)]
    if checks and (is_warning or names.endswith(_PROMOTED_BY_TIDY)):
        return _from_tidy(finding, checks)
    if is_warning:  # it has no name to be counted under
        return None
    return finding._replace(category="build")


def _from_tidy(finding: Finding, checks: list[str]) -> Finding:
    originals = [check for check in checks if not check.startswith(_MODULES_OF_ALIASES)]
    check = (originals or checks)[0]
    if check.startswith(_RELAYED_BY_TIDY):  # clang's own warning, and so no second opinion
        return finding._replace(code=f"-W{check.removeprefix(_RELAYED_BY_TIDY)}", tool="clang")
    return finding._replace(code=check, tool="clang-tidy")


def _follow(change: re.Match[str], open_folders: list[str]) -> None:
    """Under `make -j`, folders are left in any order."""
    if change["verb"] == "Entering":
        open_folders.append(change["folder"])
    elif change["folder"] in open_folders:
        open_folders.remove(change["folder"])


def _places(diagnostic: re.Match[str], open_folders: list[str]) -> tuple[Place, ...]:
    file = diagnostic["file"].strip()
    paths = [os.path.join(folder, file) for folder in reversed(open_folders)]
    return tuple(Place(path, int(diagnostic["line"])) for path in dict.fromkeys([*paths, file]))
