"""Give a fix the subject of the commit that made it. That is looked for when the fix is shown, and then stored."""

import os
from contextlib import suppress

from epl_run.model import Fix, Pattern, Suggestion
from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.store import commit_searches
from epl_run.store.patterns import PatternStore

# The first of these that a git folder has changes with each commit. The last is the folder itself.
_CHANGED_BY_A_COMMIT = ("reftable/tables.list", "logs/HEAD", "")


def in_suggestion(store: PatternStore, suggestion: Suggestion) -> Suggestion:
    return suggestion._replace(fix=with_subject(store, suggestion.pattern, suggestion.fix))


def with_subject(store: PatternStore, pattern: Pattern, fix: Fix) -> Fix:
    """Return the fix with its commit's subject, if it has one. Git is asked once for each state of the repository."""
    if fix.commit_subject or not fix.diff or not fix.project_path:
        return fix
    project = Project(fix.project_path)
    stamp = _stamp_of(project)
    if stamp is None:
        return fix
    # A store that cannot be written must not cost the person their advice.
    with suppress(OSError, Problem):
        if commit_searches.was_in_vain(fix, stamp):
            return fix
        from epl_run.changes import fix_commit

        subject = fix_commit.subject_of(project, fix, _earliest_date(pattern, fix))
        if not subject:
            commit_searches.note_in_vain(fix, stamp)
            return fix
        fix = fix._replace(commit_subject=subject)
        store.change(pattern.id, lambda stored: _with_subject_set(stored, fix))
        commit_searches.forget(fix)
    return fix


def _stamp_of(project: Project) -> str | None:
    if not os.path.isdir(project.root):
        return None
    git_folder = project.git_folder()
    if git_folder is None:
        return None
    for name in _CHANGED_BY_A_COMMIT:
        with suppress(OSError):
            status = os.stat(os.path.join(git_folder, name))
            return f"{status.st_ino} {status.st_size} {status.st_mtime_ns}"
    return None


def _earliest_date(pattern: Pattern, fix: Fix) -> str | None:
    """Return a date before which no commit can be the fix's. A pattern has the date only of its first failure."""
    followed_the_first_failure = fix.number == 1
    if fix.base_commit or followed_the_first_failure:
        return pattern.first_seen or fix.learned_at
    return fix.learned_at


def _with_subject_set(pattern: Pattern, found: Fix) -> Pattern:
    """The stored fix may have been changed or forgotten since it was read."""
    for fix in pattern.fixes:
        if fix.uid == found.uid:
            return pattern.with_fix(fix._replace(commit_subject=found.commit_subject))
    return pattern
