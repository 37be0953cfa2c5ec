"""git. Under a job that moves work, `rewrites` lists the flags that also change what no diff or reflog shows."""

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import CHANGES, CHANGING, LOOKING, LOOKS, NO_FLAGS, WORDS, Flags, Job, Tool

_FLAGS = Flags(
    cosmetic="--no-pager -P -q|--quiet",
    options="-c=",
    silences="-c=core.hooks*",
    folder="-C=",
    differs="--git-dir= --work-tree=",
)


def _moves_work(flags: Flags, effect: str = CHANGES, changes_with: int | None = None) -> Job:
    return Job(effect, WORDS, flags, unknown_flags="options", changes_with=changes_with, moves_work=True)


def _effect_of_listing(command: Command) -> str | None:
    """With no name, or with a flag that asks about one, `git branch` and `git tag` only list."""
    asks = ("-l", "--list", "--contains", "--merged", "--no-merged", "--points-at", "--sort", "--format")
    return LOOKS if not command.operands or any(word in asks for word in command.arguments) else None


def _may_push_another_branch(passed: Command, failed: Command) -> bool:
    return passed.subcommand == ["push"] and passed.operands != failed.operands and not passed.has("-u")


_UPSTREAM = Flags(rewrites="-u|--set-upstream|--set-upstream-to --unset-upstream")
_FETCH = Flags(rewrites="--unshallow -t|--tags --depth= --deepen= --shallow-since= --set-upstream")
_CONFIG = Flags(
    rewrites="--unset --unset-all --add --replace-all --remove-section --rename-section -e|--edit",
    differs="-f|--file=",
    informs="--get --get-all --get-regexp -l|--list",
)
_SUBMODULES = Flags(rewrites="--recurse-submodules --unshallow --tags")
_JOBS = {
    "checkout, switch, restore, reset, revert, merge, rebase, cherry-pick, pull, am, init, stash": _moves_work(
        _SUBMODULES
    ),
    "apply": _moves_work(Flags(informs="--check --stat")),
    "add, mv, rm": _moves_work(Flags(informs="-n")),
    "commit": _moves_work(
        Flags(cosmetic="-v", options="-a -m|--message= -F=", silences="-n|--no-verify SKIP= HUSKY=0")
    ),
    "push": _moves_work(
        Flags(rewrites="-u|--set-upstream", silences="--no-verify -f|--force --force-with-lease", informs="-n")
    ),
    "branch, tag": Job(CHANGES, WORDS, _UPSTREAM, unknown_flags="options", judge=_effect_of_listing, moves_work=True),
    "stash list, stash show": _moves_work(NO_FLAGS, LOOKS),
    # A plain fetch is routine, and one that names a branch brings in something that was missing.
    "fetch": Job(LOOKS, WORDS, _FETCH, unknown_flags="options", changes_with=2),
    "config": Job(LOOKS, flags=_CONFIG, changes_with=2),
    "clean": Job(CHANGES, WORDS, Flags(options="-f -d -x -X", informs="-n"), unknown_flags="options"),
    "remote, submodule, reflog expire, reflog delete": Job(LOOKS, WORDS, unknown_flags="options", changes_with=1),
    "status, diff, log, show, blame, annotate, grep, shortlog, describe, reflog, whatchanged, range-diff": LOOKING,
    "rev-parse, rev-list, ls-files, ls-tree, ls-remote, cat-file, show-ref, for-each-ref, merge-base": LOOKING,
    "check-ignore, check-attr, count-objects, cherry, help, version, config get, config list, worktree list": LOOKING,
    "name-rev, remote show, remote get-url, submodule status, submodule summary, lfs ls-files, lfs status": LOOKING,
}

TOOLS = [
    Tool(
        "git",
        CHANGING,
        _FLAGS,
        subcommands=_JOBS,
        manifests=".git",
        wrapped="git",
        wrapped_with="commit, merge, rebase, cherry-pick, pull, push",
        leaves_out=_may_push_another_branch,
    )
]
