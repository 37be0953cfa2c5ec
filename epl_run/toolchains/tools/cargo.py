"""cargo with clippy and nextest, rustc and rustup."""

import os

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import (
    CHANGES,
    CHANGING,
    CHECKS,
    COMPILES,
    FILTERS,
    IGNORED,
    LOOKING,
    WORDS,
    Flags,
    Job,
    Phrases,
    Tool,
)

_FLAGS = Flags(
    cosmetic="""
        -q|--quiet -v|--verbose --color= -j|--jobs= --message-format= --timings --keep-going --target-dir=
        --future-incompat-report RUST_BACKTRACE= RUST_LOG=
    """,
    options="--offline --config= -Z= --ignore-rust-version",
    enables="-F|--features= +*",
    widens="""
        --workspace|--all --all-features --locked --frozen -D|--deny= -F=clippy::* --forbid= -W|--warn=
        RUST*FLAGS=*warnings RUST*FLAGS=-D*
    """,
    narrows="--exclude= --no-deps",
    silences="-A|--allow= --cap-lints= RUST*FLAGS=-A* RUST*FLAGS=--cap-lints*",
    selects="--lib --bins --bin=",
    differs="""
        -r|--release --profile= --target= --no-default-features --doc --tests --test= --examples --example= --benches
        --bench=
    """,
    package="-p|--package=",
    folder="--manifest-path= -C=",
    informs="-h -V|--version --list --explain= --unit-graph",
)
_BUILD_FLAGS = Flags(widens="--all-targets", rewrites="--fix", options="--allow-dirty --allow-staged")
_TEST_FLAGS = Flags(
    cosmetic="""
        --no-fail-fast --nocapture --show-output --test-threads= --format= --logfile= --report-time --shuffle
        --fail-fast --status-level= --final-status-level= --failure-output= --success-output= --hide-progress-bar
        --max-fail= --no-tests= --build-jobs=
    """,
    widens="--include-ignored",
    narrows="--no-run --skip= --exact -E|--filterset|--filter-expr= --partition=",
    silences="--retries=",
    selects="--tests --test= --doc",
    differs="--ignored --all-targets --run-ignored= -P=",
)
_RUSTC_FLAGS = Flags(
    options="--edition= -L= -l= --extern= --cfg= -C|--codegen= --crate-type= --crate-name=",
    widens="-D|--deny= -F|--forbid= -W|--warn=",
    silences="-A|--allow= --cap-lints=",
    differs="--test --emit= --target=",
    operand="-o=",
    informs="-V --explain= --print= -vV",
)
_PHRASES = Phrases(
    none_ran=r"^running 0 tests$|^ *Starting 0 tests across",
    some_ran=r"^running [1-9]\d* tests?$|^ *Starting [1-9]\d* tests? across|^error(?:\[E\d+\]|: could not compile)",
    passed=r"^(?:test |\s*PASS \[.*?\] (?:\(.*?\) )?\S+ (?=\S+$))(?P<test>\S+)(?:(?: - should panic)? \.\.\. ok)?$",
)


def _packages(command: Command) -> list[str]:
    """Return the workspace's folder if the command takes in all of it, or else `folder::name` for each package."""
    from epl_run.toolchains import places

    home = places.home_of(command)
    root = _workspace_around(home)
    if named := command.values_of("-p"):
        return [f"{root}::{name}" for name in named]
    manifest = _manifest(home)
    if command.has("--workspace"):
        return [root]
    if "default-members" in manifest.get("workspace", {}):
        return [f"{root}::(default members)"]
    if "package" in manifest:
        return [f"{root}::{manifest['package'].get('name')}"]
    return [root]


def _workspace_around(home: str) -> str:
    from epl_run.toolchains import places

    folder: str | None = home
    while folder and folder != "/":
        if workspace := _manifest(folder).get("workspace"):
            excluded = [os.path.join(folder, str(path)) for path in _as_list(workspace.get("exclude"))]
            return home if home.startswith(tuple(excluded)) else folder
        folder = places.nearest(os.path.dirname(folder), ["Cargo.toml"])
    return home


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _manifest(folder: str) -> dict[str, dict[str, object]]:
    """Return the tables of a Cargo.toml, or none if it is broken."""
    from epl_run.records import toml_text
    from epl_run.toolchains import places

    try:
        tables = toml_text.parse(places.text_of(folder, "Cargo.toml"))
    except ValueError:
        return {}
    # An empty `[workspace]` still makes its folder a root.
    return {name: table or {"is_empty": True} for name, table in tables.items() if isinstance(table, dict)}


_JOBS = {
    "check": Job(COMPILES, IGNORED, _BUILD_FLAGS),
    "build": Job(COMPILES, IGNORED, _BUILD_FLAGS, covers="check"),
    "clippy": Job(CHECKS, IGNORED, _BUILD_FLAGS, covers="check"),
    "test": Job(CHECKS, FILTERS, _TEST_FLAGS, covers="check build"),
    "nextest run, nextest r": Job(CHECKS, FILTERS, _TEST_FLAGS, covers="check build"),
    "run": Job(CHANGES, WORDS, Flags(differs="--bin="), unknown_flags="enables", covers="check build"),
    "bench": Job(CHECKS, FILTERS, _TEST_FLAGS),
    "doc": Job(COMPILES, IGNORED, Flags(cosmetic="--open", widens="--document-private-items")),
    "fmt": Job(CHANGES, WORDS, Flags(checks="--check")),
    "add, remove, rm, update, install, uninstall, clean, fix, fetch, vendor, audit fix": CHANGING,
    "tree, metadata, search, info, version, pkgid, locate-project, outdated, expand, nextest list": LOOKING,
}

TOOLS = [
    Tool(
        "cargo",
        flags=_FLAGS,
        subcommands=_JOBS,
        aliases={"b": "build", "c": "check", "t": "test", "r": "run"},
        takes_in={"--all-features": "-F", "--all-targets": "--lib --bins --bin --tests --test --examples --example"},
        manifests="Cargo.toml",
        wrapped="cargo",
        places=_packages,
        phrases=_PHRASES,
    ),
    Tool("rustc", Job(COMPILES, WORDS, unknown_flags="options"), _RUSTC_FLAGS, wrapped="rustc"),
    Tool(
        "rustup",
        CHANGING,
        subcommands={
            "show, which, check, doc, toolchain list, target list, component list": LOOKING,
            "toolchain, target, component": CHANGING,
        },
        job_prefix="",
    ),
]
