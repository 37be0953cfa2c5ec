"""clang-tidy. The compiler's flags follow `--`."""

from epl_run.toolchains.tool import CHECKS, WORDS, Flags, Job, Tool

_FLAGS = Flags(
    cosmetic="-quiet -use-color -enable-check-profile",
    widens="-system-headers",
    differs="-p= -checks= -config= -config-file= -header-filter= -line-filter= -warnings-as-errors= -extra-arg=",
    informs="-version -list-checks -dump-config -explain-config -verify-config",
    rewrites="-fix -fix-errors -fix-notes",
)

TOOLS = [Tool("clang-tidy", Job(CHECKS, WORDS), _FLAGS, any_dashes=True, wrapped="clang-tidy")]
