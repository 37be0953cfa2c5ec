"""node, and tsx, which runs TypeScript in the same way."""

from epl_run.toolchains.tool import BY_NAME, CHECKS, PATHS, SCRIPT, Flags, Job, Phrases, Tool

_FLAGS = Flags(
    cosmetic="""
        -e|--eval -p|--print --trace-warnings --trace-uncaught --trace-deprecation --no-warnings --no-deprecation
        --enable-source-maps --inspect --inspect-brk --watch
    """,
    options="""
        -r|--require= --import= --loader|--experimental-loader= --env-file= -C|--conditions= --input-type= --tsconfig=
        --max-old-space-size= --openssl-legacy-provider --experimental-*
    """,
    widens="--throw-deprecation",
    narrows="-c|--check",
    silences="--unhandled-rejections=none --unhandled-rejections=warn",
    informs="-h -v|--version --v8-options",
)
_TEST_FLAGS = Flags(
    cosmetic="""
        --test --test-reporter= --test-reporter-destination= --test-concurrency= --test-timeout= --test-force-exit
        --experimental-test-coverage
    """,
    narrows="--test-name-pattern= --test-skip-pattern= --test-only --test-shard=",
    rewrites="--test-update-snapshots",
)
_PHRASES = Phrases(
    none_ran=r"^[#ℹ] pass 0$",
    some_ran=r"^[#ℹ] (?:pass|fail|cancelled) [1-9]",
    passed=r"^\s*(?:ok \d+ - |✔ )(?!.* # (?:SKIP|TODO))(?P<test>.+?)(?: \([\d.]+ms\))?$",
    test_files=r"test|spec",
)
_RUNS_A_SCRIPT = Job(BY_NAME, SCRIPT, unknown_flags="enables")

TOOLS = [
    Tool(
        "node tsx",
        _RUNS_A_SCRIPT,
        _FLAGS,
        subcommands={"--test": Job(CHECKS, PATHS, _TEST_FLAGS)},
        manifests="package.json",
        wrapped="node nodejs tsx",
        wrapped_with="--test",
        unwrapped_with="-e, --eval, -p, --print, -pe, -i, --interactive, -",
        has_repl=True,
        phrases=_PHRASES,
    ),
]
