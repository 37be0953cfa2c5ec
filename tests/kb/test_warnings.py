"""The warnings of real compilers become entries, and those of recorded runs of mypy and pylint."""

import json
import shutil
import sys

import pytest

from support import REPOSITORY, fake_secret

needs_clang = pytest.mark.skipif(not shutil.which("clang"), reason="clang is not installed")
needs_tidy = pytest.mark.skipif(not shutil.which("clang-tidy"), reason="clang-tidy is not installed")
needs_clippy = pytest.mark.skipif(not shutil.which("cargo-clippy"), reason="clippy is not installed")

MAKEFILE = "CFLAGS = -Wall -Wextra $(MORE)\nall: a.o b.o c.o\nclean:\n\trm -f *.o\n"
LOOP = """int sum_{0}(const int *prices, unsigned count)
{{
    int total = 0;
    int i;
    for (i = 0; i < count; i++)
        total += prices[i];
    return total;
}}
"""
SHOP = {"Makefile": MAKEFILE} | {f"{name}.c": LOOP.format(name) for name in "abc"}
CRATE = '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n'


def entries(sandbox):
    return sorted(sandbox.ask("kb", "query"), key=lambda entry: entry["id"])


def only_entry(sandbox):
    (entry,) = entries(sandbox)
    return entry


def edit(project, file, old, new):
    assert old in project.read(file)
    project.write({file: project.read(file).replace(old, new)})


def is_read(project, *command):
    """Return whether epl reads the findings of this run."""
    script = "from epl_run.cli import main; main()"
    done = project.call([sys.executable, "-X", "importtime", "-c", script, "run", "--", *command])
    return "epl_run.pipeline.findings" in done.stderr


def recorded(tool, name):
    cases = json.loads((REPOSITORY / f"tests/fixtures/findings/{tool}.json").read_text())["cases"]
    return next(case for case in cases if case["name"] == name)


@pytest.fixture
def built(sandbox):
    project = sandbox.project(files=SHOP)
    assert "epl: new antipattern KB-001: Comparison of signed and unsigned integers." in project.passes("make")
    return project


def test_a_passing_builds_warnings_make_an_entry_and_no_error(sandbox, built):
    entry = only_entry(sandbox)
    assert (entry["class"], entry["language"], entry["occurrence_count"]) == ("type-safety", "c", 3)
    assert entry["tags"] == ["-Wsign-compare", "gcc"]
    assert "`size_t`" in entry["description"]
    assert sandbox.ask("list", "--all") == []
    assert not list(sandbox.store.glob("**/cycles/*"))


def test_warnings_are_not_among_the_errors_of_a_failed_build(sandbox):
    project = sandbox.project(files=SHOP | {"Makefile": MAKEFILE.replace("c.o", "c.o d.o"), "d.c": "int d = totl;\n"})
    assert "new antipattern" in project.fails("make")
    assert [error["file"] for error in project.ask("last")["errors"]] == ["d.c"]


def test_incremental_and_full_builds_count_nothing_again(sandbox, built):
    before = entries(sandbox)
    edit(built, "a.c", "int sum_a", "/* Sums. */\nint sum_a")
    for command in (("make",), ("make",), ("make", "clean"), ("make", "all"), ("make", "-B", "-j2")):
        assert "epl:" not in built.passes(*command)
    assert entries(sandbox) == before


@pytest.mark.parametrize(
    "command", [("gcc", "-Wall", "-Wextra", "-c", "b.c"), ("ruff", "check", "--no-cache", "--exit-zero", ".")]
)
def test_an_edit_that_was_not_compiled_is_no_fix(command, sandbox, built):
    edit(built, "a.c", "i++", "++i")
    built.write({"tool.py": "import os\n"})
    built.passes(*command)
    built.passes("make", "-B")
    assert (only_entry(sandbox)["occurrence_count"], only_entry(sandbox)["example_after"]) == (3, None)


def test_an_edit_of_a_header_that_make_ignores_is_no_fix(sandbox):
    headers = {f"{name}.h": LOOP.format(name) for name in "abc"}
    project = sandbox.project(files=SHOP | headers | {f"{name}.c": f'#include "{name}.h"\n' for name in "abc"})
    project.passes("make")
    edit(project, "a.h", "i++", "++i")
    project.passes("make")
    assert only_entry(sandbox)["example_after"] is None


def test_an_edit_that_does_not_compile_is_no_fix(sandbox, built):
    edit(built, "a.c", "i < count", "i < cuont")
    edit(built, "b.c", "int sum_b", "int spare(int unused) { return 0; }\nint sum_b")
    built.fails("make", "-k")
    edit(built, "a.c", "cuont", "count")
    built.passes("make")
    assert (only_entry(sandbox)["occurrence_count"], only_entry(sandbox)["example_after"]) == (3, None)


def test_the_first_fix_is_the_example_though_quiet_builds_came_between(sandbox, built):
    built.passes("make")
    edit(built, "b.c", "i < count", "i < (int)count")
    assert built.passes("make") == ""
    entry = only_entry(sandbox)
    assert entry["example_before"] == "for (i = 0; i < count; i++)"
    assert entry["example_after"] == "for (i = 0; i < (int)count; i++)"
    built.write({"b.c": SHOP["b.c"]})
    assert "antipattern KB-001 again" in built.passes("make")
    assert only_entry(sandbox)["occurrence_count"] == 4


def test_a_fix_on_another_line_is_shown_with_the_line_that_was_warned_of(sandbox, built):
    edit(built, "a.c", "int i;", "unsigned i;")
    built.passes("make")
    assert only_entry(sandbox)["example_after"] == "unsigned i;\nfor (i = 0; i < count; i++)"


def test_a_change_nearby_that_has_nothing_to_do_with_the_line_is_no_example(sandbox):
    far_apart = {name: text.replace("{\n", "{\n" + "\n" * 6) for name, text in SHOP.items()}
    project = sandbox.project(files=far_apart)
    project.passes("make")
    edit(project, "a.c", "unsigned count", "int count")
    edit(project, "a.c", "total = 0", "total = 1")
    project.passes("make")
    assert only_entry(sandbox)["example_after"] is None


def test_a_fix_in_a_long_file_gives_an_example(sandbox):
    filler = [f"int price_{number};\n" for number in range(22_000)]
    project = sandbox.project(files=SHOP | {"a.c": "".join([*filler[:11_000], SHOP["a.c"], *filler[11_000:]])})
    project.passes("make")
    edit(project, "a.c", "i < count", "i < (int)count")
    project.passes("make")
    assert only_entry(sandbox)["example_after"] == "for (i = 0; i < (int)count; i++)"


def test_a_pragma_is_no_example(sandbox, built):
    edit(built, "a.c", "    for", '#pragma GCC diagnostic ignored "-Wsign-compare"\n    for')
    assert "warning" not in built.passes("make")
    assert only_entry(sandbox)["example_after"] is None


def test_werror_counts_the_same_findings_and_its_cycle_gives_the_example(sandbox, built):
    command = ("make", "-B", "-k", "MORE=-Werror")
    built.fails(*command)
    for name in "abc":
        edit(built, f"{name}.c", "int i;", "unsigned i;")
    built.passes(*command)
    entry = only_entry(sandbox)
    assert entry["occurrence_count"] == 3 and entry["example_after"].startswith("unsigned i;")


def test_a_header_counts_once_however_many_files_include_it(sandbox):
    sources = {f"{name}.c": '#include "sum.h"\n' for name in "abc"}
    project = sandbox.project(files=SHOP | sources | {"sum.h": LOOP.format("h")})
    assert project.passes("make").count("[-Wsign-compare]") == 3
    assert entries(sandbox) == []


def test_a_header_of_cpp_counts_with_its_sources(sandbox):
    files = {"sum.h": f"namespace shop {{\n{LOOP.format('h')}}}\n", "b.hxx": LOOP.format("b")}
    files["a.cpp"] = '#include "sum.h"\n#include "b.hxx"\n' + LOOP.format("a")
    sandbox.project(files=files).passes("g++", "-Wall", "-c", "a.cpp")
    assert (only_entry(sandbox)["language"], only_entry(sandbox)["occurrence_count"]) == ("c++", 3)


@pytest.mark.parametrize(
    ("folder", "more", "head"),
    [
        ("vendor/list", {}, ""),
        ("libs/list", {"libs/list/.git": "gitdir: ../../.git/modules/list\n"}, ""),
        ("out/gen", {"out/CMakeCache.txt": ""}, ""),
        ("src", {}, "/* Generated by Cython 3.0.11 */\n"),
        ("../beside", {}, ""),
    ],
)
def test_other_peoples_code_is_no_habit(folder, more, head, sandbox):
    sources = {f"{folder}/{name}.c": head + LOOP.format(name) for name in "abc"}
    project = sandbox.project(files=SHOP | sources | more)
    assert "[-Wsign-compare]" in project.passes("gcc", "-Wextra", "-c", *sources)
    assert entries(sandbox) == []


@needs_clang
def test_clang_is_a_second_source_for_gccs_findings_and_counts_nothing_again(sandbox, built):
    built.passes("make", "-B", "CC=clang")
    entry = only_entry(sandbox)
    assert (entry["also_from"], entry["confidence"], entry["occurrence_count"]) == (["clang"], "high", 3)


@needs_clang
def test_a_second_source_is_remembered_until_there_is_an_entry(sandbox):
    project = sandbox.project(files=SHOP)
    project.passes("sh", "-c", "clang -Wextra -c a.c; gcc -Wextra -c a.c")
    project.passes("make", "-B")
    assert (only_entry(sandbox)["also_from"], only_entry(sandbox)["occurrence_count"]) == (["clang"], 3)


@needs_tidy
def test_findings_that_the_run_itself_mends_are_not_put_on_the_wrong_lines(sandbox):
    project = sandbox.project(files={f"{name}.cpp": "int *none() { return 0; }\n" for name in "abc"})
    command = ("clang-tidy", "--checks=modernize-use-nullptr", "a.cpp", "b.cpp", "c.cpp")
    project.copy("mended").passes(*command, "--fix", "--")
    assert entries(sandbox) == []
    project.passes(*command, "--")
    assert (only_entry(sandbox)["source"], only_entry(sandbox)["language"]) == ("clang-tidy", "c++")


def test_findings_in_files_that_were_saved_meanwhile_count_at_the_next_run(sandbox):
    project = sandbox.project(files=SHOP)
    command = ("sh", "-c", "make -B; [ -e done ] || touch done *.c")
    assert "epl:" not in project.passes(*command)
    assert "new antipattern" in project.passes(*command)


def test_a_run_that_can_add_nothing_is_not_read(sandbox, built):
    assert not is_read(built, "make")
    assert not is_read(built, "make", "-B")
    edit(built, "a.c", "int sum_a", "/* Sums. */\nint sum_a")
    assert not is_read(built, "make")
    assert not is_read(built, "make")
    edit(built, "a.c", "/* Sums. */", LOOP.format("more"))
    assert is_read(built, "make")
    assert only_entry(sandbox)["occurrence_count"] == 4
    assert not is_read(built, "make", "-B")


def test_a_plain_compile_error_is_not_read_for_findings(sandbox):
    assert not is_read(sandbox.project(files={"a.c": "int a = totl;\n"}), "gcc", "-Wall", "-c", "a.c")


def test_a_name_in_a_message_does_not_choose_the_class_and_a_secret_is_not_kept(sandbox):
    secret = fake_secret("ghp_")
    source = f'const char *token = "{secret}";\nvoid log_in(int n) {{ char password[n]; password[0] = 0; }}\n'
    project = sandbox.project(files={f"{name}.c": source for name in "abc"})
    project.passes("gcc", "-Wvla", "-c", "a.c", "b.c", "c.c")
    assert only_entry(sandbox)["class"] == "architecture"
    assert only_entry(sandbox)["description"].endswith("See `-Wvla` in gcc's manual.")
    assert sandbox.files_holding(secret) == []


@needs_clippy
@pytest.mark.parametrize("strictness", [(), ("--", "-D", "warnings")])
def test_twelve_findings_of_clippy(strictness, sandbox):
    function = "pub fn empty_{0}(items: &[u32]) -> bool {{\n    let spare = 1;\n    return items.len() == 0;\n}}\n"
    module = function.format("one") + function.format("two")
    project = sandbox.project(files={"Cargo.toml": CRATE, "src/lib.rs": f"pub mod a;\n{module}", "src/a.rs": module})
    command = ("cargo", "clippy", "--offline", "--all-targets", *strictness)
    assert "new antipattern KB-001 (and 2 more)" in project.run(*command).stderr
    for file in ("src/lib.rs", "src/a.rs"):
        edit(project, file, "items.len() == 0", "items.is_empty()")
    project.run(*command)
    made = {entry["tags"][0]: entry for entry in entries(sandbox)}
    assert {rule: (entry["source"], entry["occurrence_count"]) for rule, entry in made.items()} == {
        "unused_variables": ("rustc", 4),
        "clippy::len_zero": ("clippy", 4),
        "clippy::needless_return": ("clippy", 4),
    }
    assert made["clippy::len_zero"]["example_after"] == "return items.is_empty();"
    assert made["clippy::needless_return"]["example_after"] is None


def test_mypy_gives_an_example_while_other_errors_stand_but_not_from_an_ignore(sandbox):
    source = "import shipping\n\n\ndef total(prices: list[int]) -> int:\n    return str(sum(prices))\n"
    project = sandbox.project(files={f"{name}.py": source for name in "abc"})
    project.fails("mypy", ".")
    edit(project, "a.py", "prices))", "prices))  # type: ignore")
    project.fails("mypy", ".")
    assert only_entry(sandbox)["example_after"] is None
    edit(project, "b.py", "str(sum(prices))", "sum(prices)")
    project.fails("mypy", ".")
    entry = only_entry(sandbox)
    assert (entry["class"], entry["source"], entry["example_after"]) == ("type-safety", "mypy", "return sum(prices)")


def test_pylint_agrees_with_ruff_on_a_rule_that_they_share(sandbox):
    case = recorded("pylint", "exit-zero")
    project = sandbox.project(files=case["files"] | {"../output": case["pipe"]})
    assert "new antipattern KB-001: Use of `eval`." in project.passes("cat", "../output")
    project.fails("ruff", "check", "--no-cache", "--select", "S307")
    entry = only_entry(sandbox)
    assert (entry["source"], entry["also_from"], entry["occurrence_count"]) == ("pylint", ["ruff"], 1)
