"""Whether a command only looks, checks, builds, or changes something."""

import os

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import AS_ITS_PARTS, BUILDS, BY_NAME, CHANGES, CHECKS, COMPILES, LAUNCHES, LOOKS, TARGETS

# The first of these to hold a word of a name says what that script or target does.
_WORDS_OF_NAMES = (
    (CHANGES, "fix update upgrade install uninstall setup init prepare generate gen codegen clean distclean reset seed "
              "migrate create write apply deploy publish up down start stop download fetch"),
    (CHECKS, "test tests runtests unittest unittests pytest spec specs rspec e2e check checks distcheck lint linter "
             "typecheck vet clippy verify validate audit coverage cov bench benchmark mypy flake8 eslint rubocop"),
    (BUILDS, "all build compile assemble bundle default debug release"),
)  # fmt: skip
# What these mean to a project's own script, with those of Django's manage.py.
_LOOKING_SUBCOMMANDS = ("list", "show", "status", "version", "showmigrations", "sqlmigrate", "diffsettings")


def effect_of(command: Command) -> str:
    job = command.job
    if not command.program or command.is_informational or job.effect == LAUNCHES:
        return LOOKS
    if command.flags_that("rewrites"):
        return CHANGES
    if command.flags_that("checks"):
        return CHECKS
    if job.changes_with is not None and len(command.operands) >= job.changes_with:
        return CHANGES
    if job.judge and (judged := job.judge(command)):
        return judged
    return _effect_of_job(command)


def _effect_of_job(command: Command) -> str:
    if command.job.effect == AS_ITS_PARTS:
        return _effect_of_parts(command)
    if command.job.effect != BY_NAME:
        return command.job.effect
    if command.job.operands == TARGETS:
        return _effect_of_targets(command)
    return _effect_of_script(command) or _effect_of_parts(command)


def _effect_of_parts(command: Command) -> str:
    if not command.tool.stands_for:
        return CHANGES
    from epl_run.toolchains.parts import parts_of

    parts = parts_of(command)
    is_known = all(part.tool is not command.tool or part.script is None for part in parts) and parts != [command]
    return _strongest([effect_of(part) for part in parts]) if is_known else CHANGES


def effect_of_name(name: str) -> str | None:
    """Return what a name such as `test:unit`, `run_tests.sh` or `compileJava` says, if anything."""
    words = _words_of_name(name)
    for effect, telling in _WORDS_OF_NAMES:
        if not words.isdisjoint(telling.split()):
            return effect
    return None


def effect_of_first_operand(command: Command) -> str | None:
    """Return what the name of the task says, in `rails test:system` or `composer run lint`."""
    if not command.operands:
        return None
    return effect_of_name(command.operands[0])


def effect_of_target(command: Command, target: str) -> str:
    is_file = os.path.splitext(target)[1] != "" or os.path.isfile(os.path.join(command.folder, target))
    return effect_of_name(target) or (BUILDS if is_file else CHANGES)


def _strongest(effects: list[str]) -> str:
    """Return the effect of several steps taken together."""
    for effect in (CHANGES, CHECKS, BUILDS, COMPILES):
        if effect in effects:
            return effect
    return LOOKS


def _effect_of_targets(command: Command) -> str:
    targets = command.all_operands or [command.job.default]
    effects = [effect_of_target(command, target) for target in targets if target != "clean"]
    # Many people never test without `clean`, and that is still only a test run.
    if "clean" in targets and CHECKS not in effects:
        return CHANGES
    return _strongest(effects)


def _effect_of_script(command: Command) -> str | None:
    """A script, a subcommand that is not listed and an unknown program are all judged by name."""
    name = command.script or "".join(command.subcommand[-1:]) or command.program
    is_inline_code = len(name.split()) > 1 or "(" in name
    if is_inline_code:
        return None
    effect = effect_of_name(os.path.basename(name))
    # A word such as the `test` of `manage.py test` is a subcommand, but in `mkfifo test` it is not.
    has_subcommand = command.script is not None or "/" in command.program_word or not command.tool.programs
    if effect is not None or not has_subcommand or not command.operands:
        return effect
    subcommand = command.operands[0]
    if subcommand in ("test", "check", "lint"):
        return CHECKS
    is_the_projects = command.script is not None or "/" in command.program_word
    if is_the_projects and subcommand in _LOOKING_SUBCOMMANDS:
        return LOOKS
    return None


def _words_of_name(name: str) -> set[str]:
    letters = []
    for before, letter in zip(f" {name}", name, strict=False):
        if letter.isupper() and before.islower():
            letters.append(" ")
        letters.append(letter.lower() if letter.isalnum() else " ")
    return set("".join(letters).split())
