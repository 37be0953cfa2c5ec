"""Whether a run is worth reading for findings. Every passing run asks, so this imports next to nothing."""

from epl_run.kb.last_look import LastLook

LINTERS = ("ruff", "eslint", "golangci-lint", "tflint")
SCANNERS = ("bandit", "gosec", "npm_audit", "tfsec")
TEST_RUNNERS = ("pytest", "go", "vitest")
TOOLS = (*LINTERS, *SCANNERS, *TEST_RUNNERS)
# `kb.checkers` takes the findings of these two formats, and those of `formats.WARNING_FORMATS`.
CHECKERS = ("mypy", "pylint")
COMPILERS_OF_C = ("gcc", "clang", "clang-tidy")
COMPILERS = (*COMPILERS_OF_C, "rustc", "clippy")
# A progress bar leaves this before some lines, and not the same ones each time.
_ERASE_LINE = b"\x1b[K"


class Sign:
    """What a linter or scanner prints beside its findings. It is a plain class, as `typing` is slow to import."""

    def __init__(self, name: str, fragments: tuple[bytes, ...], sample: bytes) -> None:
        self.name = name
        self.fragments = fragments  # all must occur, in any order
        self.sample = sample  # tests/kb/test_tables.py tries it

    def is_in(self, output: bytes) -> bool:
        return all(fragment in output for fragment in self.fragments)


class Row:
    """A line that holds one finding of a compiler or checker. Colour may come between the fragments."""

    def __init__(self, name: str, fragments: tuple[bytes, ...], sample: bytes, needs: bytes = b"") -> None:
        self.name = name
        self.fragments = fragments  # all must be on the line. The rarest comes first.
        self.sample = sample
        self.needs = needs  # what the output must also have, on any line

    def may_be_in(self, output: bytes) -> bool:
        return all(fragment in output for fragment in (self.needs, *self.fragments))

    def among(self, lines: list[bytes]) -> list[bytes]:
        for fragment in self.fragments:
            lines = [line for line in lines if fragment in line]
        return lines


# These tools may exit 0 with findings. Searching for bytes is far quicker than reading the output.
SIGNS = (
    Sign(
        "bandit",
        fragments=(b">> Issue: [",),
        sample=b">> Issue: [B404:blacklist] Consider possible security implications",
    ),
    Sign(
        "gosec",
        fragments=(b"Confidence: ", b"Severity: "),
        sample=b"G104 (CWE-703): Errors unhandled (Confidence: HIGH, Severity: LOW)",
    ),
    Sign(
        "npm audit",
        fragments=(b"npm audit report",),
        sample=b"# npm audit report",
    ),
    Sign(
        "tfsec",
        fragments=(b"Result", b"Resolution"),
        sample=b"Result #1 CRITICAL\n  Resolution Set a more restrictive cidr range",
    ),
    Sign(
        "tflint",
        fragments=(b"issue(s) found",),
        sample=b"5 issue(s) found:",
    ),
    Sign(
        "ruff's summary",
        fragments=(b"Found ", b" error", b".py"),
        sample=b"cart.py:1:8: F401 `os` is unused\nFound 1 error.",
    ),
    Sign(
        "ruff's full format",
        fragments=(b"-->", b".py:"),
        sample=b" --> shop/cart.py:1:8",
    ),
    Sign(
        "a security rule of ruff or flake8",
        fragments=(b".py:", b": S"),
        sample=b"digest.py:5:12: S324 Probable use of insecure hash",
    ),
    Sign(
        "eslint",
        fragments=(b" problem", b" warning"),
        sample=b"2 problems (0 errors, 2 warnings)",
    ),
    Sign(
        "golangci-lint's summary",
        fragments=(b".go:", b" issue"),
        sample=b"main.go:11:11: Error is not checked (errcheck)\n1 issues:",
    ),
    Sign(
        "gosec under golangci-lint",
        fragments=(b"(gosec)",),
        sample=b"main.go:11:2: G104: Errors unhandled (gosec)",
    ),
)
ROWS = (
    Row("gcc and clang", (b"warning: ", b"-W", b"]"), b"a.c:6:9: warning: unused variable 'n' [-Wunused-variable]"),
    Row("-Werror", (b"error: ", b"-Werror", b"]"), b"a.c:6:9: error: unused variable 'n' [-Werror=unused-variable]"),
    Row("clang-tidy", (b"warning: ", b".c", b" ["), b"a.cpp:4:22: warning: use nullptr [modernize-use-nullptr]"),
    Row("clang-tidy in a header", (b"warning: ", b".h", b" ["), b"a.h:4:2: warning: use auto [modernize-use-auto]"),
    Row("clang-tidy's errors", (b"-warnings-as-errors]",), b"a.c:4:2: error: x [cert-err33-c,-warnings-as-errors]"),
    Row("clippy's lint", (b"rust-clippy/",), b"= help: for further information visit rust-clippy/#len_zero"),
    Row("pylint", (b".py",), b"cart.py:1:0: W0611: Unused import os (unused-import)", needs=b"** Module "),
    Row("mypy", (b"error:", b".py:"), b"cart.py:6: error: Missing return statement  [return]"),
    Row("mypy in a stub", (b"error:", b".pyi:"), b"cart.pyi:6: error: Name 'Item' is not defined  [name-defined]"),
    Row("a Rust lint", (b"warning", b": "), b"warning: unused variable: `total`", needs=b".rs:"),
    Row("the place of a Rust lint", (b"--> ", b".rs:"), b" --> src/lib.rs:6:9", needs=b"warning"),
    Row("the same, denied in the source", (b"--> ", b".rs:"), b" --> src/lib.rs:6:9", needs=b"deny("),
    Row("the same, denied by a flag", (b"--> ", b".rs:"), b" --> src/lib.rs:6:9", needs=b"`-D "),
)


def may_hold_findings(output: bytes) -> bool:
    return any(sign.is_in(output) for sign in SIGNS)


def rows_in(output: bytes) -> list[bytes]:
    """Return the lines on which a compiler, mypy or pylint may be reporting a finding, without their positions."""
    kinds = [row for row in ROWS if row.may_be_in(output)]
    if not kinds:
        return []
    lines = output.replace(_ERASE_LINE, b"").splitlines()
    rows: list[bytes] = []
    for kind in kinds:
        rows += map(_without_position, kind.among(lines))
    return rows


def _without_position(row: bytes) -> bytes:
    """Drop the line and column, which any edit above them changes."""
    first, *others = row.split(b":")
    return b":".join([first] + [part.lstrip(b"0123456789") for part in others])


def is_worth_reading(last_look: LastLook, output: bytes, passed: bool) -> bool:
    """Return whether the run may show a finding that is new, or one that has been mended."""
    if last_look.needs_another or (passed and may_hold_findings(output)):
        return True
    rows = rows_in(output)
    if not last_look.has_seen(rows):
        return True
    may_show_a_fix = passed or bool(rows)
    return may_show_a_fix and not last_look.accept_edits(rows)
