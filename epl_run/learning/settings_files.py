"""Which files of settings the tool that failed reads, and which of their edits a fix needs."""

import os
import re
import sys
from functools import lru_cache

from epl_run.changes import kinds
from epl_run.changes.edits import Edit
from epl_run.learning.edit_code import added_code, new_code, removed_code
from epl_run.learning.edit_traits import changed_names, module_name
from epl_run.learning.failed_tests import ran_in_a_test
from epl_run.model import Error
from epl_run.syntax import languages, outline
from epl_run.syntax.regex_table import Entry, RegexTable
from epl_run.syntax.tokens import is_import

PATHS_REMEMBERED = 4096
_TESTS = "tests"
# What reads a file whose name matches: a family of languages, one of its test runners, or certain checkers.
_READERS = {
    r"pytest\.(?:ini|toml)|conftest\.py|tox\.ini|noxfile\.py|\.coveragerc": f"python {_TESTS}",
    r"(?:jest|vitest|karma|playwright|cypress)\.(?:config|conf|setup)\..*|\.mocharc.*": f"javascript {_TESTS}",
    r"\.rspec": f"ruby {_TESTS}",
    r"\.?mypy\.ini|py\.typed|.*\.pyi|pyrightconfig\.json": "python mypy pyright",
    r"\.?ruff\.toml|\.flake8|\.isort\.cfg": "python ruff",
    r"\.?pylintrc": "python pylint",
    r"\.bandit": "python bandit",
    r"\.eslint(?:rc.*|ignore)|eslint\.config\..*": "javascript eslint",
    r"\.prettier(?:rc.*|ignore)|prettier\.config\..*": "javascript prettier",
    r"\.golangci\..*": "go golangci-lint",
    r"\.?clippy\.toml|\.?rustfmt\.toml": "rust clippy",
    r"\.clang-(?:format|tidy)": "c clang-tidy",
    r"\.rubocop\.yml": "ruby rubocop",
    r"\.shellcheckrc": "shell shellcheck",
    r"__init__\.py|pyproject\.toml|setup\.(?:py|cfg)|requirements.*|sitecustomize\.py": "python",
    r"package\.json|[jt]sconfig.*|.*\.d\.[cm]?ts|\.(?:babel|swc|npm)rc.*": "javascript",
    r"(?:babel|vite|webpack|rollup|next|postcss)\.config\..*": "javascript",
    r"go\.(?:mod|work)": "go",
    r"Cargo\.toml|rust-toolchain.*|build\.rs": "rust",
    r"pom\.xml|.*\.gradle(?:\.kts)?": "java",
}
_CHECKERS = {"mypy", "pyright", "ruff", "pylint", "bandit", "eslint", "prettier", "golangci-lint"}

# No build or test that runs here reads these. Each is searched for in a path.
FOR_OTHER_PLACES = RegexTable(
    Entry("a service's folder", r"(?:^|/)\.(?:github|gitlab|circleci|buildkite|husky)/", ".github/workflows/ci.yml"),
    Entry("an editor's folder", r"(?:^|/)\.(?:vscode|devcontainer|zed)/", ".vscode/settings.json", "vscode/a.ts"),
    Entry("an editor's file", r"(?:^|/)\.editorconfig$", ".editorconfig"),
    Entry("git's files", r"(?:^|/)(?:\.git(?:ignore|attributes)|\.mailmap|CODEOWNERS)$", ".gitignore"),
    Entry(
        "a service's file",
        r"(?:^|/)\.?(?:gitlab-ci|travis|appveyor|azure-pipelines|codecov|dependabot|renovate|readthedocs)\.\w+$",
        ".travis.yml",
    ),
    Entry("pre-commit's hooks", r"(?:^|/)\.pre-commit-config\.ya?ml$", ".pre-commit-config.yaml"),
)
# An error that says one of these may come of how the project is set up, wherever in the code it shows.
ABOUT_SET_UP = RegexTable(
    Entry("modules", r"module|import|package|require\b|resolve|crate", "Cannot use import statement", "required"),
    Entry("syntax that needs a plugin", r"unexpected token|\bjsx\b|experimental|unstable", "Unexpected token '<'"),
    Entry("a test runner's parts", r"fixture|marker|plugin|environment|async def", "fixture 'db' not found"),
    Entry("settings", r"config|setting|option", "ImproperlyConfigured"),
    Entry("a missing file", r"no such file|enoent", "No such file or directory"),
    lower_case=True,
)


@lru_cache(maxsize=PATHS_REMEMBERED)
def is_settings(path: str) -> bool:
    return kinds.is_config(path) or bool(_readers_of(path))


def _readers_of(path: str) -> list[str]:
    name = os.path.basename(path)
    if path.endswith((".cargo/config", ".cargo/config.toml")):
        return ["rust"]
    for expression, readers in _READERS.items():
        if re.fullmatch(expression, name):
            return readers.split()
    return []


def is_unread(path: str, error: Error) -> bool:
    """Return whether the file holds settings that are surely for another tool than the one that gave the error."""
    language = languages.family(languages.of_error(error.file, error.tool))
    if language is None or path == error.file or os.path.basename(path) in f"{error.message} {error.details}":
        return False
    if FOR_OTHER_PLACES.search(path):
        return not (error.tool == "prettier" and path.endswith((".editorconfig", ".gitignore")))
    readers = _readers_of(path)
    if len(readers) < 2:  # one language's build may well run another's
        return False
    family, *tools = readers
    return family != language or not _is_one_of(tools, error)


def _is_one_of(tools: list[str], error: Error) -> bool:
    if tools == [_TESTS]:
        return ran_in_a_test(error)
    if error.tool in _CHECKERS:
        return error.tool in tools
    return error.category == "lint"


def needed_settings(error: Error, fix: list[Edit], others: list[Edit]) -> list[Edit]:
    """Return the edits of settings and data that go with a fix which explains the error by itself."""
    new_names = _names_brought_in(fix)
    needed = []
    for edit in others:
        if kinds.is_lockfile(edit.path):
            continue
        has_new_name = is_settings(edit.path) and bool(_words_added(edit) & new_names)
        if has_new_name or _is_read_by(fix, edit) or _is_new_set_up(edit, error, fix):
            needed.append(edit)
    return needed


def _names_brought_in(edits: list[Edit]) -> set[str]:
    added, removed, modules = [], [], set()
    for edit in edits:
        added += added_code(edit)
        removed += removed_code(edit)
        if edit.of_file:
            modules.add(module_name(edit.path))
    return (outline.names_in(added) - outline.names_in(removed)) | modules


def _words_added(edit: Edit) -> set[str]:
    """A new file of code has names of its own, which provide nothing to others."""
    if edit.of_file and edit.path.endswith(".py"):
        return outline.defined_in(added_code(edit))
    return changed_names(edit).added


def _is_read_by(fix: list[Edit], edit: Edit) -> bool:
    """Return whether the fix's code names the file. For a new file, the rest of that code counts too."""
    name = os.path.basename(edit.path)
    for part in fix:
        lines = new_code(part.change).lines if edit.change.before is None else added_code(part)
        if part.path != edit.path and any(name in line for line in lines):
            return True
    return False


def _is_new_set_up(edit: Edit, error: Error, fix: list[Edit]) -> bool:
    """Return whether the edit adds a file that the failed tool reads, where settings have a say in the error."""
    if edit.change.before is not None or not _is_for_language_of(error, edit.path):
        return False
    if os.path.basename(edit.path) == "__init__.py":
        return _is_package_of(fix, edit.path, error)
    is_a_check = error.category in ("build", "type", "lint", "environment")
    return is_a_check or bool(ABOUT_SET_UP.search(error.message)) or any(map(_imports_from_project, fix))


def _is_for_language_of(error: Error, path: str) -> bool:
    language = languages.family(languages.of_error(error.file, error.tool))
    readers = _readers_of(path)
    return bool(readers) and readers[0] == language


def _is_package_of(fix: list[Edit], path: str, error: Error) -> bool:
    """Return whether an __init__.py is in a folder that an import names, or above the file whose import failed."""
    folder = os.path.dirname(path)
    imports = [line for edit in fix for line in added_code(edit) if is_import(line)]
    if os.path.basename(folder) in outline.names_in([*imports, error.message]):
        return True
    is_about_imports = bool(imports or ABOUT_SET_UP.search(error.message))
    return is_about_imports and (error.file or "").startswith(folder)


def _imports_from_project(edit: Edit) -> bool:
    """Return whether the edit adds an import which, unlike one of Python's own modules, may need help to be found."""
    for line in filter(is_import, added_code(edit)):
        module = re.match(r"\s*(?:from|import) (\w+)", line)
        is_standard = edit.path.endswith(".py") and module and module[1] in sys.stdlib_module_names
        if not is_standard:
            return True
    return False
