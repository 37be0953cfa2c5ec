"""Whether a stored pattern is about the error at hand, and how surely.

`learned` is always the error as it was when one of the pattern's fixes mended it. A typed or imported fix has none.
"""

import os
from collections.abc import Sequence
from typing import NamedTuple

from epl_run.model import Confidence, Error, Kinship, Pattern
from epl_run.recall.likeness import ALIKE, code_likeness
from epl_run.repair.importing.wording import missing_name
from epl_run.signatures.breadth import is_generic
from epl_run.signatures.fingerprint import scope_of
from epl_run.signatures.kinship import kinship
from epl_run.signatures.signature import Signature, is_telling, keywords, signature
from epl_run.signatures.values import has_status_code, kinship_of_values
from epl_run.signatures.vocabulary import is_empty, is_exception_class
from epl_run.signatures.word_changes import Overlap, overlap_of
from epl_run.store.pattern_keys import messages_of
from epl_run.store.patterns import PatternStore
from epl_run.syntax import languages
from epl_run.toolchains.invocation import Invocation
from epl_run.toolchains.lines import job_of

# How much is fetched from the index.
MAX_WITH_SAME_CODE = 8
MAX_NEAR_WORDINGS = 6
MAX_WITH_NEAR_WORDING = 3
NEAR_WORDING_PERCENT = 55
MAX_WORDS_SEARCHED = 20
MAX_WITH_MOST_WORDS = 6
MAX_WITH_ALL_WORDS = 5

# How alike two wordings have to be, from 0 to 1.
WORDING_AGREES = 0.85
KEYWORDS_OVERLAP = 0.7
HEADLINE_OVERLAP = 0.3
MIN_SHARED_TERMS = 3
# What is taken off the closeness for wording that is not quite the same, and for another cause.
INEXACT_PENALTY = 0.1
OTHER_CAUSE_PENALTY = 0.3


class Match(NamedTuple):
    confidence: Confidence
    reason: str
    closeness: float = 1
    kinship: Kinship = "similar"


def in_the_same_words(store: PatternStore, error: Error, command: Sequence[str]) -> list[Pattern]:
    """Return the candidates that take no search, however large the store is."""
    return store.get_each(list(dict.fromkeys(_ids_in_the_same_words(store, error, command))))


def _ids_in_the_same_words(store: PatternStore, error: Error, command: Sequence[str]) -> list[str]:
    wording = signature(error.message)
    ids = store.index.with_fingerprint(wording.normalized, scope_of(error, command) or "")
    return ids + store.index.fixed_with_wording(wording.loose)


def candidates(store: PatternStore, error: Error, command: Sequence[str]) -> list[Pattern]:
    """Return the patterns that the index finds for an error, which are worth a closer look."""
    wording = signature(error.message)
    index = store.index
    ids = _ids_in_the_same_words(store, error, command)
    if error.test:
        ids += index.fixed_with_scope(error.test)
    if error.code and is_telling(error.code):
        ids += index.fixed_with_code(error.code, limit=MAX_WITH_SAME_CODE)
    if not wording.vague:
        ids += _ids_with_near_wording(store, wording)
        # A core is found by its words, however much one version has put around it.
        ids += index.fixed_with_most_words(_telling_words(wording), limit=MAX_WITH_MOST_WORDS)
    if error.file and missing_name(error):
        ids += index.fixed_in_job(error.category, Invocation(list(command)).job)
    return store.get_each(list(dict.fromkeys(ids)))


def _ids_with_near_wording(store: PatternStore, wording: Signature) -> list[str]:
    from rapidfuzz import fuzz, process  # an error that has come back word for word does without it

    nearest = process.extract(
        keywords(wording.loose),
        store.index.all_keywords(),
        scorer=fuzz.ratio,
        limit=MAX_NEAR_WORDINGS,
        score_cutoff=NEAR_WORDING_PERCENT,
    )
    ids = []
    for near_keywords, _score, _position in nearest:
        ids += store.index.fixed_with_keywords(near_keywords, limit=MAX_WITH_NEAR_WORDING)
    return ids


def _telling_words(wording: Signature) -> list[str]:
    """Return the last words, since a cause follows its wrappers. A name that the fix depends on counts twice."""
    words = [word for word in dict.fromkeys(_words(wording)) if not is_empty(word)]
    kept_names = [name.lower() for name in wording.names if name in wording.normalized][:1]
    return words[-MAX_WORDS_SEARCHED:] + kept_names + kept_names


def match(pattern: Pattern, error: Error, learned: Error | None) -> Match | None:
    """Match an error whose wording says enough by itself."""
    mended = learned or _error_of(pattern)
    found = _match_same_wording(pattern, error, mended) or _match_other_wording(pattern, error, mended)
    if not found or found.confidence == "low":
        found = _match_same_kind(pattern, error, mended) or found
    if not found or found.kinship != "other cause":
        return found
    confidence: Confidence = "low" if found.confidence == "low" else "medium"
    return Match(
        confidence, f"{found.reason}, with another cause", found.closeness - OTHER_CAUSE_PENALTY, "other cause"
    )


def _match_same_kind(pattern: Pattern, error: Error, mended: Error) -> Match | None:
    """Match errors whose words differ, and whose code will tell whether one fix suits both."""
    if not (error.file and mended.file and _is_same_ecosystem(pattern, error, mended)):
        return None
    has_same_words = _words(signature(error.message)) == _words(signature(mended.message))
    if _has_same_code(pattern, error) and has_same_words:
        return Match("medium", "the same wording, for another name", 1 - INEXACT_PENALTY, "other names")
    mine, theirs = error.message.split(), mended.message.split()
    if len(mine) == len(theirs) > MIN_SHARED_TERMS and len(set(mine) - set(theirs)) == 1:
        return Match("low", "the same wording, but for one word", 0, "other cause")
    are_both_methods_or_neither = ("method" in error.message) == ("method" in mended.message)
    if missing_name(error) and missing_name(mended) and are_both_methods_or_neither:
        return Match("low", "each lacks a name", 0, "other names")
    return None


def _error_of(pattern: Pattern) -> Error:
    return Error(pattern.error_raw_example or pattern.error_normalized, pattern.error_code, pattern.category)


def _match_same_wording(pattern: Pattern, error: Error, mended: Error) -> Match | None:
    mine = signature(error.message)
    theirs = [signature(message) for message in messages_of(pattern)]
    if not any(mine.loose == each.loose for each in theirs):
        return None
    if _has_other_code(pattern, error):
        return Match("low", "the same wording, under another code", kinship="other cause")
    verdict = kinship(mended, error)
    if any(mine.normalized == each.normalized for each in theirs):
        if _has_same_code(pattern, error):
            return Match("highest", f"the same code ({error.code}) and wording", kinship=verdict)
        return Match("high", "the same normalised message", kinship=verdict)
    if verdict == "same":
        return Match("high", "the same wording", 1 - INEXACT_PENALTY, verdict)
    if len(_words(mine)) > 1 or (error.file and mended.tool == error.tool):
        return Match("medium", "the same wording, for another name", kinship=verdict)
    return None


def _match_other_wording(pattern: Pattern, error: Error, mended: Error) -> Match | None:
    if signature(mended.message).vague:
        return None
    overlap = overlap_of(mended, error)
    shares_code = _has_same_code(pattern, error) and is_telling(error.code)
    if not shares_code and not (overlap.of_both and _is_same_ecosystem(pattern, error, mended)):
        return None
    verdict = kinship(mended, error)
    closeness = overlap.of_both - INEXACT_PENALTY
    if shares_code and overlap.of_both >= WORDING_AGREES and verdict == "same":
        return Match("highest", f"the same code ({error.code}) and similar wording", closeness, verdict)
    if verdict == "same":
        return Match("high", "the same error in other words", closeness, verdict)
    if shares_code:
        return Match("medium", f"the same code ({error.code})", closeness, _by_code(error, verdict, overlap.of_both))
    return _match_shared_words(pattern, error, mended, overlap, verdict)


def _match_shared_words(
    pattern: Pattern, error: Error, mended: Error, overlap: Overlap, verdict: Kinship
) -> Match | None:
    """Match errors that have no telling code in common, and are not one error in other words."""
    closeness = overlap.of_both - INEXACT_PENALTY
    shares_several = overlap.shared >= MIN_SHARED_TERMS
    is_mostly_shared = shares_several and overlap.of_both >= KEYWORDS_OVERLAP
    differs_in_names = verdict == "other names" and overlap.shared > 1
    if (is_mostly_shared or differs_in_names) and not _has_other_code(pattern, error):
        return Match("medium", f"keyword overlap ({overlap.of_both:.0%})", closeness, verdict)
    if not shares_several:
        return None
    if verdict == "similar" and _one_holds_the_other(mended, error, overlap):
        return Match("medium", "one error holds the other", closeness, verdict)
    if overlap.of_both >= HEADLINE_OVERLAP:
        return Match("low", "some words in common", closeness, verdict)
    return None


def _one_holds_the_other(mended: Error, error: Error, overlap: Overlap) -> bool:
    return overlap.of_shorter == 1 and not is_generic(mended) and not is_generic(error)


def _by_code(error: Error, verdict: Kinship, overlap: float) -> Kinship:
    """One code under quite other words is no evidence either way. Under one exception, the words are the cause."""
    if overlap < HEADLINE_OVERLAP and not is_exception_class(error.code or ""):
        return "similar"
    return verdict


def _has_same_code(pattern: Pattern, error: Error) -> bool:
    return bool(error.code) and error.code == pattern.error_code


def _has_other_code(pattern: Pattern, error: Error) -> bool:
    return bool(error.code and pattern.error_code) and error.code != pattern.error_code


def _is_same_ecosystem(pattern: Pattern, error: Error, mended: Error) -> bool:
    """Return whether they are from one tool or one family of languages, as far as is known."""
    if mended.tool == error.tool and error.tool != "generic":
        return True
    mine = languages.family(languages.of_error(error.file, error.tool))
    theirs = languages.family(pattern.language)
    return mine is None or theirs is None or mine == theirs


def _words(wording: Signature) -> list[str]:
    return keywords(wording.loose).split()


def match_vague(
    pattern: Pattern, error: Error, learned: Error | None, command: Sequence[str], in_same_project: bool
) -> Match | None:
    """Match a plain assertion or a bare crash, which counts only with something besides its wording in common."""
    wording = signature(error.message)
    mended = learned or _error_of(pattern)
    has_same_wording = any(signature(message).loose == wording.loose for message in messages_of(pattern))
    verdict = kinship_of_values(mended.message, error.message)
    if in_same_project and error.test and error.test == pattern.scope and mended.file in (error.file, None):
        return Match("high", "the same test", kinship=verdict)
    is_at_home = in_same_project and not error.test and pattern.scope == scope_of(error, command)
    if is_at_home and has_same_wording:
        return Match("high", "the same failure in this project", kinship=verdict)
    if has_same_wording and code_likeness(mended, error) >= ALIKE:
        return Match("medium", "similar source at the error's line", kinship=verdict)
    if _was_typed_with_message(pattern, learned, wording):
        return Match("high", "the same message", kinship=verdict)
    if has_same_wording and verdict == "same" and has_status_code(error.message):
        return Match("medium", "the same status codes", 1 - INEXACT_PENALTY, verdict)
    return None


def _was_typed_with_message(pattern: Pattern, learned: Error | None, wording: Signature) -> bool:
    """Return whether the pattern was typed or imported, with no test to go by, and has exactly this message."""
    is_from_a_run = pattern.scope or (learned and learned.tool)
    return not is_from_a_run and wording.exact == signature(pattern.error_raw_example).exact


def loosely_related(store: PatternStore, error: Error, command: Sequence[str]) -> list[tuple[Pattern, Match]]:
    """Return the matches that are too weak to print after a run."""
    related = []
    for pattern in _with_all_words(store, error):
        related.append((pattern, Match("low", "its error holds these words")))
    for pattern in _from_same_job(store, error, command):
        related.append((pattern, Match("low", "the same category, command and file types", closeness=0)))
    return related


def _with_all_words(store: PatternStore, error: Error) -> list[Pattern]:
    words = _words(signature(error.message))
    if not words:
        return []
    return store.get_each(store.index.fixed_with_all_words(words[:MAX_WORDS_SEARCHED], limit=MAX_WITH_ALL_WORDS))


def _from_same_job(store: PatternStore, error: Error, command: Sequence[str]) -> list[Pattern]:
    job = Invocation(list(command)).job
    if not job:
        return []
    _, file_type = os.path.splitext(error.file or "")
    patterns = []
    for pattern in store.get_each(store.index.fixed_in_job(error.category, job)):
        has_file_type = not file_type or file_type in pattern.file_types
        if has_file_type and job_of(pattern.command) == job:
            patterns.append(pattern)
    return patterns
