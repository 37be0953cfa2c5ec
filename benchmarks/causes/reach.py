"""Which code the tests run. One run finds out, with a probe in each block that leaves a mark on disk."""

import sys
import tempfile
from pathlib import Path

from tree_sitter import Node

from ..faults.languages import GO, JAVASCRIPT, PYTHON
from ..faults.projects import Project
from ..faults.sources import Source
from . import syntax
from .edits import Edit, edit_of, edited_files, inserting

_PROBE = {
    PYTHON: '"{mark}" in globals() or globals().update({{"{mark}": __import__("os").makedirs("{mark}", 0o700, True)}})',
    JAVASCRIPT: 'globalThis["{mark}"] ??= [process.getBuiltinModule("fs").mkdirSync("{mark}", {{recursive: true}})];',
    GO: 'probeOS.Mkdir("{mark}", 0700)',
}
_LONGEST_RUN_SECONDS = 300


class Reach:
    def __init__(self, project: Project, sources: list[Source]) -> None:
        self._blocks = {source.path: syntax.blocks_in_functions(source) for source in sources}
        with tempfile.TemporaryDirectory() as folder:
            marks = Path(folder)
            for source in sources:
                if self._blocks[source.path]:
                    project.write(source.path, _with_probes(source, self._blocks[source.path], marks))
            if not project.passes(_LONGEST_RUN_SECONDS):
                sys.exit(f"{project.name}: the command fails with probes in the code")
            self._marks = {mark.name for mark in marks.iterdir()}
        project.discard_changes()

    def includes(self, edit: Edit) -> bool:
        """Tell whether the tests enter the edit's block or, for an edit outside functions, any block of its file."""
        blocks = self._blocks.get(edit.path, [])
        around = [block for block in blocks if block.start_byte <= edit.position < block.end_byte]
        innermost = around[-1:]
        return any(_mark(edit.path, block) in self._marks for block in innermost or blocks)


def _mark(path: str, block: Node) -> str:
    return f"{path.replace('/', '-')}-{block.start_byte}"


def _with_probes(source: Source, blocks: list[Node], marks: Path) -> bytes:
    splices = []
    for block in blocks:
        probe = _PROBE[source.language].format(mark=marks / _mark(source.path, block))
        splices.append(syntax.line_before(source, syntax.statements_of(source, block)[0], probe))
    for package in syntax.nodes_of(source, "package_clause"):
        splices.append(inserting(package.end_byte, '\nimport probeOS "os"'))
    return edited_files([edit_of(source, "probes", *splices)])[source.path]
