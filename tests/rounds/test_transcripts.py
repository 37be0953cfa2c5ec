"""Recorded, timed output of real tools, with the saves and requests that it answered."""

import pytest

from playing import TRANSCRIPTS, is_the_fix, played, transcript

NAMES = sorted(path.stem for path in TRANSCRIPTS.glob("*.json"))


@pytest.mark.parametrize("name", NAMES)
def test_each_mend_that_the_output_proves_is_learned_and_nothing_else(sandbox, name):
    scenario = transcript(name)
    play = played(sandbox.project(files=scenario["files"], git=True), scenario)
    expected = scenario["expect"]["fixes"]
    fixes = play.fixes
    assert [each for each in expected if not any(is_the_fix(fix, each) for fix in fixes)] == []
    assert [fix.summary for fix in fixes if not any(is_the_fix(fix, each) for each in expected)] == []
    assert bool(play.cycles) == bool(scenario["expect"]["open"])
    assert "Known error" not in play.said


@pytest.mark.parametrize("name", [name for name in NAMES if name.endswith("-basic") and name != "vite-basic"])
def test_the_fix_is_shown_once_when_the_error_comes_in_another_project(sandbox, name):
    scenario = transcript(name)
    played(sandbox.project("first", scenario["files"], git=True), scenario)
    play = played(sandbox.project("second", scenario["files"], git=True), scenario)
    assert play.said.count("Known error pattern found (err-001") == 1
