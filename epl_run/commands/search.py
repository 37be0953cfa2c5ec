"""Find fixes by an error's text, or by up to four words of their errors, summaries, diffs, commands, files, tags,
commits and projects. A word may have a typo.

examples:
  epl search "Cannot find name 'Theme'"
  epl search pydantic
  epl search validator shop --all
  make 2>&1 | epl search - --command make
"""

import argparse
import codecs
import os
import sys

from epl_run import config, redact
from epl_run.diagnostics.capture import Capture
from epl_run.diagnostics.reading import read_text
from epl_run.model import Run, Suggestion
from epl_run.options.flags import add_json
from epl_run.problems import BadUsage
from epl_run.project import Project
from epl_run.recall import commits, keywords, search_results
from epl_run.recall.ranking import MAX_SUGGESTIONS, suggest
from epl_run.recall.search_results import Results
from epl_run.records import encoding
from epl_run.store.catalog import Catalog
from epl_run.store.catalog_database import Term
from epl_run.store.opening import open_shared, open_store
from epl_run.store.patterns import PatternStore
from epl_run.toolchains.lines import words_of
from epl_run.views import as_json, indexing, search_json, waiting
from epl_run.views.text import output

READ_BYTES = 65536


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="words, an error, or - to read one from standard input")
    parser.add_argument("--command", default="", metavar="CMD", help="the command that printed it")
    parser.add_argument(
        "--limit", type=int, default=MAX_SUGGESTIONS, metavar="N", help=f"show N matches; by default {MAX_SUGGESTIONS}"
    )
    parser.add_argument("--all", action="store_const", const=None, dest="limit", help="show every match")
    add_json(parser)


def execute(options: argparse.Namespace) -> int:
    if options.limit is not None and not 0 < options.limit <= sys.maxsize:
        raise BadUsage(f"--limit takes a number of matches from 1 up, not {options.limit}")
    error_text = _error_text(options.text)
    if not error_text.strip():
        raise BadUsage("there is no text to search for")
    project = Project.here()
    command = redact.mask_words(words_of(options.command))
    errors = read_text(error_text, project, command, config.load(project).formats)
    run = Run(command, os.getcwd(), started=0, errors=errors)

    terms = [] if options.text == ["-"] else keywords.terms_in(" ".join(options.text))
    if terms:
        store = PatternStore(None)
        store.refresh_if_needed()  # its catalog finds the files that were edited in place
        results = _search_with_words(store, terms, run, project, options.limit)
    else:
        store = open_store()
        results = search_results.of_an_error(_matches_as_an_error(store, run, project), options.limit)
    results = _with_commit_subjects(store, results)

    if options.json:
        as_json.show(search_json.as_document(run, results))
    else:
        from epl_run.views import search as view

        view.show(errors[0], results)
        if not results.shown and len(options.text) > keywords.MAX_KEYWORDS:
            output(f"That was taken as an error's text. To search by words, give {keywords.MAX_KEYWORDS} at most.")
    return 0 if results.shown else 1


def _matches_as_an_error(store: PatternStore, run: Run, project: Project) -> list[Suggestion]:
    return suggest(store, run.errors, project, run.command, project.folder_of(run.cwd), with_silent=True)


def _search_with_words(
    store: PatternStore, terms: list[Term], run: Run, project: Project, limit: int | None
) -> Results:
    catalogs = [Catalog(store)]
    if shared_store := open_shared(project, None):
        catalogs.append(Catalog(shared_store))
        catalogs[1].update(indexing.progress)
    matches = catalogs[0].update_beside(lambda: _matches_as_an_error(store, run, project), indexing.progress)
    return search_results.with_keywords(matches, run.errors[0], terms, catalogs, limit)


def _with_commit_subjects(store: PatternStore, results: Results) -> Results:
    """Each costs a look at git, so only the first few are looked for."""
    shown = list(results.shown)
    for position, result in enumerate(shown[:MAX_SUGGESTIONS]):
        shown[position] = result._replace(suggestion=commits.in_suggestion(store, result.suggestion))
    return results._replace(shown=shown)


def _error_text(words: list[str]) -> bytes:
    if words == ["-"]:
        return _read_stdin()
    return os.fsencode(" ".join(words))


def _read_stdin() -> bytes:
    """Keep as much of it as a run keeps of its command's output."""
    waiting.stop()
    capture = Capture()
    while True:
        chunk = os.read(sys.stdin.fileno(), READ_BYTES)
        if not chunk:
            break
        capture.add(0, chunk)
    data = capture.output()
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # as PowerShell saves a log
        return encoding.decode(data).encode()
    return data
