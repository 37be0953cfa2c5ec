"""just and rake."""

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import BY_NAME, TARGETS, Flags, Job, Tool

_JUST = Flags(
    cosmetic="-q|--quiet -v|--verbose --color= --yes --timestamp",
    narrows="--no-deps",
    differs="-f|--justfile= -d|--working-directory=",
    informs="-h -V|--version -n|--dry-run -l|--list -s|--show= --summary --dump --evaluate --variables",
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


TOOLS = [
    Tool(
        "just",
        Job(BY_NAME, TARGETS, default="all"),
        _JUST,
        manifests="justfile Justfile .justfile",
        wrapped="just",
        leaves_out=_has_new_argument,
    ),
    Tool("rake", Job(BY_NAME, TARGETS, default="all"), _RAKE, manifests="Rakefile", wrapped="rake"),
    Tool("task", wrapped="task"),
]
