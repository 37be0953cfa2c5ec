"""The reports of JavaScript's test runners, which tick each passed test beneath the titles of its groups."""

import re

# Example:     ✓ adds tax (2 ms)
_TICKED = r" +[✓✔√] (?P<title>.+?)(?: \(?[\d.]+ ?m?s\)?)?$"
# Example:   ✓ cart (2)
_TICKED_GROUP = r" +[✓❯↓] (?P<title>.+) \(\d+\)(?: \d+ms)?$"


def ticked_tests(output: str, file_head: str | None = None) -> list[tuple[list[str], str]]:
    """Return each passed test's titles from the outermost in, and its file if a line that fits `file_head` names it."""
    passed = []
    file = ""
    titles: dict[int, str] = {}
    for line in _lines_of_report(output):
        indent = len(line) - len(line.lstrip())
        titles = {depth: title for depth, title in titles.items() if depth < indent}
        if file_head and (head := re.match(file_head, line)):
            file = head["file"]
        elif group := re.match(_TICKED_GROUP, line):
            titles[indent] = group["title"]
        elif test := re.match(_TICKED, line):
            passed.append(([*titles.values(), test["title"]], file))
        elif indent > 1:
            titles[indent] = line.strip()
    return passed


def _lines_of_report(output: str) -> list[str]:
    """On a terminal, jest draws its progress between any two lines."""
    return [line for line in output.splitlines() if line.strip() and not line.startswith(" RUNS ")]
