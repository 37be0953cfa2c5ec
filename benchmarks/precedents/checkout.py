"""A scratch clone that knows no commit after the one it is at, and the real checkers that run in it."""

import os
import sys
from pathlib import Path, PurePosixPath

from benchmarks.faults.projects import Project

from .errors import ROOT, Error, read_errors, read_traceback
from .history import History

_MYPY = (
    "-m mypy --check-untyped-defs --follow-imports=silent --explicit-package-bases --no-site-packages"
    " --no-error-summary --config-file="
)
_TSC = (
    "tsc --noEmit --pretty false --skipLibCheck --target es2020 --lib es2020 --module esnext"
    " --moduleResolution bundler --allowImportingTsExtensions --experimentalDecorators"
)
_GO_BUILD = "go build -trimpath -gcflags=-e -o /dev/null"
_GO_BUILD_TESTS = "go test -trimpath -gcflags=-e -vet=off -c -o /dev/null"


class Checkout(Project):
    def __init__(self, history: History, scratch: Path) -> None:
        super().__init__(scratch / history.name, command="")
        self._history = history
        self._mypy_cache = scratch / f"{history.name}.mypy"
        self._environment["PATH"] = os.pathsep.join([*history.tools, os.environ["PATH"]])
        self._environment["MYPYPATH"] = "src"
        self._checks = 0

        self.root.mkdir()
        self.git("init", "--quiet", "--initial-branch", "main")
        self.write(".git/objects/info/alternates", bytes(history.clone / ".git" / "objects"))

    def go_to(self, commit: str) -> None:
        self.git("reset", "--quiet", "--hard", commit)
        self.git("clean", "--quiet", "--force", "-dx")
        if self._history.go_module and not (self.root / "go.mod").exists():
            self.write("go.mod", f"module {self._history.go_module}\n\ngo 1.13\n".encode())

    def check(self, path: str) -> list[Error]:
        """Return what the checker of this file's language reports."""
        file = PurePosixPath(path)
        if file.suffix == ".py":
            self._give_new_time(path)
            return self._errors_of([sys.executable, *_MYPY.split(), f"--cache-dir={self._mypy_cache}", path])
        if file.suffix == ".ts":
            return self._errors_of([*_TSC.split(), path])
        build = _GO_BUILD_TESTS if path.endswith("_test.go") else _GO_BUILD
        return self._errors_of([*build.split(), f"./{file.parent}"])

    def try_import(self, path: str) -> list[Error]:
        """Import a Python file with the standard library alone, and return its traceback if it fails."""
        module = path.removeprefix("src/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        search_path = f"PYTHONPATH={self.root}/src{os.pathsep}{self.root}"
        status, output = self._output_of(["env", search_path, sys.executable, "-SBP", "-c", f"import {module}"])
        return [read_traceback(output)] if status else []

    def _errors_of(self, argv: list[str]) -> list[Error]:
        status, output = self._output_of(argv)
        errors = read_errors(output)
        if status and not errors:  # a failure that cannot be read must not count as a pass
            return [Error("", 0, output.strip(), output)]
        return errors

    def _output_of(self, argv: list[str]) -> tuple[int, str]:
        done = self.run(argv)
        if done is None:
            return 1, f"{argv[0]} hangs"
        return done.returncode, (done.stdout + done.stderr).replace(str(self.root), ROOT)

    def _give_new_time(self, path: str) -> None:
        """mypy trusts its cache for an edit of the same size within the same second."""
        self._checks += 1
        if (self.root / path).exists():
            os.utime(self.root / path, (self._checks, self._checks))
