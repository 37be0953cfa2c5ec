"""A fix gets its commit's subject only when it is shown. A search that has found nothing looks for some more."""

import os
import time

from epl_run.recall import commits
from epl_run.store.catalog import Catalog

MAX_PATTERNS = 100
SECONDS = 0.3


def add_to(catalog: Catalog) -> bool:
    """Look for those of the latest fixes, for a moment. Return whether any was found."""
    deadline = time.monotonic() + SECONDS
    changed_ids = []
    for pattern_id, project_path in catalog.database.awaiting_a_subject(MAX_PATTERNS):
        if os.path.isdir(project_path) and _gains_a_subject(catalog, pattern_id):
            changed_ids.append(pattern_id)
        if time.monotonic() > deadline:
            break
    catalog.read(changed_ids)
    return bool(changed_ids)


def _gains_a_subject(catalog: Catalog, pattern_id: str) -> bool:
    pattern = catalog.store.get(pattern_id)
    if not pattern:
        return False
    fixes = tuple(commits.with_subject(catalog.store, pattern, fix) for fix in pattern.fixes)
    return fixes != pattern.fixes
