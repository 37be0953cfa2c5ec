"""Root works in another user's home, as under `sudo -E`. The user is a number that has no account."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

from support import BROKEN, EPL, MENDED, REPOSITORY, Sandbox, until

pytestmark = pytest.mark.skipif(os.geteuid() != 0 or not shutil.which("setpriv"), reason="needs root and setpriv")

USER = 54321
AS_USER = ("setpriv", f"--reuid={USER}", f"--regid={USER}", "--clear-groups")
APP = ("python", "app.py")
FAILING = ("sh", "-c", "echo 'error: the valve is stuck' >&2; exit 7")
CONFIG, DATA, STATE = ".config/epl", ".local/share/epl", ".local/state/epl"


def give_to_user(*paths):
    subprocess.run(["chown", "-R", f"{USER}:{USER}", *paths], check=True)


def not_the_users(*folders):
    paths = [path for folder in folders for path in folder.rglob("*")]
    return [str(path) for path in paths if (path.lstat().st_uid, path.lstat().st_gid) != (USER, USER)]


@pytest.fixture
def user():
    """A user with a home and no store yet. pytest's own folders are closed to all but root."""
    with tempfile.TemporaryDirectory(prefix="epl-test-") as folder:
        os.chmod(folder, 0o755)
        box = Sandbox(Path(folder))
        del box.env["EPL_HOME"]
        box.store = box.home / STATE
        give_to_user(box.home)
        yield box
        box.close()


@pytest.fixture(params=["root may become the user", "root may not", "the way is closed to the user"])
def visited(request, user):
    """That user, in each of the positions that root can be in."""
    if request.param == "root may not":
        wrapper = user.folder / "bin/epl"
        wrapper.parent.mkdir()
        wrapper.write_text(f'#!/bin/sh\nexec setpriv --bounding-set=-setuid,-setgid {EPL} "$@"\n')
        wrapper.chmod(0o755)
        user.env["PATH"] = f"{wrapper.parent}:{user.env['PATH']}"
    if request.param == "the way is closed to the user":
        user.folder.chmod(0o700)
    return user


def shop_of(user):
    project = user.project("shop", {"app.py": BROKEN, "../mended": MENDED, "Makefile": ""})
    give_to_user(project.path)
    return project


def taught_by_root(user):
    project = shop_of(user)
    project.sh(
        "epl config set monitor false; epl run -- python app.py || cp ../mended app.py; epl run -- python app.py"
    )
    project.write({"app.py": BROKEN})
    return project


def as_user(project, *words):
    """Run epl as the user, with a Python that is not inside root's home."""
    environment = {"PYTHONPATH": f"{REPOSITORY}:{Path(pytest.__file__).parent.parent}"}
    for python in (sys.executable, f"/usr/bin/python{sysconfig.get_python_version()}"):
        if project.call([*AS_USER, python, "-Pc", "import epl_run, rich"], env=environment).returncode == 0:
            return project.call([*AS_USER, python, "-Pm", "epl_run", *words], env=environment)
    pytest.skip("no other user may read this Python or this checkout")


def test_whatever_root_does_all_stays_the_users(visited):
    project = taught_by_root(visited)
    project.sh("""
        epl run -- python app.py || epl run -- touch Makefile
        epl apply --yes; epl undo; epl share 1 --yes; epl list --shared; epl stats; epl insights; epl log
        epl guard add --file app.py --text breakpoint -- true; epl run -- true
        epl kb add --language python --title Title --description 'Mend it.'; epl kb sync-docs
        epl init bash --install --yes
        EDITOR='f() { sed s/runtime/build/ "$1" >"$1~"; cp "$1~" "$1.new"; mv "$1.new" "$1"; }; f' epl edit 1
        git init -q --bare ../remote; epl sync ../remote --yes
        epl export --format toml >../backup; epl import ../backup
    """)
    assert not_the_users(visited.home, project.path) == []
    assert project.ask("show", "1")["category"] == "build"

    (visited.home / STATE / "history.db").write_text("junk" * 2000)
    project.sh("epl stats; epl forget 1 --yes")
    assert not_the_users(visited.home) == []


def test_the_monitors_files_are_the_users(user):
    project = shop_of(user)
    project.fails(*APP)
    until(lambda: project.write({"app.py": MENDED}) or list(user.home.rglob("journal")), "the journal")
    assert not_the_users(user.home) == []
    project.passes(*APP)
    until(lambda: not list((user.home / STATE / "monitors").glob("[0-9a-f]*")), "the monitor's end")


def test_the_command_is_still_root_and_the_user_goes_on_afterwards(user):
    project = taught_by_root(user)
    assert project.run("id").stdout == project.sh("id")
    assert "Usual fix" in project.fails(*APP)
    assert "err-001" in as_user(project, "list").stdout
    assert as_user(project, "run", "--", *FAILING).stderr == "error: the valve is stuck\n"


def test_an_apply_keeps_each_owner_and_gives_what_is_new_to_the_folders(user):
    project = shop_of(user)
    project.sh("epl config set monitor false")
    before = {"roots.ini": "size = 1\n", "gone.ini": "size = 1\n"}
    project.write(before)
    project.teach("error: the valve is stuck", {"roots.ini": "size = 2\n", "gone.ini": None, "new/c.ini": "open\n"})
    project.sh("rm -r new")
    project.write(before)
    give_to_user(project / "gone.ini")
    project.fail_with("error: the valve is stuck")
    for words in (("apply", "--yes"), ("undo",)):
        assert project.epl(*words).returncode == 0
        assert not_the_users(project.path) == [str(project / "roots.ini")]


LINKED_FILES = [
    *(f"{STATE}/{name}" for name in ("history.jsonl", "history.db", "index.db", "index.db-journal", "history.lock")),
    *(f"{DATA}/{name}" for name in ("lock", "forgotten", "patterns/err-001.toml")),
    f"{CONFIG}/config.toml",
]
LINKED_FOLDERS = [STATE, f"{STATE}/cycles", f"{DATA}/patterns", ".local"]
COMMAND_THAT_WRITES = {
    "config.toml": ("config", "set", "monitor", "false"),
    "err-001.toml": ("edit", "1"),
    "forgotten": ("forget", "2", "--yes"),
    "lock": ("save", "--error", "error: the lamp is out", "--fix", "Change the bulb"),
}


@pytest.mark.parametrize("kind", ["link", "link to nothing", "hard link", "link to a folder"])
def test_a_link_in_the_store_gives_root_no_way_out(kind, visited):
    project = taught_by_root(visited)
    private = visited.folder / "private"
    private.mkdir(mode=0o700)
    text = "# marmalade\n"
    (private / "file.toml").write_text(text)
    (private / "file.toml").chmod(0o600)
    targets = {"link": private / "file.toml", "link to nothing": private / "new", "link to a folder": private}

    for name in LINKED_FOLDERS if kind == "link to a folder" else LINKED_FILES:
        place, kept = visited.home / name, visited.folder / "kept"
        if place.exists():
            place.rename(kept)
        if kind == "hard link":
            place.hardlink_to(private / "file.toml")
        else:
            place.symlink_to(targets[kind])
            os.lchown(place, USER, USER)

        assert project.call(["epl", "run", "--", *FAILING]).returncode == 7
        project.call(["epl", *COMMAND_THAT_WRITES.get(place.name, ("stats",))], env={"EDITOR": "false"})

        assert [path.name for path in private.iterdir()] == ["file.toml"], name
        assert (private / "file.toml").read_text() == text, name
        assert (private / "file.toml").stat().st_uid == 0, name
        assert project.sh(f"find ~ -type f -uid {USER} | xargs -r grep -l marmalade || true") == "", name
        project.sh(f"rm -rf {place} {place}.[0-9]*")
        if kept.exists():
            kept.rename(place)


@pytest.mark.parametrize("taken", [f"{DATA}/patterns/err-001.toml", f"{DATA}/patterns", DATA, ".local"])
def test_patterns_that_an_older_epl_gave_to_root_are_named_with_the_remedy(taken, user):
    project = taught_by_root(user)
    os.chown(user.home / taken, 0, 0)
    for words in (("list",), ("export",), ("show", "1")):
        done = as_user(project, *words)
        assert (done.returncode, done.stdout) == (1, "")
        assert f"{user.home / taken} belongs to root" in done.stderr
    ran = as_user(project, "run", "--", *FAILING)
    assert (ran.returncode, len(ran.stderr.splitlines())) == (7, 2)

    _, _, remedy = done.stderr.partition("with: sudo ")
    project.sh(remedy)
    assert "err-001" in as_user(project, "list").stdout


def test_a_run_and_the_doctor_name_other_parts_that_are_roots(user):
    project = taught_by_root(user)
    project.fails(*FAILING)
    os.chown(user.home / STATE / "cycles", 0, 0)
    assert "cycles belongs to root" in as_user(project, "run", "--", *FAILING).stderr

    give_to_user(user.home)
    os.chown(user.home / STATE / "index.db", 0, 0)
    assert "index.db belongs to root" in as_user(project, "doctor", "--json").stdout


def test_nobody_is_told_to_take_over_roots_own_home(user):
    os.chown(user.home, 0, 0)
    user.home.chmod(0o700)
    said = as_user(shop_of(user), "list").stderr
    assert "Permission denied" in said
    assert "chown" not in said


def test_a_config_that_root_was_refused_still_holds_for_the_user(user):
    project = shop_of(user)
    project.sh(f"""
        echo 'max_patterns = 7' >../managed.toml; chmod 644 ../managed.toml
        mkdir -p ~/{CONFIG}; ln -s {user.folder}/managed.toml ~/{CONFIG}/config.toml; chown -R {USER}:{USER} ~
        setpriv --bounding-set=-setuid,-setgid epl run -- true
    """)
    assert as_user(project, "config", "get", "max_patterns").stdout == "7\n"
