"""How a fix's repository stood when its commit was last looked for in vain, so that git is not asked again."""

from epl_run.model import Fix
from epl_run.project import short_key
from epl_run.system import files, places


def was_in_vain(fix: Fix, stamp: str) -> bool:
    return files.read(_path(fix)) == _mark(fix, stamp)


def note_in_vain(fix: Fix, stamp: str) -> None:
    files.write(_path(fix), _mark(fix, stamp))


def forget(fix: Fix) -> None:
    files.remove(_path(fix))


def _mark(fix: Fix, stamp: str) -> bytes:
    """A fix that has since been edited or minimized may match a commit that it did not match before."""
    return short_key(f"{stamp} {fix.diff}").encode()


def _path(fix: Fix) -> str:
    return places.state("commit-searches", short_key(fix.uid))
