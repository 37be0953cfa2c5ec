"""rspec."""

from epl_run.toolchains.tool import CHECKS, PATHS, Flags, Job, Phrases, Tool

_FLAGS = Flags(
    cosmetic="""
        -f|--format= -o|--out= -b|--backtrace -c|--color --force-color --no-color --tty -p|--profile=# --no-profile
        -w|--warnings --fail-fast --no-fail-fast --order= --seed= --only-failures --deprecation-out=
    """,
    options="-I= -r|--require=",
    narrows="--exclude-pattern= -n|--next-failure",
    silences="--failure-exit-code= --error-exit-code=",
    selects="-e|--example= -E|--example-matches=",
    # A tag may also bring in examples that the settings leave out.
    differs="-t|--tag= -P|--pattern= -O|--options= --default-path= --bisect --init",
    informs="-h -v|--version",
)
_PHRASES = Phrases(none_ran=r"^0 examples, 0 failures$", some_ran=r"^[1-9]\d* examples?, ")

TOOLS = [Tool("rspec", Job(CHECKS, PATHS), _FLAGS, manifests="Gemfile .rspec", wrapped="rspec", phrases=_PHRASES)]
