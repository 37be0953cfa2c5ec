"""tox and nox."""

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import CHANGES, CHECKS, FILTERS, LOOKING, Flags, Job, Tool

_TOX = Flags(
    cosmetic="""
        -v|--verbose -q|--quiet --colored= -p|--parallel=? -o|--parallel-live --parallel-no-spinner --result-json=
        --workdir= --hashseed= --develop --fail-fast --list-dependencies --no-list-dependencies
    """,
    options="-r|--recreate --discover=+",
    narrows="-k= --skip-env= -n|--notest -b|--pkg-only|--sdistonly --skip-pkg-install TOX_SKIP_ENV=",
    silences="-s|--skip-missing-interpreters=?",
    selects="-e= TOXENV=",
    differs="-c|--conf= --root= -m=+ -f=+ -x|--override= --installpkg=",
    informs="-h --version -l|--listenvs -a|--listenvs-all --showconfig --help-ini",
)
_NOX = Flags(
    cosmetic="""
        -v|--verbose -r|--reuse-existing-virtualenvs -R --reuse-venv= -x|--stop-on-first-error --no-stop-on-first-error
        --nocolor --forcecolor --non-interactive --report= --envdir= -ts|--add-timestamp
        -N|--no-reuse-existing-virtualenvs
    """,
    options="-db|--default-venv-backend= -fb|--force-venv-backend= --no-venv --no-install",
    widens="--error-on-missing-interpreters --error-on-external-run",
    narrows="-k|--keywords= -p|--python|--pythons=+ --install-only --no-dependencies",
    selects="-s|-e|--session|--sessions=+ NOXSESSION=",
    differs="-f|--noxfile= -t|--tags=+ -P|--force-python=+",
    informs="-h --version -l|--list|--list-sessions --usage=",
)


def _is_not_run_by_default(passed: Command, failed: Command) -> bool:
    """With nothing selected, only the environments or sessions that the settings list are run."""
    import re

    from epl_run.toolchains import places

    if passed.flags_that("selects"):
        return False
    home = places.home_of(passed)
    if passed.program == "tox":
        settings = "\n".join(places.text_of(home, name) for name in ("tox.ini", "tox.toml", "pyproject.toml"))
    else:
        settings = places.text_of(home, "noxfile.py")
        if failed.flags_that("selects") and re.search(r"\bdefault\s*=\s*False", settings):
            return True
    # Example: envlist = py{311,312}, lint
    listed = re.search(r"(?m)^(?:env_?list|nox\.options\.sessions)\s*=((?:.|\n[ \t])*)", settings)
    if not listed:
        return False
    selected = " ".join(flag.value or "" for flag in failed.flags_that("selects"))
    # Letters and digits are taken apart, since the list may spell py311 as `py{311,312}` or `py3{11,12}`.
    return not all(piece in listed[1] for piece in re.findall(r"[A-Za-z]+|\d\d?(?!\d)", selected))


def _nox_leaves_out(passed: Command, failed: Command) -> bool:
    """A session is given what follows `--`, and most run only the tests that it names."""
    has_new_words = bool(passed.passed_on) and passed.passed_on != failed.passed_on
    return has_new_words or _is_not_run_by_default(passed, failed)


_RUN = Job(CHECKS, FILTERS)
_TOX_JOBS = {
    "run, r, run-parallel, p": _RUN,
    "list, l, config, c, depends, de": LOOKING,
    "devenv, d, exec, e, quickstart, q": Job(CHANGES),
}

TOOLS = [
    Tool(
        "tox",
        _RUN,
        _TOX,
        subcommands=_TOX_JOBS,
        job_prefix="",
        manifests="tox.ini tox.toml pyproject.toml setup.cfg",
        wrapped="tox",
        leaves_out=_is_not_run_by_default,
    ),
    Tool("nox", _RUN, _NOX, wrapped="nox", leaves_out=_nox_leaves_out),
]
