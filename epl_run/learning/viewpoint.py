"""Edits as a failed test sees them: how far each is from it, and how much they talk of the same things."""

import os
from functools import cache

from epl_run.changes import kinds
from epl_run.changes.edits import Edit
from epl_run.learning import failed_tests, reach
from epl_run.learning.edit_code import new_code
from epl_run.learning.edit_traits import module_name
from epl_run.learning.running import Running
from epl_run.learning.shared_words import Rarity, words_in
from epl_run.learning.sources import read_sources
from epl_run.model import Error
from epl_run.project import Project
from epl_run.syntax import languages
from epl_run.syntax.definitions import Definition

FAR = 15.0  # the distance of what the test does not reach
LINES_AROUND = 3
WORDS_COUNTED = 4
TITLE_WORD = 1.5  # how much more a word counts for being in the test's name
SHARED_BY_ALL_TESTS = 0.3  # what is left of a word's weight if the file's other tests all use it too


class Viewpoint:
    def __init__(self, error: Error, project: Project | None, edits: list[Edit]) -> None:
        places = failed_tests.places_of(error)
        named = tuple(dict.fromkeys(place.file for place in places))
        self._sources = read_sources(project, tuple(dict.fromkeys(edit.change for edit in edits)), named)
        self._running = Running(error, self._sources)
        self._test_files = [path for path in named if kinds.is_test(path)]

        self._distances = reach.distances(self._sources, self._running.starts)
        self._surely_run = self._running.surely_run
        self.runs_little = self._running.runs_little

        own_text, other_tests = self._test_and_its_neighbours()
        self._title = words_in((error.test or "").rpartition("::")[2])
        self._words = self._title | words_in(f"{own_text or error.context} {error.message} {error.details}")
        code = ["".join(lines) for path, lines in self._sources.lines.items() if not kinds.is_test(path)]
        self._rarity_in_code = Rarity("".join(code))
        self._rarity_in_tests = Rarity(other_tests)
        self._definition_of = cache(self._find_definition)

    def _test_and_its_neighbours(self) -> tuple[str, str]:
        test = self._running.test
        if test is None:
            return "", ""
        lines = self._sources.lines[test.path]
        return "".join(lines[test.start : test.stop]), "".join(lines[: test.start] + lines[test.stop :])

    def _find_definition(self, edit: Edit) -> Definition | None:
        """Return the definition that the edit is in. A decorator belongs to what follows it."""
        file = self._sources.files.get(edit.path)
        if file is None or edit.of_file:
            return file
        if not edit.added:
            return file.at(max(edit.new_start - 1, 0))
        lines = new_code(edit.change).lines
        for index in range(edit.new_start, len(lines)):
            if lines[index].strip() and not lines[index].lstrip().startswith(("@", "#[")):
                return file.at(index)
        return file

    def distance_to(self, edit: Edit) -> float:
        if not languages.of_file(edit.path):
            name = os.path.basename(edit.path)
            to_readers = [distance for reader, distance in self._distances.items() if name in reader.own_text]
            return min([*(distance + reach.USE for distance in to_readers), FAR])
        definition = self._definition_of(edit)
        if definition is None:
            return FAR
        return min(self._distances.get(definition, FAR), FAR)

    def surely_runs(self, edit: Edit) -> bool:
        if not languages.of_file(edit.path):
            return any(os.path.basename(edit.path) in reader.own_text for reader in self._surely_run)
        if self._running.is_in_test(edit.path, edit.new_start):
            return True
        definition = self._definition_of(edit)
        is_among_tests = definition is not None and definition.kind == "file" and kinds.is_test(edit.path)
        return definition in self._surely_run and not is_among_tests

    def never_loads(self, edit: Edit) -> bool:
        return self._sources.is_never_loaded(edit.path)

    def is_named_after(self, path: str) -> bool:
        """Return whether the test's file is named after this one, as test_cart.py is after cart.py."""
        names = words_in(" ".join(os.path.basename(test_file).partition(".")[0] for test_file in self._test_files))
        return not kinds.is_test(path) and bool(words_in(module_name(path)) & names)

    def likeness(self, edits: list[Edit]) -> float:
        """Return the weight of the words that the test shares with the edits, their surroundings and their names."""
        changed, around, names = set(), set(), set()
        for edit in edits:
            definition = self._definition_of(edit)
            if definition is None or kinds.is_test(edit.path):
                continue
            start = max(edit.new_start - LINES_AROUND, definition.start)
            stop = min(edit.new_stop + LINES_AROUND, definition.stop)
            changed |= words_in("".join(edit.removed + edit.added))
            around |= words_in("".join(edit.change.new[start:stop]))
            names |= words_in(definition.full_name)
        return self._weight_of(changed | around | names) + (self._weight_of(changed) + self._weight_of(names)) / 2

    def _weight_of(self, words: set[str]) -> float:
        weights = sorted(map(self._weight_of_word, words & self._words), reverse=True)
        return sum(weights[:WORDS_COUNTED])

    def _weight_of_word(self, word: str) -> float:
        weight = self._rarity_in_code.of(word) * (SHARED_BY_ALL_TESTS + self._rarity_in_tests.of(word))
        if word in self._title:
            return weight * TITLE_WORD
        return weight
