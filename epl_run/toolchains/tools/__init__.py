"""The table of tools. A tool's file is imported only when one of its programs runs."""

import os

from epl_run.toolchains.tool import Tool

# Each file, and the programs of its TOOLS. The many programs of `unix` are not listed: it is asked last.
FILES = {
    "autotools": "configure",
    "cargo": "cargo rustc rustup",
    "cmake": "cmake ctest",
    "clang_tidy": "clang-tidy",
    "compilers": "gcc g++ cc c++ clang clang++ gfortran javac",
    "conda": "conda mamba micromamba",
    "deno": "deno",
    "docker": "docker podman docker-compose kubectl",
    "dotnet": "dotnet",
    "eslint": "eslint prettier",
    "git": "git",
    "go": "go gofmt golangci-lint",
    "gradle": "gradle",
    "interpreters": "python ruby perl php lua java rscript sh bash zsh dash",
    "jest": "jest",
    "launchers": "env time nice nohup timeout stdbuf command sudo xvfb-run cross-env coverage xargs",
    "make": "make",
    "maven": "mvn",
    "meson": "meson",
    "mocha": "mocha",
    "mypy": "mypy pyright",
    "ninja": "ninja",
    "node": "node tsx",
    "npm": "npm pnpm yarn bun npx bunx",
    "packages": "apt apt-get brew gem bundle composer mix swift zig",
    "phpunit": "phpunit",
    "pip": "pip pipx",
    "playwright": "playwright",
    "poetry": "poetry pdm pipenv hatch",
    "pre_commit": "pre-commit",
    "pytest": "pytest",
    "python_linters": "flake8 pylint bandit black isort",
    "rails": "rails",
    "rspec": "rspec",
    "ruff": "ruff",
    "task_runners": "just task rake",
    "terraform": "terraform tofu tflint",
    "tox": "tox nox",
    "tsc": "tsc",
    "unittest": "unittest",
    "uv": "uv uvx",
    "vite": "vite next",
    "vitest": "vitest",
    "watchers": "nodemon uvicorn gunicorn flask webpack rollup esbuild sass parcel ptw watchexec",
}
_LAST_FILE = "unix"
_ALIASES = {"py.test": "pytest", "gmake": "make", "gradlew": "gradle", "mvnw": "mvn", "nodejs": "node"}
UNKNOWN = Tool("", job_prefix="")


def program_named(word: str) -> str:
    """Return one name for a program, so that `/usr/bin/python3.12` is `python`."""
    name = os.path.basename(word).lower()
    without_version = name.rstrip("0123456789.")
    if without_version in ("python", "pip"):
        return without_version
    return _ALIASES.get(name, name)


def tool_of(word: str) -> Tool:
    program = program_named(word)
    name, _, suffix = program.rpartition("-")
    if suffix.isdigit():  # as in `gcc-13`
        program = name
    for file, programs in FILES.items():
        if program in programs.split():
            return _tool_in(file, program)
    # A project's own `./test` or `build/sort` is not the system's.
    is_installed = "/" not in word or (word.startswith("/") and os.path.dirname(word).endswith("bin"))
    return _tool_in(_LAST_FILE, program_named(word)) if is_installed else UNKNOWN


def all_tools() -> list[Tool]:
    return [tool for file in [*FILES, _LAST_FILE] for tool in tools_in(file)]


def tools_in(file: str) -> list[Tool]:
    # importlib would cost every run another import.
    tools: list[Tool] = __import__(f"{__name__}.{file}", fromlist=["TOOLS"]).TOOLS
    return tools


def _tool_in(file: str, program: str) -> Tool:
    for tool in tools_in(file):
        if program in tool.programs:
            return tool
    return UNKNOWN
