"""Which steps of a typed line are noted, given what the shell tells of it."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from epl_run.pipeline import line_notes
from epl_run.pipeline.records import LineFacts


@pytest.fixture
def root(tmp_path):
    (tmp_path / "sub/deep").mkdir(parents=True)
    return tmp_path.resolve()


def facts_at(root, status=0, runs=()):
    return LineFacts(str(root), status, tuple(runs), wrapped=("make", "npm"))


def told(notes, root):
    found = []
    for text, folder in notes:
        place = os.path.relpath(folder, root) if folder else "?"
        found.append(text if place == "." else f"{place}: {text}")
    return found


def before_make(root, line, cwd=".", **facts):
    return told(line_notes.before_run(line, facts_at(root, **facts), ("make",), str(root / cwd)), root)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("cp a b; rm c; make", ["cp a b", "rm c"]),
        ("cp a b && rm c; make", ["cp a b", "rm c"]),
        ("cp a b\nmake", ["cp a b"]),
        ("cp a b &&\n  make # again", ["cp a b"]),
        ("source .venv/bin/activate && time CC=gcc make >log 2>&1", ["source .venv/bin/activate"]),
        ("ls && git status && make", []),
        ("echo 'a; b && c' > f && make", ["echo 'a; b && c' > f"]),
        ('export A="$(dirname "$B"; true)/c" && make -j$(nproc)', ['export A="$(dirname "$B"; true)/c"']),
        (r"find . -exec rm {} \; && make", [r"find . -exec rm {} \;"]),
        ("cat a | sort > b && make", ["cat a | sort > b"]),
        ("{ cp a b; rm c; } && make", ["cp a b", "rm c"]),
        ("cp a b && (make)", ["cp a b"]),
        ("cp a b && yes | make", ["cp a b"]),
        ("make && cp a b", []),
        ("make all | tail; cp a b; make | tail", ["cp a b"]),
        # Which steps ran, and passed?
        ("cp a b || rm c; make", []),
        ("test -f b || cp a b; make", []),
        ("rm c || true; make", ["rm c"]),
        ("false || cp a b && make", ["cp a b"]),
        ("cp a b && rm c; touch d; make", ["touch d"]),
        ("false && cp a b; ls; make", []),
        # In which folder?
        ("(cd sub && rm a) && rm b && make", ["sub: rm a", "rm b"]),
        ("(cd sub; cd deep; rm a); make", ["sub/deep: rm a"]),
        ("(cd $THERE && rm a) && make", ["?: rm a"]),
        ("(cd elsewhere && rm a) && make", ["?: rm a"]),
        ("(cd - && rm a) && make", ["?: rm a"]),
        ("pushd sub && rm a && popd && make", ["?: rm a"]),
        # Not taken apart.
        ("if true; then cp a b; fi; make", []),
        ("cat > a <<END\nrm b\nEND\nmake", []),
        ("cp a b & make", []),
        ("! cp a b && make", []),
        ("((a > 1)) && make", []),
        ("f() { rm a; }; make", []),
        ("cp $(a $(b)) c && make", []),
        ("cp 'a b && make", []),
        ("cp a b; " * 20 + "make", []),
    ],
)
def test_before_a_run(root, line, expected):
    assert before_make(root, line) == expected


def test_a_step_that_failed_is_no_fix(root):
    assert before_make(root, "rm a; cp a b; make", status=1) == ["rm a"]
    assert before_make(root, "cp a b || make", status=1) == []


def test_the_runs_so_far_tell_which_command_is_running(root):
    line = "rm a; make || { cp a b; make; }"
    assert before_make(root, line) == ["rm a"]
    assert before_make(root, line, runs=[("make", 2)]) == ["cp a b"]


def test_a_folder_counts_only_if_the_line_leads_to_where_the_command_ran(root):
    assert before_make(root, "cd sub && rm -rf * && make", cwd="sub") == ["sub: rm -rf *"]
    assert before_make(root, "cd sub && rm -rf * && make", cwd="sub/deep") == ["?: rm -rf *"]


@pytest.mark.parametrize(
    ("line", "runs", "cwd", "expected"),
    [
        ("make || cp a b", [("make", 2)], ".", ["cp a b"]),
        ("make || cp a b", [("make", 0)], ".", []),
        ("make || npm ci", [("make", 2), ("npm", 0)], ".", []),
        ("rm a; make 2>&1 | head; cp a b", [], ".", ["cp a b"]),
        ("(cd sub && make)", [], ".", []),
        ("epl run -- ./check; cp a b", [], ".", ["cp a b"]),
        ("build; cp a b", [("make", 2)], ".", []),
        ("test -f b || cp a b", [], ".", ["test -f b || cp a b"]),
        ("ls; git status", [], ".", []),
        ("cd sub && cd deep && rm a && rm b", [], "sub/deep", ["sub/deep: rm a && rm b"]),
        ("cd sub && rm a || rm b", [], "sub", ["cd sub && rm a || rm b"]),
        ("cd $THERE && rm a", [], "sub", ["cd $THERE && rm a"]),
        ("cd sub && rm a", [], "sub/deep", ["cd sub && rm a"]),
        ("for f in a b; do rm $f; done", [], ".", ["for f in a b; do rm $f; done"]),
        ("for f in a b; do rm $f; make | tail; done", [], ".", []),
        ("cat > a <<END\nb\nEND", [], ".", []),
    ],
)
def test_at_the_prompt(root, line, runs, cwd, expected):
    assert told(line_notes.at_prompt(line, facts_at(root, runs=runs), str(root / cwd)), root) == expected


@given(
    st.lists(st.sampled_from([*"(){};&|<>'\"`$#\\\n ", "&&", "||", "make", "rm a", "cd ", "A=1", "time "])).map("".join)
)
def test_whatever_is_noted_is_a_stretch_of_the_line(line):
    facts = facts_at("/nowhere")
    notes = line_notes.at_prompt(line, facts, "/nowhere") + line_notes.before_run(line, facts, ("make",), "/nowhere")
    assert all(note.text in line for note in notes)
