"""The replay benchmark finds the commits that it says, and judges stored fixes by the known edits."""

import subprocess
import sys

import pytest

from benchmarks.replay import cases
from benchmarks.replay.cases import Case
from benchmarks.replay.edits import DEBUG, MEND, SPARE, Edit
from benchmarks.replay.plans import RUN, plan
from benchmarks.replay.replaying import Replay
from benchmarks.replay.scoring import score, why_nothing
from support import EPL, REPOSITORY

SHOP = "def total(prices):\n    return sum(prices[1:])\n" + "\n" * 20 + "def label():\n    return 'Total'\n"
MENDED = "# Prices.\n" + SHOP.replace("prices[1:]", "prices")
CHECK = "import shop\nassert shop.total([]) == 0\n"
REGRESSION = CHECK + "assert shop.total([2]) == 2\n"
LISTING = f"""
[[project]]
name = "shop"
clone = "."
command = "{sys.executable} -BS {{tests}}"
sources = ["*.py"]
tests = ["test_*.py"]
"""

FIRST_HALF = Edit(MEND, "a.py", 0, [], ["import math\n"])
SECOND_HALF = Edit(MEND, "a.py", 5, ["n = int(x)\n"], ["# Round up.\n", "n = math.ceil(x)\n"])
CHANGELOG = Edit(SPARE, "NEWS", 0, [], ["Round up.\n"])
NEIGHBOUR = Edit("neighbour", "a.py", 40, ["size = 1\n"], ["size = 2\n"], "1a2b3c4")
PRINT = Edit(DEBUG, "a.py", 4, [], ["print(x)\n"])
CASE = Case(
    "shop", "5d6e7f8", "Fix it", [], ["check"], [FIRST_HALF, SECOND_HALF, CHANGELOG], [], [[NEIGHBOUR], [PRINT]]
)


def benchmark(*words):
    argv = [sys.executable, "-m", "benchmarks.replay", *words]
    return subprocess.check_output(argv, cwd=REPOSITORY, text=True)


def pattern(*edits, error="first", summary=""):
    diff = "".join(f"+++ b/{edit.path}\n" + "\n".join(edit.signed_lines) + "\n" for edit in edits)
    return {"id": "err-001", "error_normalized": error, "fixes": [{"diff": diff, "summary": summary}]}


def scores_of(*patterns, passes=None):
    replay = Replay(CASE, unrelated=[NEIGHBOUR, PRINT], first_errors=[{"normalized": "first"}], patterns=list(patterns))
    return score(replay, lambda diff: passes)


def test_a_real_fix_is_found_replayed_and_judged(sandbox):
    shop = sandbox.project(files={"shop.py": SHOP, "test_shop.py": CHECK}, git=True)
    for subject, files in [
        ("Fix the first price", {"shop.py": MENDED, "test_shop.py": REGRESSION}),
        ("Fix a label that no test sees", {"shop.py": MENDED.replace("Total", "Sum"), "test_shop.py": REGRESSION * 2}),
    ]:
        shop.write(files)
        shop.sh(f"git commit -qam '{subject}'")
    shop.write({"set.toml": LISTING})

    assert benchmark("find", shop / "set.toml") == "shop: 1 commits\n"
    (case,) = cases.load(shop / "set.cases/shop.json")
    assert case.subject == "Fix the first price"
    assert [group[0].kind for group in case.unrelated] == ["neighbour", "helper", "comment", DEBUG]

    printed = benchmark("run", shop / "set.toml", "--epl", EPL)
    assert " of 1 stored fixes" in printed
    written = shop.read("set.fixes.txt")
    assert "passes alone" in written
    assert "+    return sum(prices)" in written


@pytest.mark.parametrize(
    ("patterns", "verdicts"),
    [
        ([pattern(FIRST_HALF, SECOND_HALF)], ["true"]),
        ([pattern(FIRST_HALF, SECOND_HALF, CHANGELOG)], ["true"]),
        ([pattern(FIRST_HALF), pattern(SECOND_HALF)], ["true", "true"]),
        ([pattern(SECOND_HALF)], ["partial"]),
        ([pattern(SECOND_HALF), pattern(FIRST_HALF, error="later")], ["partial", "midway"]),
        ([pattern(FIRST_HALF, SECOND_HALF, NEIGHBOUR)], ["mixed"]),
        ([pattern(NEIGHBOUR)], ["wrong"]),
        ([pattern(FIRST_HALF, SECOND_HALF), pattern(SECOND_HALF)], ["true", "duplicate"]),
    ],
)
def test_a_fix_is_judged_by_the_edits_that_it_holds(patterns, verdicts):
    assert [entry.verdict for entry in scores_of(*patterns)] == verdicts


def test_running_the_diff_outranks_the_edits_that_it_seems_to_hold():
    assert scores_of(pattern(SECOND_HALF), passes=True)[0].verdict == "true"
    assert scores_of(pattern(FIRST_HALF, SECOND_HALF), passes=False)[0].verdict == "partial"


@pytest.mark.parametrize(
    ("summary", "lead"),
    [
        ("In `price`, change `int(x)` to `math.ceil(x)`", "leads"),
        ("Change `size = 1` to `size = 2`, and add `import math`", "misleads"),
        ("Add `# Round up.` to a.py", "misleads"),
        ("Change `int(x)` to `# Round up. n = math…`", "misleads"),
        ("Add `n = math.ceil(x) # as the docs…`", "leads"),
        ("Change '1' to '2' in a.py", "misleads"),
        ("Edit a.py", "unclear"),
    ],
)
def test_a_summary_is_judged_by_the_first_edit_that_it_quotes(summary, lead):
    assert scores_of(pattern(SECOND_HALF, summary=summary))[0].lead == lead


def test_a_loss_is_given_its_reason():
    assert why_nothing(Replay(CASE)) == "no error read"
    assert why_nothing(Replay(CASE, first_errors=[{}], open_cycles=[{}])) == "cycle left open"


@pytest.mark.parametrize("seed", range(10))
def test_a_plan_makes_every_own_edit_and_a_real_unrelated_one_between_two_runs(seed):
    steps = plan(CASE, seed)
    assert steps == plan(CASE, seed)
    runs = [place for place, step in enumerate(steps) if step == RUN]
    between = steps[runs[0] : runs[-1]]
    assert all(edit in between for edit in [*CASE.own, NEIGHBOUR])
