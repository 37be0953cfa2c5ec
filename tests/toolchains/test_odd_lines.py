"""epl is handed whatever a person types, beside whatever files a project holds."""

import os
import random
import subprocess
import sys

from epl_run.toolchains import lines, tools
from epl_run.toolchains.invocation import Invocation
from epl_run.toolchains.outcomes import ran_nothing, verdict_on

ODD_WORDS = ["", "-", "--", "=", "-=", "--=", "A=", "+", "/", "..", "'", "$(", "[", "*", "-C", "-p", "-m", "-c", "-t"]
PLAIN_WORDS = ["run", "test", "build", "workspace", "exec", "--build", "--test", "-w", "-e", "-run", "-exec", "a/b.py"]


def test_no_line_raises_and_every_command_covers_itself(tmp_path):
    (tmp_path / "package.json").write_text('{"scripts": {"test": 1, "build": "\'"}, "workspaces": [1, "**", "/"]}')
    (tmp_path / "Cargo.toml").write_text("package = 1\n[workspace]\nexclude = 2\n")
    os.mkfifo(tmp_path / "tox.ini")
    choices = random.Random(0)
    for program in [program for tool in tools.all_tools() for program in tool.programs[:2]]:
        for _ in range(12):
            words = [program, *choices.choices(ODD_WORDS + PLAIN_WORDS * 2, k=choices.randrange(5))]
            command = Invocation(words, str(tmp_path))
            shorter = Invocation(words[:-1], str(tmp_path))
            assert command.covers(command), words
            assert command.program in command.programs_reached
            assert command.key.startswith(command.job)
            assert not (command.only_looks and command.may_change_state)
            assert not ran_nothing(command, 1, "")
            assert verdict_on(command, "", "test_a", None, shorter) is None
            assert not command.corrects(shorter, "")
            command.covers(shorter)
            command.telling_words()
            lines.changes_something(" ".join(words))


def test_no_tool_imports_what_a_passing_run_must_do_without():
    script = (
        "import sys; from epl_run.toolchains import tools; tools.all_tools();"
        "print(*{'re', 'typing', 'json', 'dataclasses'} & sys.modules.keys())"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run([sys.executable, "-S", "-c", script], env=environment, capture_output=True, check=True)
    assert done.stdout.split() == []
