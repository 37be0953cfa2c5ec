"""Write the lists of programs in shell/epl.bash and shell/epl.zsh anew, from epl_run/toolchains/.

Run it after changing a tool there: python tools/hook_lists.py
"""

import re
import shlex
from pathlib import Path

from epl_run.toolchains import hook_lists

SCRIPTS = sorted((Path(__file__).parent.parent / "shell").glob("epl.*sh"))


def with_current_lists(script: str) -> str:
    lists = {
        "__epl_usual": hook_lists.wrapped_by_default(),
        "__epl_looking": hook_lists.always_looking(),
        "__epl_git_looking": hook_lists.git_looking(),
    }
    for variable, names in lists.items():
        words = shlex.quote(" ".join(sorted(set(names))))
        script, count = re.subn(rf"(?m)^{variable}=.*$", f"{variable}={words}", script)
        if count != 1:
            raise SystemExit(f"a hook must set {variable} on one line of its own")
    return script


if __name__ == "__main__":
    for path in SCRIPTS:
        path.write_text(with_current_lists(path.read_text()))
