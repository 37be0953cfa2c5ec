"""terraform, tofu and tflint."""

from epl_run.toolchains.command import Command
from epl_run.toolchains.tool import CHANGES, CHANGING, CHECKING, CHECKS, LOOKING, Flags, Job, Tool

_FLAGS = Flags(
    cosmetic="-no-color -json -input -compact-warnings -auto-approve -parallelism= -out= -lock-timeout= -diff",
    options="-var= -upgrade -reconfigure -migrate-state -backend-config= -lock",
    widens="-recursive -detailed-exitcode",
    selects="-target= -filter=",
    differs="-var-file= -destroy -refresh-only -refresh -backend",
    folder="-chdir=",
    informs="-h|-help -v|-version",
    checks="-check",
)
_JOBS = {
    "validate, test": CHECKING,
    "plan": Job(CHECKS, covers="validate"),
    "apply": Job(CHANGES, covers="plan validate"),
    "show, output, version, graph, providers, state list, state show, workspace list, workspace show": LOOKING,
    "providers lock, providers mirror": CHANGING,
}
_TFLINT = Flags(
    cosmetic="-f|--format= --color --no-color --max-workers=",
    options="--var= --var-file=",
    widens="--recursive --enable-rule= --enable-plugin=",
    narrows="--disable-rule= --filter= --ignore-module=",
    silences="--force --minimum-failure-severity=",
    differs="-c|--config= --only= --call-module-type=",
    folder="--chdir=",
    informs="-h -v|--version",
    rewrites="--fix --init",
)


def _only_installs(passed: Command, failed: Command) -> bool:
    return passed.has("--init") != failed.has("--init")


TOOLS = [
    Tool(
        "terraform tofu",
        Job(CHANGES),
        _FLAGS,
        subcommands=_JOBS,
        any_dashes=True,
        wrapped="terraform tofu",
        bare_with="console, version",
    ),
    Tool("tflint", CHECKING, _TFLINT, wrapped="tflint", leaves_out=_only_installs),
]
