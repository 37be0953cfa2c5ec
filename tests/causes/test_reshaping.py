"""Which hunks look like harmless work."""

import pytest

from epl_run.causes import weighing
from epl_run.changes.edits import edits_of, rejoined
from epl_run.changes.file_change import FileChange
from epl_run.changes.snapshot import TEXT, Content
from epl_run.model import Error
from epl_run.project import Project

BRANCHES = "if a:\n        first(a)\n        more(a)\n    else:\n        second(b)"
CASES = [
    ("return f(a)", 'logging.getLogger(n).debug("here")\n    return f(a)', "logging"),
    ("return f(a)", "b.clear()\n    return f(a)", None),
    ('raise Bad("no such flag")', 'raise Bad("there is no such flag")', "a reworded message"),
    ('raise Bad("the valve is stuck")', 'raise Bad("it is stuck")', None),
    ('raise Bad("no such flag")', 'raise Worse("no such flag")', None),
    ("return f(a.size == b)", "return f(b == a.size)", "a refactoring"),
    ("return f(a, b) == 1", "return f(b, a) == 1", None),
    ("return f(a + b)", "both = a + b\n    return f(both)", "a refactoring"),
    ("return f(a + b)", "both = a - b\n    return f(both)", None),
    ("a += 1", "a = a + 1", "a refactoring"),
    (BRANCHES, "if not a:\n        second(b)\n    else:\n        first(a)\n        more(a)", "a refactoring"),
    (BRANCHES, BRANCHES.replace("if a", "if not a"), None),
    ("if a:\n        first(a)", "if not a:\n        return\n    first(a)", "a refactoring"),
    ("first(a)\n    second(b)", "second(b)\n    first(a)", None),
]


def weighed(tmp_path, old, new, error):
    sides = [Content(TEXT, f"def work(a, b):\n    {body}\n".encode()) for body in (old, new)]
    hunks = rejoined(edits_of([FileChange("work.py", *sides)]))
    return list(weighing.weigh(error, Project(str(tmp_path)), hunks, {}))


@pytest.mark.parametrize(("old", "new", "look"), CASES)
def test_the_look_of_a_hunk(tmp_path, old, new, look):
    suspects = weighed(tmp_path, old, new, Error("Bad: the valve is stuck"))
    assert {suspect.reason.partition("but it looks like ")[2] or None for suspect in suspects} == {look}


def test_a_harmless_look_lowers_the_rank_but_not_at_the_errors_own_line(tmp_path):
    rest = "\n    pause()\n    a = "
    logging, other = weighed(tmp_path, f"start(){rest}1", f"log.info(c)\n    start(){rest}2", Error("it broke"))
    assert logging.weight < other.weight + weighing.LOOKS_HARMLESS
    (at_fault,) = weighed(tmp_path, "start()", "log.info(c)\n    start()", Error("it broke", file="work.py", line=2))
    assert "looks like" not in at_fault.reason
