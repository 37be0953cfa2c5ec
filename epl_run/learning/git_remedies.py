"""Which commands can mend one of git's own errors. No edit can, and most of what is typed meanwhile is other work."""

import re
import shlex

from epl_run.learning.lesson import Lesson
from epl_run.learning.spans import Span
from epl_run.learning.timeline import Timeline
from epl_run.model import Error, Run
from epl_run.syntax.regex_table import Entry, RegexTable
from epl_run.system import clock
from epl_run.toolchains import lines
from epl_run.toolchains.invocation import Invocation

# A shorter word would be found in a message by chance.
MIN_OPERAND_LENGTH = 4

_LOGS_IN = r"ssh-add\b(?! -[lL])|eval .*ssh-agent|(?:gh|glab) auth (?:login|refresh|setup-git)"

# Each kind of error, with the commands that bear on it. epl suggests only those that it has seen work.
_REMEDIES = {
    RegexTable(
        Entry("behind the remote", r"\[rejected\] \((?:fetch first|non-fast-forward)", "! [rejected] (fetch first)")
    ): r"git pull\b",
    RegexTable(
        Entry("in a push", r"has no upstream branch|upstream branch of your", "The branch a has no upstream branch."),
        Entry("in a pull", r"no tracking information", "There is no tracking information for the current branch."),
    ): r"git (?:push|branch)\b.* (?:-u|--set-upstream)|git config .*\bpush\.",
    RegexTable(Entry("no identity", r"identity unknown", "Author identity unknown")): r"git config .*\buser\.",
    RegexTable(
        Entry("no way chosen", r"divergent branches", "fatal: Need to specify how to reconcile divergent branches."),
        Entry("fast-forward only", r"Not possible to fast-forward", "fatal: Not possible to fast-forward, aborting."),
    ): r"git pull\b.* (?:-r\b|--rebase|--no-rebase|--no-ff)|git config .*\bpull\.",
    RegexTable(
        Entry("in a merge", r"would be overwritten by", "Your local changes would be overwritten by merge:"),
        Entry("in a rebase", r"(?:unstaged|uncommitted) changes", "cannot rebase: You have unstaged changes."),
    ): r"git stash(?: push)?(?: -u| --include-untracked| -q)*$|git .*(?i:autostash)",
    RegexTable(
        Entry("unrelated", r"unrelated histories", "fatal: refusing to merge unrelated histories")
    ): r"git .* --allow-unrelated-histories",
    RegexTable(
        Entry("no remote", r"No configured push destination", "fatal: No configured push destination."),
        Entry(
            "a wrong address",
            r"not appear to be a git repository|[Rr]epository .*not found",
            "fatal: '../shop.git' does not appear to be a git repository",
        ),
    ): r"git remote (?:add|set-url|rename) ",
    RegexTable(
        Entry("over ssh", r"Permission denied \(|Host key verification", "Permission denied (publickey)."),
        Entry("over https", r"Authentication failed|could not read Username", "fatal: Authentication failed for"),
    ): rf"{_LOGS_IN}|git remote set-url |git config .*(?:credential|ssh|url\.)",
    RegexTable(
        Entry("signing", r"failed to sign", "error: gpg failed to sign the data")
    ): r"gpgconf --kill|export GPG_TTY|git config .*(?:gpg\.|(?i:signingkey))",
    RegexTable(Entry("no repository", r"not a git repository", "fatal: not a git repository")): r"git init\b",
    RegexTable(
        Entry("no editor", r"cannot run|start editor|EDITOR unset", "error: unable to start editor 'code'")
    ): r"git config .*\.editor |export \w*(?:EDITOR|VISUAL)=",
}


def lesson_of(timeline: Timeline, span: Span, mended: int) -> Lesson:
    """Return the lesson of an error of git's own. It has commands, or nothing."""
    commands = _typed_remedies(timeline, span, mended)
    lesson = Lesson(span.error, edits=[], commands=commands, all_edits=[], tried=[], start=span.first, end=mended)
    later = timeline.run_at(mended)
    if commands or later is None or not _adds_a_remedy(timeline.runs[span.last], later, span.error):
        return lesson
    return lesson._replace(commands=[shlex.join(later.command)], kind="arguments")


def _typed_remedies(timeline: Timeline, span: Span, mended: int) -> list[str]:
    first_shown = timeline.runs[span.first].started
    last_shown = timeline.runs[span.last].started
    later = timeline.run_at(mended)
    stop = later.started if later else clock.now()
    own_lines = {shlex.join(run.command) for run in timeline.runs}

    def between(start: float, end: float) -> list[str]:
        typed = [line for line in timeline.typed_commands(start, end) if line not in own_lines]
        return [line for line in typed if _is_remedy(line, span.error)]

    recent = between(last_shown, stop)
    if not any(map(_sets_a_setting, recent)):
        return recent
    # Setting a name and then an email takes two commands, though the run between them fails alike.
    first_halves = [line for line in between(first_shown, last_shown) if _sets_a_setting(line) and line not in recent]
    return first_halves + recent


def _sets_a_setting(line: str) -> bool:
    return lines.job_of(line) == "git:config"


def _adds_a_remedy(failed: Run, later: Run, error: Error) -> bool:
    remedies = _remedies_for(error)
    if remedies is None:
        return False
    return _is_one_of(remedies, list(later.command)) and not _is_one_of(remedies, list(failed.command))


def _is_remedy(line: str, error: Error) -> bool:
    commands = lines.commands_in(line)
    remedies = _remedies_for(error)
    if remedies is None:
        return all(_acts_on_what_is_named(words, error) for words in commands)
    is_one_command = not re.search(r"[;&|]", line)
    if is_one_command and re.match(remedies, line):  # as with `export GPG_TTY=$(tty)`
        return True
    return all(_is_one_of(remedies, words) for words in commands)


def _remedies_for(error: Error) -> str | None:
    for kind, remedies in _REMEDIES.items():
        if kind.search(error.message):
            return remedies
    return None


def _is_one_of(remedies: str, words: list[str]) -> bool:
    invocation = Invocation(words)
    return re.match(remedies, " ".join([invocation.program, *invocation.arguments])) is not None


def _acts_on_what_is_named(words: list[str], error: Error) -> bool:
    """Return whether it is such as `rm .git/index.lock`, for an error about that file."""
    invocation = Invocation(words)
    if invocation.moves_work:
        return False
    operands = [operand for operand in invocation.command.operands if len(operand) >= MIN_OPERAND_LENGTH]
    return any(re.search(rf"(?<![\w-]){re.escape(operand)}(?![\w-])", error.message) for operand in operands)
