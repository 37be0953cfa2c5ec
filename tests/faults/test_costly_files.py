"""Small files that would take a parser gigabytes or hours. epl runs under limits here, so a slip harms no machine."""

import json
import re

import pytest

from epl_run.config import config_file
from epl_run.project import Project
from epl_run.records import toml_comments, toml_limits, toml_text
from epl_run.records.plain import Invalid
from epl_run.repair import parsing
from epl_run.repair.command_lines import manifests
from epl_run.store import shared
from epl_run.toolchains.tools import cargo
from support import EPL, REPOSITORY

LIMITED = ("bash", "-c", 'ulimit -v 500000 -t 20; exec "$@"', "bash", EPL)
FAILING = ("sh", "-c", "echo out; echo 'error: the valve is stuck' >&2; exit 7")
PATTERN = 'error_raw_example = "error: the valve is stuck"\n'
FIX = '[[fixes]]\nsummary = "Oil it"\n'


def dotted(parts, part="a", dot="."):
    return dot.join([part] * parts)


LONG_KEY = f"{dotted(40_000)} = 1\n"
JUST_TOO_LONG = toml_limits.MAX_KEY_DEPTH + 1
REFUSED = {
    "bare": f"{dotted(JUST_TOO_LONG)} = 1",
    "quoted": dotted(JUST_TOO_LONG, r'"#\" ="') + " = 1",
    "literal": dotted(JUST_TOO_LONG, "'\\'") + " = 1",
    "empty": dotted(JUST_TOO_LONG, '""') + " = 1",
    "blanks": dotted(JUST_TOO_LONG, dot=" \t. ") + " = 1",
    "digits": f"{dotted(JUST_TOO_LONG, '1')} = 1",
    "unfinished": dotted(JUST_TOO_LONG),
    "header": f"[{dotted(JUST_TOO_LONG)}]",
    "header of a list": f"[[ {dotted(JUST_TOO_LONG)} ]]",
    "inline": f"x = [{{ {dotted(JUST_TOO_LONG)} = 1 }}]",
    "after a comment with quotes": f'# """\n{dotted(JUST_TOO_LONG)} = 1',
    "after strings with quotes": f"x = {{ y = '''a''''', z = \"\"\"\\\\\"\"\"\", {dotted(JUST_TOO_LONG)} = 1 }}",
    "lists in lists": "x = " + "[" * 2000,
    "tables in tables": "x = " + "{a=" * 2000,
    "many tables": "".join(f"k{number}.{dotted(20)} = 1\n" for number in range(1100)),
    "a long number": "x = 0x" + "f" * 5000,
}


@pytest.mark.parametrize("spelling", REFUSED)
def test_costly_toml_is_refused_before_it_is_parsed(spelling):
    with pytest.raises(Invalid, match="the limit of"):
        toml_limits.check_text(REFUSED[spelling])


def test_depth_that_adds_up_is_refused():
    with pytest.raises(Invalid, match="nested deeper"):
        toml_text.parse(f"[{dotted(15)}]\n{dotted(15)} = {{ {dotted(15)} = 1 }}")


@pytest.mark.parametrize("quotes", ['"', "'", '"""', "'''"])
def test_what_strings_and_comments_hold_does_not_count(quotes):
    text = dotted(30_000) + "[{" * 200 + "x" * 2000
    assert toml_text.parse(f"# {text}\nkey = {quotes}{text}{quotes}") == {"key": text}


def test_all_of_epl_parses_toml_in_one_place():
    sources = (REPOSITORY / "epl_run").rglob("*.py")
    parsers = {path.name for path in sources if re.search(r"tomllib\.load|tomlkit\.(parse|load)", path.read_text())}
    assert parsers == {"toml_text.py", "toml_editing.py"}


@pytest.mark.parametrize(
    "costly",
    [f"{dotted(10)} = 1\n", "".join(f"a.k{number} = 1\n" for number in range(400)), f"a = [{'1,' * 31_000}]\n"],
    ids=["a long key", "many dotted keys", "many values"],
)
def test_tomlkit_is_spared_what_would_stall_it(costly):
    text = f"# top\nsize = 1  # beside\n{costly}"
    changed = toml_text.parse(text) | {"size": 2}
    rewritten = toml_text.rewrite(text, changed).decode()
    assert (toml_text.parse(rewritten), toml_comments.find_all(rewritten)) == (changed, ["# top"])


def faults_of(project):
    checks = json.loads(project.call([*LIMITED, "doctor", "--json"]).stdout)["checks"]
    return [check["detail"] for check in checks if not check["ok"]]


SLOW_TO_COMPILE = "[[formats]]\npattern = '(?i)(?P<message>" + "[ -\uffff]" * 10_000 + ")'\n"
COSTLY_FILES = {
    "a key in the config": (".epl/config.toml", LONG_KEY, "limit of 32 parts"),
    "a large config": (".epl/config.toml", "#" * (config_file.MAX_PROJECT_BYTES + 1), "limit of 100,000 bytes"),
    "a long list": (".epl/config.toml", f"ignore_files = {['a'] * 1001}", "at most 1,000"),
    "a format": (".epl/config.toml", SLOW_TO_COMPILE, "to compile"),
    "a key in a pattern": (".epl/patterns/a.toml", LONG_KEY, "limit of 32 parts"),
    "a string with no end": (".epl/patterns/a.toml", 'a = "' + '\\"' * 400_000, "Unterminated"),
    "many fixes": (".epl/patterns/a.toml", PATTERN + FIX * (shared.MAX_FIXES + 1), "limit of 500 fixes"),
}


@pytest.mark.parametrize("case", COSTLY_FILES)
def test_the_command_is_unharmed_and_the_doctor_names_the_file(case, sandbox):
    path, text, cause = COSTLY_FILES[case]
    project = sandbox.project(files={path: text})
    done = project.call([*LIMITED, "run", "--", *FAILING])
    assert (done.returncode, done.stdout, done.stderr) == (7, "out\n", "error: the valve is stuck\n")
    (fault,) = faults_of(project)
    assert path in fault
    assert cause in fault


@pytest.mark.parametrize(("count", "size", "read"), [(shared.MAX_FILES + 2, 0, shared.MAX_FILES), (12, 999_000, 10)])
def test_shared_files_past_the_limits_are_left_out_and_counted(count, size, read, sandbox):
    files = {
        f".epl/patterns/p{number}.toml": f"{PATTERN}uid = '{number}'\n{FIX}{'#' * size}" for number in range(count)
    }
    project = sandbox.project(files=files | {".epl/patterns/README.md": ""})
    done = project.epl("list", "--shared", "--json")
    assert len(json.loads(done.stdout)) == read
    assert "the last 2 by name, past the limit" in done.stderr


def test_a_manifest_past_the_limits_counts_as_empty(sandbox):
    project = sandbox.project(files=dict.fromkeys(["Cargo.toml", "pyproject.toml"], REFUSED["bare"]))
    assert manifests.data_of(Project(str(project.path)), "pyproject.toml") == {}
    assert cargo._manifest(str(project.path)) == {}


WORKSPACES = json.dumps({"workspaces": ["*/../" * 40 + "*"], "scripts": {"test": "jest"}})
COSTLY_MANIFESTS = {
    "requirements.txt": ({"requirements.txt": "\n" * 900_000, "pyproject.toml": ""}, "pip install flask"),
    "package.json": ({"package.json": "[" * 100_000}, "npm test"),
    "workspaces": ({"package.json": WORKSPACES, "a/x": "", "b/x": ""}, "npm test --workspace a"),
    "pnpm-workspace.yaml": ({"package.json": "{}", "pnpm-workspace.yaml": "\n" * 900_000}, "npm test --workspace a"),
}


@pytest.mark.parametrize("case", COSTLY_MANIFESTS)
def test_a_costly_manifest_costs_nothing(case, sandbox):
    files, line = COSTLY_MANIFESTS[case]
    command = line.split()
    project = sandbox.project(files=files | {f"../bin/{command[0]}": '#!/bin/sh\n! cat "$VERDICT" | grep . >&2\n'})
    project.sh("chmod +x ../bin/*")
    sandbox.env["PATH"] = f"{sandbox.folder}/bin:{sandbox.env['PATH']}"
    error = "ModuleNotFoundError: No module named 'flask'\n"
    sandbox.epl("save", "--error", error, "--fix", "Ran: pip install flask")
    for verdict, status in ((error, 1), ("", 0)):
        project.write({"../verdict": verdict, "size.ini": f"size = {status}\n"})
        done = project.call([*LIMITED, "run", "--", *command, *["--verbose"] * status])
        assert done.returncode == status
        assert "not fully recorded" not in done.stderr


@pytest.mark.parametrize(
    ("path", "text"),
    [("a.toml", REFUSED["bare"]), ("a.yaml", "[" * 40 + "]" * 40), ("a.py", "x = " + "-" * 20_000 + "1")],
    ids=["toml", "yaml", "python"],
)
def test_a_patched_file_past_the_limits_counts_as_not_parsing(path, text):
    assert parsing._lines_from_first_fault(text, parsing._STRICT_PARSERS[path.removeprefix("a")]) == 1


def doubling(first, step):
    return f"k0: &k0 {first}\n" + "".join(f"k{n}: &k{n} {step.replace('@', f'*k{n - 1}')}\n" for n in range(1, 40))


DEEP_ENTRY = {"category": "build", "error_normalized": "stuck", "error_raw_example": "stuck", "fix_summary": "Oil it"}
COSTLY_IMPORTS = {
    "key.toml": f"version = 1\n{LONG_KEY}",
    "merges.yml": doubling("{a: 1}", "{<<: [@, @]}"),
    "text.yml": f"a: &a {'x' * 100_000}\nb: [{'*a,' * 10_000}]",
    "itself.yml": "a: &a [*a]",
    "number.yml": "a: " + "1:" * 500_000 + "1",
    "deep.json": json.dumps({"patterns": [DEEP_ENTRY | json.loads('{"a":' * 40 + "1" + "}" * 40)]}),
    "long key.json": json.dumps({"patterns": [DEEP_ENTRY | {"a" * 2000: 1}]}),
}


@pytest.mark.parametrize("name", COSTLY_IMPORTS)
def test_a_costly_import_is_refused(name, sandbox):
    project = sandbox.project(files={name: COSTLY_IMPORTS[name]})
    done = project.call([*LIMITED, "import", name])
    assert done.returncode == 1
    assert "the limit of" in done.stderr
    assert sandbox.fixes() == []


def test_a_costly_file_on_the_remote_is_refused(sandbox):
    remote = sandbox.project("remote", {f"patterns/{'a' * 24}.toml": LONG_KEY}, git=True)
    remote.sh("git branch epl-store")
    done = sandbox.project().call([*LIMITED, "sync", str(remote.path)])
    assert (done.returncode, "limit of 32 parts" in done.stderr) == (1, True)
