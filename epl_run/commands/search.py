"""Find the best three fixes for an error's text, or for a few words of an error or a fix.

examples:
  epl search "Cannot find name 'Theme'"
  epl search pydantic
  make 2>&1 | epl search - --command make
"""

import argparse
import codecs
import os
import sys

from epl_run import config, redact
from epl_run.diagnostics.capture import Capture
from epl_run.diagnostics.reading import read_text
from epl_run.model import Run
from epl_run.options.flags import add_json
from epl_run.problems import BadUsage
from epl_run.project import Project
from epl_run.recall import commits
from epl_run.recall.keyword_search import with_keywords
from epl_run.recall.ranking import first_different, suggest
from epl_run.records import encoding
from epl_run.store.opening import open_store
from epl_run.toolchains.lines import words_of
from epl_run.views import as_json, waiting
from epl_run.views.text import output

READ_BYTES = 65536


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="the error, or - to read it from standard input")
    parser.add_argument("--command", default="", metavar="CMD", help="the command that printed it")
    add_json(parser)


def execute(options: argparse.Namespace) -> int:
    error_text = _error_text(options.text)
    if not error_text.strip():
        raise BadUsage("there is no text to search for")
    project = Project.here()
    command = redact.mask_words(words_of(options.command))
    errors = read_text(error_text, project, command, config.load(project).formats)
    store = open_store()
    suggestions = suggest(store, errors, project, command, project.folder_of(os.getcwd()), with_silent=True)
    if options.text != ["-"]:
        keywords = redact.mask(" ".join(options.text))
        suggestions = first_different(suggestions + with_keywords(store, project, keywords, errors[0]))
    suggestions = [commits.in_suggestion(store, suggestion) for suggestion in suggestions]
    if options.json:
        run = Run(command, os.getcwd(), started=0, errors=errors)
        as_json.show(as_json.report(run, suggestions))
    else:
        from epl_run.views import runs, screen

        screen.say(runs.error_line(errors[0]))
        runs.show_suggestions(suggestions)
        if not suggestions:
            output("No stored fix matches.")
    return 0 if suggestions else 1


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
