"""Close the open cycle now and store its fix, or store an error and its fix typed by hand.

examples:
  epl save
  epl save --fix "Restart the database container"
  epl save --error "ENOSPC: no space left" --fix "Ran: docker system prune"
  epl save --discard
"""

import argparse
import os
import shlex

from epl_run import config, redact
from epl_run.config import Config
from epl_run.diagnostics.reading import read_text
from epl_run.learning import attribution, closing, discarding, git_history, passing, storing
from epl_run.learning.closing import Learned
from epl_run.options.flags import add_json
from epl_run.problems import BadUsage, Problem
from epl_run.project import Project
from epl_run.store import cycles
from epl_run.store.cycles import Cycle
from epl_run.store.opening import open_store
from epl_run.views import as_json
from epl_run.views.text import one_line, output

MAX_TEXT = 10_000


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fix", metavar="TEXT", help='what mended it; "Ran: COMMAND" names a command')
    parser.add_argument("--error", metavar="TEXT", help="the error, if no cycle is open for it")
    parser.add_argument("--discard", action="store_true", help="drop the open cycle, and learn nothing from it")
    add_json(parser)


def execute(options: argparse.Namespace) -> None:
    _check_length("--fix", options.fix)
    _check_length("--error", options.error)
    if options.error and not options.fix:
        raise BadUsage("--error needs --fix, to say what mended it")
    if options.discard and options.fix:
        raise BadUsage("--discard learns nothing, so it takes no --fix or --error")
    project = Project.here()
    if options.discard:
        _discard_cycle(project, as_text=not options.json)
        learned = []
    elif options.error:
        learned = [_save_pair(project, options.error, redact.mask(options.fix))]
    elif options.fix:
        learned = _close_cycle(project, redact.mask(options.fix))
    else:
        learned = _close_cycle(project, words=None)

    if not options.json:
        _show(learned)
    elif learned:
        as_json.show(as_json.pattern(learned[0].pattern))
    else:
        as_json.show(None)


def _check_length(flag: str, text: str | None) -> None:
    if text is not None and not 0 < len(text.strip()) <= MAX_TEXT:
        raise BadUsage(f"{flag} takes 1 to {MAX_TEXT:,} characters of text")


def _show(learned: list[Learned]) -> None:
    for pattern, fix, _ in learned:
        if fix:
            output(f"Saved {pattern.fix_id(fix)}: {one_line(fix.summary)}")


def _save_pair(project: Project, error_text: str, words: str) -> Learned:
    """Store an error and its fix, both typed by hand."""
    error, *_ = read_text(os.fsencode(error_text), project)
    fix = storing.with_words(storing.new_fix("", project, None), words)
    store = open_store()
    with store.writing():
        pattern = storing.known_pattern(store, error, ()) or storing.new_pattern(error, project, None)
        if pattern.id:  # it is stored already, with another error as its example
            fix = fix._replace(error=error)
        pattern = storing.seen_again(pattern, store.machine)
        pattern, fix = storing.with_fix(pattern, fix, store.machine)
        return Learned(store.save(pattern), fix)


def _latest_cycle(candidates: list[Cycle]) -> Cycle:
    """Return the cycle that failed last. One on this branch is preferred, and then one that ran in this folder."""
    branch = candidates[0].project.branch()
    return max(
        candidates, key=lambda cycle: (cycle.branch == branch, cycle.latest.cwd == os.getcwd(), cycle.latest.started)
    )


def _discard_cycle(project: Project, *, as_text: bool) -> None:
    with cycles.locked(project):
        open_cycles = cycles.of_project(project)
        if not open_cycles:
            raise Problem("no cycle is open in this project, so there is none to discard")
        cycle = _latest_cycle(open_cycles)
        discarding.discard(cycle, "It was discarded by hand")
    if as_text:
        output(f"Discarded the cycle of `{one_line(shlex.join(cycle.latest.command))}`. Nothing was learned.")


def _close_cycle(project: Project, words: str | None) -> list[Learned]:
    settings = config.load(project)
    with cycles.locked(project):
        carried = [cycle for cycle in cycles.of_project(project) if _is_on_this_line_of_work(cycle, settings)]
        if not carried:
            raise Problem("no cycle is open in this project; to store a fix by hand, give --error and --fix")
        cycle = _latest_cycle(carried)
        timeline = passing.timeline_of(cycle, settings)
        if not words and not any(lesson.is_fix for lesson in attribution.lessons(timeline)):
            raise Problem('nothing has changed since the failure; say what mended it with --fix "..."')
        return closing.close(cycle, timeline, words).learned


def _is_on_this_line_of_work(cycle: Cycle, settings: Config) -> bool:
    if cycle.branch == cycle.project.branch():
        return True
    return git_history.carries_cycle(cycle.branch, passing.timeline_of(cycle, settings))
