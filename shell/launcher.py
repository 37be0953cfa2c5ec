"""Stand in for the program after which a link to this file is named, and run it under epl.

The shell hook writes this file. The shell then sees a process with the typed name, and not a function.
"""

import os
import signal
import sys

EPL = "@EPL@"

command = [os.path.basename(sys.argv[0]), *sys.argv[1:]]
path = "".join(command[1:2])
if command[0] == "env" and "/" in path and "=" not in path and not path.startswith("-"):
    del command[0]  # a shell looks up no path in its table, so the hook puts `env` in front of one
sys.argv = [EPL, "run", "--", *command]
sys.path[0] = os.path.dirname(EPL)
if "EPL_PATH" in os.environ:  # bash finds the link through a PATH of its own
    os.environ["PATH"] = os.environ.pop("EPL_PATH")
os.environ.setdefault("EPL_PENDING", "")  # epl removes it as it starts the command
try:
    with open(EPL, "rb") as script:
        exec(script.read(), {"__name__": "__main__"})
except KeyboardInterrupt:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.raise_signal(signal.SIGINT)
except BaseException:
    if "EPL_PENDING" not in os.environ:
        raise

if marker := os.environ.pop("EPL_PENDING"):
    os.unlink(marker)
for name in [name for name in os.environ if name.startswith(("EPL_LINE", "EPL_SCRIPT_SHELL"))]:
    del os.environ[name]
print(f"epl: could not start, so {command[0]} runs without it; reinstall epl", file=sys.stderr, flush=True)
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
os.execv("/usr/bin/env", ["env", *command])  # it runs a script with no `#!` too, and names what is missing
