"""Which interpreters and compilers an environment leads to."""

import os
from collections.abc import Iterable, Sequence

from epl_run import redact
from epl_run.model import Program, Setup
from epl_run.project import Project
from epl_run.system import context
from epl_run.toolchains.invocation import Invocation

# A build or a script may start any of these. Each has the family of languages that it serves.
TOOLCHAIN = {
    "python": "python", "python3": "python", "node": "javascript", "ruby": "ruby", "java": "java", "javac": "java",
    "go": "go", "cargo": "rust", "rustc": "rust", "cc": "c", "gcc": "c", "c++": "c", "g++": "c", "php": "php",
}  # fmt: skip
# These tell which virtualenv or version is active. They are the only variables whose values are kept.
MANAGERS = {
    "VIRTUAL_ENV": "python", "CONDA_DEFAULT_ENV": "python", "PYENV_VERSION": "python", "NVM_BIN": "javascript",
    "NODENV_VERSION": "javascript", "RBENV_VERSION": "ruby", "JAVA_HOME": "java", "RUSTUP_TOOLCHAIN": "rust",
}  # fmt: skip


def setup_here(project: Project, command: Sequence[str], cwd: str, as_of_ns: int | None = None) -> Setup:
    """A program that has been replaced since `as_of_ns` gets no stamp, and so differs from any other."""
    environment = context.environment()
    names = {*TOOLCHAIN, *own_programs(command)}
    folders = [os.path.join(cwd, folder) for folder in environment.get("PATH", os.defpath).split(os.pathsep)]
    return Setup(
        programs=dict(_found(project, names, folders, as_of_ns)),
        managers={name: redact.mask(environment[name]) for name in MANAGERS if environment.get(name)},
    )


def own_programs(command: Sequence[str]) -> set[str]:
    """Return the names that the command itself is looked up by."""
    words = {command[0], Invocation(tuple(command)).command.program_word}
    return {word for word in words if word and "/" not in word}


def _found(
    project: Project, names: set[str], folders: list[str], as_of_ns: int | None
) -> Iterable[tuple[str, Program]]:
    for name in sorted(names):
        # shutil.which would import three compressors for every failing run.
        path = next(filter(_is_a_program, (os.path.join(folder, name) for folder in folders)), None)
        if path is None:
            continue
        # The folder may be a link that each shell makes for itself. The file's own link is what makes a virtualenv.
        path = os.path.join(os.path.realpath(os.path.dirname(path)), name)
        yield name, Program(path, os.path.realpath(path), _stamp(project, path, as_of_ns))


def _is_a_program(path: str) -> bool:
    return os.access(path, os.X_OK) and not os.path.isdir(path)


def _stamp(project: Project, path: str, as_of_ns: int | None) -> str:
    if project.relative(os.path.realpath(path)):
        return "in the project"  # where a build may well write it anew
    status = os.stat(path)
    if as_of_ns and max(status.st_ctime_ns, os.lstat(path).st_ctime_ns) > as_of_ns:
        return ""
    return f"{status.st_size} {status.st_mtime_ns}"
