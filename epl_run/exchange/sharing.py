"""What of a pattern is published in a project."""

import os
import shlex
from collections.abc import Sequence

from epl_run.changes import losses
from epl_run.exchange.anonymiser import Anonymiser
from epl_run.model import Fix, Pattern
from epl_run.problems import Problem
from epl_run.project import Project
from epl_run.records import encoding, toml_text
from epl_run.records.plain import from_plain, to_plain
from epl_run.signatures.signature import signature
from epl_run.store import pattern_file, remasking, shared
from epl_run.store.opening import open_shared
from epl_run.store.project_ids import Clones
from epl_run.syntax.tokens import identifiers
from epl_run.system import files, places
from epl_run.toolchains.danger import harms_of

_NO_PROJECT = "/nonexistent"


def is_private(record: Pattern | Fix, local_only: list[str]) -> bool:
    if record.local_only:
        return True
    if not record.project_path:
        return False
    return Project(record.project_path).is_among(local_only)


def is_too_destructive(fix: Fix) -> bool:
    """Return whether the fix has a command that destroys more than build output, and so leaves only when asked to."""
    # Where its project is not at hand, only the well-known names count as build output.
    project = Project(fix.project_path or _NO_PROJECT)
    for command in fix.placed_commands:
        # What a command writes over depends on the project that it meets, and is checked there.
        harms = [harm for harm in harms_of(command.line) if harm.kind != "overwrite"]
        if losses.is_costly(project, command, harms):
            return True
    return False


def not_yet_shared(patterns: Sequence[Pattern], project: Project) -> list[tuple[Pattern, Fix]]:
    """Return the fixes that were learned in this project or a clone of it, and that it has no file for."""
    store = open_shared(project, None)
    shared_fixes = [fix for pattern in (store.all() if store else []) for fix in pattern.fixes]
    shared_uids = {fix.uid for fix in shared_fixes}
    clones = Clones(project)
    found = []
    for pattern in patterns:
        for fix in pattern.fixes:
            is_from_here = fix.project_path == project.root or clones.learned(fix)
            # A newcomer who follows a shared step learns it too.
            if is_from_here and fix.uid not in shared_uids and not _does_the_same_as_any(fix, shared_fixes):
                found.append((pattern, fix))
    return found


def _does_the_same_as_any(fix: Fix, others: list[Fix]) -> bool:
    return any((fix.summary, fix.commands) == (other.summary, other.commands) for other in others)


def possible_paths(pattern: Pattern) -> list[str]:
    """Return every path in a project at which the pattern may have been shared."""
    fix_uids = [fix.uid for fix in pattern.fixes]
    return [_path_of(uid) for uid in (*pattern.uids, *fix_uids)]


def relative_path(pattern: Pattern, fixes: Sequence[Fix], project: Project) -> str:
    """Return the file in the project that these fixes go to: the one that the pattern has there, if any."""
    # Everyone who imports a file gets the same uids, so such a pattern goes under its fix's, lest shares collide.
    if any(fix.source == "imported" for fix in pattern.fixes):
        for fix in fixes:
            if fix.source != "imported":
                return _path_of(fix.uid)
    for path in map(_path_of, pattern.uids):
        if os.path.exists(project.path(path)):
            return path
    return _path_of(pattern.uid)


def _path_of(uid: str) -> str:
    return f"{shared.FOLDER}/{uid}.toml"


def write(project: Project, relative: str, data: bytes) -> None:
    path = project.path_to_write(relative)
    files.make_folder(os.path.dirname(path), files.USUAL_FOLDER)
    files.write(path, data, mode=0o644)
    if project.root not in projects():
        files.append(places.state("shared-in"), os.fsencode(project.root) + b"\0")


def projects() -> list[str]:
    """Return the projects that something has been shared in, so that `forget` can warn of the copy."""
    text = os.fsdecode(files.read(places.state("shared-in")) or b"")
    *roots, _unfinished = text.split("\0")
    return roots


def as_learned_by(pattern: Pattern, fix: Fix) -> Pattern:
    """Return the pattern in the words of this fix's own error, as its first may have come from another project."""
    if not fix.error:
        return pattern
    return pattern._replace(
        error_raw_example=fix.error.message,
        error_normalized=signature(fix.error.message).normalized,
        command=shlex.join(fix.command) or None,
        framework=None,
        tags=tuple(tag for tag in pattern.tags if tag != pattern.framework),
    )


def published(pattern: Pattern, fixes: Sequence[Fix], project: Project) -> bytes:
    """Return the shared file, with what was shared before. It holds nothing that use would change."""
    path = project.path_to_write(relative_path(pattern, fixes, project))
    uid = os.path.basename(path).removesuffix(".toml")
    roots = [fix.project_path for fix in fixes if fix.project_path]
    public = remasking.pattern(_public_part(pattern, fixes, uid, Clones(project)))
    public = _anonymised(public, [project.root, *roots])
    result = public._replace(fixes=())
    if os.path.exists(path):
        result = remasking.pattern(pattern_file.read(path, shared.MAX_BYTES)._replace(id=""))
    for fix in public.fixes:
        result = result.with_fix(fix)
    if len(result.fixes) > shared.MAX_FIXES:
        raise Problem(f"it would pass the limit of {shared.MAX_FIXES} fixes for a shared file; share fewer fixes")
    data = pattern_file.dumps(result, remasking.toml_file(encoding.decode(files.read(path) or b"")))
    if len(data) > shared.MAX_BYTES:
        raise Problem(f"it would pass the limit of {shared.MAX_BYTES:,} bytes for a shared file; share fewer fixes")
    return data


def _public_part(pattern: Pattern, fixes: Sequence[Fix], uid: str, clones: Clones) -> Pattern:
    worded = as_learned_by(pattern, fixes[0])
    return Pattern(
        uid=uid,
        category=pattern.category,
        error_normalized=worded.error_normalized,
        error_raw_example=worded.error_raw_example,
        error_code=pattern.error_code,
        scope=pattern.scope,
        command=worded.command,
        file_types=pattern.file_types,
        language=pattern.language,
        tags=pattern.tags,
        fixes=tuple(_without_counts(fix, clones) for fix in fixes),
    )


def _anonymised(pattern: Pattern, roots: Sequence[str]) -> Pattern:
    document = toml_text.map_text(to_plain(pattern), Anonymiser(roots))
    return from_plain(Pattern, document)._replace(category=pattern.category)


def _without_counts(fix: Fix, clones: Clones) -> Fix:
    if fix.project_id is None or clones.learned(fix):
        fix = fix._replace(project=None, project_id=None)
    else:
        fix = fix._replace(project="another project")
    return fix._replace(
        project_origin=None,
        project_path=None,
        local_only=False,
        base_commit="",
        tried=(),
        rejected_for=(),
        full_diff="",
        imports=_imports_behind_the_diff(fix),
        worked={},
        failed={},
        extra={},
    )


def _imports_behind_the_diff(fix: Fix) -> tuple[str, ...]:
    """The others are there for the rest of the cycle's changes, which are not shared."""
    used = identifiers(fix.diff) - {"import", "from", "as"}
    return tuple(statement for statement in fix.imports if identifiers(statement) & used)
