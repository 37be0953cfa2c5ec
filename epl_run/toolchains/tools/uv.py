"""uv and uvx."""

from epl_run.toolchains.tool import CHANGES, CHANGING, CHECKING, LAUNCHES, LOOKING, LOOKS, WORDS, Flags, Job, Tool
from epl_run.toolchains.tools.pip import INSTALL

_FLAGS = Flags(
    cosmetic="-q|--quiet -v|--verbose --color= --no-progress --cache-dir= --link-mode=",
    options="""
        -p|--python= --offline -n|--no-cache --index= --default-index= --index-url= --extra-index-url= --resolution=
        --prerelease= --exclude-newer= --config-file= -P|--upgrade-package= --reinstall-package=
        -f|--find-links= -C|--config-setting= --index-strategy= --refresh-package= --no-extra=
    """,
    differs="--package= --project=",
    folder="--directory=",
    informs="-h -V|--version",
)
_RUN_FLAGS = Flags(
    cosmetic="--frozen --locked --no-sync --active --env-file= --no-env-file -m|--module -s|--script",
    options="--with|-w= --with-editable= --with-requirements= --extra= --group= --only-group= --no-group= --from=",
    enables="-p|--python=",
)
_SYNC_FLAGS = Flags(
    enables="--extra= --group= --all-extras --all-groups --all-packages",
    widens="--locked",
    narrows="--no-dev --only-group= --no-group= --no-install-project --no-install-package=",
    silences="--frozen",
    checks="--check",
)
_RUN = Job(LAUNCHES, flags=_RUN_FLAGS, unknown_flags="options")
_JOBS = {
    "run, tool run": _RUN,
    "add, pip install": INSTALL,
    "sync, lock": Job(CHANGES, WORDS, _SYNC_FLAGS, unknown_flags="options"),
    "version": Job(LOOKS, flags=Flags(rewrites="--bump="), changes_with=1),
    "pip check": CHECKING,
    "tree, pip list, pip show, pip freeze, pip tree, python list, python find, python dir": LOOKING,
    "tool list, tool dir, cache dir": LOOKING,
}

TOOLS = [Tool("uv", CHANGING, _FLAGS, subcommands=_JOBS, wrapped="uv"), Tool("uvx", _RUN, _FLAGS, wrapped="uvx")]
