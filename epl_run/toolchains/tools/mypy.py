"""The type checkers mypy and pyright."""

from epl_run.toolchains.tool import CHECKS, PATHS, Flags, Job, Tool

_MYPY = Flags(
    cosmetic="""
        -v|--verbose --pretty --no-pretty --color-output --no-color-output --error-summary --no-error-summary --show-*
        --hide-* --tb --cache-dir= --sqlite-cache --junit-xml= --html-report= --txt-report= -O|--output=
        --non-interactive --incremental -n|--num-workers=
    """,
    options="""
        --explicit-package-bases --namespace-packages --no-namespace-packages --python-executable= --no-incremental
        --scripts-are-modules
    """,
    widens="""
        --strict --strict-* --disallow-* --warn-* --check-untyped-defs --extra-checks --enable-error-code=
        --no-implicit-* --local-partial-types
    """,
    narrows="--exclude= --exclude-gitignore",
    silences="""
        --ignore-missing-imports --follow-imports= --disable-error-code= --allow-* --no-warn-* --no-strict-*
        --implicit-* --no-check-untyped-defs --no-site-packages
    """,
    differs="-p|--package= -m|--module= -c|--command= --config-file= --python-version= --platform=",
    informs="-h -V|--version",
    rewrites="--install-types",
)
_PYRIGHT = Flags(
    cosmetic="--verbose --stats --outputjson --dependencies --threads=# -w|--watch --level=",
    options="--pythonpath= -v|--venvpath= -t|--typeshedpath=",
    widens="--warnings",
    silences="--skipunannotated --ignoreexternal",
    differs="-p|--project= --pythonversion= --pythonplatform= --verifytypes= --createstub=",
    informs="-h --version",
)
_MANIFESTS = "pyproject.toml setup.cfg setup.py mypy.ini pyrightconfig.json"

TOOLS = [
    Tool("mypy", Job(CHECKS, PATHS), _MYPY, manifests=_MANIFESTS, wrapped="mypy"),
    Tool("pyright", Job(CHECKS, PATHS), _PYRIGHT, manifests=_MANIFESTS, wrapped="pyright"),
]
