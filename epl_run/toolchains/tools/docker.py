"""docker, podman and kubectl."""

from epl_run.toolchains.tool import BUILDS, CHANGES, CHANGING, EXACT, FILTERS, LOOKING, Flags, Job, Tool

_BUILD_FLAGS = Flags(
    cosmetic="-q|--quiet --progress=",
    options="--build-arg= --network= --secret= --ssh= -t|--tag=",
    differs="-f|--file= --target= --platform=",
    informs="--check",
)
_COMPOSE_FLAGS = Flags(
    options="--env-file=", differs="-f|--file= -p|--project-name= --profile=", silences="-d|--detach"
)
_RUN_FLAGS = Flags(
    cosmetic="--rm -i|--interactive -t|--tty -T --name=",
    options="-e|--env= --env-file= -v|--volume= -p|--publish= -u|--user= -w|--workdir= --network= --platform=",
    silences="-d|--detach",
    differs="--entrypoint=",
)
_BUILD = Job(BUILDS, EXACT, _BUILD_FLAGS, unknown_flags="options")
_RUN = Job(CHANGES, EXACT, _RUN_FLAGS, unknown_flags="options")
_COMPOSE = Job(CHANGES, EXACT, _COMPOSE_FLAGS, unknown_flags="options")
_COMPOSE_BUILD_FLAGS = Flags(
    cosmetic="-q|--quiet --progress=",
    options="--env-file= --build-arg= --ssh=",
    differs="-f|--file= -p|--project-name= --profile=",
    informs="--check --print",
)
_COMPOSE_UP_FLAGS = Flags(
    cosmetic="--no-color --no-log-prefix --timestamps --quiet-pull",
    options="--env-file=",
    widens="--abort-on-container-exit --abort-on-container-failure --exit-code-from= --wait",
    narrows="--no-deps --no-start",
    silences="-d|--detach",
    differs="-f|--file= -p|--project-name= --profile=",
)
_COMPOSE_RUN_FLAGS = Flags(
    cosmetic="--rm -T -i -t",
    options="--env-file= --build --service-ports -e|--env= -u|--user=",
    silences="-d|--detach",
    differs="-f|--file= -p|--project-name= --profile=",
)
_COMPOSE_JOBS = {
    "build": Job(BUILDS, FILTERS, _COMPOSE_BUILD_FLAGS, unknown_flags="options", includes=str.__eq__),
    "up": Job(CHANGES, FILTERS, _COMPOSE_UP_FLAGS, unknown_flags="options", includes=str.__eq__),
    # The flags of the command in the container are read here too, and one of those may narrow it.
    **dict.fromkeys(("run", "exec"), Job(CHANGES, EXACT, _COMPOSE_RUN_FLAGS)),
    **dict.fromkeys(("ps", "logs", "config", "ls", "top", "images", "port", "events", "stats", "version"), LOOKING),
}
_JOBS = {
    "build, buildx build, image build": _BUILD,
    "run, exec": _RUN,
    "compose": _COMPOSE,
    **{f"compose {name}": job for name, job in _COMPOSE_JOBS.items()},
    "ps, images, logs, inspect, info, version, top, stats, history, diff, port, search, events": LOOKING,
    "image ls, image inspect, container ls, volume ls, volume inspect, network ls, network inspect": LOOKING,
    "system df, system info, context ls": LOOKING,
}
_KUBECTL_JOBS = {
    "get, describe, logs, top, explain, version, diff, events, cluster-info, api-resources, auth can-i": LOOKING,
    "config view, config get-contexts, config current-context, rollout status, rollout history": LOOKING,
}
_KUBECTL_FLAGS = Flags(differs="-n|--namespace= --context=", operand="-f|--filename= -k|--kustomize=")
_WRAPPED = (
    "build, buildx build, image build, "
    "compose build, compose up, compose run, compose pull, compose create, compose start"
)

TOOLS = [
    Tool("docker", CHANGING, subcommands=_JOBS, wrapped="docker", wrapped_with=_WRAPPED),
    Tool("podman", CHANGING, subcommands=_JOBS, job_prefix="", wrapped="podman", wrapped_with=_WRAPPED),
    Tool(
        "docker-compose",
        _COMPOSE,
        subcommands=_COMPOSE_JOBS,
        job_prefix="",
        wrapped="docker-compose",
        wrapped_with="build, up, run, pull, create, start",
    ),
    Tool("kubectl", CHANGING, _KUBECTL_FLAGS, subcommands=_KUBECTL_JOBS),
]
