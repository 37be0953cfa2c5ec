import pytest

from epl_run.toolchains import hook_lists
from epl_run.toolchains.lines import changes_something, only_builds


@pytest.mark.parametrize(
    "line",
    [
        "cat a >> b",
        "echo A=1>.env",
        ": > log",
        "printf x &> out",
        "cat <<EOF > a.ini",
        "echo x | sudo tee -a /etc/hosts",
        "find . -name '*.o' | xargs rm",
        "curl -s example.com | sh",
        "A=1",
        "A=$(pwd)",
        "export PATH=$PWD/bin:$PATH",
        ". .venv/bin/activate",
        "ls; rm a",
        "cd build && cmake ..",
        "for f in *.sh; do chmod +x $f; done",
        "if true; then touch a; fi",
        "echo $(rm a)",
        "pip freeze > requirements.txt",
    ],
)
def test_a_line_that_changes_something(line):
    assert changes_something(line)


@pytest.mark.parametrize(
    "line",
    [
        "",
        "ls > /dev/null 2>&1",
        "echo oops >&2",
        "grep '>' a | wc -l",
        'echo "a; rm b"',
        "ls # > a",
        "wc -l < a",
        "cd build && ctest",
        "git diff | less",
        "find . | xargs grep x",
        "for f in *; do cat $f; done",
        "A=1 pytest",
        "pytest > log 2>&1",
        "make test 2>&1 | tee log",
        "echo 'not closed",
    ],
)
def test_a_line_that_only_looks_or_checks(line):
    assert not changes_something(line)


@pytest.mark.parametrize(
    ("line", "is_rebuild"),
    [
        ("make", True),
        ("cd build && make -j$(nproc) 2>&1 | tee log", True),
        ("make -j `nproc`", True),
        ("cargo build > log", True),
        ("make && ctest", True),
        ("make clean && make", False),
        ("cp a.h.in a.h && make", False),
        ("ls", False),
        ("", False),
    ],
)
def test_a_line_that_only_builds(line, is_rebuild):
    assert only_builds(line) == is_rebuild


def test_the_hook_still_wraps_what_it_always_has():
    released = """
        make gmake cmake ctest ninja meson gcc g++ clang clang++ cargo rustc go golangci-lint npm npx pnpm yarn tsc
        eslint jest vitest pytest tox ruff mypy pyright flake8 pylint bandit pip pip3 uv poetry mvn gradle javac rspec
        tflint
    """
    wrapped = set(hook_lists.wrapped_by_default())
    assert wrapped >= set(released.split())


def test_no_program_that_a_flag_can_make_change_something_is_always_looking():
    looking = set(hook_lists.always_looking())
    assert looking >= {"ls", "cat", "grep", "cd"}
    assert looking.isdisjoint({"find", "sort", "tee", "xargs", "awk", "sed", "env", "alias", "prettier", "gofmt"})


def test_nor_is_such_a_subcommand_of_git():
    looking = set(hook_lists.git_looking())
    assert looking >= {"status", "diff", "log", "show"}
    assert looking.isdisjoint({"stash", "checkout", "fetch", "config", "branch", "remote", "reflog"})
    assert all(" " not in name for name in looking)
