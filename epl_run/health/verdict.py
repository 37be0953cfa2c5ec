"""What one check of `epl doctor` found."""

from typing import NamedTuple


class Verdict(NamedTuple):
    """The fields are its keys in JSON. A verdict that is ok and names a mend is only a note."""

    detail: str
    mend: str | None = None
    ok: bool = True


def fault(detail: str, mend: str) -> Verdict:
    return Verdict(detail, mend, ok=False)
