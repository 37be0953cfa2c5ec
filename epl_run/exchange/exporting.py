"""The whole store as an errors.json."""

from collections.abc import Callable, Sequence

from epl_run import config
from epl_run.exchange import backup, sharing, state_file
from epl_run.model import Json, Pattern
from epl_run.redact.plain_data import mask_data
from epl_run.system import clock


def as_state_file(patterns: Sequence[Pattern], public_form: Callable[[Pattern], Json]) -> Json:
    """Return the document for these masked patterns. `public_form` gives a pattern as `--json` shows it."""
    header = mask_data(backup.load_header())
    local_only = config.load().local_only_projects
    entries = []
    for pattern in patterns:
        marked = _with_privacy_marked(pattern, local_only)
        entries.append(state_file.entry_of(marked, public_form(pattern)))
    return {"version": state_file.VERSION, **header, "updated_at": _updated_at(header, patterns), "patterns": entries}


def _updated_at(header: Json, patterns: Sequence[Pattern]) -> str:
    stamps = [pattern.last_seen for pattern in patterns if pattern.last_seen]
    if imported_stamp := header.get("updated_at"):
        stamps.append(imported_stamp)
    return max(stamps, default=clock.stamp())


def _with_privacy_marked(pattern: Pattern, local_only: list[str]) -> Pattern:
    """Set `local_only` on what is private. This format has no paths, by which another store could tell."""
    if not local_only:
        return pattern
    fixes = tuple(fix._replace(local_only=sharing.is_private(fix, local_only)) for fix in pattern.fixes)
    return pattern._replace(local_only=sharing.is_private(pattern, local_only), fixes=fixes)
