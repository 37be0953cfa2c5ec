"""eslint and prettier."""

from epl_run.toolchains.tool import CHECKS, LOOKS, PATHS, Flags, Job, Tool

_ESLINT = Flags(
    cosmetic="""
        -f|--format= -o|--output-file= --color --no-color --cache --cache-file= --cache-location= --cache-strategy=
        --debug --stats --no-warn-ignored --concurrency= --fix-type= --exit-on-fatal-error
    """,
    options="--parser= --parser-options= --plugin= --resolve-plugins-relative-to= --env= --global= --flag=",
    widens="""
        --max-warnings= --ext= --no-ignore --no-inline-config --report-unused-disable-directives
        --report-unused-disable-directives-severity=
    """,
    narrows="--ignore-pattern= --ignore-path= --stdin --stdin-filename=",
    silences="""
        --quiet --no-error-on-unmatched-pattern --pass-on-no-patterns --fix-dry-run --suppress-all --suppress-rule=
    """,
    differs="-c|--config= --no-eslintrc --no-config-lookup --rule= --rulesdir= --init",
    informs="-h -v|--version --print-config= --env-info --inspect-config",
    rewrites="--fix",
)
_PRETTIER = Flags(
    cosmetic="--log-level= --no-color --cache --cache-location= --cache-strategy= -u|--ignore-unknown",
    options="--plugin= --parser=",
    narrows="--ignore-path= --require-pragma",
    differs="--config= --no-config --tab-width= --print-width= --trailing-comma= --end-of-line=",
    informs="-h -v|--version --file-info= --find-config-path= --support-info",
    checks="-c|--check -l|--list-different",
    rewrites="-w|--write",
)

TOOLS = [
    Tool("eslint", Job(CHECKS, PATHS), _ESLINT, manifests="package.json", wrapped="eslint"),
    Tool("prettier", Job(LOOKS, PATHS), _PRETTIER, manifests="package.json"),
]
