"""`minimize` never runs in the real project, and leaves nothing behind."""

import os
import signal

import pytest

from support import until

CHECK = "echo ran >>trace.txt; grep -q on b.txt || { echo error: switched off; exit 1; }"
FILES = {"a.txt": "off\n", "b.txt": "off\n", "Makefile": f"all:\n\t@{CHECK}\n", "check.sh": CHECK}
LISTING = "find . -type f -printf '%p %T@ %s\\n' | sort"


def learned(sandbox, script, name="shop", files=None):
    """Learn a fix with the command that a line of bash gives to `run`. The project is also reached through a link."""
    project = sandbox.project(f"work/{name}", FILES | (files or {}))
    (sandbox.folder / "link").symlink_to(project.path)
    (sandbox.folder / "above").symlink_to(project.path.parent)
    (sandbox.folder / "tmp").mkdir()
    sandbox.env |= {"TMPDIR": str(sandbox.folder / "tmp"), "TOP": str(sandbox.folder), "SHOP": str(project.path)}
    script = f'run() {{ epl run -- "$@"; }}; {script}'
    assert project.call(["bash", "-c", script]).returncode != 0
    project.write({"a.txt": "on\n", "b.txt": "on\n"})
    project.sh(script)
    return project


def minimized(project, **options):
    untouched = project.sh(LISTING)
    done = project.epl("minimize", **options)
    assert project.sh(LISTING) == untouched
    assert os.listdir(project.sandbox.folder / "tmp") == []
    return done


@pytest.mark.parametrize(
    "script",
    [
        'run make -C "$PWD"',
        'run make "-C$PWD"',
        'run make "--directory=$PWD/"',
        'run make -C "$TOP//work/./../work/shop"',
        'run make -C "$TOP/link"',
        'run make -C "$TOP/above/shop"',
        'run sh -c "cd $PWD; make"',
        "run sh -c \"cd '$TOP/link'&&make\"",
        "run sh -c 'cd $PWD && make'",
        "run sh -c 'cd $SHOP && make'",
        "run make -C ../shop",
        'ln -sfn "$PWD" self; run make -C self',
        'ln -sfn "../../../../../../../../../../../..$PWD" self; run make -C self',
        'echo "cd $PWD; make" >go.sh; run sh go.sh',
        'mkdir -p build; echo build >.gitignore; echo "all: ; cd $PWD && make" >build/Makefile; run make -C build',
    ],
)
def test_a_path_to_the_project_leads_to_the_copy(sandbox, script):
    done = minimized(learned(sandbox, script))
    assert sandbox.only_fix()["files"] == ["b.txt"], done.stderr


@pytest.mark.parametrize(
    "script", ['run make -C "$PWD"', "run sh -c \"cd '$PWD'; make\"", 'run sh -c "cd $TOP/link; make"']
)
def test_a_project_with_a_space_in_its_name(sandbox, script):
    done = minimized(learned(sandbox, script, name="my shop"))
    assert sandbox.only_fix()["files"] == ["b.txt"], done.stderr


def test_a_program_of_the_project_on_the_path_is_the_copys(sandbox):
    script = "chmod +x bin/check; PATH=$PWD/bin:$PATH; run check"
    project = learned(sandbox, script, files={"bin/check": '#!/bin/sh\ncd "$(dirname "$0")/.." && make\n'})
    minimized(project, env={"PATH": f"{project.path}/bin:{sandbox.env['PATH']}"})
    assert sandbox.only_fix()["files"] == ["b.txt"]


@pytest.mark.parametrize(
    "script",
    [
        "run sh -c 'cd ~/../work/shop && make'",
        "run sh -c 'cd \"$TOP\"/work/shop && make'",
        "run sh -c 'cd ${TOP}/link && make'",
        'run sh -c "cd $TOP/work && cd shop && make"',
        'run sh -c "cd $TOP/work/sh*p && make"',
        "run sh -c \"cd $TOP/work/'shop' && make\"",
        'run make -C "../../../../../../../../../../../..$PWD"',
        'ln -sfn "$TOP/work" up; run make -C up/shop',
        'echo "cd $PWD; make" >$TOP/go.sh; run sh $TOP/go.sh',
    ],
)
def test_it_declines_a_command_that_would_still_reach_the_project(sandbox, script):
    done = minimized(learned(sandbox, script))
    assert (done.returncode, "real project" in done.stderr) == (1, True), done.stderr


def test_it_declines_to_make_the_copy_inside_the_project(sandbox):
    project = learned(sandbox, "run make", files={"tmp/keep": ""})
    assert "TMPDIR" in minimized(project, env={"TMPDIR": str(project / "tmp")}).stderr


SLOW = 'if [ -e "$TOP/slow" ]; then mkdir ro; touch ro/a; chmod 0 ro; timeout 99 sleep 99 & touch "$TOP/up"; wait; fi'


def minimize_that_is_running(sandbox):
    project = learned(sandbox, "run sh check.sh", files={"check.sh": f"{SLOW}\n{CHECK}"})
    (sandbox.folder / "slow").touch()
    job = project.start("minimize")
    until(lambda: len(sandbox.processes(b"sleep\x0099")) == 2, "the command to start")
    return job


@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM", "SIGINT", "SIGQUIT", "SIGUSR1", "SIGXCPU"])
def test_a_signal_ends_the_command_and_removes_the_copy_first(sandbox, name):
    with minimize_that_is_running(sandbox) as job:
        job.send_signal(signal.Signals[name])
        assert job.wait() == -signal.Signals[name]
        assert os.listdir(sandbox.folder / "tmp") == []
    until(lambda: not sandbox.processes(), "everything to end")


def test_even_sigkill_leaves_nothing(sandbox):
    with minimize_that_is_running(sandbox) as job:
        job.kill()
    until(lambda: not sandbox.processes(), "everything to end")
    assert os.listdir(sandbox.folder / "tmp") == []


def test_a_hang_up_during_verify_ends_the_command_and_takes_the_patch_back(sandbox):
    sandbox.env["TOP"] = str(sandbox.folder)
    check = f'[ -e "$TOP/slow" ] && sleep 99\n{CHECK.partition("; ")[2]}'
    project = sandbox.project(files={"b.txt": "off\n", "check.sh": check})
    project.cycle(("sh", "check.sh"), {"b.txt": "on\n"})
    project.write({"b.txt": "off\n"})
    project.fails("sh", "check.sh")
    (sandbox.folder / "slow").touch()
    with project.start("apply", "--yes", "--verify") as job:
        until(lambda: sandbox.processes(b"sleep\x0099"), "the command to start")
        job.send_signal(signal.SIGHUP)
        assert job.wait() == -signal.SIGHUP
    until(lambda: not sandbox.processes(), "everything to end")
    assert project.read("b.txt") == "off\n"
