"""Get ready for a failure while the command runs, when that costs the user nothing.

The steps are small, since a command that ends meanwhile waits for the one at hand.
Those that any failure needs come first.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module

_FOR_ANY_FAILURE = (
    "typing",
    "json",
    "subprocess",
    "sqlite3",
    "tomllib",
    "epl_run.changes.status_ahead",
    "epl_run.diagnostics.reading",
    "epl_run.redact.finding",
    "tomli_w",
    "epl_run.store.opening",
    "epl_run.learning.failing",
    "epl_run.recall.ranking",
    "epl_run.pipeline.failed",
    "epl_run.causes.setups",
    "epl_run.changes.slots",
    "epl_run.views.report",
    "epl_run.learning.storing",
)
_FOR_A_KNOWN_FIX = (
    "rapidfuzz",
    "epl_run.recall.precedents",
    "epl_run.repair.situation",
    "epl_run.recall.checking",
    "epl_run.recall.digests",
    "epl_run.recall.landmarks",
    "epl_run.recall.tools_own",
    "epl_run.syntax.comments",
    "epl_run.views.suggested",
    "epl_run.repair.importing.carrying",
    "epl_run.repair.rewriting.carrying",
    "epl_run.repair.carrying_over",
    "tree_sitter",
)
# If a cycle is open, the command may well pass and close it.
_FOR_A_CLOSING_PASS = (
    "epl_run.learning.timeline",
    "epl_run.learning.relevance",
    "epl_run.learning.attribution",
    "epl_run.learning.review",
    "epl_run.learning.closing",
    "epl_run.pipeline.passed",
)
_SAMPLE = "NameError: name 'total' is not defined in src/app.py:17"
_SAMPLE_DIFF = "--- a/app.py\n+++ b/app.py\n@@ -1 +1 @@\n-old\n+new\n"


def steps(*, has_an_open_cycle: bool) -> Iterator[bool]:
    """Each step of the result does a little of the work. None of it may fail the run."""
    yield from _importing(_FOR_ANY_FAILURE)
    yield _done(_compile_for_reading)
    if has_an_open_cycle:
        yield from _importing(_FOR_A_CLOSING_PASS)
    yield from _importing(_FOR_A_KNOWN_FIX)
    yield _done(_compile_for_checking)


def _importing(modules: tuple[str, ...]) -> Iterator[bool]:
    for name in modules:
        yield _done(partial(import_module, name))


def _done(step: Callable[[], object]) -> bool:
    with suppress(Exception):
        step()
    return True


def _compile_for_reading() -> None:
    """A regular expression is compiled on its first use, so each of these is used once."""
    from epl_run.diagnostics.classify import category_of
    from epl_run.records import toml_text
    from epl_run.redact import secret_files
    from epl_run.signatures.signature import signature

    signature(_SAMPLE)
    category_of(_SAMPLE, "runtime")
    secret_files.is_key_file("app.py")
    toml_text.parse("version = 1")


def _compile_for_checking() -> None:
    from epl_run.model import Error
    from epl_run.records import diffs
    from epl_run.repair.importing.wording import missing_name
    from epl_run.syntax.tokens import is_import, tokens

    missing_name(Error(_SAMPLE))
    diffs.parse(_SAMPLE_DIFF)
    tokens(_SAMPLE)
    is_import(_SAMPLE)
