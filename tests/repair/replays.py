"""A fix learned from one text, matched, adapted and checked against real files.

In a text, § marks where the error points, and each ¶ a line that the error passed through.
"""

import difflib
from typing import NamedTuple

from epl_run.diagnostics.reading import CONTEXT_LINES
from epl_run.model import Error, Fix, Pattern, Place, Suggestion
from epl_run.project import Project
from epl_run.recall import matching
from epl_run.recall.checking import check
from epl_run.repair.workspace import Workspace
from epl_run.signatures.signature import signature

AT_FAULT = "§"
PASSED_THROUGH = "¶"


class Lesson(NamedTuple):
    """`before` and `after` are the texts of `path`, or each file's text by its path."""

    path: str
    error: str | Error
    before: str | dict
    after: str | dict
    category: str = "build"


class Verdict(NamedTuple):
    voice: str | None
    doubt: str | None
    files: dict  # the whole text of each file that the patch changes

    @property
    def text(self):
        """The text of the one file that the patch changes."""
        assert self.voice == "fix", self.doubt
        (text,) = self.files.values()
        return text

    def is_hint(self, reason):
        return self.voice == "hint" and reason in self.doubt

    def is_silent(self, reason):
        return self.voice is None and reason in self.doubt

    def is_refused(self, reason):
        return self.voice != "fix" and reason in self.doubt


def replay(tmp_path, lesson, error, files, *, at_home=False):
    """`files` is one text at the lesson's path, or each file's text by its path."""
    root = tmp_path / "shop"
    files = _by_path(files, lesson.path)
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(_unmarked(text))

    fix = _fix_of(lesson, root if at_home else tmp_path / "elsewhere")
    checked = check(_matched(fix, _located(error, files, lesson.category), at_home), Workspace(Project(str(root))), "")
    planned = checked.workspace.result() if checked.workspace else {}
    texts = {path: file and file.data.decode() for path, file in planned.items()}
    return Verdict(checked.suggestion.shown, checked.suggestion.doubt, texts)


def _fix_of(lesson, project_root):
    before = _by_path(lesson.before, lesson.path)
    after = _by_path(lesson.after, lesson.path)
    diff = ""
    for path, text in after.items():
        old_lines = _unmarked(before[path]).splitlines(keepends=True)
        diff += "".join(difflib.unified_diff(old_lines, text.splitlines(keepends=True), f"a/{path}", f"b/{path}"))
    learned = _located(lesson.error, before, lesson.category)
    return Fix("A fix", 1, project_path=str(project_root), files=tuple(after), diff=diff, error=learned)


def _matched(fix, error, at_home):
    learned = fix.error
    wording = signature(learned.message).normalized
    pattern = Pattern("err-001", "uid", learned.category, wording, learned.message, learned.code, learned.test)
    if signature(error.message).vague:
        match = matching.match_vague(pattern, error, learned, (), at_home)
    else:
        match = matching.match(pattern, error, learned)
    assert match, "the errors do not match at all"
    return Suggestion(pattern, fix, error, match.confidence, match.reason, kinship=match.kinship)


def _located(error, files, category):
    if isinstance(error, str):
        error = Error(error, category=category)
    stack = []
    for path, text in files.items():
        stack += [Place(path, number) for number, line in enumerate(text.split("\n"), 1) if PASSED_THROUGH in line]
        if AT_FAULT in text:
            error = _at_the_mark(error, path, text)
    return error._replace(stack=tuple(stack))


def _at_the_mark(error, path, text):
    *above, start_of_line = _unmarked(text[: text.index(AT_FAULT)]).split("\n")
    lines = _unmarked(text).splitlines()
    index = len(above)
    context = "\n".join(lines[max(index - CONTEXT_LINES, 0) : index + CONTEXT_LINES + 1])
    # A mark at the very start of a line stands for a tool that gives no column.
    column = len(start_of_line) + 1 if start_of_line else None
    return error._replace(file=path, line=index + 1, column=column, source=lines[index], context=context)


def _by_path(texts, path):
    return {path: texts} if isinstance(texts, str) else texts


def _unmarked(text):
    return text.replace(AT_FAULT, "").replace(PASSED_THROUGH, "")
