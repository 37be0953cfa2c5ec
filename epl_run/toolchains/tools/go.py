"""go, gofmt and golangci-lint."""

import os

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import (
    CHANGES,
    CHANGING,
    CHECKS,
    COMPILES,
    LOOKING,
    LOOKS,
    PATHS,
    WORDS,
    Flags,
    Job,
    Phrases,
    Tool,
)

_FLAGS = Flags(
    cosmetic="-v|-test.v -x -p= -work -json -trimpath -buildvcs -o= -cover -covermode= -coverpkg=",
    options="-a -mod= -modfile= -ldflags= -gcflags= -asmflags= -buildmode= -overlay= -pgo=",
    enables="-tags=",
    widens="-race -msan -asan",
    differs="GOOS= GOARCH= GOFLAGS=-run* GOFLAGS=-short",
    folder="-C=",
    informs="-n -h|-help",
)
_TEST_FLAGS = Flags(
    cosmetic="""
        -count|-test.count= -timeout|-test.timeout= -parallel|-test.parallel= -failfast|-test.failfast -shuffle=
        -coverprofile= -cpuprofile= -memprofile= -blockprofile= -mutexprofile= -trace= -outputdir= -benchmem
        -benchtime= -fuzztime= -fullpath -args
    """,
    widens="-bench|-test.bench= -fuzz= -cpu=",
    narrows="-run|-test.run= -skip|-test.skip= -short|-test.short -c -count=0",
    silences="-vet= -exec=",
    informs="-list|-test.list=",
    rewrites="-update",
)
_LINT_FLAGS = Flags(
    cosmetic="""
        -v|--verbose --color= --timeout= -j|--concurrency= --out-format= --output.* --show-stats --sort-results
        --max-issues-per-linter= --max-same-issues= --allow-parallel-runners
    """,
    enables="--build-tags=",
    widens="-E|--enable= --enable-all",
    narrows="""
        -D|--disable= --disable-all --fast --fast-only -n|--new --new-from-rev= --new-from-patch=
        --new-from-merge-base= -e|--exclude= --exclude-dirs|--skip-dirs= --exclude-files|--skip-files=
    """,
    silences="--issues-exit-code=",
    differs="-c|--config= --no-config --enable-only= --default= --tests",
    rewrites="--fix",
)


def _includes(wide: str, narrow: str) -> bool:
    """A folder is one package, with its files. Only `/...` takes in the folders beneath."""
    if wide.endswith("/..."):
        return f"{narrow}/".startswith(wide.removesuffix("..."))
    return narrow == wide or (narrow.endswith(".go") and os.path.dirname(narrow) == wide)


def _selects(command: Command, test: str, file: str | None) -> bool:
    import re

    if file is None or any(flag.name != "-run" for flag in command.flags_that("narrows")):
        return False
    # A pattern has one part for each level of subtests.
    for pattern in command.values_of("-run")[-1:]:
        parts = pattern.split("/")
        names = test.split("/")
        try:
            return len(parts) <= len(names) and all(map(re.search, parts, names))
        except re.error:
            return False
    return True


_PHRASES = Phrases(
    none_ran=r"no tests to run\]?$|^\?\s.*\[no test files\]|^no packages to test",
    # A run of the working folder's package warns above its verdict, and any other run beside it.
    some_ran=r"(?<!no tests to run\nPASS\n)^ok\s(?!.*\[no tests to run\])|^FAIL\b|^Benchmark\S*\s+\d",
    skipped=r"^ *--- SKIP: ",
    passed=r"^\s*--- PASS: (?P<test>\S+) \(",
    selects=_selects,
)
_JOBS = {
    "build": Job(COMPILES, PATHS, includes=_includes),
    "vet": Job(CHECKS, PATHS, includes=_includes, covers="build"),
    "test": Job(CHECKS, PATHS, _TEST_FLAGS, includes=_includes, covers="build"),
    "install": Job(CHANGES, PATHS, includes=_includes, covers="build"),
    "run": Job(CHANGES, WORDS, unknown_flags="enables", covers="build"),
    "get, generate, clean, fmt, fix, work, mod, mod tidy": CHANGING,
    "env": Job(LOOKS, flags=Flags(rewrites="-w -u")),
    "list, version, doc, mod graph, mod why, mod verify, tool cover, tool pprof": LOOKING,
}

TOOLS = [
    Tool(
        "go",
        flags=_FLAGS,
        subcommands=_JOBS,
        manifests="go.mod",
        any_dashes=True,
        wrapped="go",
        bare_with="version",
        phrases=_PHRASES,
    ),
    Tool("gofmt", LOOKING, Flags(rewrites="-w"), any_dashes=True),
    Tool(
        "golangci-lint",
        subcommands={
            "run": Job(CHECKS, PATHS, _LINT_FLAGS, includes=_includes, default="./..."),
            "linters, version, cache status": LOOKING,
        },
        manifests="go.mod",
        wrapped="golangci-lint",
    ),
]
