"""The code that was running when an error came, and what that code plainly calls."""

from epl_run.learning import failed_tests, reach
from epl_run.learning.sources import Sources
from epl_run.model import Error, Place
from epl_run.syntax import outline
from epl_run.syntax.definitions import Definition


class Running:
    def __init__(self, error: Error, sources: Sources) -> None:
        places = failed_tests.places_of(error)
        self._sources = sources
        self.test = self._find_test(error, tuple(place.file for place in places))
        self.starts = self._running_at(places)
        self.surely_run, self.runs_little = reach.surely_run(sources, self.starts)

    def surely_runs_any(self, path: str, names: frozenset[str]) -> bool:
        """Return whether it calls or uses one of these definitions of a file."""
        return any(definition.path == path and definition.name in names for definition in self.surely_run)

    def _find_test(self, error: Error, paths: tuple[str, ...]) -> Definition | None:
        for path in paths:
            lines = self._sources.lines.get(path, [])
            header = failed_tests.header_of_test(error, path, lines)
            if header is None:
                continue
            start, stop = failed_tests.first_decorator(lines, header), outline.block_end(lines, header)
            test = Definition("", "function", path, lines, start, stop)
            holder = self._sources.files[path].at(header)
            test.parent = holder.parent or holder
            return test
        return None

    def _running_at(self, places: list[Place]) -> list[Definition]:
        """Return the test, and the definitions on its stack."""
        running = [self.test] if self.test else []
        for place in places:
            if place.line and place.file in self._sources.files and not self.is_in_test(place.file, place.line - 1):
                running.append(self._sources.files[place.file].at(place.line - 1))
        return running

    def is_in_test(self, path: str, index: int) -> bool:
        test = self.test
        return test is not None and path == test.path and test.start <= index < test.stop
