"""Compare a run's findings with those that stood before it, so that running a tool again counts nothing."""

import os
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from itertools import chain
from typing import NamedTuple

from epl_run.kb.sightings import Sighting, is_checker
from epl_run.kb.source import MaskedSource, line_key
from epl_run.project import Project, short_key
from epl_run.store.kb import findings_file
from epl_run.store.kb.findings_file import OpenFinding

MAX_OPEN = 10_000
CONTEXT_LINES = 4
# An entry needs one example, so the text around a finding is kept for only a few of each habit.
CONTEXTS_PER_HABIT = 10

ByPlace = dict[tuple[str, str, int | None], OpenFinding]  # by habit, file and line


class Coverage(NamedTuple):
    """What a run is known to have checked."""

    files: frozenset[tuple[str, str]] = frozenset()  # each tool with each file that it reported on
    is_whole: bool = False  # whether it did all that its command asks for


class Comparison(NamedTuple):
    new: list[Sighting]
    confirmed: list[Sighting]  # those that stood already, and that a further tool has now reported
    mended: dict[str, list[OpenFinding]]  # by the key of the habit
    still_open: list[OpenFinding]  # those of this run, then the earlier ones that it did not look at


def compare(
    source: MaskedSource, sightings: Sequence[Sighting], job: str, passed: bool, coverage: Coverage
) -> Comparison:
    """Return what a run changes about the findings of the source's project. Nothing is saved."""
    job_key = short_key(job)

    # Each earlier finding answers for one of this run's, since a file may have the same faulty line twice.
    stored = findings_file.load(source.project)
    earlier = _by_identity(stored)
    untouched = _in_untouched_files(stored, source)
    still_open = []
    confirmed = []
    unmatched = []
    for sighting in sightings:
        finding = _as_open_finding(sighting, job_key, source, untouched)
        if twins := earlier.get(finding.identity):
            known_tools = twins.pop().tools
            if not set(known_tools).issuperset(finding.tools):
                confirmed.append(sighting)
            finding = finding._replace(tools=tuple(dict.fromkeys(known_tools + finding.tools)))
        else:
            unmatched.append((sighting, finding))
        still_open.append(finding)

    # The earlier findings that are left were not reported again.
    gone = defaultdict(list)
    for finding in chain(*earlier.values()):
        if _seems_gone(finding, source, job_key, passed):
            gone[finding.habit].append(finding)
        else:
            still_open.append(_with_new_stamp(finding, source))

    new = _without_moved(unmatched, gone)
    mended = defaultdict(list)
    for finding in chain(*gone.values()):
        if _was_looked_for(finding, source.project, job_key, coverage):
            mended[finding.habit].append(finding)
        else:
            still_open.append(finding)
    return Comparison(new, confirmed, mended, still_open)


def save(project: Project, findings: Sequence[OpenFinding], uncounted: Container[str]) -> None:
    """Keep the findings for the next run. Those of the `uncounted` habits are left out, to be new again then."""
    countable = [finding for finding in findings if finding.habit not in uncounted]
    kept = []
    per_habit: Counter[str] = Counter()
    for finding in countable[:MAX_OPEN]:
        per_habit[finding.habit] += 1
        if per_habit[finding.habit] > CONTEXTS_PER_HABIT:
            finding = finding.without_context()
        kept.append(finding)
    findings_file.save(project, kept)


def _in_untouched_files(findings: Sequence[OpenFinding], source: MaskedSource) -> ByPlace:
    """Masking a file is most of the work, and a build repeats the warnings of files that nobody has touched."""
    untouched: ByPlace = {}
    for finding in findings:
        if _is_untouched(finding, source):
            untouched[finding.habit, finding.file, finding.line] = finding
    return untouched


def _is_untouched(finding: OpenFinding, source: MaskedSource) -> bool:
    return bool(finding.stamp) and finding.stamp == source.stamp_of(finding.file)


def _with_new_stamp(finding: OpenFinding, source: MaskedSource) -> OpenFinding:
    """Note that the finding has outlived an edit of its file, which may have moved it."""
    if not finding.stamp or _is_untouched(finding, source):
        return finding
    return finding._replace(stamp=source.stamp_of(finding.file), line=0)


def _as_open_finding(sighting: Sighting, job_key: str, source: MaskedSource, untouched: ByPlace) -> OpenFinding:
    """Know a finding by the text of its line. A failed test goes by its name, and one with no line by its message."""
    finding = OpenFinding(sighting.habit, sighting.file, what="", job=job_key, tools=sighting.tools)
    if sighting.test:
        return finding._replace(what=short_key(sighting.test))
    if is_from_a_checker(finding):
        if known := untouched.get((sighting.habit, sighting.file, sighting.line)):
            return known._replace(job=job_key, tools=sighting.tools)
        finding = finding._replace(stamp=source.stamp_of(sighting.file), line=sighting.line or 0)
    hides_strings = sighting.is_about_a_secret
    lines = source.lines_of(sighting.file, hides_strings)
    if not sighting.line or sighting.line > len(lines):
        return finding._replace(what=short_key(sighting.message))
    index = sighting.line - 1
    start = max(index - CONTEXT_LINES, 0)
    context = lines[start : index + CONTEXT_LINES + 1]
    return finding._replace(
        what=line_key(lines[index]),
        is_on_a_line=True,
        hides_strings=hides_strings,
        context=tuple(source.without_secrets(context)),
        at=index - start,
    )


def _by_identity(findings: Sequence[OpenFinding]) -> dict[tuple[str, str, str], list[OpenFinding]]:
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.identity].append(finding)
    return groups


def _seems_gone(finding: OpenFinding, source: MaskedSource, job_key: str, passed: bool) -> bool:
    """Return whether a finding that this run did not report is gone. The run may have looked at other files only."""
    if _is_untouched(finding, source):
        return False
    if finding.is_on_a_line:
        if finding.what not in source.line_keys_of(finding.file, finding.hides_strings):
            return True
        # The fix for a warning is often on another line: a declaration above it, or a `break` below.
        return is_from_a_checker(finding) and _has_changed_nearby(finding, source)
    if finding.job != job_key:
        return False
    return passed or _file_has_vanished(finding.file, source.project)


def is_from_a_checker(finding: OpenFinding) -> bool:
    return bool(finding.tools) and all(map(is_checker, finding.tools))


def _has_changed_nearby(finding: OpenFinding, source: MaskedSource) -> bool:
    return "\n".join(finding.context) not in source.text_of(finding.file, finding.hides_strings)


def _was_looked_for(finding: OpenFinding, project: Project, job_key: str, coverage: Coverage) -> bool:
    """Return whether the run would have reported the finding. A build may leave out a file that has been edited."""
    if not is_from_a_checker(finding) or _file_has_vanished(finding.file, project):
        return True
    if coverage.is_whole and finding.job == job_key:
        return True
    return any((tool, finding.file) in coverage.files for tool in finding.tools)


def _without_moved(unmatched: list[tuple[Sighting, OpenFinding]], gone: dict[str, list[OpenFinding]]) -> list[Sighting]:
    """A finding that only moved looks like one that is gone and one that is new. Take it out of both."""
    new = []
    for sighting, finding in unmatched:
        if former_self := _former_self(finding, gone.get(finding.habit, [])):
            gone[finding.habit].remove(former_self)
        else:
            new.append(sighting)
    return new


def _file_has_vanished(file: str, project: Project) -> bool:
    was_never_here = file.startswith("(")  # such as "(elsewhere)/app.py", from an imported report
    return not was_never_here and not os.path.exists(project.path(file))


def _former_self(finding: OpenFinding, gone: Sequence[OpenFinding]) -> OpenFinding | None:
    """Return the finding that became this one when its line was edited, or its file was renamed."""
    for old in gone:
        if old.file == finding.file or old.what == finding.what:
            return old
    return None
