"""Whether a missing module or program is something to install, and under which name."""

import os
import re
import shutil
import sys

from epl_run.repair import whereabouts
from epl_run.repair.command_lines import manifests
from epl_run.repair.command_lines.manifests import canonical
from epl_run.repair.missing import Missing
from epl_run.repair.situation import Situation
from epl_run.repair.workspace import Contradicted
from epl_run.syntax import languages
from epl_run.system import context

MAX_MANIFESTS_READ = 100

_VALID_NAMES = {
    "python": r"[A-Za-z]\w*",
    "node": r"(?:@[a-z0-9][a-z0-9._-]*/)?[a-z0-9][a-z0-9._-]*",
    "ruby": r"[a-z][\w-]*",
    "go": r"[a-z0-9][a-z0-9-]*(?:\.[a-z0-9-]+)+(?:/\w[\w.~-]*)+",
    "rust": r"[a-z][a-z0-9_]*",
    "program": r"[a-z0-9][a-z0-9.+_-]*",
}
_LANGUAGES = {"node": "javascript", "header": "c"}
# Python's are those that one version or another lacks. The running interpreter knows the rest.
_STANDARD_MODULES = {
    "python": "ConfigParser Queue StringIO Tkinter cPickle cStringIO httplib urllib2 urlparse __builtin__ thread "
    "asyncore asynchat cgi distutils imp imghdr pipes smtpd telnetlib annotationlib compression",
    "node": "assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns "
    "domain events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline "
    "repl stream string_decoder test timers tls tty url util v8 vm wasi worker_threads zlib",
    "ruby": "date digest erb fileutils io json net open3 openssl optparse pathname securerandom set socket stringio "
    "tempfile time timeout tmpdir uri yaml zlib",
    "rust": "alloc core crate proc_macro self std super test cell cmp collections env fmt fs io iter mem net ops "
    "path process ptr rc str sync thread time",
}
# Much-used modules and programs whose package has another name. The package with their own name is someone else's.
_PACKAGE_NAMES = {
    "python": {
        "attr": "attrs", "bs4": "beautifulsoup4", "Crypto": "pycryptodome", "cv2": "opencv-python",
        "dateutil": "python-dateutil", "docx": "python-docx", "dotenv": "python-dotenv", "fitz": "PyMuPDF",
        "git": "GitPython", "jose": "python-jose", "jwt": "PyJWT", "magic": "python-magic", "MySQLdb": "mysqlclient",
        "OpenSSL": "pyOpenSSL", "PIL": "Pillow", "pkg_resources": "setuptools",
        "rest_framework": "djangorestframework", "serial": "pyserial", "skimage": "scikit-image",
        "sklearn": "scikit-learn", "yaml": "PyYAML", "zmq": "pyzmq",
    },
    "node": {"tsc": "typescript", "ng": "@angular/cli", "nest": "@nestjs/cli", "babel": "@babel/cli"},
}  # fmt: skip


def package_name(missing: Missing, ecosystem: str) -> str:
    return _PACKAGE_NAMES.get(ecosystem, {}).get(missing.package, missing.package)


def declared_here(situation: Situation, ecosystem: str) -> set[str]:
    project = situation.workspace.project
    near_the_error = manifests.declared_around(project, whereabouts.folder_at_fault(situation), ecosystem)
    return near_the_error | manifests.declared_around(project, situation.folder, ecosystem)


def is_among(missing: Missing, ecosystem: str, declared: set[str]) -> bool:
    """Return whether one of the declared packages has this name, or one of the usual variations on it."""
    name = canonical(package_name(missing, ecosystem))
    if ecosystem == "go":
        return any(f"{name}/".startswith(f"{module}/") for module in declared)
    spellings = {name, canonical(missing.name)}
    if ecosystem == "python":
        spellings |= {f"py{name}", f"python-{name}", f"{name}-python", f"{name}-binary", f"django-{name}"}
    return not declared.isdisjoint(spellings)


def check_is_foreign(situation: Situation, missing: Missing) -> None:
    """Raise Contradicted if what is missing is the project's own, so that no registry has it."""
    own_names = _own_names(situation, missing)
    if path := own_names.get(missing.package) or _own_package(situation, missing):
        raise Contradicted(f"{missing.name} is this project's own: see {path}")
    for name, path in own_names.items():
        if whereabouts.is_misspelling(missing.package, name):
            raise Contradicted(f"{missing.name} looks like a misspelling of {path}")


def check_is_package_name(situation: Situation, missing: Missing, ecosystem: str) -> None:
    """Raise Contradicted unless a name that no manifest declares could well be that of a package."""
    name = missing.package
    if not re.fullmatch(_VALID_NAMES.get(missing.kind, ""), name):
        raise Contradicted(f"{missing.name} is not the name of a package")
    standard = standard_modules(missing.kind)
    if name in standard:
        raise Contradicted(f"{name} is part of the language, and is not installed by itself")
    if missing.kind == "node" and _is_alias(situation, name):
        raise Contradicted(f"{name} is an alias for a folder of this project")
    if missing.kind == "program":
        _check_is_program(situation, name)
    if missing.kind == "go" and os.path.basename(name) in _own_names(situation, missing):
        raise Contradicted(f"{name} looks like this project's own package, under another module's name")
    for known in sorted(standard | declared_here(situation, ecosystem) | _in_node_modules(situation, missing)):
        if whereabouts.is_misspelling(canonical(name), canonical(known)):
            raise Contradicted(f"{name} looks like a misspelling of {known}")


def standard_modules(kind: str) -> set[str]:
    standard = set(_STANDARD_MODULES.get(kind, "").split())
    if kind == "python":
        standard |= sys.stdlib_module_names
    return standard


def _in_node_modules(situation: Situation, missing: Missing) -> set[str]:
    project = situation.workspace.project
    folder = whereabouts.nearest(project, whereabouts.folder_at_fault(situation), ["node_modules"])
    if missing.kind != "node" or folder is None:
        return set()
    return set(whereabouts.names_in(project.path(folder)))


def _check_is_program(situation: Situation, name: str) -> None:
    """A shell takes any first word for a program."""
    script = whereabouts.text_of(situation.workspace.project, situation.error.file or "")
    word = re.escape(name)
    if re.search(rf"(?m)^[ \t]*(?:{word} +=|{word} *\(\)|function {word}\b)", script):
        raise Contradicted(f"{name} is a variable or a function of the script")
    # Many programs differ by a letter, as make and cmake do, so only swapped letters count as a slip.
    for position in range(len(name) - 1):
        swapped = name[:position] + name[position + 1] + name[position] + name[position + 2 :]
        if len(name) > 2 and shutil.which(swapped, path=context.environment().get("PATH", "")):
            raise Contradicted(f"{name} looks like a misspelling of {swapped}")


def is_installed(situation: Situation, missing: Missing) -> bool:
    """Return whether the package is there, so that only a part of it is missing, or it is not on the path."""
    if missing.kind == "python":
        # Python names the first part that it cannot find.
        return "." in missing.name and "No module named" in situation.error.message
    if missing.kind == "node":
        folder = whereabouts.folder_at_fault(situation)
        manifest = f"node_modules/{missing.package}/package.json"
        return whereabouts.nearest(situation.workspace.project, folder, [manifest]) is not None
    if missing.kind == "program":
        return whereabouts.has_own_program(situation.workspace.project, situation.folder, missing.name)
    return False


def _own_names(situation: Situation, missing: Missing) -> dict[str, str]:
    """Return each name by which the project's files could be asked for, with such a file."""
    language = _LANGUAGES.get(missing.kind, missing.kind)
    names: dict[str, str] = {}
    for path in situation.workspace.paths:
        if missing.kind == "program":
            if languages.of_file(path) in ("shell", None) and whereabouts.stem_of(path) == missing.name:
                names[missing.name] = path
        elif languages.family(languages.of_file(path)) == language:
            *folders, file_name = path.split("/")
            if missing.kind != "header":
                file_name = whereabouts.stem_of(path)
            # A file often has the name of the package that it wraps.
            if path != situation.error.file:
                names.setdefault(file_name, path)
            for folder in folders:
                names.setdefault(folder, path)
    return names


def _own_package(situation: Situation, missing: Missing) -> str | None:
    """Return the manifest that gives a part of this project the missing name."""
    project = situation.workspace.project
    if missing.kind == "go":
        for path in _files_named(situation, "go.mod"):
            module = re.search(r"(?m)^module (\S+)", whereabouts.text_of(project, path))
            if module and whereabouts.is_within(missing.name, module[1]):
                return path
    if missing.kind == "node":
        for path in _files_named(situation, "package.json"):
            if manifests.data_of(project, path).get("name") == missing.package:
                return path
    return None


def _files_named(situation: Situation, name: str) -> list[str]:
    paths = [path for path in situation.workspace.paths if os.path.basename(path) == name]
    return paths[:MAX_MANIFESTS_READ]


def _is_alias(situation: Situation, name: str) -> bool:
    project = situation.workspace.project
    settings = whereabouts.nearest(project, whereabouts.folder_at_fault(situation), ["tsconfig.json", "jsconfig.json"])
    if settings is None:
        return False
    first_part = name.partition("/")[0]
    key_of_paths = rf'"(?:{re.escape(first_part)}/\*|{re.escape(name)})"\s*:\s*\['  # "@app/*": ["src/*"]
    return re.search(key_of_paths, whereabouts.text_of(project, settings)) is not None
