"""Reports count runs in SQLite and keep a brief of each cycle. They must equal a plain walk over every row."""

import json
import random
import sqlite3
import statistics
import time
from contextlib import closing
from itertools import pairwise

import pytest
from reporting import START, import_cycle

from epl_run.store import history, spool
from support import EPL, WITHOUT_PRIVILEGE

ROOTS = ("/shop", "/site", "/blog")
GAP = 1800


def add_days(chance, start, steps):
    """Log runs in three projects, some of them long, late or at one moment. Return the time after the last."""
    open_cycles = {}
    now = start
    root = ROOTS[0]
    for _ in range(steps):
        now += chance.choices([0, 30, 300, GAP, 40_000], [2, 30, 20, 2, 1])[0]
        root = chance.choice([root, root, root, *ROOTS])
        key = chance.choice("ab")
        outcome = chance.choices(["pass", "fail", "other", "save"], [6, 3, 1, 1])[0]
        cycle_id = None
        if outcome == "fail":
            cycle_id, _ = open_cycles.setdefault((root, key), (chance.randbytes(6).hex(), now))
            error = f"error {hash_of(cycle_id)}"
            facts = {"fingerprint": error, "message": error, "category": "build", "key": key}
            spool.add("cycle", id=cycle_id, at=now, root=root, **facts)
        elif outcome != "other" and (root, key) in open_cycles:
            cycle_id, began = open_cycles.pop((root, key))
            facts = {"closed": now, "seconds_lost": now - began, "revisions": chance.randrange(4)}
            spool.add("cycle", id=cycle_id, at=began, root=root, saved=outcome == "save" or None, **facts)
        if outcome != "save":
            seconds = chance.choices([0, 5, 5000], [10, 30, 1])[0]
            fields = {"root": root, "cwd": root, "command": [key], "key": key, "exit": 0}
            late_by = 600 if not cycle_id and chance.random() < 0.1 else 0
            spool.add("run", at=now - late_by, seconds=seconds, outcome=outcome, cycle=cycle_id, **fields)
    return now


def hash_of(cycle_id):
    return int(cycle_id, 16) % 25


class PlainWalk:
    """The figures of docs/history.md, from every row."""

    def __init__(self, root, since, only_last_sitting):
        self.all_runs = history.rows("SELECT at, seconds, root, key, outcome, cycle FROM runs ORDER BY at, rowid")
        rows = history.rows("SELECT id, at, root, facts FROM cycles ORDER BY at, rowid")
        self.all_cycles = [json.loads(facts) | {"id": id_, "at": at, "root": where} for id_, at, where, facts in rows]
        self.root, self.since = root, since
        if only_last_sitting:
            self.since = self.sitting_starts()[-1]
        self.cycles = [cycle for cycle in self.all_cycles if self.holds(cycle["at"], cycle["root"])]
        for cycle in self.all_cycles:
            cycle["moments"] = self.moments_lost(cycle)

    def holds(self, at, root):
        return at >= self.since and self.root in (None, root)

    def sitting_starts(self):
        starts, busy_until = [], 0
        for at, seconds, root, _, outcome, _ in self.all_runs:
            if outcome != "other" and self.holds(at, root):
                if at - busy_until >= GAP:
                    starts.append(at)
                busy_until = max(busy_until, at + seconds)
        return starts

    def moments_lost(self, cycle):
        """Every time in the history is a whole number of tens of seconds."""
        start, stop = int(cycle["at"]), int(cycle.get("closed", cycle["at"]))
        moments = set(range(start, stop, 10))
        signs = sorted((at, root != cycle["root"]) for at, _, root, *_ in self.all_runs if start <= at <= stop)
        for (one, was_away), (other, is_away) in pairwise(signs):
            if was_away and is_away:
                moments -= set(range(int(one), int(other), 10))
        return moments

    def tasks(self):
        by_id = {cycle["id"]: cycle for cycle in self.all_cycles}
        saved = sorted((cycle for cycle in self.all_cycles if cycle.get("saved")), key=lambda cycle: cycle["closed"])
        waiting = {}
        for at, _, root, key, outcome, cycle_id in self.all_runs:
            while saved and saved[0]["closed"] <= at:
                cycle = saved.pop(0)
                waiting[cycle["root"], cycle["key"]] = cycle
            if outcome == "pass":
                cycle = by_id.get(cycle_id, waiting.pop((root, key), None))
                if self.holds(at, root):
                    yield time.strftime("%Y-%m-%d", time.gmtime(at)), cycle

    def stats(self):
        tasks = list(self.tasks())
        trend = []
        for date in sorted({date for date, _ in tasks})[-14:]:
            at_once = [cycle is None for day, cycle in tasks if day == date]
            trend.append({"date": date, "tasks": len(at_once), "first_attempt_success_rate": mean(at_once)})
        recurring, factors = [], []
        recent_since = self.sitting_starts()[-10:][0]
        for position, cycle in enumerate(self.all_cycles):
            earlier = [other for other in self.all_cycles[:position] if other["fingerprint"] == cycle["fingerprint"]]
            times = [len(other["moments"]) for other in earlier if "closed" in other]
            if cycle in self.cycles and cycle["at"] >= recent_since:
                recurring.append(bool(earlier))
            if cycle in self.cycles and "closed" in cycle and times and statistics.median(times):
                factors.append(len(cycle["moments"]) / statistics.median(times))
        by_error = {}
        for cycle in self.cycles:
            by_error.setdefault(cycle["fingerprint"], set()).update(cycle["moments"])
        return {
            "tasks": len(tasks),
            "cycles": len(self.cycles),
            "open_cycles": sum("closed" not in cycle for cycle in self.cycles),
            "first_attempt_success_rate": mean([cycle is None for _, cycle in tasks]),
            "average_revisions": mean([cycle.get("revisions", 0) if cycle else 0 for _, cycle in tasks]),
            "error_recurrence_rate": mean(recurring),
            "time_accuracy": pytest.approx(mean(factors)),
            "seconds_lost": 10 * len(set().union(*(cycle["moments"] for cycle in self.cycles))),
            "trend": trend,
            "costliest": sorted(10 * len(moments) for moments in by_error.values())[::-1][:5],
        }


def mean(values):
    return sum(values) / len(values) if values else None


def drop_briefs(sandbox):
    with closing(sqlite3.connect(sandbox.store / "history.db")) as connection, connection:
        connection.execute("DELETE FROM briefs_1")


@pytest.mark.parametrize("seed", range(4))
def test_reports_equal_a_plain_walk_as_the_history_grows(sandbox, seed):
    sandbox.env["TZ"] = "UTC"
    chance = random.Random(seed)
    now = START
    for _ in range(2):
        now = add_days(chance, now - 900, steps=700)
        halfway = (START + now) // 2
        for root, since, sitting in ((None, 0, 0), ("/site", 0, 0), (None, halfway, 0), ("/shop", halfway, 1)):
            flags = ["--since", time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime(since))]
            flags += ["--project", root] if root else []
            flags += ["--sitting"] if sitting else []
            stats = sandbox.ask("stats", *flags)
            stats["costliest"] = [error["seconds_lost"] for error in stats["costliest_errors"]]
            expected = PlainWalk(root, since, sitting).stats()
            assert {name: stats[name] for name in expected} == expected, flags


def test_kept_briefs_follow_a_correction_a_forgetting_and_the_limit(sandbox, monkeypatch):
    project = sandbox.project(files={"pump.c": "0\n"})
    project.teach("pump.c:1:1: error: the valve is stuck", {"pump.c": "1\n"})
    for start in (0, 10, 20):
        import_cycle(project, "json", start, start + 2)

    def reports():
        return [sandbox.ask(name) for name in ("stats", "insights", "log")]

    def limit_cycles():
        monkeypatch.setitem(history.MAX_ROWS, "cycles", 2)
        project.passes("true")
        history.catch_up()

    correction = ("log", "edit", "ERR-2026-1225-003", "--seconds-lost", "999")
    for change in (lambda: sandbox.epl(*correction), lambda: sandbox.epl("forget", "1", "--yes"), limit_cycles):
        before = reports()
        change()
        after = reports()
        drop_briefs(sandbox)
        assert before != after == reports()
    assert sandbox.files_holding("pump.c") == []


def test_a_history_that_cannot_be_written_is_reported_on(sandbox, taught):
    history.catch_up()
    (sandbox.store / "history.db").chmod(0o400)
    done = taught.call([*WITHOUT_PRIVILEGE, EPL, "stats", "--json"])
    assert json.loads(done.stdout)["cycles"] == 1
