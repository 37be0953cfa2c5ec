"""In which folder a command is offered, and whether `epl apply` may run a destructive one. Nothing is run."""

import subprocess

import pytest

from epl_run.model import Error

STALE = "the generated code is stale"
TREE = {"build/out/a.o": "", "web/dist/a.js": "", "admin/dist/a.js": "", "db/a.sql": "", "src/build/a.c": ""}
PACKAGES = TREE | {"package.json": "{}", "web/package.json": "{}", "admin/package.json": "{}"}


@pytest.fixture
def placed(adapted):
    """`ran_in` is the command's stored folder. `there` and `here` are those of the commands that failed."""

    def run(command, ran_in, there, here, files=TREE, learned=STALE, error=None, **options):
        folders = (ran_in,) if isinstance(ran_in, str) else ran_in
        return adapted(command, learned, error, files, command_folders=folders, there=there, folder=here, **options)

    return run


@pytest.mark.parametrize(
    ("command", "ran_in", "there", "here", "expected"),
    [
        ("touch stamp", "build", "", "", "try: (cd ./build && touch stamp)"),
        ("touch stamp", "build", "build", "build", "try: touch stamp"),
        ("touch stamp", "build", "build", "", "try: (cd ./build && touch stamp)"),
        ("touch stamp", ".", "", "web", "try: (cd .. && touch stamp)"),
        ("touch stamp", "db", "web", "admin", "try: (cd ../db && touch stamp)"),
        ("touch stamp", "web", "web", "admin", "try: touch stamp"),
        ("touch stamp", "gone", "", "", "hint: it was run in gone/, and no folder here answers to that"),
        ("touch a; touch b", "db", "", "", "try: (cd ./db || exit; touch a; touch b)"),
        ("export MODE=dev", ".", "", "web", "show: export MODE=dev"),
        ("gem install rake", "db", "", "web", "try: gem install rake"),
        ("rm -rf out", "build", "build", "", "try: (cd ./build && rm -rf out)"),
        ("rm -rf *", "build", "build", "", "show: (cd ./build && rm -rf *)"),
        ("rm -rf dist", "web", "web", "admin", "hint: it was run in web/, and no folder here answers to that"),
    ],
)
def test_in_its_own_project_a_command_keeps_its_folder(placed, command, ran_in, there, here, expected):
    assert placed(command, ran_in, there, here, same_project=True) == expected


@pytest.mark.parametrize(
    ("command", "ran_in", "there", "here", "expected"),
    [
        ("touch stamp", "out", "out", "web", "try: touch stamp"),
        ("touch stamp", "dist", "", "web", "try: (cd ./dist && touch stamp)"),
        ("touch stamp", ".", "tests", "src/build", "try: (cd ../.. && touch stamp)"),
        ("touch stamp", "tools", "", "", "hint: it was run in tools/"),
        ("ruff ..", "build", "build", "", "hint: .. is outside this project"),
        ("rm -rf *", "build", "build", "build", "show: rm -rf *"),
        ("rm -rf *", "build", "build", "", "hint: it was run in build/"),
        ("rm -rf *", "build", "build", "web", "hint: it was run in build/"),
        ("rm -rf *", ".", "", "", "hint: it was run in the project's root"),
        ("rm -rf build", ".", "", "", "try: rm -rf build"),
    ],
)
def test_in_another_project_a_folder_needs_evidence(placed, command, ran_in, there, here, expected):
    files = dict.fromkeys(("build/out/", "web/dist/", "src/build/"), "")
    assert placed(command, ran_in, there, here, files).startswith(expected)


def test_a_command_follows_the_error_to_another_package_unless_it_destroys(placed):
    errors = {"learned": Error(STALE, file="web/a.js"), "error": Error(STALE, file="admin/a.js")}
    files = PACKAGES | {"web/gen.js": "", "admin/gen.js": ""}
    moved = placed("node gen.js", "web", "", "", files, same_project=True, **errors)
    assert moved == "try: (cd ./admin && node gen.js)"
    assert placed("rm -r dist", "web", "", "", files, same_project=True, **errors).startswith(
        "hint: it was run in web/"
    )


def test_each_command_has_a_folder_of_its_own_which_an_earlier_one_may_make(placed):
    result = placed(("mkdir new", "touch ../stamp"), (".", "new"), "", "", same_project=True)
    assert result.startswith("try: mkdir new; (cd ./new && ")


def test_a_changed_command_line_stays_where_the_failure_is(placed):
    result = placed("ruff -q", "db", "db", "", same_project=True, kind="arguments")
    assert result == "show: ruff -q"


@pytest.mark.parametrize("folders", ["/tmp", "../elsewhere", "db/../..", "a\0b", "", ("db", "db"), ()])
def test_a_folder_that_cannot_be_trusted_is_not_known(placed, folders):
    assert placed("touch stamp", folders, "", "", same_project=True) == "try: touch stamp"
    assert placed("rm -r build", folders, "", "", same_project=True) == "show: rm -r build"


def test_a_link_does_not_lead_a_command_astray(placed, tmp_path):
    (tmp_path / "outside/dist").mkdir(parents=True)
    (tmp_path / "shop").mkdir()
    for name, target in {"away": "../outside", "alias": "src", "dist": "src"}.items():
        (tmp_path / "shop" / name).symlink_to(target)
    assert placed("touch stamp", "away", "", "", same_project=True).startswith("hint: it was run in away/")
    assert placed("rm -rf *", "alias", "", "", same_project=True).startswith("hint: it was run in alias/")
    for command in ("rm -r dist/", "rm -r away/dist", "rm -r away/../build"):
        assert placed(command, ".", "", "", same_project=True) == f"show: {command}"


PATHS = "build/a.o build/.env build/dev.db dist/kept.js out/a data/a.csv gen/a.c src/build/a.c .env a.o"
FILES = dict.fromkeys([*PATHS.split(), "node_modules/a/b.js", "debug/CMakeCache.txt"], "")
IGNORED = "/build\ndist\ndata\ngen\n.env\nnode_modules\ndebug\n*.o\n"


@pytest.mark.parametrize(
    ("command", "with_git", "without_git"),
    [
        ("rm -rf build node_modules", "try", "try"),
        ("rm -rf build target", "try", "try"),
        ("cd build && rm a.o", "try", "try"),
        ("echo 1 > build/a.o", "try", "try"),
        ("rm -rf gen debug a.o", "try", "show"),
        ("rm -rf out", "show", "try"),
        ("rm -rf dist", "show", "try"),
        ("rm -rf build data", "show", "show"),
        ("rm -rf src/build", "show", "show"),
        ("rm -rf build/*", "show", "show"),
        ("rm -rf build/..", "show", "show"),
        ("rm .env", "show", "show"),
        ("rm build/.env", "show", "show"),
        ("rm build/dev.db", "show", "show"),
        ("echo A=1 > .env", "show", "show"),
        ("rm -rf build && git clean -fd", "show", "show"),
    ],
)
def test_only_build_output_is_destroyed_by_apply(placed, tmp_path, command, with_git, without_git):
    files = FILES | {".gitignore": IGNORED}
    assert placed(command, ".", "", "", files, same_project=True) == f"{without_git}: {command}"
    subprocess.run("git init -q && git add -f dist", shell=True, cwd=tmp_path / "shop", check=True)
    (tmp_path / "bin/git").unlink()
    real_git = subprocess.check_output("command -v git", shell=True, text=True).strip()
    (tmp_path / "bin/git").symlink_to(real_git)
    assert placed(command, ".", "", "", files, same_project=True) == f"{with_git}: {command}"
