#!/usr/bin/env python3
"""Measure epl's time and memory beside a bare Python, thefuck and util-linux script.

usage: speed.py [--only WORD] [--rounds N] [--tenfold] [--thefuck PATH] [--repository PATH]

Run it with the Python of the venv that holds epl. Each figure is a ratio of medians, from runs that
take turns. It exits 1 if a figure is over its limit. docs/benchmarks.md explains the rows.
"""

import argparse
import compileall
import json
import os
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from long_history import COMMITS_SWITCHED, LongHistory
from prompts import SHELLS, Prompt
from watching import REQUESTS_AT_ONCE, Watched
from wide_changes import CHANGES, WideProject
from workbench import EPL, FAILING, Bench, cpu_ms, memory_mb

import epl_run

BARE = (sys.executable, "-c", "pass")
PARSE_ALL = "import os, sys, tomllib\nfor file in os.scandir(sys.argv[1]): tomllib.load(open(file, 'rb'))"
LINE = "[ 42%] Building C object src/CMakeFiles/shop.dir/orders/invoice_totals.c.o"


class Figure(NamedTuple):
    work: str
    value: float
    limit: float | None
    unit: str = "times python"


def medians(rounds: int, *timers: Callable[[], float]) -> list[float]:
    """One round warms the caches, and is not counted."""
    times = [[timer() for timer in timers] for _ in range(rounds + 1)][1:]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def beside_python(bench: Bench, rounds: int, timer: Callable[[], float]) -> float:
    mine, bare = medians(rounds, timer, lambda: bench.timed(*BARE))
    return mine / bare


def passing(folder: Path, options: argparse.Namespace, scale: int) -> Iterator[Figure]:
    bench = Bench(folder, files=1000 * scale, patterns=200 * scale)
    yield Figure(f"passing run, {bench}", beside_python(bench, options.rounds, lambda: bench.run("true")), 2.5)
    ratio = beside_python(bench, options.rounds, bench.remembered_pass)
    yield Figure("the same for a script, whose pass is remembered", ratio, 3)
    for number in range(scale):
        bench.epl("guard", "add", "--file", f"src/0/m{number}.py", "--needs", "make generate", "--", "true")
    bench.run(*FAILING, status=1)
    bench.settle()
    ratio = beside_python(bench, options.rounds, lambda: bench.run("true"))
    yield Figure(f"the same, {scale} guardrail(s) and another cycle open", ratio, 5)
    bench.close()


def failing(folder: Path, options: argparse.Namespace, scale: int) -> Iterator[Figure]:
    if scale > 1:
        return
    for files, patterns, limit in ((1000, 200, 9), (10_000, 10_000, 12)):
        bench = Bench(folder / str(files), files, patterns)
        ratio = beside_python(bench, options.rounds, bench.first_failure)
        yield Figure(f"failing run with a checked patch, {bench}", ratio, limit)
        if files == 1000:
            added = added_to_a_slow_command(bench, options.rounds // 3, bench.first_failure, status=1)
            yield Figure(f"added to a failing command of a second, {bench}", added, 4)
            ratio = beside_python(bench, options.rounds, bench.failure_with_another_name)
            yield Figure("failing run whose patch is adapted to another name", ratio, None)
        bench.close()


def failing_at_length(folder: Path, options: argparse.Namespace, scale: int) -> Iterator[Figure]:
    if scale > 1:
        return
    bench = Bench(folder, files=100_000, patterns=100_000)
    ratio = beside_python(bench, options.rounds // 3, bench.first_failure)
    yield Figure(f"failing run with a checked patch, {bench}", ratio, 25)
    ratio = beside_python(bench, options.rounds // 3, bench.failure_with_another_name)
    yield Figure("the same, adapted to another name", ratio, None)
    bench.close()


def added_to_a_slow_command(bench: Bench, rounds: int, wrapped: Callable[..., float], status: int) -> float:
    slow = ("sh", "-c", f"sleep 1; {FAILING[2]}")
    alone = partial(bench.timed, "sh", "-c", f"sleep 1; cat ../traceback >&2; exit {status}", status=status)
    with_epl, without, bare = medians(rounds, partial(wrapped, slow), alone, partial(bench.timed, *BARE))
    return (with_epl - without) / bare


def learning(folder: Path, options: argparse.Namespace, scale: int) -> Iterator[Figure]:
    bench = Bench(folder, files=10_000 * scale, patterns=200)
    ratio = beside_python(bench, options.rounds // 3, bench.mending_pass)
    yield Figure(f"the pass that stores a fix, {bench}", ratio, 8)
    added = added_to_a_slow_command(bench, options.rounds // 3, bench.mending_pass, status=0)
    yield Figure("the same, added to a command of a second", added, None)
    bench.first_failure()
    (monitor,) = bench.background()
    time.sleep(8)  # it starts, and has the housekeeping done
    before = cpu_ms(monitor)
    time.sleep(10)
    yield Figure(f"the monitor's memory, {bench}", memory_mb(monitor), 40, "MB")
    yield Figure("its CPU in ten idle seconds", cpu_ms(monitor) - before, 10, "ms")
    bench.close()


def wide(folder: Path, options: argparse.Namespace, scale: int) -> Iterator[Figure]:
    """These go by CPU time, children included."""
    if scale > 1:
        return
    project = WideProject(folder)
    unit = "times one file"
    for change in CHANGES:
        if not project.texts[change.folder]:
            continue
        rounds = range(max(options.rounds // 7, 1))
        pairs = [(project.cost(change), project.cost(change, is_made=False)) for _ in rounds]
        ratio = statistics.median(many.passing / one.passing for many, one in pairs)
        yield Figure(f"the pass after {change.words}", ratio, 5, unit)
        if change.attempts:
            ratio = statistics.median(many.failing / one.failing for many, one in pairs)
            yield Figure("the first of those attempts", ratio, 5, unit)


def output(folder: Path, options: argparse.Namespace, scale: int) -> Iterator[Figure]:
    """No flood is over 200 MB, so this group has no tenfold size."""
    if scale > 1:
        return
    bench = Bench(folder, files=10, patterns=0)
    flood = f"yes '{LINE}' | head -c 200000000"
    for place, on_terminal, limit in (("a pipe", False, 0.5), ("a terminal", True, 1.3)):
        mine, peer = medians(
            5,
            lambda t=on_terminal: bench.timed(EPL, "run", "--", "sh", "-c", flood, on_terminal=t),
            lambda t=on_terminal: bench.timed("script", "-qc", flood, "/dev/null", on_terminal=t),
        )
        yield Figure(f"200 MB of output to {place}", mine / peer, limit, "times script")
    half = f"yes '{LINE}' | head -c 99999000; echo"
    peak = bench.peak_mb("sh", "-c", f"{half}; echo 'main.c:1:1: error: the needle'; {half}; exit 1")
    assert "the needle" in bench.epl("last"), "the error in the middle of the output was not found"
    yield Figure("memory with 200 MB of output", peak, 60, "MB")
    bench.close()


def rounds(folder: Path, options: argparse.Namespace, scale: int) -> Iterator[Figure]:
    """Growth is from a tenth of the way to the end. Memory is the peak of the relay and the reader together."""
    for things, count, step in (("rounds", 1000 * scale, 1), ("logged requests", 100_000 * scale, REQUESTS_AT_ONCE)):
        watched = Watched(Bench(folder / things, files=1000, patterns=200))
        play = watched.play_round if things == "rounds" else watched.log_requests
        for number in range(0, count, step):
            play(number)
            if number == count // 10:
                time.sleep(3)
                early = sum(map(memory_mb, watched.processes()))
        time.sleep(10)
        late = sum(map(memory_mb, watched.processes()))
        yield Figure(f"memory after {count:,} {things}", late, 80, "MB")
        yield Figure("its growth", late - early, 5, "MB")
        before = watched.cpu_ms()
        time.sleep(10)
        yield Figure("CPU in ten idle seconds after them", watched.cpu_ms() - before, 10, "ms")
        watched.close()


def history(folder: Path, options: argparse.Namespace, scale: int) -> Iterator[Figure]:
    if not options.repository or scale > 1:
        return
    clone = LongHistory(folder, options.repository)
    timers = (clone.plain_failure, clone.failure_that_lacks_a_name, clone.failure_after_a_switch)
    plain, lacking, switched = medians(options.rounds // 3, *timers)
    yield Figure(f"a failing run in a repository of {clone.commits:,} commits", plain, None, "s")
    yield Figure("added if it lacks a name that never existed", lacking - plain, 0.4, "s")
    yield Figure(f"added after a switch across {COMMITS_SWITCHED} commits", switched - plain, 1, "s")
    yield Figure("epl why after that switch", medians(3, clone.why)[0], None, "s")
    clone.failure_that_lacks_a_name()
    yield Figure("epl why for the name that never existed", medians(1, clone.why)[0], 16, "s")
    clone.bench.close()


def shell(folder: Path, options: argparse.Namespace, scale: int) -> Iterator[Figure]:
    for name in filter(shutil.which, SHELLS if scale == 1 else ()):
        bench = Bench(folder / name, files=10, patterns=0)
        prompts = [Prompt(bench, name, has_hook=True), Prompt(bench, name, has_hook=False)]
        hooked, plain = medians(3 * options.rounds, *(prompt.open for prompt in prompts))
        yield Figure(f"added to the start of {name}", 1000 * (hooked - plain), 5, "ms")
        for line in ("mkdir -p src", "ls | cat", "ls src/0", "git status -s"):
            yield Figure(f"added to `{line}` in {name}", added_to_line(prompts, line, options.rounds), 1, "ms")
        bench.run("false", status=1)
        bench.settle()
        yield Figure("the same, with a cycle open", added_to_line(prompts, line, options.rounds), 1, "ms")
        for prompt in prompts:
            prompt.close()
        bench.close()


def added_to_line(prompts: list[Prompt], line: str, rounds: int) -> float:
    hooked, plain = medians(20 * rounds, *(partial(prompt.enter, line) for prompt in prompts))
    return 1000 * (hooked - plain)


def reports(folder: Path, options: argparse.Namespace, scale: int) -> Iterator[Figure]:
    if scale > 1:
        return
    bench = Bench(folder, files=10, patterns=200)
    runs = bench.fill_history(200_000)  # the history keeps no more

    def after_a_run(*words: str) -> float:
        """Each report has something new to take in."""
        bench.run("true")
        return bench.timed(EPL, *words, status=None)

    for name in ("stats", "insights"):
        ratio = beside_python(bench, options.rounds // 3, partial(after_a_run, name))
        yield Figure(f"epl {name}, {runs:,} runs", ratio, 25)
    for words in (("log",), ("preflight", "--", *FAILING)):
        (seconds,) = medians(3, partial(after_a_run, *words))
        yield Figure(f"epl {words[0]}, {runs:,} runs", seconds, 1, "s")
    bench.close()


def large_store(folder: Path, options: argparse.Namespace, scale: int) -> Iterator[Figure]:
    """A search stands beside grep over the pattern files, and the others beside a script that only parses them."""
    if scale > 1:
        return
    bench = Bench(folder, files=10, patterns=100_000)
    bench.close()
    files = str(bench.store / "patterns")
    word = max(json.loads(bench.epl("show", "err-001", "--json"))["error_raw_example"].split()[2:], key=len)
    for kind, text in (("a rare word", word), ("a typo", word[0] + word), ("a word of every pattern", "cannot")):
        grep = partial(bench.timed, "grep", "-rli", text, files, status=None)
        mine, peer = medians(5, partial(bench.timed, EPL, "search", text), grep)
        yield Figure(f"epl search for {kind}, {bench.patterns:,} patterns", mine, 1, "s")
        yield Figure("the same beside grep", mine / peer, None, "times grep")

    commands = ("list", "list --json", "export", "export --format toml")
    timers = [partial(bench.timed, EPL, *command.split()) for command in commands]
    parsing, *times = medians(1, partial(bench.timed, sys.executable, "-c", PARSE_ALL, files), *timers)
    for command, seconds in zip(commands, times, strict=True):
        yield Figure(f"epl {command}, {bench.patterns:,} patterns", seconds, None, "s")
        yield Figure("the same beside parsing the files", seconds / parsing, 1, "times tomllib")

    (bench.store / "catalog.db").unlink()
    yield Figure("the first search, with no catalog", bench.timed(EPL, "search", word), None, "s")


def peer(folder: Path, options: argparse.Namespace, scale: int) -> Iterator[Figure]:
    if options.thefuck and scale == 1:
        bench = Bench(folder, files=1000, patterns=0)
        correct = (os.path.abspath(options.thefuck), "--yes", "--force-command", "git brnch")
        yield Figure(
            "thefuck, one correction", beside_python(bench, options.rounds, lambda: bench.timed(*correct)), None
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    in_order = (
        passing,
        failing,
        failing_at_length,
        learning,
        wide,
        output,
        rounds,
        history,
        shell,
        reports,
        large_store,
        peer,
    )
    groups = {group.__name__: group for group in in_order}
    parser.add_argument("--only", action="append", choices=groups)
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--tenfold", action="store_true", help="ten times the size, where no limit applies")
    parser.add_argument("--repository", metavar="PATH", help="a clone with a long history, for those rows")
    parser.add_argument("--thefuck", metavar="PATH")
    options = parser.parse_args()
    compileall.compile_dir(Path(epl_run.__file__).parent, quiet=1)
    missed = False
    for name in options.only or groups:
        with tempfile.TemporaryDirectory(prefix="epl-bench-") as folder:
            for work, value, limit, unit in groups[name](Path(folder), options, 10 if options.tenfold else 1):
                is_over = limit is not None and not options.tenfold and value > limit
                bound = "" if limit is None or options.tenfold else f"  (at most {limit}){'  MISSED' * is_over}"
                print(f"{work:74} {value:6.2f} {unit}{bound}", flush=True)
                missed |= is_over
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
