"""Formats from the user's or the project's config."""

import re
from contextlib import suppress
from typing import cast

from epl_run.diagnostics.log import Finding, Log, place_of
from epl_run.model import Category
from epl_run.system import cpu_time

SECONDS_ALLOWED = 1.0


def read(entry: dict[str, str], log: Log) -> list[Finding]:
    """Return a finding for each line that the entry's pattern matches."""
    search = re.compile(entry["pattern"]).search
    category = cast(Category, entry.get("category", "build"))
    findings = []
    # A pattern may come from a repository, so one that runs away is cut short.
    with suppress(cpu_time.OutOfTime), cpu_time.limit(SECONDS_ALLOWED):
        for index, line in enumerate(log.lines):
            match = search(line)
            if match and match["message"]:
                findings.append(_finding(index, match, category))
    return findings


def _finding(index: int, match: re.Match[str], category: Category) -> Finding:
    groups = match.groupdict()
    return Finding(
        index,
        groups["message"],
        category,
        code=groups.get("code"),
        places=place_of(match),
        test=groups.get("test"),
    )
