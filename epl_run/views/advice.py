"""Two sentences about a suggestion: what to do now, and what was done before."""

import os
import re

from epl_run import redact
from epl_run.fish.writing import as_typed_here
from epl_run.learning.quoting import change_clause, describe_white_space, differing_parts, quoted
from epl_run.learning.wording import joined, listed, on_one_line, shortened
from epl_run.model import Fix, Suggestion
from epl_run.records import diffs
from epl_run.syntax.expressions import Difference, Sides
from epl_run.syntax.token_edit import token_edit
from epl_run.syntax.tokens import is_import
from epl_run.views.text import plural
from epl_run.views.times import ago

MAX_EDITS_TOLD = 2
MAX_FILES_NAMED = 2
# These are lengths of text.
MAX_ADDED_CODE = 100
MAX_COMMAND = 150
MAX_EXAMPLE = 160

GUESS = "a guess: the package's name comes from the error's text"
# How the summaries that epl writes begin. Any other is the person's own account.
_WRITTEN_BY_EPL = r"(?:Add|Change|Delete|Indent|Make|Ran:|Remove|Rename|Replace|Set|Update) "


def what_to_do(suggestion: Suggestion) -> str:
    """Return a sentence such as "Add `import os` to app.py", made from the checked patch and commands."""
    clauses = _renaming_clauses(suggestion) or _patch_clauses(suggestion)
    if any("chmod " in command for command in suggestion.commands):
        clauses = [clause for clause in clauses if not re.fullmatch("Make .* executable", clause)]  # it says the same
    if suggestion.commands:
        clauses.append(_run_clause(suggestion.commands))
    elif suggestion.is_withheld:
        clauses.append(_ran_clause(suggestion.fix))
    if not clauses:
        return redact.mask(_stored_advice(suggestion))
    first, *others = clauses
    sentence = joined([first, *(clause[0].lower() + clause[1:] for clause in others)], before_last=", and ")
    if suggestion.is_guess:
        sentence += f" ({GUESS})"
    return sentence


def with_warning(suggestion: Suggestion, limit: int | None = None) -> str:
    """Return `what_to_do` with what must be said beside it. `limit` cuts the sentence, and never the warning."""
    sentence = what_to_do(suggestion)
    if limit:
        sentence = shortened(sentence, limit)
    if not suggestion.has_a_plan:
        return with_caution(sentence, suggestion.fix)
    if warning := warning_of(suggestion):
        return f"{sentence} (warning: {warning})"
    return sentence


def warning_of(suggestion: Suggestion) -> str | None:
    if not suggestion.warning:
        return None
    return redact.mask(suggestion.warning)


def with_caution(text: str, fix: Fix) -> str:
    """Return text that tells of a stored fix, with the folders of its commands and their warning."""
    if not fix.commands:
        return text
    from epl_run.toolchains import cautions  # not at the top, as most fixes have no commands

    return redact.mask(cautions.with_caution(text, fix.placed_commands))


def what_was_done(suggestion: Suggestion) -> str | None:
    """Return what the fix did, where and when, unless `what_to_do` has said all that is known."""
    deed = _deed(suggestion)
    if not deed:
        return None
    deed = shortened(redact.mask(deed), MAX_EXAMPLE)
    if occasion := _where_and_when(suggestion.fix):
        return f"{deed} ({occasion})"
    return deed


def what_the_commit_did(fix: Fix) -> str:
    """Return "renamed `a` to `b` in cart.py (2 days ago)"."""
    return f"{fix.summary[:1].lower()}{fix.summary[1:]} ({ago(fix.learned_at)})"


def _renaming_clauses(suggestion: Suggestion) -> list[str]:
    """A commit's rename is made in several places, and is still one thing to do."""
    if suggestion.fix.source != "repository":
        return []
    removed, added = token_edit(suggestion.patch or "")
    if len(removed) != 1 or len(added) != 1 or removed.total() == 1:
        return []
    (old,), (new,) = removed, added
    return [f"Change `{old}` to `{new}` in {os.path.basename(suggestion.error.file or '')} ({removed[old]} places)"]


def _patch_clauses(suggestion: Suggestion) -> list[str]:
    clauses = []
    names = []
    for file in diffs.parse(suggestion.patch or ""):
        # The tool has just printed the path of the error's own file.
        name = file.name
        if name == suggestion.error.file:
            name = os.path.basename(name)
        names.append(name)
        clauses += _file_clauses(file, name)
    if len(clauses) <= MAX_EDITS_TOLD:
        return clauses
    the_rest = plural(len(clauses) - 1, "more change")
    return [clauses[0], f"Make {the_rest} in {listed(names)}"]


def _file_clauses(file: diffs.FilePatch, name: str) -> list[str]:
    if not file.old_path:
        return [f"Create {file.name}"]
    if not file.path:
        return [f"Delete {file.name}"]
    clauses = []
    if file.old_path != file.path:
        clauses.append(f"Rename {file.old_path} to {file.path}")
    if file.mode and file.mode != file.old_mode:
        is_executable = file.mode & 0o100
        clauses.append(f"Make {name} executable" if is_executable else f"Make {name} a plain file")
    with_text = [block for block in file.blocks if on_one_line(block.removed + block.added)]
    bare = [_without_comments(block, name) for block in with_text]
    with_code = [block for block in bare if on_one_line(block.removed) != on_one_line(block.added)]
    return clauses + [_block_clause(block, name) for block in with_code or with_text or file.blocks]


def _without_comments(block: diffs.Block, name: str) -> diffs.Block:
    from epl_run.syntax.comments import code_of  # a failure with no patch does without the parsers

    def bare(lines: list[str]) -> list[str]:
        return code_of(lines, name).lines

    return diffs.Block(block.start, bare(block.removed), bare(block.added), bare(block.above), bare(block.below))


def _block_clause(block: diffs.Block, name: str) -> str:
    old = on_one_line(block.removed)
    new = on_one_line(block.added)
    place = f"{name}:{block.start + 1}"
    if old == new:
        return _white_space_clause(block, place)
    if not old:
        only_imports = all(is_import(line) for line in block.added if line.strip())
        return f"Add `{shortened(new, MAX_ADDED_CODE)}` to {name if only_imports else place}"
    if not new:
        return f"Remove {quoted(old)} from {place}"
    before, after = differing_parts(Difference(block.removed, block.added, block.above, block.below), in_function=False)
    is_keyword_argument = f"{before}=" in old and f"{after}=" in new and f"{before}==" not in old
    if is_keyword_argument:
        before, after = f"{before}=", f"{after}="
    return f"{change_clause(Sides(before, after))} in {place}"


def _white_space_clause(block: diffs.Block, place: str) -> str:
    line = on_one_line(block.added)
    if not line:
        return f"Change the blank lines at {place}"
    return describe_white_space("".join(block.removed), "".join(block.added), quoted(line), place)


def _run_clause(commands: tuple[str, ...]) -> str:
    return "Run " + ", then ".join(f"`{shortened(as_typed_here(command), MAX_COMMAND)}`" for command in commands)


def _ran_clause(fix: Fix) -> str:
    """Commands that have no folder here are told as what happened, and not as what to do."""
    return redact.mask("Ran: " + shortened("; ".join(fix.commands), MAX_COMMAND))


def _stored_advice(suggestion: Suggestion) -> str:
    """With nothing checked, there is only the stored summary. That of a fix that holds here is put in this file."""
    fix = suggestion.fix
    if suggestion.shown != "fix" or _own_words(fix):
        return fix.summary
    if fix.commands and not fix.diff:
        return _run_clause(fix.commands)
    file_there = suggestion.pattern.error_of(fix).file
    file_here = suggestion.error.file
    if file_there and file_here and fix.files == (file_there,):
        return fix.summary.replace(f" {os.path.basename(file_there)}", f" {os.path.basename(file_here)}")
    return fix.summary


def _deed(suggestion: Suggestion) -> str | None:
    fix = suggestion.fix
    if not suggestion.has_a_plan:
        return _deed_beside_summary(suggestion)
    if _own_words(fix):
        return fix.summary
    if _is_unchanged(suggestion):
        return _the_same(fix)
    return fix.example or fix.summary


def _is_unchanged(suggestion: Suggestion) -> bool:
    fix = suggestion.fix
    if not fix.commands:
        return token_edit(suggestion.patch or "") == token_edit(fix.diff)
    if not suggestion.commands:
        return suggestion.is_withheld
    return fix.commands in (suggestion.commands, tuple(command.line for command in suggestion.placed_commands))


def _deed_beside_summary(suggestion: Suggestion) -> str | None:
    fix = suggestion.fix
    if suggestion.shown == "fix" and not _own_words(fix):
        return _the_same(fix)
    if fix.example and not fix.summary.startswith(fix.example.removesuffix("…")):
        return fix.example
    return None


def _the_same(fix: Fix) -> str:
    if fix.commands:
        return "The same command"
    return "The same change"


def _own_words(fix: Fix) -> bool:
    """Return whether a person wrote the summary, other than as a list of commands."""
    if fix.summary.startswith("Ran: ") and fix.commands:
        return False
    is_only_words = not fix.diff and not fix.files
    return fix.source == "typed" or is_only_words or not re.match(_WRITTEN_BY_EPL, fix.summary)


def _where_and_when(fix: Fix) -> str:
    """Return "Nav.tsx in shop, 3 weeks ago", or as much of that as is known."""
    where = []
    if fix.files and not fix.commands:
        where.append(listed([os.path.basename(path) for path in fix.files], MAX_FILES_NAMED))
    if fix.project:
        where.append(f"in {_project_and_folder(fix)}")
    parts = [" ".join(where), ago(fix.learned_at)]
    return ", ".join(part for part in parts if part)


def _project_and_folder(fix: Fix) -> str | None:
    """Return "shop/build" if all of the fix's commands ran in that folder."""
    folders = {command.folder for command in fix.placed_commands}
    if len(folders) == 1 and all(folders):
        return f"{fix.project}/{folders.pop()}"
    return fix.project
