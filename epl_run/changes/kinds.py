"""What a file is, going by its name."""

import os

from epl_run.project import MANIFESTS
from epl_run.syntax.regex_table import Entry, RegexTable

# Never part of a fix, unless git tracks them.
SKIPPED_FOLDERS = {
    ".git", ".hg", ".svn", ".jj", "node_modules", "__pycache__", ".venv", ".tox", ".nox", ".mypy_cache",
    ".ruff_cache", ".pytest_cache", ".hypothesis", ".gradle", ".idea", ".next", ".nuxt", ".svelte-kit",
    ".turbo", ".cache", ".parcel-cache", ".terraform", ".nyc_output", "htmlcov", "CMakeFiles",
    "site-packages", ".zig-cache", ".direnv", ".epl",
}  # fmt: skip
# A folder that holds one of these is a virtualenv or a build tree, whatever it is called.
GENERATED_FOLDER_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG", "CMakeCache.txt", "meson-private")
# Usually output, though some projects keep their build scripts there.
OUTPUT_FOLDERS = {"build", "_build", "dist", "out", "target", "obj", "coverage"}
# What editors, compilers and crashes leave behind. Vim writes 4913 to see whether it may write in a folder.
_LEFTOVER_NAMES = ("4913", "core", "nohup.out")
_LEFTOVER_PREFIXES = (".#", "#")
_LEFTOVER_SUFFIXES = (
    "~", ".swp", ".swo", ".swx", ".tmp", ".bak", ".orig", ".rej", "___jb_tmp___", "___jb_old___", ".DS_Store",
    ".pyc", ".o", ".obj", ".class", ".gcda", ".gcno", ".tsbuildinfo", ".log", ".pid", ".coverage", ".eslintcache",
)  # fmt: skip
LOCKFILES = {
    "package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "Cargo.lock", "go.sum",
    "uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock", "Gemfile.lock", "composer.lock",
}  # fmt: skip
_DATA_SUFFIXES = (".json", ".yaml", ".yml", ".xml", ".csv", ".txt", ".sql")
_PROSE_SUFFIXES = (".md", ".rst", ".adoc")
_PROSE_NAMES = ("readme", "changelog", "license", "notes", "todo", "authors")

# Each is matched against a file's whole name.
CONFIG_NAMES = RegexTable(
    Entry(
        "a word for settings",
        r"(?:.*[.-])?(?:config|conf|settings|rc)(?:\..*)?",
        sample="vite.config.ts",
        near_miss="configure.py",
    ),
    Entry("a hidden rc file", r"\..*rc(?:\..*)?", ".eslintrc.json", "arc.py"),
    Entry("pip's requirements", r"requirements.*\.(?:txt|in)", "requirements-dev.in", "requirements.md"),
    Entry("TypeScript's settings", r"tsconfig.*", "tsconfig.build.json"),
    Entry("pytest's fixtures", r"conftest\.py", "conftest.py"),
    Entry("a Dockerfile", r"Dockerfile.*", "Dockerfile.dev"),
    Entry("a format for settings", r".*\.(?:toml|ini|cfg|mk|cmake|gradle|properties|env)", "tox.ini", "a.json"),
    Entry("environment variables", r"\.env.*", ".env.local", "env.py"),
    Entry("the mark of a Python package", r"__init__\.py", "__init__.py", "__main__.py"),
    whole=True,
)
# Each is searched for in a file's path.
TEST_PATHS = RegexTable(
    Entry("a word of the path", r"(?:^|[/._-])(?:tests?|specs?)[/._-]", "src/cart.spec.ts", "src/latest.ts"),
    Entry("the end of a class's name", r"Tests?\.", "src/CartTest.java", "src/Testament.java"),
)
DEPENDENCY_LISTS = (
    "pyproject.toml", "setup.py", "requirements.txt", "Pipfile", "package.json", "Cargo.toml", "go.mod", "pom.xml",
    "build.gradle", "build.gradle.kts", "Gemfile",
)  # fmt: skip


def is_skipped(path: str) -> bool:
    """Return whether the file is a leftover of some tool, or lies in a folder that is never part of a fix."""
    *folders, name = path.split("/")
    if name.endswith(_LEFTOVER_SUFFIXES) or name.startswith(_LEFTOVER_PREFIXES) or name in _LEFTOVER_NAMES:
        return True
    return any(is_skipped_folder(folder) for folder in folders)


def is_epls_own(path: str) -> bool:
    """A commit may change shared patterns. They mend nothing, and the old ones may hold a secret."""
    return "/.epl/" in f"/{path}"


def is_skipped_folder(name: str) -> bool:
    return name in SKIPPED_FOLDERS or name.endswith(".egg-info")


def is_probably_output(path: str) -> bool:
    *folders, _name = path.split("/")
    for folder in folders:
        if folder == "src":  # src/build/ is source, whatever it is called
            return False
        if folder in OUTPUT_FOLDERS:
            return True
    return False


def is_lockfile(path: str) -> bool:
    return os.path.basename(path) in LOCKFILES


def lists_dependencies(path: str) -> bool:
    name = os.path.basename(path)
    return name in DEPENDENCY_LISTS or ("requirements" in name and name.endswith((".txt", ".in")))


def is_config(path: str) -> bool:
    """Return whether the file steers the build, so that a change to it can mend an error anywhere."""
    name = os.path.basename(path)
    if name in MANIFESTS or name in LOCKFILES:
        return True
    return CONFIG_NAMES.search(name) is not None


def is_data(path: str) -> bool:
    return path.endswith(_DATA_SUFFIXES) and not is_prose(path)


def is_prose(path: str) -> bool:
    name = os.path.basename(path).lower()
    return name.endswith(_PROSE_SUFFIXES) or name.removesuffix(".txt") in _PROSE_NAMES


def is_test(path: str) -> bool:
    return TEST_PATHS.search(path) is not None
