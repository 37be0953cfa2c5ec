"""Print the shell integration, or add it to your startup file.

examples:
  epl init zsh --install
  epl init bash --uninstall
  epl init zsh > epl.zsh
  epl init fish | source
"""

import argparse
import os
import sys

from epl_run.options.flags import add_yes
from epl_run.store import hook_scripts
from epl_run.store.startup_file import StartupFile, loading_line
from epl_run.system import files
from epl_run.views.text import output


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=hook_scripts.SHELLS)
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--install", action="store_true", help="add one line to ~/.zshrc, ~/.bashrc or config.fish, after asking"
    )
    action.add_argument("--uninstall", action="store_true", help="remove that line")
    add_yes(parser)


def execute(options: argparse.Namespace) -> None:
    if options.install:
        _install(options.shell, options.yes)
    elif options.uninstall:
        _uninstall(options.shell)
    else:
        output(hook_scripts.script(options.shell).decode(), end="")


def _install(shell: str, yes: bool) -> None:
    startup_file = StartupFile(shell)
    line = loading_line(shell, program=os.path.abspath(sys.argv[0]))
    if startup_file.has_line(line):
        _copy_script(shell)
        output(f"{startup_file.path} has the line already.")
        return
    from epl_run.views.screen import confirm

    output(f"This line goes in {startup_file.path}:\n\n  {line}")
    confirm("Add it?", yes)
    _copy_script(shell)
    startup_file.set_epl_line(line)
    output("Added. Open a new shell, then type make, pytest or npm test as always.")
    if sys.platform == "darwin" and shell == "bash":
        output("On macOS, Terminal reads ~/.bash_profile: make sure that it sources ~/.bashrc.")


def _copy_script(shell: str) -> None:
    files.write(hook_scripts.copy_path(shell), hook_scripts.script(shell))


def _uninstall(shell: str) -> None:
    startup_file = StartupFile(shell)
    if startup_file.has_any_epl_line():
        startup_file.remove_epl_lines()
        message = f"Removed epl from {startup_file.path}. Shells that are open keep it."
    else:
        message = f"{startup_file.path} has no epl line."
    files.remove(hook_scripts.copy_path(shell))
    output(message)
