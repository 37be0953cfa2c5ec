"""The commands with which people start a build afresh."""

from epl_run.toolchains.command import Command

_CLEANING_WORDS = {"clean", "distclean", "--clean", "--clean-first"}
_OUTPUT_FOLDERS = {"build", "_build", "dist", "out", "target", "obj"}


def cleans(command: Command) -> bool:
    if command.program in ("rm", "mkdir"):
        return all(_is_output(path) for path in command.operands)
    return command.program != "git" and not _CLEANING_WORDS.isdisjoint(command.arguments)


def _is_output(path: str) -> bool:
    return not _OUTPUT_FOLDERS.isdisjoint(path.split("/")) or "cache" in path or path.endswith(".o")


def only_configures(command: Command) -> bool:
    """A setting such as `-DWITH_SSL=ON` may well be the fix."""
    is_configuring = (command.program, command.subcommand) in (("cmake", []), ("meson", ["setup"]), ("configure", []))
    has_a_setting = any(word.startswith("-") and not word.startswith(("-S", "-B")) for word in command.arguments)
    return is_configuring and not has_a_setting
