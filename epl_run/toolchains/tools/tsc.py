"""tsc."""

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import CHECKS, COMPILES, FILTERS, Flags, Job, Tool

_FLAGS = Flags(
    cosmetic="""
        --noEmit --pretty=? --listFiles --listEmittedFiles --explainFiles --traceResolution --diagnostics --verbose
        --extendedDiagnostics --noErrorTruncation -i|--incremental --tsBuildInfoFile= --sourceMap --outDir= --locale=
        -w|--watch --preserveWatchOutput --noEmitOnError -f|--force
    """,
    options="""
        -t|--target= -m|--module= --moduleResolution= --lib= --types= --typeRoots= --jsx= --esModuleInterop --allowJs
        --resolveJsonModule --allowSyntheticDefaultImports --experimentalDecorators --downlevelIteration --rootDir=
        --baseUrl= --outFile=
    """,
    widens="""
        -b|--build -d|--declaration --checkJs --isolatedModules --exactOptionalPropertyTypes --strict* --noImplicit*
        --noUnused* --noUnchecked* --noFallthrough*
    """,
    silences="--noCheck --noResolve --skipLibCheck",
    differs="--emitDeclarationOnly",
    folder="-p|--project=",
    informs="-h --all -v|--version --showConfig --listFilesOnly --dry",
    rewrites="--init --clean",
)


def _effect(command: Command) -> str | None:
    return CHECKS if command.has("--noEmit") else None


def _does_not_compile(passed: Command, failed: Command) -> bool:
    """`--init` and `--clean` do something else, and `--build` takes projects where plain tsc takes files."""
    builds_other_projects = passed.has("-b") and passed.operands != failed.operands and not passed.operands
    return passed.has("--init", "--clean") or builds_other_projects


TOOLS = [
    Tool(
        "tsc",
        Job(COMPILES, FILTERS, includes=str.__eq__, judge=_effect),
        _FLAGS,
        manifests="tsconfig.json",
        wrapped="tsc",
        leaves_out=_does_not_compile,
    )
]
