"""Programs that run a script. What follows the script is the script's own."""

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import BY_NAME, SCRIPT, Flags, Job, Tool

# A new flag of a script may be the fix, but one that is dropped may have picked the work that failed.
RUNS_A_SCRIPT = Job(BY_NAME, SCRIPT, unknown_flags="enables")

_PYTHON = Flags(
    cosmetic="-B -u -q -v -c -i -X=faulthandler -X=importtime -X=tracemalloc* -W=ignore* -W=default* -W=always*",
    options="-E -I -P -s -S -X= --check-hash-based-pycs=",
    widens="-W= -b -X=dev PYTHONWARNINGS=error*",
    silences="-O PYTHONOPTIMIZE=",
    informs="-h -V|--version",
    launches="-m",
)
_RUBY = Flags(cosmetic="-w -e", options="-I= -r=", narrows="-c", rewrites="-i=?")
_PERL = Flags(cosmetic="-w -e -E -p -n -l -a", options="-I= -M=", narrows="-c", rewrites="-i")
_PHP = Flags(cosmetic="-f -r", options="-d= -c=", narrows="-l")
_JAVA = Flags(
    cosmetic="-jar",
    options="-cp|-classpath|--class-path= -p|--module-path= --add-modules= --add-opens= --source= -X* -D* -ea",
)
_SHELL = Flags(cosmetic="-x -v -c -l -i", widens="-e -u -o=", narrows="-n")
_ONE_LINERS = "-e, -E, -*le, -*ne, -*pe, -*ie"


def _inline_commands(command: Command) -> list[tuple[list[str], str]]:
    if not command.has("-c") or command.script is None:
        return []
    from epl_run.toolchains.shell_syntax import chain_of

    # A redirection would be lost, and with it what the line changes.
    return [] if ">" in command.script else chain_of(command.script, command.folder)


TOOLS = [
    Tool("python", RUNS_A_SCRIPT, _PYTHON, wrapped="python python3", unwrapped_with="-c, -i, -", has_repl=True),
    Tool("ruby", RUNS_A_SCRIPT, _RUBY, wrapped="ruby", unwrapped_with=_ONE_LINERS, has_repl=True),
    Tool("perl", RUNS_A_SCRIPT, _PERL, wrapped="perl", unwrapped_with=_ONE_LINERS, has_repl=True),
    Tool("php", RUNS_A_SCRIPT, _PHP, wrapped="php", unwrapped_with="-r, -a", has_repl=True),
    Tool("java", RUNS_A_SCRIPT, _JAVA, wrapped="java", has_repl=True),
    Tool("lua rscript", RUNS_A_SCRIPT, wrapped="lua Rscript", unwrapped_with="-e, -i", has_repl=True),
    Tool(
        "sh bash zsh dash",
        RUNS_A_SCRIPT,
        _SHELL,
        wrapped="sh bash zsh dash",
        unwrapped_with="-*c, -s",
        bare_with="-i, --rcfile, --init-file",
        has_repl=True,
        stands_for=_inline_commands,
    ),
]
