"""Plain Unix programs and the shell's own commands."""

from epl_run.toolchains.command import Command, parse
from epl_run.toolchains.tool import CHANGES, CHANGING, LOOKING, LOOKS, WORDS, Flags, Job, Tool

_LOOKING = """
    ls ll la l cat bat less more head tail wc cd pushd popd dirs pwd echo printf true false : sleep clear reset exit
    logout history fg bg jobs wait man info help tldr type which whereis whoami id groups uname printenv
    grep egrep fgrep rg ag ack diff cmp comm test [ [[ file stat du df free uptime ps pgrep top htop lsof ss netstat
    tree jq uniq cut tr paste seq nl tac rev od xxd hexdump strings basename dirname realpath readlink column zcat
    md5sum sha1sum sha256sum shasum nproc trap shopt setopt complete read epl epl-wrap epl-unwrap
    vi vim nvim view nano emacs code subl hx micro idea open xdg-open tmux screen z ping dig nslookup host
    nm ldd objdump readelf otool gdb lldb pkg-config journalctl dmesg pg_isready
"""
# Any flag of these may be the fix, as `-p` is for `mkdir`.
_CHANGING = "cp mv rm rmdir mkdir ln touch chmod chown chgrp install rsync patch kill export unset source ."

_FIND = Flags(rewrites="-delete -fprint -fprintf -fls")
_CURL = Flags(
    rewrites="""
        -o|--output= -O|--remote-name -T|--upload-file= -d|--data= --data-binary= --data-raw= --json= -F|--form=
        -X=POST -X=PUT -X=PATCH -X=DELETE
    """,
    cosmetic="-s|--silent -S|--show-error -v|--verbose -i -I|--head -o=/dev/null -w|--write-out=",
    options="-X|--request= -H|--header= -L|--location -k|--insecure -u|--user=",
    widens="-f|--fail",
)
_TAR = Flags(cosmetic="-v", options="-x -c -z -j -J -h", operand="-f= -C=", informs="-t|--list")
_SQL_THAT_LOOKS = ("select ", "show ", "explain ", "describe ", "\\d", "\\l", ".tables", ".schema")


def _effect_of_found_command(command: Command) -> str | None:
    """`find` and `fd` may run a command on what they find."""
    from epl_run.toolchains.effects import effect_of

    starters = ("-exec", "-execdir", "-ok") if command.program == "find" else ("-x", "-X", "--exec", "--exec-batch")
    for position, word in enumerate(command.arguments):
        if word in starters and effect_of(parse([*command.arguments[position + 1 :], "{}"], command.cwd)) == CHANGES:
            return CHANGES
    return None


def _effect_of_awk(command: Command) -> str | None:
    program = "".join(command.operands[:1]).replace(" ", "")
    writes = "inplace" in command.arguments or "system(" in program or '>"' in program
    return CHANGES if writes else None


def _effect_of_sed(command: Command) -> str | None:
    """`-i` takes a suffix glued to it, and ends a cluster such as `-Ei`."""
    for word in command.arguments:
        if word.startswith("--in-place") or (word.startswith("-") and word[1:].lstrip("nErsuz").startswith("i")):
            return CHANGES
    return None


def _effect_of_query(command: Command) -> str | None:
    queries = [
        word.strip().lower().rstrip(";") for word in command.arguments if word.startswith(("\\", ".")) or " " in word
    ]
    only_asks = all(query.startswith(_SQL_THAT_LOOKS) and ";" not in query for query in queries)
    return LOOKS if queries and only_asks and not command.flags_that("operand") else None


def _effect_of_assignments(command: Command) -> str | None:
    return CHANGES if any("=" in operand for operand in command.operands) else None


def _effect_of_service(command: Command) -> str | None:
    asks = {"status", "is-active", "is-enabled", "list-units", "show", "cat"}
    return None if asks.isdisjoint(command.operands) else LOOKS


_DATABASE_FLAGS = Flags(options="-h|--host= -p|--port=? -U|--username= -d|--dbname=", operand="-f|--file=")

TOOLS = [
    Tool(_LOOKING, LOOKING),
    Tool(_CHANGING, CHANGING),
    Tool("find", Job(LOOKS, judge=_effect_of_found_command), _FIND),
    Tool("fd", Job(LOOKS, judge=_effect_of_found_command)),
    Tool("sort", LOOKING, Flags(rewrites="-o|--output=", differs="-u -r -n -h -V")),
    Tool("awk gawk", Job(LOOKS, judge=_effect_of_awk), Flags(differs="-F= -v=")),
    Tool("sed", Job(LOOKS, judge=_effect_of_sed)),
    Tool("tee", Job(LOOKS, changes_with=1)),
    Tool("date", LOOKING, Flags(rewrites="-s|--set=")),
    Tool("ulimit umask hostname", Job(LOOKS, changes_with=1)),
    Tool("alias declare typeset", Job(LOOKS, judge=_effect_of_assignments)),
    Tool("curl", Job(LOOKS, WORDS, unknown_flags="options"), _CURL),
    Tool("tar", CHANGING, _TAR),
    Tool("unzip", CHANGING, Flags(informs="-l")),
    Tool("systemctl service", Job(CHANGES, judge=_effect_of_service)),
    Tool("psql", Job(CHANGES, WORDS, unknown_flags="options", judge=_effect_of_query), _DATABASE_FLAGS),
    Tool("mysql sqlite3", Job(CHANGES, WORDS, unknown_flags="options", judge=_effect_of_query)),
]
