"""Gradle."""

import os

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import BUILDS, BY_NAME, LOOKS, TARGETS, Flags, Job, Phrases, Tool

_FLAGS = Flags(
    cosmetic="""
        -q|--quiet -i|--info -d|--debug -w|--warn -s|--stacktrace -S|--full-stacktrace --console= --scan --no-scan
        --daemon --no-daemon --parallel --no-parallel --max-workers= --continue --profile --build-cache
        --configuration-cache --fail-fast --warning-mode= -t|--continuous --rerun
    """,
    options="""
        -P|--project-prop= -D|--system-prop= --offline -U|--refresh-dependencies --rerun-tasks --no-build-cache
        --no-configuration-cache -g|--gradle-user-home= -I|--init-script=
    """,
    widens="--warning-mode=fail",
    narrows="-x|--exclude-task= -a|--no-rebuild -P=skip* -D=skip* -D=test.single*",
    selects="--tests=",
    differs="-b|--build-file= -c|--settings-file= --args=",
    folder="-p|--project-dir=",
    informs="-h -v|--version -m|--dry-run --status",
    rewrites="--stop --write-locks",
)
# The tasks that each of the Java plugin's tasks depends on directly.
_DEPENDS_ON = {
    "build": ("assemble", "check"),
    "assemble": ("jar",),
    "jar": ("classes",),
    "check": ("test",),
    "test": ("testClasses",),
    "testClasses": ("compileTestJava", "compileTestKotlin", "classes"),
    "classes": ("compileJava", "compileKotlin", "processResources"),
}
_TASKS_THAT_LOOK = ("tasks", "projects", "properties", "dependencies", "dependencyInsight", "help")


def _includes(wide: str, narrow: str) -> bool:
    """A task with no project runs in every project. What failed after `clean` fails without it too."""
    wide_project, _, wide_task = wide.rpartition(":")
    narrow_project, _, narrow_task = narrow.rpartition(":")
    is_in_project = ":" not in wide or (":" in narrow and wide_project.strip(":") == narrow_project.strip(":"))
    return narrow == "clean" or (is_in_project and _runs(wide_task, narrow_task))


def _runs(task: str, other: str) -> bool:
    return task == other or any(_runs(needed, other) for needed in _DEPENDS_ON.get(task, ()))


def _effect(command: Command) -> str | None:
    tasks = [target.rpartition(":")[2] for target in command.operands]
    if tasks and all(task in _TASKS_THAT_LOOK for task in tasks):
        return LOOKS
    return BUILDS if tasks in (["jar"], ["classes"]) else None


def _projects(command: Command) -> list[str]:
    """A run takes in the projects beneath its folder."""
    from epl_run.toolchains import places

    root = places.nearest(command.folder, ["settings.gradle", "settings.gradle.kts"]) or command.folder
    return [root + command.folder.removeprefix(root).replace("/", "::")]


def _selects(command: Command, test: str, file: str | None) -> bool:
    if file is None or command.flags_that("narrows") or not any(_runs(task, "test") for task in command.operands):
        return False
    test_class = os.path.splitext(os.path.basename(file))[0]
    endings = (f".{test_class}", f".{test_class}.{test.rpartition(' > ')[2].removesuffix('()')}")
    patterns = [f".{pattern.strip('*')}" for pattern in command.values_of("--tests")]
    return not patterns or any(pattern.endswith(endings) for pattern in patterns)


_PHRASES = Phrases(
    none_ran=r"No tests found for given includes|No matching tests found",
    some_ran=r"^BUILD SUCCESSFUL|^\d+ tests? completed",
    skipped=r" SKIPPED$",
    test_files=r"Test|Spec",
    selects=_selects,
)

TOOLS = [
    Tool(
        "gradle",
        Job(BY_NAME, TARGETS, default="all", includes=_includes, judge=_effect),
        _FLAGS,
        wrapped="gradle gradlew",
        places=_projects,
        phrases=_PHRASES,
    )
]
