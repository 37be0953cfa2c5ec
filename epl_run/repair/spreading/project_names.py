"""The origins of names in a project's own files, where classes can be followed to what they derive from."""

from epl_run.repair.importing import uses
from epl_run.repair.importing.table import rules_for
from epl_run.repair.spreading import origins
from epl_run.repair.spreading.origins import Origin, Origins
from epl_run.repair.workspace import Workspace
from epl_run.syntax import names
from epl_run.syntax.nodes import Node

MAX_GENERATIONS = 6


class ProjectNames:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._paths_by_module = {origins.of_file(path): path for path in workspace.paths if rules_for(path)}

    def in_file(self, path: str) -> Origins:
        rules = rules_for(path)
        imports = rules.read(self.workspace.text(path), path) if rules else []
        return Origins(self.workspace.tree(path), path, imports, self.ancestor_with)

    def ancestor_with(self, class_origin: Origin, member: str) -> Origin:
        """Return the first of a class's ancestors that defines the member, or that is none of the project's."""
        for _ in range(MAX_GENERATIONS):
            path = self._paths_by_module.get(class_origin[:-1])
            class_node = self._class_in(path, class_origin[-1]) if path else None
            if not path or not class_node or _defines(class_node, member):
                break
            bases = origins.bases_of(class_node)
            base = self.in_file(path).of_expression(bases[0]) if len(bases) == 1 else None
            if base is None:
                break
            class_origin = base
        return class_origin

    def _class_in(self, path: str, name: str) -> Node | None:
        for definition in names.definitions(self.workspace.tree(path), name):
            if definition.parent and uses.class_around(definition) is definition.parent:
                return definition.parent
        return None


def _defines(class_node: Node, member: str) -> bool:
    return any(leaf.text == member and names.is_definition(leaf) for leaf in class_node.leaves())
