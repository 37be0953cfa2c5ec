"""Publish fixes in this project's .epl/patterns, for everyone who pulls it. It shows them and asks first.

examples:
  epl share                   propose the fixes that are worth sharing
  epl share --yes             and write those
  epl share err-001
  epl share err-001.2 --yes
"""

import argparse

from epl_run import config
from epl_run.exchange import sharing
from epl_run.model import Fix, Json, Pattern
from epl_run.onboarding import worth
from epl_run.options.flags import add_json, add_yes
from epl_run.problems import BadUsage, Problem
from epl_run.project import Project, is_too_wide
from epl_run.recall import commits
from epl_run.store import project_ids
from epl_run.store.opening import open_store
from epl_run.store.patterns import PatternStore
from epl_run.store.shared import FOLDER
from epl_run.store.whole_store import WholeStore
from epl_run.system import files
from epl_run.toolchains import cautions
from epl_run.views import as_json, indexing, screen
from epl_run.views import proposals as view
from epl_run.views.text import output, plural, remark


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="a pattern (err-001) or one of its fixes (err-001.2)")
    parser.add_argument("--all", action="store_true", help="with an ID, include the fixes from other projects")
    add_yes(parser)
    add_json(parser)


def execute(options: argparse.Namespace) -> None:
    project = Project.here()
    if is_too_wide(project.root):
        raise Problem("this folder is no project; run `epl share` in the one that is to have the pattern")
    if options.id:
        _share_one(project, options)
    elif options.all:
        raise BadUsage("--all needs an ID; without one, `epl share` proposes only this project's own fixes")
    else:
        _share_what_is_worth_it(project, options)


def _share_what_is_worth_it(project: Project, options: argparse.Namespace) -> None:
    whole = WholeStore(indexing.progress)
    unshared = sharing.not_yet_shared(whole.patterns(), project)
    # A destructive command goes only if it is asked for by its ID.
    proposals = [each for each in worth.proposals(unshared, project) if not sharing.is_too_destructive(each.fix)]
    paths: dict[str, str] = {}
    with screen.beside_json(options.json):
        view.show(proposals, others=len(unshared) - len(proposals))
        if proposals and (options.yes or screen.can_ask()):
            screen.confirm(f"Share {plural(len(proposals), 'fix', 'fixes')}?", options.yes)
            paths = {each.fix.uid: _publish(whole.store, each.pattern, each.fix, project) for each in proposals}
            output(f"Wrote {plural(len(set(paths.values())), 'file')} in {FOLDER}. Commit them to pass them on.")
        elif proposals:
            output("Nothing was written. `epl share --yes` writes these.")
    if options.json:
        as_json.show([_as_json(each, paths.get(each.fix.uid), project) for each in proposals])


def _publish(store: PatternStore, pattern: Pattern, fix: Fix, project: Project) -> str:
    fixes = [commits.with_subject(store, pattern, fix)]
    relative = sharing.relative_path(pattern, fixes, project)
    _write(store, pattern, project, relative, sharing.published(pattern, fixes, project))
    return relative


def _write(store: PatternStore, pattern: Pattern, project: Project, relative: str, data: bytes) -> None:
    if store.lacks_a_uid(pattern):
        store.change(pattern.id, lambda as_read: as_read)
    sharing.write(project, relative, data)


def _as_json(proposal: worth.Proposal, written_to: str | None, project: Project) -> Json:
    pattern, fix, reason = proposal
    return {
        "path": written_to or sharing.relative_path(pattern, [fix], project),
        "fixes": [pattern.fix_id(fix)],
        "written": written_to is not None,
        "reason": reason,
        "summary": fix.summary,
    }


def _share_one(project: Project, options: argparse.Namespace) -> None:
    store = open_store()
    pattern, named = store.resolve(options.id)
    if named:
        wanted = [named]
    elif options.all:
        wanted = list(pattern.fixes)
    else:
        wanted = [fix for fix in pattern.fixes if _is_from(fix, project)]
    if not wanted:
        raise _nothing_to_share(pattern)
    fixes = [commits.with_subject(store, pattern, fix) for fix in _without_private(wanted, project)]
    relative = sharing.relative_path(pattern, fixes, project)
    data = sharing.published(pattern, fixes, project)
    is_new = files.read(project.path_to_write(relative)) != data
    with screen.beside_json(options.json):
        if is_new:
            screen.say(screen.text(f"{relative} would hold:\n", "bold"), data.decode())
            _warn_of_commands(pattern, fixes)
            _confirm(fixes, options.yes)
            _write(store, pattern, project, relative, data)
            output(f"Wrote {relative}. Commit it to pass it on.")
        else:
            output(f"{relative} is up to date.")
    if options.json:
        as_json.show({"path": relative, "fixes": list(map(pattern.fix_id, fixes)), "written": is_new})


def _is_from(fix: Fix, project: Project) -> bool:
    return project_ids.Clones(project).learned(fix) or fix.project_path == project.root


def _nothing_to_share(pattern: Pattern) -> Problem:
    message = f"{pattern.id} has no fix that was learned in this project"
    if pattern.fixes:
        message += "; name one, or add --all, to share a fix from elsewhere"
    return Problem(message)


def _without_private(fixes: list[Fix], project: Project) -> list[Fix]:
    """A local-only project may share its own fixes, but no other project may have them."""
    local_only = config.load().local_only_projects
    allowed = [fix for fix in fixes if _is_from(fix, project) or not sharing.is_private(fix, local_only)]
    if not allowed:
        raise Problem(f"that was learned in {fixes[0].project}, which is one of your local_only_projects")
    return allowed


def _confirm(fixes: list[Fix], yes: bool) -> None:
    question = f"Share {plural(len(fixes), 'fix', 'fixes')} with everyone who has this project?"
    if any(map(sharing.is_too_destructive, fixes)):
        question = f"This would pass on a destructive command. {question}"
    screen.confirm(question, yes)


def _warn_of_commands(pattern: Pattern, fixes: list[Fix]) -> None:
    """This is printed with --yes too, which with an ID is the explicit ask that a destructive command needs."""
    for fix in fixes:
        if warning := cautions.warning_of(fix.placed_commands):
            remark(f"warning: {pattern.fix_id(fix)} has a command to take care with: {warning}")
