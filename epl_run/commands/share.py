"""Publish a pattern in this project's .epl/patterns, for everyone who pulls it. It shows the file and asks first.

examples:
  epl share err-001
  epl share err-001.2 --yes
"""

import argparse

from epl_run import config
from epl_run.exchange import sharing
from epl_run.model import Fix, Pattern
from epl_run.options.flags import add_json, add_yes
from epl_run.problems import Problem
from epl_run.project import Project, is_too_wide
from epl_run.recall import commits
from epl_run.store import project_ids
from epl_run.store.opening import open_store
from epl_run.system import files
from epl_run.toolchains import cautions
from epl_run.views import as_json, screen
from epl_run.views.text import output, plural, remark


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a pattern (err-001) or one of its fixes (err-001.2)")
    parser.add_argument("--all", action="store_true", help="include the fixes from other projects")
    add_yes(parser)
    add_json(parser)


def execute(options: argparse.Namespace) -> None:
    project = Project.here()
    if is_too_wide(project.root):
        raise Problem("this folder is no project; run `epl share` in the one that is to have the pattern")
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
            if store.lacks_a_uid(pattern):
                store.change(pattern.id, lambda as_read: as_read)
            sharing.write(project, relative, data)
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
