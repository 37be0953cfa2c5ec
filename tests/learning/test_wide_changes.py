"""A fix among more changed files than a pass can examine."""

import textwrap

import pytest

from edit_cases import edits_between
from epl_run import redact
from epl_run.changes import git
from epl_run.changes.edits import changes_only_blanks
from epl_run.changes.snapshot import Snapshots
from epl_run.learning import attribution, flakes, mistakes, settling, shortlist
from epl_run.learning.fixes import fix_from
from epl_run.learning.timeline import Timeline
from epl_run.model import Error, Run
from epl_run.project import Project
from epl_run.store.cycles import Cycle
from epl_run.syntax import comments
from support import BROKEN, MENDED, fake_secret

FILLER = "".join(f"def helper_{n}(rows):\n    return [row for row in rows if row != '{n}']\n\n" for n in range(150))
LIBRARY = {f"lib/m{number}.py": f"NUMBER = {number}\n{FILLER}" for number in range(60)}
NO_JSON = Error("NameError: name 'json' is not defined", file="app.py", line=2, source="json.dumps(orders)")
VAGUE = Error("error: the build failed")
TEST = "from cart import total\n\ndef test_total():\n    assert total(1) == 2\n"
SHOP = {
    "test_cart.py": TEST,
    "cart.py": "from tax import rate\n\ndef total(n):\n    return n * rate()\n",
    "tax.py": "def rate():\n    return 1\n",
}
WRONG_TOTAL = Error(
    "assert 1 == 2", category="test", file="test_cart.py", line=4, source="assert total(1) == 2", test="test_total"
)._replace(context="def test_total():\n    assert total(1) == 2")
RIGHT_RATE = {"tax.py": "def rate():\n    return 2\n"}


def in_each(rewrite, files=LIBRARY):
    return {path: rewrite(text) for path, text in files.items()}


SAME_LINE = in_each(lambda text: f"{text}AUDITED = True\n")
OWN_LINES = in_each(lambda text: f"{text}SEEN_{text.split()[2]} = True\n")
REFORMATTED = in_each(lambda text: text.replace("    ", "  ").replace("'", '"'))
COMMENTED = in_each(lambda text: f"# Checked\n{text}")
WIDE_CHANGES = {
    "the same line": SAME_LINE,
    "a line of its own": OWN_LINES,
    "a rename": in_each(lambda text: text.replace("rows", "items")),
    "a formatter": REFORMATTED,
    "new files": {f"new/{path}": text * 2 for path, text in LIBRARY.items()},
    "deleted files": dict.fromkeys(LIBRARY),
}
every_wide_change = pytest.mark.parametrize("wide", WIDE_CHANGES.values(), ids=WIDE_CHANGES)


@pytest.fixture
def cycle(sandbox, monkeypatch):
    """Return the timeline of an error that lasts until the last of the steps. A step is files, or a shell script."""
    monkeypatch.setenv("EPL_HOME", str(sandbox.store))

    def timeline(error, files, *steps, typed=()):
        folder = sandbox.project(files=LIBRARY | files, git=True)
        reader = Snapshots(Project(str(folder.path)), str(sandbox.folder / "unused"), [])
        snapshots = [reader.take(None)]
        for step in steps:
            step(folder) if callable(step) else folder.write(step)
            snapshots.append(reader.take(snapshots[-1]))
        run = Run(("make",), str(folder.path), started=100, exit_code=1, errors=(error,))
        runs = [run._replace(started_ns=snapshot.taken_ns + 10**12) for snapshot in snapshots]
        runs[-1] = runs[-1]._replace(exit_code=0, errors=(), started=200)
        return Timeline(reader, snapshots, runs, typed_commands=lambda start, stop: list(typed) * (stop > 100))

    return timeline


@pytest.fixture
def work(monkeypatch):
    """The texts that were masked and parsed, and the blobs that were read."""
    done = {"mask": [], "code_of": [], "contents": []}

    def count(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, **more: done[name].append(given) or real(*given, **more))

    for module, name in ((redact, "mask"), (comments, "code_of"), (git, "contents")):
        count(module, name)
    return done


def fix_of(timeline):
    (lesson,) = attribution.lessons(timeline)
    mistakes.severity_by_rework(timeline, [lesson])
    return fix_from(lesson, timeline)


def library_texts_masked(work):
    return [text for (text,) in work["mask"] if "helper_1(" in text]


@every_wide_change
def test_the_fix_at_the_errors_line_is_learned_and_no_other_file_is_masked(cycle, work, wide):
    fix = fix_of(cycle(NO_JSON, {"app.py": BROKEN}, {"app.py": MENDED} | wide))
    assert (fix.files, fix.summary) == (("app.py",), "Add an import of json to app.py")
    assert fix.notes == ("More changed in that cycle than was stored.",)
    assert library_texts_masked(work) == []
    assert sum(len("".join(lines)) for lines, _ in work["code_of"]) <= shortlist.MAX_BYTES_EXAMINED + 1000


@every_wide_change
def test_a_fix_two_calls_away_from_a_failed_test_is_learned(cycle, wide):
    assert fix_of(cycle(WRONG_TOTAL, SHOP, RIGHT_RATE | wide)).files == ("tax.py",)


@every_wide_change
def test_a_fix_in_a_file_that_only_defines_the_errors_name_is_learned(cycle, wide):
    error = Error("undefined reference to 'discount'", category="build")
    timeline = cycle(error, {"z.c": "int x;\n"}, {"z.c": "int x;\nint discount(void) {\n  return 1;\n}\n"} | wide)
    assert fix_of(timeline).files == ("z.c",)


def test_the_other_half_of_a_fix_is_found_through_the_first(cycle):
    error = Error("error: too few arguments", category="build", file="a.c", line=1, source="int n = f();")
    after = {"a.c": "int n = f(limit());\n", "z.c": "int limit(void) {\n  return 1;\n}\n"}
    fix = fix_of(cycle(error, {"a.c": "int n = f();\n", "z.c": ""}, after | OWN_LINES))
    assert "+int limit(void)" in fix.diff


def test_the_errors_own_files_are_examined_however_little_room_there_is(cycle, monkeypatch):
    monkeypatch.setattr(shortlist, "MIN_FILES_EXAMINED", 0)
    monkeypatch.setattr(shortlist, "MAX_FILES_EXAMINED", 0)
    assert "+import json" in fix_of(cycle(NO_JSON, {"app.py": BROKEN}, {"app.py": MENDED} | SAME_LINE)).diff


def test_a_fix_is_found_below_hundreds_of_lines_that_were_indented_anew(cycle):
    before = f"{FILLER * 4}def price(n):\n    return n / 0\n"
    line = before.count("\n")
    error = Error("ZeroDivisionError: division by zero", file="app.py", line=line, source="return n / 0")
    fix = fix_of(cycle(error, {"app.py": before}, {"app.py": before.replace("    ", "  ").replace("/ 0", "/ 2")}))
    assert "+  return n / 2" in fix.diff
    assert fix.diff.count("\n+ ") == 1


def test_an_edit_is_not_credited_while_an_unexamined_file_may_be_the_fix(cycle):
    timeline = cycle(VAGUE, {"setup.cfg": "a = 1\n"}, {"setup.cfg": "a = 2\n"} | OWN_LINES, typed=["./tidy"])
    assert fix_of(timeline) is None


def test_a_print_beside_the_error_is_not_credited_for_being_all_that_was_examined(cycle):
    error = Error("ValueError: bad", file="app.py", line=2, source="check()")
    before = "def main():\n    check()\n"
    assert fix_of(cycle(error, {"app.py": before}, {"app.py": f"{before}    print(1)\n"} | OWN_LINES)) is None


def test_an_attempt_that_failed_is_not_credited_when_a_wide_change_follows(cycle):
    assert fix_of(cycle(NO_JSON, {"app.py": BROKEN}, {"app.py": MENDED}, OWN_LINES)) is None


LOADS_IT_ALL = SHOP | {"tax.py": "".join(f"import lib.m{number}\n" for number in range(60)) + SHOP["tax.py"]}


def test_a_fix_that_the_test_plainly_calls_is_learned_though_it_loads_unexamined_files(cycle):
    mended = {"tax.py": LOADS_IT_ALL["tax.py"].replace("return 1", "return 2")}
    assert fix_of(cycle(WRONG_TOTAL, LOADS_IT_ALL, mended | OWN_LINES)).files == ("tax.py",)


def test_another_edit_is_not_credited_if_the_test_loads_unexamined_files(cycle):
    before = LOADS_IT_ALL | {"setup.cfg": "a = 1\n"}
    assert fix_of(cycle(WRONG_TOTAL, before, {"setup.cfg": "a = 2\n"} | OWN_LINES)) is None


@pytest.mark.parametrize("wide", [REFORMATTED, COMMENTED], ids=["layout", "comment"])
def test_files_whose_code_is_unchanged_cast_no_doubt(cycle, wide):
    fix = fix_of(cycle(VAGUE._replace(category="build"), {"setup.cfg": "a = 1\n"}, {"setup.cfg": "a = 2\n"} | wide))
    assert fix.files == ("setup.cfg",)


def test_new_comments_cast_doubt_on_the_fix_of_a_lint_error(cycle):
    error = VAGUE._replace(category="lint")
    assert fix_of(cycle(error, {"setup.cfg": "a = 1\n"}, {"setup.cfg": "a = 2\n"} | COMMENTED)) is None


def test_files_that_were_changed_alike_are_in_a_fix_if_their_example_is(cycle):
    assert set(fix_of(cycle(VAGUE._replace(category="lint"), {}, REFORMATTED)).files) == LIBRARY.keys()


def test_a_new_flag_is_no_guess_to_make_while_files_are_unexamined(cycle):
    timeline = cycle(VAGUE, {}, OWN_LINES)
    timeline.runs[-1] = timeline.runs[-1]._replace(command=("make", "CC=clang"))
    assert fix_of(timeline) is None


def test_a_namesake_in_a_file_that_is_never_loaded_is_no_part_of_the_fix(cycle):
    namesake = {"lib/codec.py": "def dumps(value):\n    return 1\n"}
    after = {"app.py": MENDED, "lib/codec.py": "def dumps(value):\n    return 2\n"}
    assert fix_of(cycle(NO_JSON, {"app.py": BROKEN} | namesake, after | OWN_LINES)).files == ("app.py",)


def test_the_callers_of_a_changed_signature_go_with_it(cycle):
    error = Error("error: too many arguments", category="build", file="a.c", line=1)
    before = {"a.c": "int price(int n) {\n}\n", "z.c": "x[0] = price(1);\n"}
    after = {"a.c": "int price(int n, int m) {\n}\n", "z.c": "x[0] = price(1, 2);\n"}
    assert "price(1, 2)" in fix_of(cycle(error, before, after | OWN_LINES)).diff


def test_a_wide_change_before_the_last_failure_casts_no_doubt(cycle):
    fix = fix_of(cycle(VAGUE, {"tax.py": SHOP["tax.py"]}, OWN_LINES, RIGHT_RATE))
    assert fix.files == ("tax.py",)


def test_a_command_that_the_error_names_is_learned(cycle):
    error = Error("ModuleNotFoundError: No module named 'yaml'", category="environment")
    fix = fix_of(cycle(error, {}, OWN_LINES, typed=["pip install pyyaml"]))
    assert (fix.commands, fix.files) == (("pip install pyyaml",), ())


def test_a_pass_after_unexamined_changes_is_no_flake(cycle):
    timeline = cycle(VAGUE, {}, COMMENTED)
    (lesson,) = attribution.lessons(timeline)
    unexamined = [edit for edit in lesson.all_edits if edit.of_file]
    assert unexamined
    assert not flakes.went_away_by_itself(timeline, lesson._replace(edits=[], all_edits=unexamined))


def test_a_rewritten_file_is_a_small_share_of_a_wide_change(cycle):
    old = "".join(f"step_{number}()\n" for number in range(30))
    error = NO_JSON._replace(line=1)
    timeline = cycle(error, {"app.py": old}, {"app.py": "import json\n"} | OWN_LINES)
    assert mistakes.severity_by_rework(timeline, attribution.lessons(timeline)) == "minor"


def pull(theirs, mine=None):
    def step(folder):
        folder.write(theirs)
        folder.sh("git add -A; git branch theirs $(git commit-tree $(git write-tree) -p HEAD -m Theirs)")
        folder.sh("git read-tree -u --reset HEAD; git pull -q --ff-only . theirs")
        folder.write(mine or {})

    return step


def test_a_wide_pull_that_mends_the_error_is_learned_as_a_pull(cycle):
    fix = fix_of(cycle(VAGUE, {"setup.cfg": "a = 1\n"}, pull({"setup.cfg": "a = 2\n"} | OWN_LINES)))
    assert (fix.kind, fix.commands) == ("history", ("git pull",))


def test_a_pull_is_not_credited_while_the_persons_own_files_are_unexamined(cycle):
    assert fix_of(cycle(VAGUE, {"setup.cfg": "a = 1\n"}, pull({"setup.cfg": "a = 2\n"}, OWN_LINES))) is None


NO_COST = Error("NameError: name 'cost' is not defined", file="app.py", line=1, source="cost()")
CALLERS = {"app.py": "cost()\n"} | in_each(lambda text: f"{text}cost()\n")
RENAMED = in_each(lambda text: text.replace("cost()", "price()"), CALLERS)
# With no imports to go by, any of the files may matter.
NO_COST_IN_A_BUILD = NO_COST._replace(category="build")


def test_a_fix_that_is_itself_wide_keeps_one_files_lines_and_names_the_rest(cycle, work):
    fix = fix_of(cycle(NO_COST_IN_A_BUILD, CALLERS, RENAMED))
    assert set(fix.files) == CALLERS.keys()
    assert fix.diff.count("diff --git") == 1
    assert fix.notes[0].startswith("Known by name only: lib/m0.py")
    assert library_texts_masked(work) == []


def test_a_file_that_there_was_no_room_to_search_may_still_be_a_part(cycle, monkeypatch):
    monkeypatch.setattr(shortlist, "MAX_BYTES_SEARCHED_FOR_NAMES", 20)
    caller = {"z.py": "total = cost() + cost()\n"}
    after = {"app.py": "price()\n", "z.py": "total = price() + price()\n"}
    assert fix_of(cycle(NO_COST, {"app.py": "cost()\n"} | caller, after | OWN_LINES)).files == ("app.py", "z.py")


def test_a_wide_fix_that_one_cycle_has_stored_is_known_to_another(cycle, work):
    (lesson,) = attribution.lessons(cycle(NO_COST_IN_A_BUILD, CALLERS, RENAMED))
    told = settling.with_lessons_settled(Cycle("id", "name", "/", (), None), [lesson])
    assert settling.still_to_store(told, lesson._replace(error=WRONG_TOTAL)) is None
    assert library_texts_masked(work) == []


def test_a_wide_attempt_that_was_taken_back_is_told_without_masking_it_all(cycle, work):
    some = dict(list(OWN_LINES.items())[:20])
    fix = fix_of(cycle(NO_JSON, {"app.py": BROKEN}, some, LIBRARY | {"app.py": MENDED}))
    assert fix.tried
    assert len(library_texts_masked(work)) == 2


def test_failed_attempts_do_not_read_or_parse_a_file_again(cycle, work):
    attempts = [{"app.py": f"{BROKEN}tries = {number}\n"} for number in range(4)]
    fix_of(cycle(NO_JSON, {"app.py": BROKEN}, dict(list(OWN_LINES.items())[:5]), *attempts, {"app.py": MENDED}))
    assert sum(len(blob_ids) for _, blob_ids in work["contents"]) == 6
    assert len([path for _, path in work["code_of"] if path.startswith("lib/")]) == 10


def test_a_few_files_are_all_in_the_full_diff(cycle):
    fix = fix_of(cycle(NO_JSON, {"app.py": BROKEN}, dict(list(OWN_LINES.items())[:5]) | {"app.py": MENDED}))
    assert (fix.full_diff.count("diff --git"), fix.notes) == (6, ())


def test_edits_are_judged_unmasked_and_no_secret_reaches_a_pattern(sandbox):
    token, body = fake_secret("ghp_"), fake_secret("", 64)
    header = "-----BEGIN RSA " + "PRIVATE KEY-----"
    key = f'# A key of the shop, which a few of its lines would not show.\nKEY = """{header}\n' + f"{body}\n" * 12
    broken = f'{key}-----END RSA"""\n{FILLER}output = json\n'
    folder = sandbox.project(files=LIBRARY | {"app.py": broken, "other.py": "a = 1\n"}, git=True)
    folder.fails("python", "app.py")
    folder.write({"other.py": f"a = '{token}'\n", "app.py": broken.replace(f"{body}\n-", f"{body[::-1]}\n-")})
    folder.fails("python", "app.py")
    mended = broken.replace("output = json", f"import json\noutput = json, '{token}'")
    folder.write(SAME_LINE | {"other.py": "a = 1\n", "app.py": mended})
    folder.passes("python", "app.py")

    fix = sandbox.only_fix()
    assert redact.MASK in fix["diff"]
    assert any(redact.MASK in attempt for attempt in fix["tried"])
    assert sandbox.files_holding(token) == sandbox.files_holding(body[::-1]) == []


def test_a_fix_with_files_known_by_name_stays_so_when_minimized(sandbox):
    callers = in_each(lambda text: f"def price():\n    pass\n{text}", CALLERS)
    folder = sandbox.project(files=callers, git=True)
    folder.cycle(("python", "app.py"), in_each(lambda text: text.replace("cost()", "price()"), callers))
    assert folder.epl("minimize").returncode == 0
    fix = sandbox.only_fix()
    assert {"app.py", "lib/m30.py"} <= set(fix["files"])
    assert fix["notes"][0].startswith("Known by name only")


def test_a_file_that_is_indented_anew_is_no_part_of_the_fix(sandbox):
    methods = [f"def step_{n}(self):\n    self.json_{n % 2} = 1\n    return self\n" for n in range(4)]
    nested = "".join(f"class Shop{n}:\n" + textwrap.indent("".join(methods), "    ") for n in range(6))
    flat = "".join(methods[::-1]) * 3
    files = {"app.py": f"import shapes\n{BROKEN}", "shapes.py": nested + flat}
    project = sandbox.project(files=files, git=True)
    mended = {"app.py": f"import shapes\n{MENDED}", "shapes.py": files["shapes.py"].replace("    ", "  ")}
    changes = edits_between({"shapes.py": files["shapes.py"]}, {"shapes.py": mended["shapes.py"]})
    assert all(map(changes_only_blanks, changes))
    project.cycle(("python", "app.py"), mended)
    assert sandbox.only_fix()["files"] == ["app.py"]
