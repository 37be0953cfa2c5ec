"""Patterns and their fixes, for people."""

from rich.text import Text

from epl_run.fish.writing import as_typed_here
from epl_run.model import Fix, Pattern, PlacedCommand, Source, total
from epl_run.toolchains import cautions
from epl_run.views.headlines import commit_subject, headline
from epl_run.views.screen import fields, say, say_diff, text
from epl_run.views.text import plural
from epl_run.views.times import ago

_ORIGIN_LABELS: dict[Source, str] = {
    "learned": "Learned",
    "typed": "Typed",
    "imported": "Imported",
    "project": "Shared",
    "repository": "Committed",
}


def show_pattern(pattern: Pattern, *, full: bool = False) -> None:
    say(title(pattern.id, headline(pattern)))
    say(fields(_pattern_fields(pattern)), indent=2)
    for fix in pattern.fixes:
        say("")
        show_fix(pattern, fix, full=full)


def title(reference: str, description: str) -> Text:
    """Return the line that opens a pattern or a fix."""
    return Text.assemble(text(reference, "bold cyan"), "  ", text(description, "bold"))


def _pattern_fields(pattern: Pattern) -> dict[str, str | None]:
    category: str = pattern.category
    if pattern.archived:
        category += " (archived)"
    rows = {
        "Only for": pattern.scope,
        "Category": category,
        "Command": pattern.command,
        "Tags": ", ".join(pattern.tags),
    }
    if pattern.seen:
        rows["Seen"] = _seen_in_full(pattern)
    if pattern.went_away:
        rows["Went away"] = f"by itself, {plural(total(pattern.went_away), 'time')}"
    return rows


def _seen_in_full(pattern: Pattern) -> str:
    parts = [plural(pattern.occurrence_count, "time")]
    if pattern.first_seen:
        parts.append(f"first {ago(pattern.first_seen)}")
    if pattern.last_seen:
        parts.append(f"last {ago(pattern.last_seen)}")
    return ", ".join(parts)


def show_fix(pattern: Pattern, fix: Fix, *, full: bool = False) -> None:
    """With `full`, show every change of the cycle and not only the fix."""
    fix_id = pattern.fix_id(fix)
    say(title(fix_id, fix.summary))
    say(fields(_fix_fields(fix)), indent=2)
    patch = fix.diff
    if full and fix.full_diff:
        patch = fix.full_diff
    if patch:
        say("")
        say_diff(patch, indent=2)
    if fix.full_diff and not full:
        say("", text(f"More changed in that cycle: epl show --full {fix_id}", "dim"), indent=2)


def _fix_fields(fix: Fix) -> dict[str, str]:
    rows = dict([origin_of(fix)])
    rows["Committed as"] = commit_subject(fix) or ""
    if fix.worked or fix.failed:
        worked = plural(total(fix.worked), "time")
        failed = plural(total(fix.failed), "time")
        rows["Since then"] = f"worked {worked}, failed {failed}"
    if fix.proven:
        rows["Proven"] = "the command fails without these changes and passes with them"
    is_only_words = not fix.diff and not fix.commands
    if is_only_words and fix.example != fix.summary:
        rows["Example"] = fix.example
    rows["Commands"] = "\n".join(map(_with_folder, fix.placed_commands))
    rows["Warning"] = cautions.warning_of(fix.placed_commands) or ""
    rows["Tried, did not work"] = "\n".join(fix.tried)
    rows["Note"] = "\n".join(fix.notes)
    return rows


def _with_folder(command: PlacedCommand) -> str:
    line = as_typed_here(command.line)
    if command.folder is None:
        return line
    return f"In {cautions.folder_name(command.folder)}: {line}"


def origin_of(fix: Fix) -> tuple[str, str]:
    """Return how the fix came into the store, and where and when."""
    parts = []
    if fix.project:
        parts.append(f"in {fix.project}")
    if fix.learned_at:
        parts.append(ago(fix.learned_at))
    return _ORIGIN_LABELS[fix.source], ", ".join(parts)
