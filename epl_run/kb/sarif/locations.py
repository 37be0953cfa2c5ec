"""The file and line of a result."""

import posixpath
import re
from typing import Any
from urllib.parse import unquote

from epl_run.diagnostics.locate import Locator
from epl_run.kb.sarif.values import at, item, items, text, unmasked
from epl_run.model import Json

MAX_BASES = 20  # which also ends a loop of them
MAX_PATH_LENGTH = 4096

# The "file://" of "file:///shop/a.py", the "file:" of "file:/shop/a.py", or "https://example.com"
_SCHEME_AND_HOST = r"[A-Za-z][A-Za-z0-9+.-]*:(?://[^/]*|(?=[/\\]))"


def place_of(result: Json, run: Json, locator: Locator) -> tuple[str, int]:
    location = _physical_location(result)
    artifact = at(location, "artifactLocation") or result.get("analysisTarget")
    path = _path_of(_resolved_uri(artifact, run))
    return _file_at(path, locator), _line(location)


def _file_at(path: str, locator: Locator) -> str:
    """A file that is not in this project gets a name that leads nowhere, so that it is never read."""
    exactly_here = locator.find(path) if path.startswith("/") else None
    return exactly_here or locator.by_ending(path) or "(elsewhere)/" + text(path).replace("..", "")


def _physical_location(result: Json) -> Any:
    """A location may name only a function or a class."""
    for location in items(result, "locations"):
        if physical := at(location, "physicalLocation"):
            return physical
    return None


def _resolved_uri(artifact: Any, run: Json) -> str:
    """Put the bases before a relative URI, as far as the report gives them."""
    if not unmasked(artifact, "uri"):
        artifact = at(item(items(run, "artifacts"), at(artifact, "index")), "location")
    uri = unmasked(artifact, "uri")
    for _ in range(MAX_BASES):
        artifact = at(run, "originalUriBaseIds", unmasked(artifact, "uriBaseId"))
        base = unmasked(artifact, "uri")
        is_absolute = uri.startswith("/") or re.match(_SCHEME_AND_HOST, uri)
        if is_absolute or not base:
            break
        uri = posixpath.join(base, uri)
    return uri


def _path_of(uri: str) -> str:
    path = unquote(re.sub(f"^{_SCHEME_AND_HOST}", "", uri[-MAX_PATH_LENGTH:]))
    path = path.replace("\\", "/")  # some tools on Windows write their paths as they are
    return posixpath.normpath(path) if path else ""


def _line(location: Any) -> int:
    line = at(location, "region", "startLine")
    if type(line) is int and line > 0:  # `isinstance` would let true through
        return line
    return 1
