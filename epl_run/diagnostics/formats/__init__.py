"""The table of formats. Each is a module with `read(log)`, recognised by output and not by command."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from importlib import import_module

from epl_run.diagnostics.log import Finding, Log

Reader = Callable[[Log], Iterable[Finding]]

# Each module's name, with its markers. Unless the output holds one of them, the module is not even imported.
# An earlier format wins a line, so test runners come before the stack traces that they print.
FORMATS = {
    "pytest": ("= FAILURES =", "= ERRORS =", "short test summary", "test session starts", "pytest: error", "E   "),
    "unittest": ("\nFAIL: ", "\nERROR: "),
    "jest": ("● ",),
    "vitest": (" FAIL  ", "No test files found"),
    "webpack": ("ERROR in ", "ERROR[", "[webpack-cli]"),
    "vite": ("error during build", "[vite] "),
    "prettier": ("[warn] ", "[error] "),
    "tsc": ("error TS",),
    "eslint": ("  error  ", "  warning  ", "  ✖  ", "ESLint couldn't"),
    "pyright": (" - error: ", " - warning: "),
    "mypy": (".py:", ".pyi:"),
    "pylint": ("** Module ",),
    "ruff": (".py:", ".pyi:", ".ipynb:", "ruff failed"),
    "bandit": (">> Issue: [",),
    "gosec": ("] - G",),
    "tfsec": ("Result #", "Results #"),
    "tflint": ("issue(s) found",),
    "npm_audit": ("# npm audit report",),
    "python": ('File "', "can't open file", ": No module named"),
    "cargo": ("--> ", "panicked at", "Cargo.toml", "required by package", "error[E", "could not compile"),
    "go": (".go:", "go: ", "--- FAIL"),
    "gradle": ("What went wrong", " FAILED", "e: ", "Execution failed for task"),
    "maven": ("[ERROR] ",),
    "javac": (".java:",),
    "java": ("\tat ", "Exception in thread", "Caused by: ", "Could not find or load", ".java:"),
    "sanitizers": ("Sanitizer", ": runtime error: "),
    "linker": ("undefined ", "Undefined symbols", "multiple definition", "duplicate symbol", "ld: "),
    "gcc": ("error: ", "Assertion "),
    "cmake": ("CMake Error",),
    "node": ("    at ", "not ok ", "Node.js v"),
    "npm": ("npm error", "npm ERR!"),
    "pnpm": ("ERR_PNPM", "ELIFECYCLE"),
    "yarn": ("yarn ", "YN0"),
    "pip": ("ERROR: ", "externally-managed"),
    "uv": ("  cause: ", "  Caused by: ", "╰─▶"),
    "git": ("fatal: ", "error: ", "CONFLICT", "identity unknown", " to commit", "no tracking"),
    "curl": ("curl: (",),
    "shell": (": line ", "sh:", "epl: ", "env: "),
    "make": ("*** ", "make: "),
}
# Only the knowledge base runs these. What they find is never an error of the run.
WARNING_FORMATS = {
    "c_warnings": (": warning: ", "error: "),
    "rust_lints": (".rs:",),
}


def readers_for(log: Log, custom: Sequence[dict[str, str]] = ()) -> Iterator[tuple[str, Reader]]:
    """Yield the name and reader of each format from the config, then of each built-in one that may apply."""
    for entry in custom:
        if not entry.get("pattern"):  # it only says how rounds begin and end
            continue
        module = import_module(f"{__name__}.custom")
        yield entry.get("name", "custom"), partial(module.read, entry)
    for name, markers in FORMATS.items():
        if any(marker in log.text for marker in markers):
            module = import_module(f"{__name__}.{name}")
            yield name, module.read


def warning_readers_for(log: Log) -> Iterator[Reader]:
    for name, markers in WARNING_FORMATS.items():
        if any(marker in log.text for marker in markers):
            yield import_module(f"{__name__}.{name}").read
