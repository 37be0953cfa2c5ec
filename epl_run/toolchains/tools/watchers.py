"""Servers and watchers of which epl knows only that the shell hook should wrap them."""

from epl_run.toolchains.tool import Flags, Tool

_PROGRAMS = "nodemon uvicorn gunicorn webpack rollup esbuild sass parcel ptw watchexec"
_FLAGS = Flags(cosmetic="--reload")

TOOLS = [
    Tool(_PROGRAMS, flags=_FLAGS, job_prefix="", wrapped=_PROGRAMS),
    Tool("flask", flags=_FLAGS, job_prefix="", wrapped="flask", bare_with="shell"),
]
