"""A before-and-after example, from the change that made a finding go."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from textwrap import dedent

from epl_run.changes.edits import MAX_LINES_ALIGNED_EXACTLY, Span, differing_spans
from epl_run.kb import sightings
from epl_run.kb.sightings import Sighting
from epl_run.kb.source import MAX_LINE_LENGTH, MaskedSource, without_strings
from epl_run.model import Fix
from epl_run.records import diffs
from epl_run.store.kb.antipattern import Example
from epl_run.store.kb.findings_file import OpenFinding
from epl_run.syntax.regex_table import Entry, RegexTable

MAX_LINES = 8
MAX_PARTS_TRIED = 10
_NAME = r"[A-Za-z_]\w*"
# Silencing a rule or skipping a test is no fix to recommend.
SUPPRESSIONS = RegexTable(
    Entry("ruff and flake8", r"noqa", "except:  # noqa: E722"),
    Entry("bandit and gosec", r"nosec", "eval(text)  # nosec"),
    Entry("golangci-lint", r"nolint", "os.Remove(path) //nolint:errcheck"),
    Entry("clang-tidy", r"NOLINT", "strcpy(to, from); // NOLINT"),
    Entry("a pragma of gcc or clang", r"(?:GCC|clang) diagnostic", '#pragma GCC diagnostic ignored "-Wshadow"'),
    Entry("a flag of gcc or clang", r"-Wno-", "CFLAGS = -Wall -Wno-unused"),
    Entry("rustc and clippy", r"#!?\[(?:allow|expect)\(", "#[allow(dead_code)]", "#[derive(Debug)]"),
    Entry("mypy", r"# ?(?:type: ?ignore|mypy:)", "total = price  # type: ignore[assignment]"),
    Entry("pylint", r"pylint: ?(?:disable|skip)", "except:  # pylint: disable=bare-except"),
    Entry("eslint", r"eslint-disable", "// eslint-disable-next-line eqeqeq"),
    Entry("tfsec and tflint", r"tf(?:sec|lint).ignore", "#tfsec:ignore:aws-s3-enable-versioning"),
    Entry("a skipped test in pytest or vitest", r"\.skip\b", "it.skip('adds', () => {", "rows.skip_blank()"),
    Entry("a skipped test in Go", r"\bt\.Skip", 't.Skipf("no network")', "list.Skip(2)"),
    Entry("an expected failure in pytest", r"xfail", "@pytest.mark.xfail"),
)


def from_mended_findings(mended: Mapping[str, Sequence[OpenFinding]], source: MaskedSource) -> dict[str, Example]:
    """Return what became of the findings' lines, by the key of the habit. The last example of a habit wins."""
    examples = {}
    for habit, findings in mended.items():
        for finding in findings:
            if example := _from_mended_finding(finding, source):
                examples[habit] = example
    return examples


def from_fixes(fixes: Sequence[Fix]) -> dict[str, Example]:
    """Return examples from the diffs of the fixes that mended a finding, by the key of the habit."""
    mended = []
    for fix in fixes:
        if fix.error is None:
            continue
        if sighting := sightings.of_error(fix.error):
            mended.append((fix, sighting))
    # A secret that one fix took out may also be in the diff of another.
    hides_strings = any(sighting.is_about_a_secret for _, sighting in mended)
    examples = {}
    for fix, sighting in mended:
        if example := _from_fix(fix, sighting, hides_strings):
            examples[sighting.habit] = example
    return examples


def _from_mended_finding(finding: OpenFinding, source: MaskedSource) -> Example | None:
    if not finding.context:
        return None
    lines = source.lines_of(finding.file, finding.hides_strings)
    if not lines:
        return None
    return _from_changed_line(list(finding.context), finding.at, source.without_secrets(lines))


def _from_changed_line(old_lines: list[str], index: int, new_lines: list[str]) -> Example | None:
    """Return the change that covers `old_lines[index]`."""
    new_lines = _part_like(old_lines, new_lines)
    spans = differing_spans(old_lines, new_lines)
    for span in spans:
        if not span.start <= index < span.stop:
            continue
        before = old_lines[span.start : span.stop]
        after = new_lines[span.new_start : span.new_stop]
        if len(before) == len(after):  # each line was altered by itself, so the others do not matter
            offset = index - span.start
            return _example([before[offset]], [after[offset]])
        return _example(before, after)
    return _from_change_nearby(old_lines, index, new_lines, spans)


def _part_like(excerpt: list[str], lines: list[str]) -> list[str]:
    """Return the part of a file that has most of the excerpt's lines, if the file is too long to be aligned well."""
    if len(lines) <= MAX_LINES_ALIGNED_EXACTLY:
        return lines
    starts: Counter[int] = Counter()
    for position, line in enumerate(lines):
        if line and line in excerpt:
            starts[position - excerpt.index(line)] += 1
    parts = []
    for start, _ in starts.most_common(MAX_PARTS_TRIED):
        parts.append(lines[max(start - MAX_LINES, 0) : start + len(excerpt) + MAX_LINES])
    return max(parts, key=lambda part: len(set(part).intersection(excerpt)), default=lines)


def _from_change_nearby(old_lines: list[str], index: int, new_lines: list[str], spans: list[Span]) -> Example | None:
    """Return the one change beside a line that has stayed, with that line. Of two, either may be the fix."""
    # The rest of the file shows as lines added at each end.
    changes = [span for span in spans if span.old_length or 0 < span.start < len(old_lines)]
    if len(changes) != 1:
        return None
    (span,) = changes
    above = old_lines[index : span.start]
    below = old_lines[span.stop : index + 1]
    before = old_lines[span.start : span.stop]
    after = new_lines[span.new_start : span.new_stop]
    is_added_beside_it = not before and span.start in (index, index + 1)
    if not is_added_beside_it and not _share_a_name(old_lines[index], "\n".join(before + after)):
        return None
    return _example(above + before + below, above + after + below)


def _share_a_name(one: str, other: str) -> bool:
    return not set(re.findall(_NAME, one)).isdisjoint(re.findall(_NAME, other))


def _from_fix(fix: Fix, sighting: Sighting, hides_strings: bool) -> Example | None:
    block = _nearest_block(fix, sighting)
    if block is None:
        return None
    before = block.removed
    after = block.added
    if not block.removed:  # added lines alone do not show where they belong
        before = block.below[:1]
        after = block.added + before
    return _example(_tidied(before, hides_strings), _tidied(after, hides_strings))


def _nearest_block(fix: Fix, sighting: Sighting) -> diffs.Block | None:
    """Return the change that is nearest to the finding's line. One in its own file beats any in another."""
    nearest = None
    least_distance = None
    for file in diffs.parse(fix.diff):
        is_another_file = file.name != sighting.file
        if is_another_file and sightings.is_checker(sighting.tool):  # such as a setting that turns the rule off
            continue
        for block in file.blocks:
            lines_away = abs(block.start + 1 - (sighting.line or 0))
            distance = (is_another_file, lines_away)
            if least_distance is None or distance < least_distance:
                nearest = block
                least_distance = distance
    return nearest


def _tidied(diff_lines: list[str], hides_strings: bool) -> list[str]:
    lines = [line.rstrip()[:MAX_LINE_LENGTH] for line in diff_lines]
    if hides_strings:
        return [without_strings(line) for line in lines]
    return lines


def _example(before: Sequence[str], after: Sequence[str]) -> Example | None:
    """Return None if the change is too long to show, changes nothing, or only silences the tool."""
    if len(before) > MAX_LINES or len(after) > MAX_LINES:
        return None
    example = Example(before=_as_text(before), after=_as_text(after))
    if example.before == example.after or SUPPRESSIONS.search(example.after):
        return None
    return example


def _as_text(lines: Sequence[str]) -> str:
    return dedent("\n".join(lines)).strip("\n")
