"""Whether an error is one that a fix was rejected for."""

from epl_run.model import Error, Fix
from epl_run.project import short_key
from epl_run.signatures.signature import signature


def is_rejected(fix: Fix, error: Error) -> bool:
    if opaque_key(error) in fix.rejected_for:
        return True
    exact = signature(error.message).exact
    return any(signature(message).exact == exact for message in fix.rejected_for)


def opaque_key(error: Error) -> str:
    """Return a key that stands for an error whose words must not be kept."""
    return f"#{short_key(signature(error.message).exact)}"
