"""Make new patterns and fixes, and add to those that the store has."""

import os
import re
import shlex
from collections.abc import Collection, Sequence

from epl_run import config
from epl_run.learning.wording import MAX_EXAMPLE, on_one_line, shortened
from epl_run.model import Error, Fix, Pattern, Run, increment
from epl_run.project import Project
from epl_run.recall.sameness import stands_for
from epl_run.signatures.fingerprint import scope_of
from epl_run.signatures.signature import signature
from epl_run.store.merging import merged
from epl_run.store.patterns import PatternStore, new_uid
from epl_run.store.project_ids import origin_key, project_id
from epl_run.syntax import languages
from epl_run.system import clock

MAX_TRIED_KEPT = 20
# Everything up to a semicolon that is outside quotes: "echo 'a; b'" in "echo 'a; b'; make".
_ONE_COMMAND = r"""(?:"[^"]*"|'[^']*'|[^;])+"""


def new_fix(summary: str, project: Project, run: Run | None) -> Fix:
    """Return a fix that says only where and when it was learned. One that is typed by hand has no run."""
    fix = Fix(
        summary,
        uid=new_uid(),
        learned_at=clock.fine_stamp(),
        project=project.name,
        project_id=project_id(project),
        project_origin=origin_key(project),
        project_path=project.root,
        local_only=_is_local_only(project),
    )
    if not run:
        return fix
    return fix._replace(
        folder=project.relative(run.cwd) or "", command=run.command, command_keeps_running=run.round is not None
    )


def _is_local_only(project: Project) -> bool:
    return project.is_among(config.load().local_only_projects)


def with_words(fix: Fix, text: str) -> Fix:
    """Return the fix with the person's own account of it. "Ran: a; b" names commands."""
    text = on_one_line([text])
    return fix.with_commands(_commands_named_in(text) or fix.commands)._replace(
        summary=text,
        example=fix.example or shortened(text, MAX_EXAMPLE),
        source="typed",
    )


def _commands_named_in(text: str) -> tuple[str, ...]:
    if not text.startswith("Ran:"):
        return ()
    commands = re.findall(_ONE_COMMAND, text.removeprefix("Ran:"))
    return tuple(command.strip() for command in commands)


def known_pattern(store: PatternStore, error: Error, command: Sequence[str]) -> Pattern | None:
    """Return the stored pattern of an error. Any that share its fingerprint become one, so call it while writing."""
    found = store.patterns_for(error, command)
    if not found:
        return None
    pattern, *twins = found
    for twin in twins:
        pattern = store.save(merged(pattern, twin))
        store.delete(twin)
    return pattern


def seen_again(pattern: Pattern, machine: str) -> Pattern:
    return pattern._replace(seen=increment(pattern.seen, machine), last_seen=clock.stamp(), archived=False)


def new_pattern(error: Error, project: Project, run: Run | None) -> Pattern:
    """Return a pattern with no fixes. An error that is typed by hand has no run, and may be from any project."""
    language = _language_of(error, project, run)
    pattern = Pattern(
        category=error.category,
        error_normalized=signature(error.message).normalized,
        error_raw_example=error.message,
        error_code=error.code,
        language=language,
        project_path=project.root,
        local_only=_is_local_only(project),
        first_seen=clock.stamp(),
    )
    if run:
        pattern = pattern._replace(
            scope=scope_of(error, run.command),
            command=shlex.join(run.command) or None,
            framework=languages.framework(project, language),
            first_seen=clock.stamp(run.started),
        )
    return pattern._replace(tags=_tags(pattern, error))


def _language_of(error: Error, project: Project, run: Run | None) -> str | None:
    language = languages.of_error(error.file, error.tool)
    if not language and run:
        return languages.of_project(project)
    # With no file to go by, a JavaScript tool may as well be at work on TypeScript.
    if language == "javascript" and not error.file:
        return languages.of_project(project) or language
    return language


def _tags(pattern: Pattern, error: Error) -> tuple[str, ...]:
    tool = error.tool
    if tool in (None, "generic"):
        tool = error.category
    tags = [tag for tag in (pattern.language, pattern.framework, tool) if tag]
    return _distinct(tags)


def with_fix(pattern: Pattern, fix: Fix, machine: str, credited: Collection[str] = ()) -> tuple[Pattern, Fix]:
    """Return the pattern with the fix in it, and that fix.

    One that it has already is counted as having worked, unless its uid is among those `credited` in this cycle.
    """
    pattern = pattern._replace(file_types=_distinct([*pattern.file_types, *_file_types(fix)]))
    if known := _known_fix(pattern, fix):
        fix = known if known.uid in credited else _worked_again(known, fix, machine)
    pattern = pattern.with_fix(fix)
    # The pattern's copy has its number.
    by_uid = {kept.uid: kept for kept in pattern.fixes}
    return pattern, by_uid[fix.uid]


def _file_types(fix: Fix) -> list[str]:
    paths = list(fix.files)
    if fix.error and fix.error.file:
        paths.append(fix.error.file)
    return [extension for _, extension in map(os.path.splitext, paths) if extension]


def _known_fix(pattern: Pattern, fix: Fix) -> Fix | None:
    for known in pattern.fixes:
        has_new_words = fix.source == "typed" and fix.summary != known.summary
        # A private fix must not swallow one that may be shared.
        would_hide_it = known.local_only and not fix.local_only
        if stands_for(known, fix) and not has_new_words and not would_hide_it:
            return known
    return None


def _worked_again(known: Fix, fix: Fix, machine: str) -> Fix:
    tried = known.tried
    # One project's code must not travel with another's fix, which may be shared or synced.
    if fix.project_path == known.project_path:
        tried += fix.tried
    return known._replace(worked=increment(known.worked, machine), tried=_distinct(tried)[:MAX_TRIED_KEPT])


def _distinct(texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))
