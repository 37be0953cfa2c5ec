# In fish, this goes in front of launcher.py. fish has no table of commands, so it finds the launcher through PATH,
# where other programs and fish's own event handlers can find it too.

import os
import signal
import sys

launchers = os.path.dirname(os.path.dirname(os.path.normpath(sys.argv[0])))
folders = os.environ.get("PATH", os.defpath).split(":")
os.environ["PATH"] = ":".join(folder for folder in folders if os.path.dirname(os.path.normpath(folder)) != launchers)

is_child_of_fish = os.environ.pop("EPL_LINE_SHELL", "") == str(os.getppid())
# fish gives no process group to what it starts for a title, an event, a substitution or a sourced file.
# Nor does it to a pipeline that starts with a builtin or a function, so there the hook says that any group will do.
any_group_will_do = os.environ.pop("EPL_LINE_ANY_GROUP", "")
is_typed = is_child_of_fish and (any_group_will_do or os.getpgrp() != os.getpgid(os.getppid()))
if not is_typed:
    program = os.path.basename(sys.argv[0])
    environment = {name: value for name, value in os.environ.items() if not name.startswith("EPL_LINE")}
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.execvpe(program, [program, *sys.argv[1:]], environment)
    except OSError as error:
        print(f"{program}: {error.strerror}", file=sys.stderr)
        sys.exit(127)
