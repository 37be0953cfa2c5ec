"""Which of the edits and commands between a failure and a pass bear on an error."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from epl_run.changes import kinds
from epl_run.changes.edits import Edit
from epl_run.learning import failed_tests, script_runs, side_work, suspects
from epl_run.learning.clues import MAX_EDITS_WEIGHED, Clues, Evidence
from epl_run.learning.edit_code import is_cosmetic, new_code
from epl_run.learning.edit_traits import is_new_code
from epl_run.learning.grouping import groups_of
from epl_run.learning.links import with_linked_edits, with_what_they_rest_on
from epl_run.learning.pieces import pieces_of, whole_again
from epl_run.learning.settings_files import is_settings, needed_settings
from epl_run.syntax import languages
from epl_run.syntax.words import has_word

MAX_UNEXPLAINED_GROUPS = 8
# "python3 -m venv .venv" and "virtualenv -p 3.12 env"
_MAKES_A_VIRTUALENV = r"(?:-m venv|\bvirtualenv|\buv venv) (?:.* )?(?P<folder>\S+)$"


class Relevant(NamedTuple):
    edits: list[Edit]  # the likeliest first
    commands: list[str]
    evidence: Evidence  # the strongest for any of them


_NOTHING = Relevant([], [], Evidence.NONE)


def select(clues: Clues, edits: list[Edit], commands: list[str], earlier: Sequence[Edit] = ()) -> Relevant:
    """Return the edits and commands that make up an error's fix.

    The error outlasted the `earlier` edits, so those that are not among `edits` count only as parts of one that is.
    """
    if failed_tests.is_put_out_of_action(clues.error, edits):
        return _NOTHING
    pieces = {edit: pieces_of(edit) for edit in [*edits[:MAX_EDITS_WEIGHED], *earlier[:MAX_EDITS_WEIGHED]]}

    def in_pieces(whole: Sequence[Edit]) -> list[Edit]:
        return [piece for edit in whole for piece in pieces.get(edit, [edit])]

    relevant = _select_pieces(clues, in_pieces(edits), commands, in_pieces(earlier))
    kept = with_what_they_rest_on(relevant.edits, in_pieces(list(pieces)))
    return relevant._replace(edits=whole_again(kept, pieces))


def _select_pieces(clues: Clues, edits: list[Edit], commands: list[str], earlier: list[Edit]) -> Relevant:
    edit_evidence = _weigh_edits(clues, _candidates(clues, edits))
    command_evidence = {line: clues.command_evidence(line) for line in commands}
    best_of_edits = max(edit_evidence.values(), default=Evidence.NONE)
    best_of_commands = max(command_evidence.values(), default=Evidence.NONE)
    best = max(best_of_edits, best_of_commands)
    mended_by_command = best_of_commands > best_of_edits

    is_open_question = bool(edit_evidence) and best < Evidence.DIRECT and not mended_by_command
    if is_open_question and failed_tests.is_failed_test(clues.error):
        kept = _fix_of_a_test(clues, list(edit_evidence), earlier)
        if not kept:
            return _NOTHING
    else:
        kept = _fix_of_an_error(clues, edit_evidence, best, mended_by_command)
    is_explained = best >= Evidence.NEAR or (best > Evidence.NONE and clues.error.category == "build" and bool(kept))
    return Relevant(kept, _likeliest_commands(command_evidence, is_explained), best)


def _fix_of_an_error(
    clues: Clues, evidence: dict[Edit, Evidence], best: Evidence, mended_by_command: bool
) -> list[Edit]:
    if best == Evidence.NONE:
        kept = _unless_a_large_mixture(list(evidence))
    else:
        kept = _relevant_edits(clues, evidence, best, mended_by_command)
    if best >= Evidence.NEAR:
        return kept
    return suspects.without_the_unreached(clues, kept)


def _unless_a_large_mixture(edits: list[Edit]) -> list[Edit]:
    """Of edits that nothing tells apart, a few are worth showing together, and a day's work is not."""
    code = [edit for edit in edits[: suspects.MAX_EDITS_COMPARED] if languages.of_file(edit.path)]
    changed = [edit for edit in code if not is_cosmetic(edit) and not edit.of_file]
    if len(changed) > MAX_UNEXPLAINED_GROUPS and len(groups_of(changed)) > MAX_UNEXPLAINED_GROUPS:
        return []
    return edits


def _fix_of_a_test(clues: Clues, edits: list[Edit], earlier: list[Edit]) -> list[Edit]:
    possible = [edit for edit in earlier[:MAX_EDITS_WEIGHED] if not clues.rules_out(edit)]
    more = [edit for edit in possible if not _is_unlikely(edit, clues, possible + edits)]
    kept = suspects.choose(clues, edits + _not_among(edits, more), set(earlier))
    if not kept:
        return []
    return kept + _settings_needed(clues, kept, edits, mended_by_command=False)


def _candidates(clues: Clues, edits: list[Edit]) -> list[Edit]:
    """Leave out what cannot be the fix, and what seldom is, unless that is all."""
    weighed, unweighed = edits[:MAX_EDITS_WEIGHED], edits[MAX_EDITS_WEIGHED:]
    possible = [edit for edit in weighed if not clues.rules_out(edit)]
    likely = [edit for edit in possible if not _is_unlikely(edit, clues, possible)]
    return (likely or possible) + unweighed


def _is_unlikely(edit: Edit, clues: Clues, edits: list[Edit]) -> bool:
    return clues.is_side_work(edit) or _is_unused(edit, clues, edits)


def _is_unused(edit: Edit, clues: Clues, edits: list[Edit]) -> bool:
    """Return whether the edit adds a function or a scratch file that no changed file mentions, nor the error."""
    name = side_work.new_scratch_module(edit, edits) or side_work.new_function(edit)
    if name is None or clues.mentions(name):
        return False
    for change in {other.change for other in edits}:
        lines = new_code(change).lines
        if change is edit.change:
            lines = lines[: edit.new_start] + lines[edit.new_stop :]
        if has_word("".join(lines), name):
            return False
    return True


def _relevant_edits(
    clues: Clues, evidence: dict[Edit, Evidence], best: Evidence, mended_by_command: bool
) -> list[Edit]:
    """Return the edits that the error points at, then those that they need, then those that may matter."""
    ranked = sorted(evidence, key=lambda edit: (-evidence[edit], clues.only_goes_along(edit)))
    candidates = ranked[:MAX_EDITS_WEIGHED]
    enough = min(best, Evidence.NEAR)
    kept = with_linked_edits([edit for edit in ranked if evidence[edit] >= enough], candidates)
    if best == Evidence.DIRECT and clues.error.line:
        kept += _settings_needed(clues, kept, candidates, mended_by_command)
    else:
        kept += [edit for edit in _not_among(kept, candidates) if _may_matter(edit, clues, best, mended_by_command)]
    return _with_code_under_test_first(kept, evidence)


def _with_code_under_test_first(kept: list[Edit], evidence: dict[Edit, Evidence]) -> list[Edit]:
    def is_suspect_code(edit: Edit) -> bool:
        return evidence[edit] >= Evidence.NEAR and not kinds.is_test(edit.path)

    return sorted(kept, key=is_suspect_code, reverse=True)


def _weigh_edits(clues: Clues, edits: list[Edit]) -> dict[Edit, Evidence]:
    evidence = dict.fromkeys(edits, Evidence.NONE)
    for edit in edits[:MAX_EDITS_WEIGHED]:
        evidence[edit] = clues.evidence(edit)
    return evidence


def _not_among(kept: list[Edit], candidates: list[Edit]) -> list[Edit]:
    already = set(kept)
    return [edit for edit in candidates if edit not in already]


def _likeliest_commands(evidence: dict[str, Evidence], is_explained: bool) -> list[str]:
    """Return the commands with the most evidence. Those with none are kept only if nothing explains the error."""
    best = max(evidence.values(), default=Evidence.NONE)
    if best == Evidence.NONE and is_explained:
        return []
    if best == Evidence.NONE:
        return script_runs.without_bystanders(list(evidence))
    likeliest = [line for line in evidence if evidence[line] == best]
    return [line for line in evidence if line in likeliest or _makes_a_virtualenv_for(line, likeliest)]


def _makes_a_virtualenv_for(line: str, others: list[str]) -> bool:
    made = re.search(_MAKES_A_VIRTUALENV, line)
    return made is not None and any(f"{made['folder'].rstrip('/')}/bin/" in other for other in others)


def _may_matter(edit: Edit, clues: Clues, best: Evidence, mended_by_command: bool) -> bool:
    """Losing part of a fix is worse than keeping a stray edit, so an edit is kept when in doubt."""
    if is_cosmetic(edit) or kinds.is_prose(edit.path) or edit.path.endswith(".gitignore"):
        return False
    if is_settings(edit.path):
        return not side_work.changes_only_metadata(edit)
    if best == Evidence.DIRECT or mended_by_command:
        return False
    if not languages.of_file(edit.path):
        return True
    if is_new_code(edit):
        return False
    return best == Evidence.FILE or edit.path in clues.files


def _settings_needed(clues: Clues, kept: list[Edit], candidates: list[Edit], mended_by_command: bool) -> list[Edit]:
    rest = _not_among(kept, candidates)
    needed = needed_settings(clues.error, kept, rest)
    # A lockfile goes with the command, or the edit of a manifest, that changed it.
    if mended_by_command or any(kinds.is_config(edit.path) for edit in kept + needed):
        return needed + [edit for edit in rest if kinds.is_lockfile(edit.path)]
    return needed
