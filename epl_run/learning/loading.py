"""Which files a test can load at all, in the languages whose files name what they import."""

import os
import re

from epl_run.learning.edit_traits import name_imported_by
from epl_run.syntax import languages
from epl_run.syntax.tokens import identifiers

# With any of these, a file may load one that it does not name.
_LOADS_BY_COMPUTED_NAME = (
    r"""\b(?:import_module|__import__|entry_points|subprocess|child_process)\b|\b(?:require|import)\((?!\s*['"])"""
)
# "require('..')" loads whichever file the package's manifest names.
_LOADS_A_FOLDER = r"""(?:\(|from )['"][./]+['"]"""
_JAVASCRIPT_IMPORT = r"""(?:\bfrom|\bimport|\b(?:require|import|mock)\()\s*['"]([^'"\n]+)"""


def loaded_by(starts: list[str], texts: dict[str, str]) -> set[str] | None:
    """Return the paths that these files import, directly or not, or None if that cannot be told."""
    families = {languages.family(languages.of_file(path)) for path in starts}
    if families not in ({"python"}, {"javascript"}):
        return None
    waiting = [path for path in texts if path in starts or os.path.basename(path) == "conftest.py"]
    loaded = set(waiting)
    name_of = {path: name_imported_by(path) for path in texts}
    indexes = [path for path in texts if os.path.basename(path).startswith(("index.", "__init__."))]
    while waiting:
        path = waiting.pop()
        if re.search(_LOADS_BY_COMPUTED_NAME, texts[path]):
            return None
        if path in starts and re.search(_LOADS_A_FOLDER, texts[path]):
            return None
        names = _names_imported(path, texts[path])
        found = {other for other in texts if name_of[other] in names}
        found |= {index for index in indexes if _is_above(index, path)}
        waiting += found - loaded
        loaded |= found
    return loaded


def _names_imported(path: str, text: str) -> set[str]:
    """Python's frameworks also name modules in strings, so any word counts there."""
    if path.endswith(".py"):
        return identifiers(text)
    return {name_imported_by(target) for target in re.findall(_JAVASCRIPT_IMPORT, text)}


def _is_above(index: str, importer: str) -> bool:
    """A module is loaded after the packages that it lies in, and may import them with dots alone."""
    folder = os.path.dirname(index)
    return importer.startswith(os.path.join(folder, ""))
