"""Reports that use the less common parts of SARIF 2.1.0, and reports with faults."""

import copy
import json

import pytest

from epl_run.kb.sarif import results
from epl_run.project import Project
from epl_run.system import context
from support import fake_secret

FILES = {"app.py": "one = 1\n", "lib/app.py": "two = 2\n", "lib/my app.py": "", "shop/app.py": ""}
GUID = "0c3d6f1e-52a4-4d0b-9a57-1f2e3d4c5b6a"
TOOL = {
    "driver": {
        "name": "Scan",
        "globalMessageStrings": {"shared": {"text": "From the driver: {0}"}, "own": {"text": "Not this"}},
        "rules": [
            {"id": "R1", "defaultConfiguration": {"level": "error"}, "messageStrings": {"own": {"text": "From R1"}}},
            {"id": "R2", "guid": GUID, "shortDescription": {"text": "About R2"}},
            {"id": "R1", "defaultConfiguration": {"level": "note"}},
        ],
    },
    "extensions": [
        {
            "name": "Pack",
            "guid": GUID[::-1],
            "globalMessageStrings": {"shared": {"text": "From the pack"}},
            "rules": [{"id": "X1"}, {"id": "R2", "defaultConfiguration": {"level": "note"}}],
        }
    ],
}


@pytest.fixture
def project(sandbox):
    return sandbox.project(files=FILES)


def in_file(**artifact):
    return {"locations": [{"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": 1}}}]}


def report_of(*given, **run):
    usual = {"message": {"text": "Query built from input"}, "properties": {"tags": ["security"]}}
    filled = [usual | in_file(uri="app.py") | result for result in given]
    return {"version": "2.1.0", "runs": [{"tool": TOOL, "results": filled, **run}]}


def read(project, result, **run):
    with context.acting_in(str(project.path), project.sandbox.env):
        return results.findings(report_of(result, **run), Project(str(project.path))).found


def imported(project, report):
    project.write({"../report.sarif": json.dumps(report)})
    return project.epl("import", "../report.sarif", "--json")


@pytest.mark.parametrize(
    ("result", "rule", "severity"),
    [
        ({"ruleId": "R1"}, "R1", "error"),
        ({"ruleId": "R1", "level": "note"}, "R1", "note"),
        ({"ruleIndex": 0}, "R1", "error"),
        ({"ruleId": "R1", "ruleIndex": 2}, "R1", "note"),
        ({"ruleId": "R1", "ruleIndex": -1}, "R1", "error"),
        ({"ruleId": "R1", "ruleIndex": 1}, "R1", "error"),
        ({"ruleId": "R1/sub", "ruleIndex": 0}, "R1", "error"),
        ({"ruleId": "R1/sub"}, "R1", "error"),
        ({"ruleId": "R10", "ruleIndex": 0}, "R10", "warning"),
        ({"ruleId": "py/sql-injection"}, "py/sql-injection", "warning"),
        ({"rule": {"guid": GUID.upper()}}, "R2", "warning"),
        ({"rule": {"index": 0, "toolComponent": {"index": 0}}}, "X1", "warning"),
        ({"ruleIndex": 0, "rule": {"toolComponent": {"guid": GUID[::-1]}}}, "X1", "warning"),
        ({"ruleId": "R2"}, "R2", "warning"),
        ({"rule": {"id": "R2", "toolComponent": {"index": 0}}}, "R2", "note"),
    ],
)
def test_the_rule(project, result, rule, severity):
    (found,) = read(project, result)
    assert (found.rule, found.severity) == (rule, severity)


def test_a_level_that_was_configured_for_the_run(project):
    quiet = {"ruleConfigurationOverrides": [{"descriptor": {"index": 0}, "configuration": {"level": "note"}}]}
    second = {"ruleId": "R1", "provenance": {"invocationIndex": 1}}
    assert read(project, {"ruleId": "R1"}, invocations=[quiet])[0].severity == "note"
    assert read(project, second, invocations=[{}, quiet])[0].severity == "note"
    assert read(project, second, invocations=[quiet, {}])[0].severity == "error"


@pytest.mark.parametrize(
    ("rule", "message", "expected"),
    [
        ("R1", {"id": "own"}, "From R1"),
        ("R1", {"id": "shared", "arguments": ["x"]}, "From the driver: x"),
        ("X1", {"id": "shared"}, "From the pack"),
        ("R2", {"id": "unknown"}, "About R2"),
        ("R1", {"text": "R1: ..."}, "R1: ..."),
        ("R1", {"text": "Empty {{}} and {{0}} and {{{0}}}", "arguments": ["x"]}, "Empty {} and {0} and {x}"),
        ("R1", {"text": "Got {10}{0} {1}", "arguments": ["", "{{0}}", *"23456789", "ten"]}, "Got ten {{0}}"),
        ("R1", {"text": "Format {0} or {name}"}, "Format {0} or {name}"),
        ("R1", {"text": "From [this input](1) to [a\\[0\\]](2)"}, "From this input to a[0]"),
        (
            "R1",
            {"text": "See [it](https://example.com/a_(b)) or [{0}](sarif:/runs/0)", "arguments": ["x"]},
            "See it or x",
        ),
        ("R1", {"text": "Calls table[i](1) and [x](event)"}, "Calls table[i](1) and [x](event)"),
    ],
)
def test_the_message(project, rule, message, expected):
    (found,) = read(project, {"ruleId": rule, "message": message})
    assert found.message == expected


def test_an_argument_is_masked_in_its_place(project):
    secret = fake_secret("", 12)
    (found,) = read(project, {"ruleId": "R1", "message": {"text": "Ran with --password {0}", "arguments": [secret]}})
    assert secret not in found.message


BASES = {
    "ROOT": {"uri": "file:///builds/team/"},
    "LIB": {"uri": "lib/", "uriBaseId": "ROOT"},
    "WITHHELD": {"description": {"text": "The checkout"}},
    "INNER": {"uri": "lib/", "uriBaseId": "WITHHELD"},
    "LOOP": {"uri": "lib/", "uriBaseId": "LOOP"},
}
ARTIFACTS = [{"location": {"uri": "app.py"}}, {"location": {"uri": "app.py", "uriBaseId": "LIB"}}]


@pytest.mark.parametrize(
    ("result", "file"),
    [
        (in_file(uri="app.py", uriBaseId="ROOT"), "app.py"),
        (in_file(uri="app.py", uriBaseId="LIB"), "lib/app.py"),
        (in_file(uri="my%20app.py", uriBaseId="INNER"), "lib/my app.py"),
        (in_file(uri="../app.py", uriBaseId="LIB"), "app.py"),
        (in_file(uri="lib/app.py", uriBaseId="%SRCROOT%"), "lib/app.py"),
        (in_file(uri="app.py", uriBaseId="LOOP"), "lib/app.py"),
        (in_file(uri="file:/app.py", uriBaseId="LIB"), "app.py"),
        (in_file(uri="file:///C:/work/lib/app.py"), "lib/app.py"),
        (in_file(uri="C:\\work\\lib\\app.py"), "lib/app.py"),
        (in_file(uri="gone.py", uriBaseId="LIB"), "(elsewhere)//builds/team/lib/gone.py"),
        (in_file(index=1), "lib/app.py"),
        (in_file(index=-1), "(elsewhere)/"),
        ({"locations": [{"logicalLocations": [{"name": "main"}]}, *in_file(index=1)["locations"]]}, "lib/app.py"),
        ({"locations": [], "analysisTarget": {"uri": "lib/app.py"}}, "lib/app.py"),
    ],
)
def test_the_file(project, result, file):
    (found,) = read(project, {"ruleId": "R1"} | result, originalUriBaseIds=BASES, artifacts=ARTIFACTS)
    assert found.file == file


def test_a_path_of_this_machine_is_not_taken_for_another_that_it_ends_in(project):
    (found,) = read(project, {"ruleId": "R1"} | in_file(uri=f"file://localhost{project.path}/app.py"))
    assert found.file == "app.py"


@pytest.mark.parametrize(
    ("statuses", "counts"),
    [
        ([], True),
        ([None], False),
        (["accepted"], False),
        (["rejected"], True),
        (["underReview"], True),
        (["accepted", "rejected"], True),
    ],
)
def test_suppressions(project, statuses, counts):
    suppressions = [{"kind": "external"} | ({"status": status} if status else {}) for status in statuses]
    assert bool(read(project, {"ruleId": "R1", "suppressions": suppressions})) == counts


def test_results_with_no_rule_are_alike_by_their_wording(sandbox, project):
    secret = fake_secret("", 9, "plainword")
    texts = ["Query 'a' has 2 inputs", "Query 'b' has 3 inputs", f"Hardcoded value: '{secret}'", "Weak hash"]
    done = imported(project, report_of(*({"message": {"text": text}} for text in texts)))
    assert done.returncode == 0, done.stderr
    entries = json.loads(sandbox.epl("kb", "query", "--format", "json").stdout)
    assert {entry["title"]: entry["occurrence_count"] for entry in entries} == {
        "Query '…' has … inputs": 2,
        "Hardcoded value: '…'": 1,
        "Weak hash": 1,
    }
    assert sandbox.files_holding(secret) == []


def test_a_result_that_says_nothing_is_skipped_with_a_remark(project):
    report = report_of(
        {"ruleId": "R1"}, {"message": {"text": "..."}}, {"message": None}, {"ruleId": "R2", "message": 1}
    )
    report["runs"][0]["results"].append("no object")
    done = imported(project, report)
    answer = json.loads(done.stdout)
    assert (answer["findings"], answer["skipped"]) == (2, 3)
    assert "runs[1].results[2]" in done.stderr


@pytest.mark.parametrize("runs", ["text", [1], [{"results": 1}]])
def test_what_is_no_report_is_refused(project, runs):
    assert "expected a list of objects; nothing was changed" in imported(project, {"runs": runs}).stderr


def variants(value, replacement):
    """Yield copies of the value, each with one of its parts replaced."""
    yield replacement
    keys = range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    for key in keys:
        for inner in variants(value[key], replacement):
            changed = copy.copy(value)
            changed[key] = inner
            yield changed


def test_no_fault_in_a_result_or_in_what_it_refers_to_fails_the_import(project):
    result = in_file(index=1) | {
        "ruleId": "R1",
        "rule": {"index": 0, "toolComponent": {"index": -1, "guid": GUID}},
        "kind": "fail",
        "level": "error",
        "message": {"text": "Query {0}", "arguments": ["x"]},
        "suppressions": [{"status": "rejected"}],
        "fixes": [{"description": {"text": "Bind it."}}],
        "provenance": {"invocationIndex": 0},
    }
    override = {"descriptor": {"id": "R1"}, "configuration": {"level": "note"}}
    invocations = [{"ruleConfigurationOverrides": [override]}]
    (run,) = report_of(result, artifacts=ARTIFACTS, originalUriBaseIds=BASES, invocations=invocations)["runs"]
    runs = []
    for odd in (None, True, -1, 0.5, 10**30, "", ".", "\0", "a\ud800", "long " * 1100, [], [None], {}):
        for key in run.keys() - {"results"}:
            runs += [run | {key: variant} for variant in variants(run[key], odd)]
        runs.append(run | {"results": list(variants(run["results"][0], odd))})
    done = imported(project, {"runs": runs})
    assert done.returncode == 0, done.stderr
    assert project.epl("kb", "query").returncode == 0
