"""phpunit."""

from epl_run.toolchains.tool import CHECKS, PATHS, Flags, Job, Phrases, Tool

_FLAGS = Flags(
    cosmetic="""
        -v|--verbose --debug --colors --testdox --teamcity --no-progress --stop-on-* --display-* --log-junit=
        --coverage-text --coverage-html= --coverage-clover= --no-coverage --order-by= --do-not-cache-result
    """,
    options="--bootstrap= -d= --process-isolation",
    widens="--fail-on-* --strict-*",
    narrows="--filter= --exclude-filter= --exclude-group= --exclude-testsuite=",
    selects="--testsuite=",
    differs="-c|--configuration= --no-configuration --group=",
    informs="-h --version --list-*",
)
_PHRASES = Phrases(none_ran=r"^No tests executed!", some_ran=r"^OK \(|^Tests: [1-9]")

TOOLS = [Tool("phpunit", Job(CHECKS, PATHS), _FLAGS, manifests="composer.json", wrapped="phpunit", phrases=_PHRASES)]
