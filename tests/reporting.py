"""Real cycles under an injected clock, for the tests of the reports."""

START = 1_798_189_200  # 2026-12-25 09:00 UTC
APP = ("python", "app.py")


def at(minute):
    """Return the options that run a command so many minutes after START."""
    return {"env": {"EPL_NOW": str(START + 60 * minute), "TZ": "UTC"}}


def since(minute):
    return ("--since", f"2026-12-25T{9 + minute // 60:02}:{minute % 60:02}:00+00:00")


def forget_import(project, module, minute, *flags):
    project.write({"app.py": f"print({module}.__name__)\n"})
    return project.epl("run", *flags, "--", *APP, **at(minute))


def add_import(project, module, minute):
    project.write({"app.py": f"import {module}\nprint({module}.__name__)\n"})
    project.passes(*APP, **at(minute))


def import_cycle(project, module, start, stop, *flags):
    forget_import(project, module, start, *flags)
    add_import(project, module, stop)
