"""The keys by which the index finds a pattern."""

from epl_run.model import Pattern
from epl_run.signatures.signature import VERSION as SIGNATURE_VERSION
from epl_run.signatures.signature import keywords, signature
from epl_run.store.index import MIGRATIONS, Key
from epl_run.toolchains.lines import job_of

# With a new version, every pattern is indexed again. The second number counts the index's migrations.
VERSION = f"{SIGNATURE_VERSION}.{len(MIGRATIONS)}"


def messages_of(pattern: Pattern) -> list[str]:
    """The raw example counts first, so that a better normaliser improves old patterns."""
    return [text for text in (pattern.error_raw_example, pattern.error_normalized) if text]


def keys_of(pattern: Pattern) -> list[Key]:
    signatures = {each.normalized: each for each in map(signature, messages_of(pattern))}
    job = job_of(pattern.command)
    return [
        Key(
            normalized=each.normalized,
            loose=each.loose,
            keywords=keywords(each.loose),
            code=pattern.error_code or "",
            scope=pattern.scope or "",
            category=pattern.category,
            command=job,
            last_seen=pattern.last_seen or "",
            has_fixes=bool(pattern.fixes),
            archived=pattern.archived,
            occurrences=pattern.occurrence_count,
        )
        for each in signatures.values()
    ]
