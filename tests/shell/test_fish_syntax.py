"""fish's lines in POSIX syntax, and stored commands in fish's."""

import pytest
from shell.fishes import FISHES

from epl_run.fish.reading import posix_line
from epl_run.fish.writing import in_fish

VARIABLES = {"HOME": "/home/dev", "PATH": "/bin:/usr/bin", "FLAGS": "-a -b", "CC": "gcc"}
ALIASES = {"md": " mkdir -p $argv; ", "make": "command make -s $argv", "both": "a; b $argv"}
TRANSLATED = {
    "mkdir a; and touch b; or true": "mkdir a && touch b || true",
    "a\nand b && c\nd # and e": "a && b && c; d",
    "a &&\n  b \\\n c;": "a && b c",
    "a 2>&1|tee log": "a 2>&1 | tee log",
    "a &| tee log": "a 2>&1 | tee log",
    "a &>log; b 2>&1 >>log <in": "a > log 2>&1; b 2>&1 >> log < in",
    "set -x A b": "export A=b",
    "set --global --export A 'b c'": "export A='b c'",
    "set -Ux PATH ~/bin $PATH": "export PATH=$HOME/bin:$PATH",
    "set -x PYTHONPATH (pwd)/src": 'export PYTHONPATH="$(pwd)"/src',
    "set -e A": "unset A",
    'export PATH="bin:$PATH"': 'export PATH="bin:$PATH"',
    "source .venv/bin/activate.fish": "source .venv/bin/activate",
    ". 'my env/bin/activate.fish'": "source 'my env/bin/activate'",
    "time X=1 env ./run ~/a": "time X=1 ./run ~/a",
    "pip install requests[socks]": "pip install 'requests[socks]'",
    "md a; make b": "mkdir -p a; make -s b",
}
REFUSED = [
    "touch (date)", "touch $(date)", 'touch "$(date)"', "(which a) b", "$CC a.c", "touch $FLAGS", "touch $LOCAL",
    'touch "$LOCAL"', "touch $HOME[1]", "touch {$HOME}a", "export PATH=bin:$PATH", "touch {a,b}", "rm **.o", "rm a?",
    "touch a\\n", "echo 'a\\nb' >c", "kill %self", "touch ~root/a", "not a", "! a", "and a", "a; and", "a; and b || c",
    "a; or b && c", "begin; a; end", "{ a; }", "if a; b; end", "for a in b; c; end", "a &", "a & b", "a >?b", "a 2>| b",
    "a >", "set A b", "set -l A b", "set -x A b c", "set -x A", "set -xa A b", "set -e A[1]", "set -x A *.c", "X=*.c a",
    "source env.fish", "a | source", "fish_add_path bin", "string replace a b <c >d", "funcsave a", "sub/", "..",
    "touch 'a", "both", "a 10>b", "a 3<b",
]  # fmt: skip
ARGUMENTS = r"""'it\'s' 'a\\b' 'a\b' "a\"b\$c\\d\e" a\ b a`b` a#b a!b [ab] a=~/b ~/a "$HOME"a $HOME/a *.c {} ''"""
IN_FISH = {
    "export A=b": "set -gx A b",
    "export A='b; c' D=": "set -gx A 'b; c'; set -gx D ''",
    "export PATH=~/bin:$PATH": 'set -gx PATH "$HOME/bin:$PATH"',
    "export PATH='a b':${PATH}": "set -gx PATH 'a b'\":$PATH\"",
    "export PATH=bin:$PATH && make": 'export PATH="bin:$PATH" && make',
    "unset A B": "set -e A B",
    "cd a && . .venv/bin/activate; pip install b": "cd a && source .venv/bin/activate.fish; pip install b",
    "source 'my env/bin/activate'": "source 'my env/bin/activate.fish'",
}


def test_plain_lines_are_translated():
    assert {line: posix_line(line, ALIASES, VARIABLES) for line in TRANSLATED} == TRANSLATED


def test_any_other_line_is_refused():
    assert [line for line in REFUSED if posix_line(line, ALIASES, VARIABLES) is not None] == []


@pytest.mark.parametrize("fish", FISHES)
def test_sh_gives_a_program_the_arguments_that_fish_gave(sandbox, fish):
    project = sandbox.project(files={"a": "", "a b.c": ""})
    line = f"printf '<%s>' {ARGUMENTS}"
    translated = posix_line(line, {}, sandbox.env)
    assert project.call(["sh", "-c", translated]).stdout == project.call([fish, "--no-config", "-c", line]).stdout


def test_commands_that_change_the_shell_are_worded_for_fish():
    assert {command: in_fish(command) for command in IN_FISH} == IN_FISH


@pytest.mark.parametrize("command", ["mkdir a && make", "echo 'a; unset B'", "source .env", "export A=`b`", "echo 'a"])
def test_other_commands_stay_as_they_are(command):
    assert in_fish(command) == command


@pytest.mark.parametrize("fish", FISHES)
@pytest.mark.parametrize("command", [command for command in IN_FISH if command.startswith("export")])
def test_fish_then_sets_what_bash_would(sandbox, fish, command):
    project = sandbox.project(files={"Makefile": "all:\n\t@true\n"})
    asking = "; printenv A D PATH"
    assert project.call([fish, "-c", in_fish(command) + asking]).stdout == project.sh(f"{command}{asking} || true")
