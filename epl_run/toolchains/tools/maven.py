"""Maven."""

import os

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import BUILDS, BY_NAME, LOOKS, TARGETS, Flags, Job, Phrases, Tool

_FLAGS = Flags(
    cosmetic="""
        -q|--quiet -X|--debug -e|--errors -B|--batch-mode -V|--show-version -ntp|--no-transfer-progress -T|--threads=
        -l|--log-file= -fae|--fail-at-end -ff|--fail-fast --color= -D=style.color* -D=trimStackTrace*
        -D=*ailIfNoSpecifiedTests* -D=failIfNoTests*
    """,
    options="""
        -D|--define= -U|--update-snapshots -o|--offline -s|--settings= -gs|--global-settings= -t|--toolchains=
        -nsu|--no-snapshot-updates
    """,
    enables="-P|--activate-profiles= -am|--also-make",
    widens="-amd|--also-make-dependents -C|--strict-checksums",
    narrows="""
        -N|--non-recursive -rf|--resume-from= -pl=!* -pl=-* -D=test=* -D=it.test=* -D=groups=* -D=excludedGroups=*
        -D=skip* -D=*.skip* -D=*Skip* -D=surefire.includes* -D=surefire.excludes* -P=!* -P=-*
    """,
    silences="-fn|--fail-never -D=*ailure.ignore* -D=*FailureIgnore* -D=*failOn*=false -D=*rerunFailingTestsCount*",
    package="-pl|--projects=",
    folder="-f|--file=",
    informs="-h -v|--version",
)
_PHASES = (
    "validate", "initialize", "generate-sources", "process-resources", "compile", "test-compile", "test", "package",
    "integration-test", "verify", "install", "deploy",
)  # fmt: skip
_GOALS_THAT_LOOK = ("help:", "dependency:tree", "dependency:list", "dependency:analyze", "versions:display")


def _includes(wide: str, narrow: str) -> bool:
    """A phase runs all the phases before it. What failed after `clean` fails without it too."""
    if wide in _PHASES and narrow in _PHASES:
        return _PHASES.index(wide) >= _PHASES.index(narrow)
    return narrow in (wide, "clean")


def _effect(command: Command) -> str | None:
    goals = command.operands
    if goals and all(goal.startswith(_GOALS_THAT_LOOK) for goal in goals):
        return LOOKS
    return BUILDS if goals in (["package"], ["test-compile"]) else None


def _modules(command: Command) -> list[str]:
    """Return `root::folder` for each module. A module takes in those beneath it only when it is the working folder."""
    from epl_run.toolchains import places

    root = home = places.home_of(command)
    while root != "/" and os.path.basename(root) in places.text_of(os.path.dirname(root), "pom.xml"):
        root = os.path.dirname(root)
    here = root + home.removeprefix(root).replace("/", "::")
    named = ",".join(flag.value or "" for flag in command.flags_that("package")).split(",")
    return [f"{here}::{os.path.normpath(name).lstrip(':').replace('/', '::')}" for name in named if name] or [here]


def _selects(command: Command, test: str, file: str | None) -> bool:
    if file is None or not any(_includes(goal, "test") for goal in command.operands):
        return False
    test_class = os.path.splitext(os.path.basename(file))[0]
    picks = (f"-D=test={test_class}", f"-D=test={test_class}#{test}")
    return all(flag.text in picks for flag in command.flags_that("narrows"))


_PHRASES = Phrases(
    none_ran=r"No tests (?:were executed|matching pattern)|\A(?=(?s:.*)Tests run: 0, )(?s:.*)BUILD SUCCESS",
    some_ran=r"Tests run: [1-9]|COMPILATION ERROR",
    skipped=r"Tests run: .*Skipped: [1-9]",
    test_files=r"Test|IT\.",
    selects=_selects,
)

TOOLS = [
    Tool(
        "mvn",
        Job(BY_NAME, TARGETS, default="all", includes=_includes, judge=_effect),
        _FLAGS,
        manifests="pom.xml",
        wrapped="mvn mvnw",
        places=_modules,
        phrases=_PHRASES,
    )
]
