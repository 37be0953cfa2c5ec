"""The commands that another stands for, as `npm test` does for its script and `cmake --build` for make."""

from epl_run.toolchains import places, tools
from epl_run.toolchains.command import Command, parse

# Scripts may call each other in a circle.
_MAX_DEPTH = 5
_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")


def parts_of(command: Command, depth: int = 0) -> list[Command]:
    """Return the commands that must all pass for this one to pass. Most stand only for themselves."""
    stands_for = command.tool.stands_for
    if not stands_for or command.is_informational or depth == _MAX_DEPTH:
        return [command]
    parts = []
    for words, folder in stands_for(command):
        part = parse([*command.settings, *words], folder)
        part.flags += [flag for flag in command.flags_that("differs", "silences") if flag.is_inherited]
        parts += parts_of(part, depth + 1)
    return parts or [command]


def programs_reached(command: Command) -> frozenset[str]:
    """Return the program of every failed command that this one could cover."""
    programs = {command.program, *_other_starters(command)}
    for part in [command, *parts_of(command)]:
        programs.update([part.program, *part.tool.started_by])
        if _may_be_a_package_script(part):
            programs.update(_PACKAGE_MANAGERS)
    return frozenset(programs)


def _other_starters(command: Command) -> list[str]:
    """Return the program that a script's run has when it is started the other way: `python x.py` or `./x.py`."""
    if command.script is not None:
        return [tools.program_named(command.script)]
    if command.tool.programs or "/" not in command.program_word:
        return []
    from epl_run.toolchains.own_programs import interpreter_of

    interpreter = interpreter_of(command)
    return [interpreter] if interpreter else []


def _may_be_a_package_script(command: Command) -> bool:
    # `yarn jest` needs no script, but then the package names jest among its dependencies.
    package = places.nearest(command.cwd, ["package.json"])
    if package is None:
        return False
    is_installed = places.nearest(package, [f"node_modules/.bin/{command.program}"]) is not None
    return is_installed or command.program in places.text_of(package, "package.json")
