"""What each program destroys, going by its arguments. `danger.py` finds the programs in a command line."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from epl_run.syntax.regex_table import Entry, RegexTable

# "delete" and "overwrite" are about one sure path, and "sweep" about files that only running it would tell.
Kind = Literal["delete", "overwrite", "sweep", "other", "privilege"]


class Harm(NamedTuple):
    kind: Kind
    verb: str  # what the command does, to follow "it"
    path: str = ""

    @property
    def text(self) -> str:
        return f"{self.verb} {self.path}".rstrip()


WILDCARD = Harm("sweep", "deletes files by wildcard")
UNNAMED_FILES = Harm("sweep", "deletes files that it does not name")

DELETERS = (
    "rm", "grm", "rmdir", "unlink", "shred", "srm", "rimraf", "del", "del-cli", "trash", "trash-put", "truncate",
)  # fmt: skip
# The programs that have a rule here, and those whose arguments only look like one that has.
PROGRAMS = (
    *DELETERS, "git", "rsync", "dd", "tee", "cp", "cmake", "kill", "pkill", "killall", "fuser", "kill-port", "dropdb",
    "dropuser", "mysqladmin", "helm", "terraform", "tofu", "aws", "gsutil", "rclone", "mkfs", "wipefs", "apt",
    "apt-get", "pip", "npm", "npx", "yarn", "pnpm", "cargo", "make", "uv",
)  # fmt: skip
_VALUE_FLAGS = {"truncate": ("-s", "--size", "-r", "--reference"), "shred": ("-n", "--iterations", "-s", "--size")}
_NOT_FILES = ("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty")
# With `>`, each of these leaves the file empty.
_PRINT_NOTHING = ("", ":", "true", "echo", "echo -n", "printf", "cat /dev/null")
# Their arguments are text to search for or to record.
_ONLY_QUOTE = ("git", "grep", "rg", "sed")

# The tables below are searched for in a program's name and arguments, joined by spaces.
_GIT = r"^git (?:-[Cc] \S+ |--\S+ )*(?:submodule foreach (?:--\S+ )*git )?"
_LATER = r"(?: \S+)* "
_END = r"(?= |$)"
_FORCE = rf"(?:-[a-z]*f[a-z]*|--force){_END}"
_DOCKER = r"^(?:docker|podman|nerdctl)(?:-compose)?"

_SWEEPS = RegexTable(
    Entry("find", rf"^find{_LATER}-delete{_END}", "find . -name *.pyc -delete", "find . -name a"),
    Entry("git clean", rf"{_GIT}clean(?!{_LATER}(?:-[a-z]*n|--dry-run)){_END}", "git clean -fdx", "git clean -nd"),
    Entry("git rm", rf"{_GIT}rm(?!{_LATER}--cached){_END}", "git rm -r old", "git rm -r --cached old"),
    Entry("rsync", rf"^rsync{_LATER}--(?:del|remove-source)", "rsync -a --delete a/ b/", "rsync -a a/ b/"),
    Entry("cmake", r"^cmake -E (?:rm|remove)", "cmake -E remove_directory b", "cmake -E touch b"),
    Entry("a variable for rm", r"^\$\S*(?:rm\}?| -(?:rf|fr)) ", "$rm old", "$python -m pip install rich"),
    Entry(
        "code given on the line",
        r"\b(?:rmtree|os\.remove|unlink(?:Sync)?|rm(?:dir)?Sync|fs\.rm)\(|\bFileUtils\.rm|^perl .*\bunlink\b",
        sample="python -c shutil.rmtree('a')",
    ),
)
_DISCARDS_WORK = RegexTable(
    Entry("reset", rf"{_GIT}reset{_LATER}--(?:hard|merge)", "git -C a reset -q --hard", "git reset HEAD a.py"),
    Entry("restore", rf"{_GIT}restore(?!{_LATER}(?:--staged|-S){_END})", "git restore .", "git restore --staged a"),
    Entry("restore of both", rf"{_GIT}restore{_LATER}(?:--worktree|-W)", "git restore --staged --worktree a"),
    Entry(
        "checkout of paths",
        rf"{_GIT}checkout{_LATER}(?:--|--ours|--theirs|\.\S*|\S*[*/]|\S+\.[a-z]+){_END}",
        sample="git checkout .",
        near_miss="git checkout release/1.2",
    ),
    Entry("checkout from a commit", rf"{_GIT}checkout [^-]\S* [^-]", "git checkout main src", "git checkout -b a main"),
    Entry(
        "by force",
        rf"{_GIT}(?:checkout|switch|worktree remove|submodule (?:deinit|update)){_LATER}(?:{_FORCE}|--discard-changes)",
        sample="git switch -f main",
        near_miss="git submodule update --init",
    ),
    Entry("a stash", rf"{_GIT}stash (?:drop|clear)", "git stash drop", "git stash pop"),
)
_DISCARDS_HISTORY = RegexTable(
    Entry(
        "push",
        rf"{_GIT}push{_LATER}(?:{_FORCE}|--force-|--delete|--mirror|--prune|-d{_END}|[+:]\S)",
        sample="git push origin +main",
        near_miss="git push -u --follow-tags origin main",
    ),
    Entry(
        "a branch", rf"{_GIT}(?:branch|tag){_LATER}(?:-[a-z]*[DMdf][a-z]*|--delete|--force){_END}", "git branch -D a"
    ),
    Entry("a branch made anew", rf"{_GIT}(?:checkout -B|switch -C) ", "git checkout -B a", "git checkout -b a"),
    Entry("the rest", rf"{_GIT}(?:reflog expire|update-ref -d|filter-branch|filter-repo)", "git reflog expire --all"),
)
_DELETES_DATA = RegexTable(
    Entry("a program", r"^(?:dropdb|dropuser|mkfs\S*|wipefs) ", "dropdb shop", "createdb shop"),
    Entry("MySQL", rf"^mysqladmin{_LATER}drop", "mysqladmin -u root drop shop"),
    Entry(
        "a framework's task",
        r"\b(?:db|database|schema|migrate|ecto)[:. _-](?:reset|drop|purge|wipe|fresh|refresh|schema:load|truncate)",
        sample="prisma migrate reset",
        near_miss="rails db:migrate",
    ),
    Entry("the same, reversed", r"\b(?:reset|drop|wipe)[:_-](?:db|database)\b", "make reset-db"),
    Entry("Prisma", r"--force-reset|--accept-data-loss", "prisma db push --force-reset"),
    Entry("Django", r"(?:manage\.py|django-admin) (?:flush|migrate \S+ zero)", "python manage.py flush"),
    Entry("Alembic and Flask", r"\b(?:alembic|db) downgrade", "alembic downgrade base", "alembic upgrade head"),
    Entry("SQL", r"\b(?:drop (?:table|database|schema)|delete from|truncate table) ", "psql -c DROP TABLE users"),
    Entry("SQL's short form", r"^(?:psql|mysql|mariadb) .*\btruncate ", "psql -c truncate users"),
    Entry("Redis and MongoDB", r"\b(?:flushall|flushdb|dropdatabase)\b", "redis-cli FLUSHALL"),
    Entry("a bucket", rf"^(?:aws s3|gsutil|rclone){_LATER}(?:rm|rb|delete|purge|--delete){_END}", "aws s3 rm s3://a"),
    lower_case=True,
)
_DELETES_CONTAINERS = RegexTable(
    Entry(
        "Docker",
        rf"{_DOCKER}(?!{_LATER}(?:exec|run) ){_LATER}(?:prune|rmi?|remove){_END}",
        sample="docker system prune",
        near_miss="docker exec web rm a",
    ),
    Entry(
        "Compose",
        rf"{_DOCKER}{_LATER}down{_LATER}(?:-v|--volumes|--rmi)",
        sample="docker compose down -v",
        near_miss="docker compose down",
    ),
)
_DELETES_RESOURCES = RegexTable(
    Entry("Kubernetes", rf"^(?:kubectl|helm|minikube|kind){_LATER}(?:delete|uninstall){_END}", "kubectl delete pod a"),
    Entry("machines", rf"^(?:terraform|tofu|pulumi|vagrant){_LATER}-?destroy{_END}", "terraform destroy"),
)
_ENDS_PROCESSES = RegexTable(
    Entry("a program", rf"^(?:kill|pkill|killall|kill-port){_END}", "pkill -f vite", "killer"),
    Entry("fuser", rf"^fuser{_LATER}-[a-z]*k", "fuser -k 8000/tcp", "fuser 8000/tcp"),
)
_TABLES = {
    UNNAMED_FILES: _SWEEPS,
    Harm("other", "discards uncommitted work"): _DISCARDS_WORK,
    Harm("other", "may discard commits"): _DISCARDS_HISTORY,
    Harm("other", "deletes or resets stored data"): _DELETES_DATA,
    Harm("other", "deletes containers, images or volumes"): _DELETES_CONTAINERS,
    Harm("other", "deletes deployed resources"): _DELETES_RESOURCES,
    Harm("other", "ends processes"): _ENDS_PROCESSES,
}


def is_literal(word: str) -> bool:
    """Return whether the word can stand only for itself. Quotes are no help, since a program may expand it too."""
    return not re.search(r"[$`*?\[{]|^[~!=]", word)


def of_program(program: str, arguments: list[str]) -> Iterator[Harm]:
    yield from _to_named_files(program, arguments)
    command = " ".join(" ".join([program, *arguments]).split())
    for harm, table in _TABLES.items():
        found = table.search(command)
        if found and not (found.start() > 0 and program in _ONLY_QUOTE):
            yield harm


def of_redirections(words: list[str], targets: list[str]) -> Iterator[Harm]:
    prints_nothing = " ".join(words).strip() in _PRINT_NOTHING
    for target in targets:
        if prints_nothing:
            yield from _to_file(target, "delete", "empties")
        else:
            yield from _to_file(target, "overwrite", "overwrites")


def to_unsure_path(harm: Harm) -> Harm:
    """Return the harm of a command whose path may lead anywhere."""
    return Harm("sweep", harm.text)


def _to_named_files(program: str, arguments: list[str]) -> Iterator[Harm]:
    if program in DELETERS:
        yield from _of_deleter(program, arguments)
    elif program == "dd":
        for target in re.findall(r"(?m)^of=(.+)", "\n".join(arguments)):
            yield from _to_file(target, "delete", "overwrites")
    elif program == "cp" and arguments[-2:-1] == ["/dev/null"]:
        yield from _to_file(arguments[-1], "delete", "empties")
    elif program == "tee" and {"-a", "--append"}.isdisjoint(arguments):
        for target in _operands(program, arguments):
            yield from _to_file(target, "overwrite", "overwrites")


def _of_deleter(program: str, arguments: list[str]) -> Iterator[Harm]:
    verb = "empties" if program == "truncate" else "deletes"
    for target in _operands(program, arguments):
        yield from _to_file(target, "delete", verb)


def _operands(program: str, arguments: list[str]) -> list[str]:
    operands: list[str] = []
    remaining = iter(arguments)
    for word in remaining:
        if word == "--":
            operands += remaining
        elif word in _VALUE_FLAGS.get(program, ()):
            next(remaining, None)
        elif not word.startswith("-"):
            operands.append(word)
    return operands


def _to_file(path: str, kind: Kind, verb: str) -> Iterator[Harm]:
    if not path or path in _NOT_FILES:
        return
    if is_literal(path):
        yield Harm(kind, verb, path)
    elif path.startswith("{}"):  # where find or xargs puts each name
        yield UNNAMED_FILES
    elif re.search(r"[*?\[]", path):
        yield WILDCARD
    else:
        yield Harm("sweep", f"{verb} {path}")
