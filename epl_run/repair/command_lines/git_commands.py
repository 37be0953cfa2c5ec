"""git's commands, which may name a branch or a remote of the project where they were learned."""

import os
import re
import shlex

from epl_run.changes import git
from epl_run.project import DETACHED, Project
from epl_run.repair import whereabouts
from epl_run.repair.command_lines import other_names, scripts
from epl_run.repair.command_lines.steps import Step, Word
from epl_run.repair.situation import Situation
from epl_run.repair.workspace import Contradicted, Declined
from epl_run.system.git_command import ask

_WITH_A_REMOTE = ("push", "pull", "fetch")
_WITH_A_BRANCH = ("checkout", "switch", "merge", "rebase", "reset", "branch")
_SETS_UPSTREAM = ("-u", "--set-upstream")
_THROWS_WORK_AWAY = ("-f", "--force", "--force-with-lease", "--hard", "-D", "-fd", "-fdx", "-xdf", "--")


def adapt(situation: Situation, step: Step) -> None:
    project = situation.workspace.project
    subcommand = step.subcommand
    is_same_project = whereabouts.is_same_project(situation)
    if subcommand == "init" and project.git_folder():
        raise Contradicted("this is a git repository already")
    says_who_commits = subcommand == "config" and any(text.startswith("user.") for text in step.texts)
    if says_who_commits and situation.fix.source in ("imported", "project"):
        raise Declined("it would give you someone else's name or address")
    if subcommand in ("remote", "clone", "commit", "tag", "cherry-pick") and not is_same_project:
        raise Declined(f"what `git {subcommand}` was given belongs to another project")
    if subcommand in ("restore", "clean") or any(flag in _THROWS_WORK_AWAY for flag in step.flags):
        step.is_certain = False

    if subcommand == "stash":
        _check_stash(situation, step)
    if subcommand in _WITH_A_REMOTE:
        _adapt_remote_and_branch(situation, step)
        _check_pull(situation, step)
    elif subcommand in _WITH_A_BRANCH:
        _adapt_branches(situation, step)
    elif subcommand == "submodule":
        _check_submodules(situation, step)
    elif subcommand != "config":
        other_names.fill_slots(situation, step)
        scripts.any_program(situation, step)


def _check_stash(situation: Situation, step: Step) -> None:
    takes_untracked = not {"-u", "--include-untracked", "-a", "--all"}.isdisjoint(step.flags)
    if "untracked" in situation.error.message and not takes_untracked:
        raise Contradicted("it would leave the untracked files where they are")
    step.is_certain = False  # only the person knows when to bring the work back


def _check_pull(situation: Situation, step: Step) -> None:
    """Check a pull that is to mend an error of git's own."""
    if step.subcommand != "pull" or situation.error.category != "git":
        return
    project = situation.workspace.project
    branch = _current_branch(situation)
    if any(word.text != branch and word not in step.changes for word in step.operands[2:]):
        raise Declined(f"it pulls another branch than {branch}")
    if "[rejected]" not in situation.error.message:
        return
    if not re.search(r"fetch first|non-fast-forward", situation.error.message):
        raise Contradicted("this push was not refused for being behind")
    if _was_rewritten(project, branch):
        raise Contradicted("a pull would bring back the commits that were amended or rebased here")


def _was_rewritten(project: Project, branch: str) -> bool:
    """Return whether the branch once stood where the remote's does, and has dropped that commit since."""
    for reference in (f"{branch}@{{upstream}}", f"refs/remotes/origin/{branch}"):
        if remote_tip := ask(project.root, "rev-parse", "--verify", "--quiet", "--end-of-options", reference):
            former_tips = ask(project.root, "rev-list", "--walk-reflogs", f"refs/heads/{branch}", "--") or b""
            commit = remote_tip.decode().strip()
            return remote_tip in former_tips and not git.is_ancestor(project.root, commit, "HEAD")
    return False


def _check_submodules(situation: Situation, step: Step) -> None:
    project = situation.workspace.project
    folders = re.findall(r"(?m)^[ \t]*path\s*=\s*(\S+)", whereabouts.text_of(project, ".gitmodules"))
    if not folders:
        raise Contradicted("this project has no submodules")
    empty = [folder for folder in folders if not whereabouts.names_in(project.path(folder))]
    if not empty and "--init" in step.flags and not whereabouts.is_same_project(situation):
        raise Contradicted("the submodules are checked out already")
    step.answers_the_name = any(os.path.basename(folder) in situation.error.message for folder in empty)


def _adapt_remote_and_branch(situation: Situation, step: Step) -> None:
    project = situation.workspace.project
    _, *named = step.operands
    if not named:
        return
    remote, *branches = named
    remotes = re.findall(r'(?m)^\[remote "([^"]+)"\]', _git_file(project, "config"))
    if remote.text not in remotes and not _is_hinted(situation, f"{remote.text} "):
        if len(remotes) != 1 or step.subcommand != "push":
            raise Declined(f"this project has no remote named {remote.text}")
        step.replace(remote, remotes[0])
    for word in branches:
        publishes_own_branch = step.subcommand == "push" and any(flag in _SETS_UPSTREAM for flag in step.flags)
        if word.text != "HEAD" and (publishes_own_branch or word.text in situation.names):
            step.replace(word, _current_branch(situation))
        else:
            _check_branch(project, word)
    step.answers_the_name = bool(branches)


def _adapt_branches(situation: Situation, step: Step) -> None:
    for word in step.arguments[1:]:
        flag, equals, value = word.text.partition("=")
        if flag == "--set-upstream-to" and equals:
            _track_own_branch(situation, step, word, value)
            return
    for word in step.operands[1:]:
        if not os.path.exists(situation.workspace.project.path(step.path_of(word))):
            _check_branch(situation.workspace.project, word)


def _track_own_branch(situation: Situation, step: Step, word: Word, upstream_there: str) -> None:
    remote, _, _ = upstream_there.partition("/")
    branch = _current_branch(situation)
    upstream = f"{remote}/{branch}"
    if not _has_reference(situation.workspace.project, upstream):
        raise Declined(f"there is no {upstream} here to follow")
    step.changes[word] = f"--set-upstream-to={shlex.quote(upstream)}"
    for branch_word in step.operands[1:]:
        step.replace(branch_word, branch)
    step.answers_the_name = True


def _current_branch(situation: Situation) -> str:
    branch = situation.workspace.project.branch()
    if branch == DETACHED:
        raise Contradicted("no branch is checked out here")
    if branch:
        return branch
    for name in situation.names.values():
        if _is_hinted(situation, name):
            return name
    raise Declined("nothing tells which branch this is")


def _is_hinted(situation: Situation, text: str) -> bool:
    """Return whether a command that git itself proposes holds the text."""
    return re.search(rf"\bgit .* {re.escape(text)}", situation.error.details) is not None


def _check_branch(project: Project, word: Word) -> None:
    name = re.split(r"[~^@]", word.text)[0]
    if name not in ("", "HEAD") and not _has_reference(project, name):
        raise Declined(f"this project has no branch named {name}")


def _has_reference(project: Project, name: str) -> bool:
    references = [f"refs/{folder}/{name}" for folder in ("heads", "tags", "remotes", "remotes/origin")]
    return bool(ask(project.root, "show-ref", "--", *references))


def _git_file(project: Project, name: str) -> str:
    folder = project.git_folder()
    if folder is None:
        return ""
    # A worktree shares its settings and branches with the repository that it was made from.
    shared = whereabouts.text_of(project, f"{folder}/commondir").strip()
    return whereabouts.text_of(project, os.path.join(folder, shared, name))
