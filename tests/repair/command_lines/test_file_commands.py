"""Commands that act on files and folders."""

import pytest
from repair.met_again import SCRIPT, Executable, outcome_of, situation_in

from epl_run.model import Error
from epl_run.repair.command_lines.adapting import adapt


def denied(path):
    return f"{path}: Permission denied"


def absent(path, source=""):
    return Error(f"FileNotFoundError: [Errno 2] No such file or directory: '{path}'", file="main.py", source=source)


@pytest.mark.parametrize(
    ("error", "files", "expected"),
    [
        (denied("./scripts/lint.sh"), {"scripts/lint.sh": SCRIPT}, "try: chmod +x scripts/lint.sh"),
        (denied("tools/render"), {"tools/render": "\x7fELF"}, "try: chmod +x tools/render"),
        (denied("./a b;c.sh"), {"a b;c.sh": SCRIPT}, "try: chmod +x 'a b;c.sh'"),
        (denied("./-R"), {"-R": SCRIPT}, "try: chmod +x ./-R"),
        (denied("./gen"), {"tools/gen": SCRIPT}, "try: chmod +x tools/gen"),
        (denied("./a.sh"), {"a.sh": "echo a\n"}, "try: chmod +x a.sh"),
        (
            Error(denied("./a.sh"), file="run.py"),
            {"a.sh": "echo a\n"},
            "silence: a.sh is neither a script nor a program",
        ),
        (denied("./VERSION"), {"VERSION": "2.4\n"}, "silence: VERSION is neither a script nor a program"),
        (denied("./a.sh"), {"a.sh": Executable(SCRIPT)}, "silence: a.sh is executable already"),
        (denied("./tools"), {"tools/": ""}, "silence: tools is not a file here"),
        (denied("./gen"), {"a/gen": SCRIPT, "b/gen": SCRIPT}, "silence: ./gen is not a file of this project"),
        (denied("/etc/passwd"), {}, "silence: /etc/passwd is not a file of this project"),
        (
            "./a.sh: No such file or directory",
            {"a.sh": SCRIPT},
            "silence: ./a.sh is not found, which no permission mends",
        ),
        ("exit status 126", {}, "hint: this error names no file that may not be run"),
    ],
)
def test_chmod_goes_to_the_script_that_could_not_run(adapted, error, files, expected):
    assert adapted("chmod +x scripts/lint.sh scripts/b.sh", denied("./scripts/lint.sh"), error, files) == expected


def test_a_path_is_written_for_the_folder_where_the_command_ran(adapted):
    files = {"tools/a.sh": SCRIPT, "web/": ""}
    result = adapted("chmod 755 *.sh", denied("./b.sh"), denied("../tools/a.sh"), files, folder="web")
    assert result == "try: chmod 755 ../tools/a.sh"


@pytest.mark.parametrize(
    ("command", "learned", "error", "files", "expected"),
    [
        ("chmod +x a.sh", "hook failed", None, {"a.sh": SCRIPT}, "try: chmod +x a.sh"),
        ("chmod +x a.sh", "hook failed", None, {"a.sh": Executable(SCRIPT)}, "silence: a.sh is executable already"),
        ("chmod 777 data", denied("data/a.db"), None, {"data/": ""}, "try: chmod 777 data"),
        ("chmod 777 data", denied("data/a.db"), None, {}, "silence: there is no data here"),
        ("chmod 600 a.pem", "'a.pem' is too open", "'b.pem' is too open", {"b.pem": ""}, "try: chmod 600 b.pem"),
        (
            "chmod 600 a.pem",
            "'a.pem' is too open",
            "'/b.pem' is too open",
            {},
            "hint: /b.pem is not a file of this project",
        ),
    ],
)
def test_any_other_chmod_needs_its_file(adapted, command, learned, error, files, expected):
    assert adapted(command, learned, error, files) == expected


@pytest.mark.parametrize(
    ("name", "files", "expected"),
    [
        ("app.yml", {"defaults.yml": ""}, "try: cp defaults.yml app.yml"),
        ("app.yml", {"app.sample.yml": ""}, "try: cp app.sample.yml app.yml"),
        ("etc/db.json", {"etc/db.json.dist": ""}, "try: cp etc/db.json.dist etc/db.json"),
        ("db.yml", {"defaults.yml": ""}, "silence: there is no sample of db.yml here"),
        ("app.yml", {"defaults.yml": "", "app.yml": ""}, "silence: app.yml exists already"),
        ("../app.yml", {"defaults.yml": ""}, "silence: ../app.yml is not a file of this project"),
    ],
)
def test_a_copy_needs_a_sample_of_the_file_that_is_missing(adapted, name, files, expected):
    assert adapted("cp defaults.yml app.yml", absent("app.yml"), absent(name), files) == expected


def test_a_missing_module_is_copied_from_its_sample(adapted):
    result = adapted("cp a.py.dist a.py", "No module named 'a'", "No module named 'app.b'", {"app/b.py.example": ""})
    assert result == "try: cp app/b.py.example app/b.py"


@pytest.mark.parametrize(
    ("command", "files", "expected"),
    [
        ("cp hooks/pre bin", {"hooks/pre": "", "bin/": ""}, "try: cp hooks/pre bin"),
        ("cp hooks/pre bin", {"hooks/pre": "", "bin/pre": ""}, "silence: bin/pre exists already"),
        ("cp hooks/pre bin", {}, "silence: there is no hooks/pre here"),
        ("cp hooks/* bin", {}, "show: cp hooks/* bin"),
        ("ln -s ../hooks/pre bin/pre", {"hooks/pre": ""}, "try: ln -s ../hooks/pre bin/pre"),
        ("touch tmp/restart", {}, "hint: there is no folder for tmp/restart here"),
    ],
)
def test_a_file_that_the_error_does_not_name_is_checked_all_the_same(adapted, command, files, expected):
    result = adapted(command, "the hook did not run", None, files, same_project="touch" not in command)
    assert result == expected


@pytest.mark.parametrize(
    ("name", "files", "expected"),
    [
        ("web/local.ini", {"web/": ""}, "try: touch web/local.ini"),
        ("users.csv", {}, "hint: an empty local.ini was enough there, which says nothing of users.csv"),
        ("local.ini", {"local.ini": ""}, "silence: local.ini exists already"),
        ("local.ini", {"etc/local.ini": ""}, "silence: local.ini is not missing: it is at etc/local.ini"),
    ],
)
def test_touch_makes_only_a_file_of_the_same_name(adapted, name, files, expected):
    assert adapted("touch local.ini", absent("local.ini"), absent(name), files) == expected


@pytest.mark.parametrize(
    ("error", "files", "expected"),
    [
        (absent("logs/b.txt", "open(path, 'w')"), {}, "try: mkdir logs"),
        (absent("var/logs/b.txt", "path.write_text(a)"), {}, "try: mkdir -p var/logs"),
        (absent("logs/b.txt", "keep(path)"), {}, "show: mkdir logs"),
        (absent("logs/b.txt", "keep(path)"), {"b.txt": ""}, "silence: b.txt is not missing"),
        (absent("out/saved.txt", "open('out/saved.txt')"), {}, "silence: out/saved.txt is being read"),
        (absent("out/a.txt", "open(path, 'w')"), {"out/": ""}, "silence: out exists already"),
        (absent("ouptut/a.txt", "open(path, 'w')"), {"output/": ""}, "silence: ouptut looks like a misspelling"),
        (absent("/var/a.txt", "open(path, 'w')"), {}, "hint: /var/a.txt is outside this project"),
        ("fatal error: out/a.h: No such file or directory", {}, "silence: this error names no missing folder"),
    ],
)
def test_mkdir_makes_the_folder_of_a_file_that_is_written(adapted, error, files, expected):
    assert adapted("mkdir out", absent("out/a.txt", "open(path, 'w')"), error, files).startswith(expected)


def test_mkdir_makes_a_folder_that_is_named_by_itself(adapted):
    assert adapted("mkdir out", absent("out"), absent("cache", "os.chdir(a)")) == "try: mkdir cache"


def test_a_folder_that_only_the_code_names_must_be_named_here_too(adapted):
    learned = Error("unable to open database file", source="connect('data/a.db')")
    assert adapted("mkdir data", learned, learned._replace(source="connect('var/a.db')")).startswith("hint: ")
    assert adapted("mkdir data", learned, learned._replace(source="connect('data/b.db')")) == "try: mkdir data"


LOCKED = "fatal: Unable to create './.git/index.lock': File exists."


@pytest.mark.parametrize(
    ("command", "error", "files", "expected"),
    [
        ("rm .git/index.lock", LOCKED, {".git/index.lock": ""}, "show: rm .git/index.lock"),
        ("rm .git/index.lock", LOCKED, {}, "hint: there is no .git/index.lock here"),
        ("rm .git/index.lock", LOCKED.replace("index", "HEAD"), {}, "hint: it removes .git/index.lock"),
        ("rm -rf cache && git gc", LOCKED, {}, "show: rm -rf cache && git gc"),
        ("rm -rf gen", LOCKED, {"gen/a.py": ""}, "hint: gen holds code of this project"),
        ("rm -f *.lock", LOCKED, {}, "show: rm -f *.lock"),
        ("rm -r ../bin", LOCKED, {}, "show: rm -r ../bin"),
    ],
)
def test_rm_never_takes_a_name_from_the_error(adapted, command, error, files, expected):
    assert adapted(command, LOCKED, error, files).startswith(expected)


def test_a_command_that_was_learned_higher_up_runs_there(adapted):
    result = adapted("rm .git/index.lock", LOCKED, None, {".git/index.lock": "", "web/": ""}, folder="web")
    assert result == "show: (cd .. && rm .git/index.lock)"


def test_a_full_path_into_the_other_project_becomes_one_into_this(adapted, tmp_path):
    result = adapted(f"rm {tmp_path}/elsewhere/.git/index.lock", LOCKED, None, {".git/index.lock": ""})
    assert result == f"show: rm {tmp_path}/shop/.git/index.lock"


def test_a_root_that_needs_quoting_is_not_written_into_a_command(tmp_path):
    (tmp_path / "a b").mkdir()
    situation = situation_in(tmp_path / "a b", LOCKED, None, {}, commands=("rm /srv/blog/lock",))
    situation.fix = situation.fix._replace(project_path="/srv/blog")
    assert outcome_of(lambda: adapt(situation)) == "hint: it names /srv/blog, which is another project"


def test_chmod_does_not_follow_a_link_out_of_the_project(adapted, tmp_path):
    (tmp_path / "shop").mkdir()
    (tmp_path / "outside.sh").write_text(SCRIPT)
    (tmp_path / "shop/a.sh").symlink_to(tmp_path / "outside.sh")
    assert adapted("chmod +x a.sh", denied("./a.sh")) == "silence: a.sh leads out of this project"


def test_a_path_is_not_filled_in_after_a_cd_out_of_the_project(adapted):
    result = adapted("cd ../bin && chmod +x a.sh", denied("./a.sh"), None, {"a.sh": SCRIPT})
    assert result == "hint: it runs outside this project"


@pytest.mark.parametrize("name", ["a" * 300 + "/b.yml", "a\0b.yml"])
def test_a_name_that_no_file_can_have_is_silence(adapted, name):
    assert adapted("cp a.dist a.yml", absent("a.yml"), absent(name)).startswith("silence: ")
