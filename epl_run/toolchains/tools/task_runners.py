"""just, task and rake."""

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import BY_NAME, TARGETS, Flags, Job, Tool

_JUST = Flags(
    cosmetic="-q|--quiet -v|--verbose --color= --yes --timestamp",
    narrows="--no-deps",
    differs="-f|--justfile= -d|--working-directory=",
    informs="-h -V|--version -n|--dry-run -l|--list -s|--show= --summary --dump --evaluate --variables",
)
_TASK = Flags(
    cosmetic="""
        -s|--silent -v|--verbose -c|--color -y|--yes -x|--exit-code -p|--parallel -C|--concurrency= -F|--failfast
        -o|--output= --output-group-begin= --output-group-end= --output-group-error-only --sort=
    """,
    options="-f|--force",
    differs="-t|--taskfile= -g|--global -w|--watch",
    folder="-d|--dir=",
    informs="-h --version -n|--dry -l|--list -a|--list-all --summary --status --experiments --completion=",
    rewrites="-i|--init",
)
_RAKE = Flags(
    cosmetic="-t|--trace --backtrace -q|--quiet -s|--silent -v|--verbose -j|--jobs=# -m|--multitask",
    options="-I|--libdir= -r|--require=",
    narrows="TEST= SPEC= N= TESTOPTS= SPEC_OPTS=",
    differs="-f|--rakefile= RAILS_ENV=",
    folder="-C|--directory=",
    informs="-h -V|--version -n|--dry-run -T|--tasks -D|--describe -P|--prereqs -W|--where",
)


def _has_new_argument(passed: Command, failed: Command) -> bool:
    """A word after a recipe may be its argument, as in `just test cart`."""
    return passed.operands[-1:] != failed.operands[-1:]


def _passes_on_other_words(passed: Command, failed: Command) -> bool:
    """The task is given what follows `--`, which may narrow it."""
    return passed.passed_on != failed.passed_on


TOOLS = [
    Tool(
        "just",
        Job(BY_NAME, TARGETS, default="all"),
        _JUST,
        manifests="justfile Justfile .justfile",
        wrapped="just",
        leaves_out=_has_new_argument,
    ),
    Tool(
        "task",
        Job(BY_NAME, TARGETS, default="default"),
        _TASK,
        manifests="Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml Taskfile.dist.yml Taskfile.dist.yaml",
        wrapped="task",
        leaves_out=_passes_on_other_words,
    ),
    Tool("rake", Job(BY_NAME, TARGETS, default="all"), _RAKE, manifests="Rakefile", wrapped="rake"),
]
