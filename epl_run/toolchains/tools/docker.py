"""docker, podman and kubectl."""

from epl_run.toolchains.tool import BUILDS, CHANGES, CHANGING, EXACT, LOOKING, Flags, Job, Tool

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
_JOBS = {
    "build, buildx build, image build": _BUILD,
    "run, exec": _RUN,
    "compose": _COMPOSE,
    "ps, images, logs, inspect, info, version, top, stats, history, diff, port, search, events": LOOKING,
    "image ls, image inspect, container ls, volume ls, volume inspect, network ls, network inspect": LOOKING,
    "system df, system info, context ls, compose ps, compose logs, compose config, compose ls, compose top": LOOKING,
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
        subcommands={"ps, logs, config, top": LOOKING},
        job_prefix="",
        wrapped="docker-compose",
        wrapped_with="build, up, run, pull, create, start",
    ),
    Tool("kubectl", CHANGING, _KUBECTL_FLAGS, subcommands=_KUBECTL_JOBS),
]
