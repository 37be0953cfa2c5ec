"""A project's `./configure`."""

from epl_run.toolchains.tool import CHANGING, Flags, Tool

_FLAGS = Flags(
    cosmetic="-q|--quiet|--silent -C|--config-cache",
    widens="--enable-werror",
    silences="--disable-werror --disable-tests",
    informs="-h -V|--version -n|--no-create",
)

TOOLS = [Tool("configure", CHANGING, _FLAGS)]
