"""A commit's fix as a suggestion. It is kept with its failure, and never in the store."""

from epl_run.model import Error, Pattern, Suggestion


def as_suggestion(pattern: Pattern, error: Error) -> Suggestion:
    reason = "a commit did away with what the error lacks"
    return Suggestion(pattern, pattern.fixes[0], error, "highest", reason, kinship="same")
