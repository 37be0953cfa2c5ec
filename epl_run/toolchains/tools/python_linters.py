"""flake8, pylint and bandit, and the formatters black and isort."""

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import CHANGES, CHECKS, PATHS, Flags, Job, Tool

_FLAKE8 = Flags(
    cosmetic="""
        -v|--verbose -q|--quiet --color= --count --statistics --show-source --no-show-source --format= -j|--jobs=
        --output-file= --tee --benchmark
    """,
    widens="--extend-select= --enable-extensions= --disable-noqa --doctests --max-complexity= --max-doc-length=",
    narrows="--exclude= --extend-exclude= --extend-ignore= --filename=",
    silences="--exit-zero --per-file-ignores= --builtins=",
    differs="--select= --ignore= --max-line-length= --config= --append-config= --isolated",
    informs="-h --version --bug-report",
)
_PYLINT = Flags(
    cosmetic="""
        -v|--verbose -f|--output-format= --output= -r|--reports= -s|--score= -j|--jobs= --msg-template= --persistent=
    """,
    options="--init-hook= --source-roots= --extension-pkg-allow-list=",
    widens="-e|--enable= --load-plugins= --enable-all-extensions --fail-on= --recursive=",
    narrows="-d|--disable= -E|--errors-only --ignore= --ignore-paths= --ignore-patterns= --confidence=",
    silences="--exit-zero --ignored-modules= --generated-members=",
    differs="--rcfile= --fail-under= --max-line-length= --py-version=",
    informs="-h --long-help --version --help-msg=+ --list-* --generate-* --full-documentation",
)
_BANDIT = Flags(
    cosmetic="""
        -v|--verbose -q|--quiet|--silent -d|--debug -f|--format= -o|--output= -n|--number= -a|--aggregate=
        --msg-template=
    """,
    widens="-r|--recursive --ignore-nosec",
    narrows="""
        -s|--skip= -x|--exclude= -l|--level -ll -lll -i|--confidence -ii -iii --severity-level= --confidence-level=
        -b|--baseline=
    """,
    silences="--exit-zero",
    selects="-t|--tests=",
    differs="-c|--configfile= -p|--profile= --ini=",
    informs="-h --version",
)
_FORMATTER = Flags(
    cosmetic="-q|--quiet -v|--verbose --color --no-color --fast --safe -W|--workers= -j|--jobs= --no-cache",
    narrows="--exclude= --extend-exclude= --force-exclude= --include= --skip= --line-ranges=",
    differs="-l|--line-length= -t|--target-version= --config= --profile= -S|--skip-string-normalization --preview",
    informs="-h --version",
    checks="--check|--check-only --diff",
)


def _only_shows_a_diff(passed: Command, failed: Command) -> bool:
    """Without `--check`, a diff is printed and the run passes."""
    return passed.has("--diff") and not passed.has("--check")


_CHECKS = Job(CHECKS, PATHS)
_MANIFESTS = "pyproject.toml setup.cfg setup.py"

TOOLS = [
    Tool("flake8", _CHECKS, _FLAKE8, manifests=_MANIFESTS, wrapped="flake8"),
    Tool("pylint", _CHECKS, _PYLINT, manifests=_MANIFESTS, wrapped="pylint"),
    Tool("bandit", _CHECKS, _BANDIT, manifests=_MANIFESTS, wrapped="bandit"),
    Tool("black isort", Job(CHANGES, PATHS), _FORMATTER, manifests=_MANIFESTS, leaves_out=_only_shows_a_diff),
]
