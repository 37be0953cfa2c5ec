"""The check of the shell that `epl doctor` is run from."""

import os
import re
import subprocess

from epl_run import config
from epl_run.fish.writing import as_typed_here
from epl_run.health.hooked_names import HookedName, hooked_names
from epl_run.health.verdict import Verdict, fault
from epl_run.project import Project
from epl_run.store import hook_scripts
from epl_run.system import context, files
from epl_run.toolchains.wrapping import OWN_EXECUTABLES

STDIN = 0
# How a hook script says which it is: "export EPL_HOOK=zsh-1", or "set -gx EPL_HOOK fish-1".
_HOOK_NAME = r"EPL_HOOK[= ](?P<name>\S+)"
_MEND_BLINDNESS = (
    "type `epl doctor` by itself; if that says the same, move epl's line to the end of your startup file, "
    "and open a new shell"
)


def check() -> list[Verdict]:
    environment = context.environment()
    loaded_hook = environment.get("EPL_HOOK", "")
    calling_shell = _calling_shell()
    if calling_shell and not loaded_hook.startswith(calling_shell):
        loaded_hook = ""  # it is that of another shell, which opened this one
    shell = calling_shell or _likely_shell(loaded_hook)
    if verdict := _why_not_loaded(shell, loaded_hook):
        return [verdict]
    if environment.get("EPL_DISABLE", "") not in ("", "0"):
        return [fault("EPL_DISABLE is set, so nothing is recorded", as_typed_here("unset EPL_DISABLE"))]

    hooked = hooked_names()
    if hooked is None and calling_shell:
        return [fault(f"the {shell} hook did not see this line, so it may see none", _MEND_BLINDNESS)]
    verdicts = [Verdict(f"the {shell} hook is loaded and current")]
    if environment.get("EPL_HIDDEN"):
        mend = "if it did not start with a space, turn the shell's history on"
        verdicts.append(Verdict("this line is hidden, and no command of such a line is recorded", mend))
    return verdicts + _about_this_project() + _about_names(hooked or [])


def _why_not_loaded(shell: str, loaded_hook: str) -> Verdict | None:
    is_installed = hook_scripts.is_installed(shell)
    script_copy = hook_scripts.copy_path(shell)
    install = f"run `epl init {shell} --install`, then open a new shell"
    if is_installed and not os.path.exists(script_copy):
        return fault(f"{script_copy} is missing", install)
    if is_installed and not loaded_hook:
        startup_file = hook_scripts.rc_path(shell)
        return fault(f"the hook is in {startup_file}, but this shell has not loaded it", "open a new shell")
    if not loaded_hook:
        # In a script or in CI there is no prompt to miss it.
        is_interactive = os.isatty(STDIN)
        return Verdict("the hook is not loaded, so only `epl run -- CMD` records", install, ok=not is_interactive)
    if loaded_hook not in re.findall(_HOOK_NAME, hook_scripts.script(shell).decode()):
        return fault("this shell loaded the hook of another version of epl", "open a new shell")
    return None


def _about_this_project() -> list[Verdict]:
    project = Project.here()
    if project.is_among(config.load(project).ignore_projects):
        return [Verdict("nothing is recorded in this project", "take it out of the setting ignore_projects")]
    return []


def _about_names(hooked: list[HookedName]) -> list[Verdict]:
    recorded = [each.name for each in hooked if each.is_recorded and each.name != OWN_EXECUTABLES]
    if any(each.name == OWN_EXECUTABLES for each in hooked):
        recorded.append("and a project's own executables")
    verdicts = [Verdict(f"recorded: {' '.join(recorded)}")] if recorded else []
    for each in hooked:
        if each.obstacle:
            verdicts.append(Verdict(each.obstacle, each.mend))
    return verdicts


def _calling_shell() -> str | None:
    """Return the shell at whose prompt this process was typed, if epl has a hook for it."""
    is_own_job = os.isatty(STDIN) and os.getpgrp() != os.getpgid(os.getppid())
    if not is_own_job:
        return None
    name = os.path.basename(_name_of(os.getppid())).lstrip("-")
    return name if name in hook_scripts.SHELLS else None


def _name_of(pid: int) -> str:
    name = files.read(f"/proc/{pid}/comm")
    if name is None:  # as on macOS
        name = subprocess.run(["/bin/ps", "-o", "comm=", "-p", str(pid)], capture_output=True, check=False).stdout
    return os.fsdecode(name).strip()


def _likely_shell(loaded_hook: str) -> str:
    """Return the shell of the loaded hook or else the login shell. If epl has no hook for that one, guess."""
    shell, _, _ = loaded_hook.partition("-")
    if not shell:
        shell = os.path.basename(context.environment().get("SHELL", ""))
    if shell in hook_scripts.SHELLS:
        return shell
    for candidate in hook_scripts.SHELLS:
        if hook_scripts.is_installed(candidate):
            return candidate
    return "bash"
