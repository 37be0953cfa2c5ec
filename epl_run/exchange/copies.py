"""Find the copies of a pattern that have left the store, and that forgetting it does not reach."""

from epl_run.exchange import sharing, sync_state
from epl_run.model import Fix, Pattern
from epl_run.project import Project
from epl_run.store import shared
from epl_run.system import files


def shared_paths(pattern: Pattern, fix: Fix | None) -> list[str]:
    """Return the files in projects that hold the pattern, or this fix of it."""
    found = []
    for root in _roots_to_search(pattern):
        for relative in sharing.possible_paths(pattern):
            path = f"{root}/{relative}"
            data = files.read(path, shared.MAX_BYTES)
            if not data:
                continue
            if fix is None or fix.uid.encode() in data:
                found.append(path)
    return found


def remote_holding(pattern: Pattern) -> str | None:
    """Return the address of the remote, if it had the pattern at the last sync."""
    state = sync_state.load()
    if state and any(uid in state.base for uid in pattern.uids):
        return state.remote
    return None


def _roots_to_search(pattern: Pattern) -> list[str]:
    learned_in = [fix.project_path for fix in pattern.fixes if fix.project_path]
    return sorted({Project.here().root, *learned_in, *sharing.projects()})
