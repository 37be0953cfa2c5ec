"""Where the things that an error names are in the project at hand."""

import os
import re
from collections.abc import Iterable, Iterator

from epl_run.changes import kinds
from epl_run.project import MANIFESTS, Project
from epl_run.repair.missing import Missing
from epl_run.repair.situation import Situation
from epl_run.repair.workspace import Contradicted, Declined
from epl_run.store.project_ids import Clones
from epl_run.syntax import languages
from epl_run.system import files

MIN_LENGTH_TO_MISSPELL = 4
MIN_LENGTH_FOR_TWO_SLIPS = 9
MAX_TEXT_BYTES = 2_000_000
# A shebang, ELF, and the two forms of Mach-O.
_PROGRAM_STARTS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
# What marks a sample in a file's name: ".env.example", "db.sample.yml" or "example.env".
_SAMPLE_MARK = r"[._-](?:example|sample|dist|template|tmpl|default)\b|^(?:example|sample)(?=\.)"


def is_same_project(situation: Situation) -> bool:
    """Return whether the fix was learned in this project, or in a clone of it."""
    fix = situation.fix
    project = situation.workspace.project
    if fix.project_path == project.root:
        return True
    return Clones(project).learned(fix)


def joined(folder: str, path: str) -> str:
    """Return the path in its shortest form, in which the project's root is ""."""
    shortest = os.path.normpath(os.path.join(folder, path))
    if shortest == ".":
        return ""
    return shortest


def is_within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(f"{folder}/")


def folders_up_from(folder: str) -> Iterator[str]:
    while folder.strip("/"):
        yield folder
        folder = os.path.dirname(folder)
    yield ""


def nearest(project: Project, folder: str, names: Iterable[str]) -> str | None:
    """Return the path of the nearest thing with one of these names, in the folder or above it."""
    for candidate in folders_up_from(folder):
        for name in names:
            path = joined(candidate, name)
            if os.path.exists(project.path(path)):
                return path
    return None


def folder_at_fault(situation: Situation) -> str:
    if situation.error.file:
        return os.path.dirname(situation.error.file)
    return situation.folder


def package_at_fault(situation: Situation) -> str:
    """Return the folder of the manifest that is nearest to the error, or else the one where the command ran."""
    manifest = nearest(situation.workspace.project, folder_at_fault(situation), MANIFESTS)
    if manifest is None:
        return situation.folder
    return os.path.dirname(manifest)


def text_of(project: Project, path: str) -> str:
    try:
        data = files.read(project.path(path), MAX_TEXT_BYTES) or b""
    except (OSError, ValueError):
        return ""
    return data.decode(errors="replace")


def names_in(full_path: str) -> list[str]:
    """Return nothing for a folder that cannot be listed, such as one whose name is too long."""
    try:
        return files.names_in(full_path)
    except OSError:
        return []


def places_meant(situation: Situation, name: str) -> list[str]:
    """Return the paths within the project that a path in the error's text may stand for, the likeliest first."""
    project = situation.workspace.project
    if not name.isprintable():
        return []
    # A message has "./" in place of the project's root, so that is one more place to start from.
    starts = [situation.folder, folder_at_fault(situation), ""]
    if _is_imported(situation, name):
        starts.insert(0, folder_at_fault(situation))
    elif name.startswith("./") and is_within(joined("", name), situation.folder):
        starts.insert(0, "")
    places = []
    for start in starts:
        path = project.relative(os.path.join(project.path(start), name))
        if path and path not in places:
            places.append(path)
    return places


def _is_imported(situation: Situation, name: str) -> bool:
    source = situation.error.source
    return name in source and any(word in source for word in ("import", "require", "include", "from "))


def existing_place(situation: Situation, name: str) -> str | None:
    for path in places_meant(situation, name):
        if os.path.lexists(situation.workspace.project.path(path)):
            return path
    return None


def file_to_make_executable(situation: Situation, missing: Missing | None) -> str:
    """Return the script that the error could not run, or raise Declined."""
    if missing is None:
        raise Declined("this error names no file that may not be run")
    if missing.kind not in ("permission", "other"):
        raise Contradicted(f"{missing.name} is not found, which no permission mends")
    path = existing_place(situation, missing.name) or _only_file_ending_in(situation, missing.name)
    if path is None:
        raise Contradicted(f"{missing.name} is not a file of this project")
    check_lacks_executable_bit(situation, path)
    return path


def _only_file_ending_in(situation: Situation, name: str) -> str | None:
    """A script may have changed its folder before it named the file."""
    ending = "/" + os.path.normpath(name).replace("../", "")
    paths = [path for path in situation.workspace.paths if f"/{path}".endswith(ending)]
    if len(paths) == 1:
        return paths[0]
    return None


def check_lacks_executable_bit(situation: Situation, path: str) -> None:
    full_path = situation.workspace.project.path(path)
    if not os.path.isfile(full_path):
        raise Contradicted(f"{path} is not a file here")
    if not situation.workspace.project.relative(os.path.realpath(full_path)):
        raise Contradicted(f"{path} leads out of this project")
    if os.stat(full_path).st_mode & 0o100:
        raise Contradicted(f"{path} is executable already")
    start = b""
    if os.access(full_path, os.R_OK):
        start = files.read(full_path, 4) or b""
    # A shell, and only a shell, runs a script that has no shebang.
    needs_no_shebang = path.endswith(".sh") and languages.of_file(situation.error.file) in ("shell", None)
    if not start.startswith(_PROGRAM_STARTS) and not needs_no_shebang:
        raise Contradicted(f"{path} is neither a script nor a program")


def is_misspelling(name: str, of: str) -> bool:
    from rapidfuzz.distance import OSA  # not at the top, as few errors get this far

    if name == of or max(len(name), len(of)) < MIN_LENGTH_TO_MISSPELL:
        return False
    slips_allowed = 1
    if len(name) >= MIN_LENGTH_FOR_TWO_SLIPS:
        slips_allowed = 2
    return OSA.distance(name.lower(), of.lower()) <= slips_allowed


def stem_of(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def sample_for(project: Project, path: str) -> str | None:
    """Return the file beside `path` that is there to be copied to it."""
    folder, name = os.path.split(path)
    for other in names_in(project.path(folder)):
        if other != name and re.sub(_SAMPLE_MARK, "", other) == name:
            return joined(folder, other)
    return None


def python_roots(situation: Situation, module: str) -> set[str]:
    """Return the folders from which Python could import a module of the project."""
    module_path = re.escape(module.replace(".", "/"))
    roots = set()
    for path in situation.workspace.paths:
        if found := re.search(rf"(?:^|/){module_path}(?:/.*)?\.py$", path):
            roots.add(path[: found.start()])
    return roots


def check_not_misplaced(situation: Situation, path: str) -> None:
    """Raise Contradicted if the file that is wanted at `path` is elsewhere in the package, or nearly so named."""
    folder, name = os.path.split(path)
    for other in names_in(situation.workspace.project.path(folder)):
        is_at_fault = joined(folder, other) == situation.error.file
        if not is_at_fault and _is_slip_for(name, _as_asked_for(situation, other, name)):
            raise Contradicted(f"{name} looks like a misspelling of {joined(folder, other)}")
    if kinds.is_probably_output(path):  # a built file often has its source's name
        return
    package = package_at_fault(situation)
    for other in situation.workspace.paths:
        is_elsewhere = other not in (path, situation.error.file) and is_within(other, package)
        if is_elsewhere and _as_asked_for(situation, other, name) == name:
            raise Contradicted(f"{name} is not missing: it is at {other}")


def _as_asked_for(situation: Situation, path: str, name: str) -> str:
    """Return the file's name, but without its extension if `name` is an import that leaves that out."""
    language = languages.family(languages.of_file(path))
    if "." not in name and language and language == languages.family(languages.of_file(situation.error.file)):
        return stem_of(path)
    return os.path.basename(path)


def _is_slip_for(name: str, other_name: str) -> bool:
    """Files such as main.c and main.h differ by a letter on purpose. So do part1.csv and part2.csv."""
    stem, extension = os.path.splitext(name)
    other_stem, other_extension = os.path.splitext(other_name)
    if stem == other_stem:
        return {extension, other_extension} == {".yml", ".yaml"}
    is_numbered = stem.rstrip("0123456789") == other_stem.rstrip("0123456789")
    return extension == other_extension and not is_numbered and is_misspelling(stem, other_stem)


def has_own_program(project: Project, folder: str, name: str) -> bool:
    """Return whether a package manager has installed the program inside the project."""
    places = [f"{place}/{name}" for place in ("node_modules/.bin", ".venv/bin", "venv/bin")]
    return nearest(project, folder, places) is not None
