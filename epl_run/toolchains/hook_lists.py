"""The lists of names that the shell hooks need, so that they decide the commonest lines without starting epl."""

from epl_run.toolchains import tools
from epl_run.toolchains.tool import LOOKS, Job, Tool


def wrapped_by_default() -> list[str]:
    return [program for tool in tools.all_tools() for program in tool.wrapped]


def always_looking() -> list[str]:
    """Return the programs that change nothing whatever their flags, short of a redirection."""
    plain_tools = [tool for tool in tools.all_tools() if not tool.subcommands]
    return [program for tool in plain_tools if _always_looks(tool, tool.job) for program in tool.programs]


def git_looking() -> list[str]:
    """Return git's subcommands that change neither the working tree nor a setting, whatever their flags."""
    git = tools.tool_of("git")
    with_own_subcommands = {name.split()[0] for name in git.subcommands if " " in name}
    looking = [name for name, job in git.subcommands.items() if _always_looks(git, job)]
    return [name for name in looking if name.split()[0] not in with_own_subcommands]


def _always_looks(tool: Tool, job: Job) -> bool:
    has_exceptions = job.judge is not None or job.changes_with is not None
    has_rewriting_flags = tool.flags.has_role("rewrites") or job.flags.has_role("rewrites")
    return job.effect == LOOKS and not has_exceptions and not has_rewriting_flags
