from epl_run.model import Error, Fix, Pattern
from epl_run.project import Project
from epl_run.recall.fit import fit
from epl_run.recall.matching import match, match_vague
from epl_run.recall.surroundings import Surroundings
from epl_run.store.project_ids import project_id


def failed(message, test="test_a", file="test_api.py", source="assert f(x) == y"):
    return Error(message, "AssertionError", "test", file, test=test, tool="pytest", source=source, context=source)


def vague_kinship(learned, error, *, in_same_project=True):
    pattern = Pattern(error_raw_example=learned.message, scope=learned.test)
    found = match_vague(pattern, error, learned, ("pytest",), in_same_project)
    return found and found.kinship


def test_the_same_test_is_a_candidate_whatever_its_values():
    assert vague_kinship(failed("assert 4 == 3"), failed("assert 4 == 3")) == "same"
    assert vague_kinship(failed("assert 4 == 3"), failed("assert 6 == 3")) == "similar"
    assert vague_kinship(failed("assert 401 == 200"), failed("assert 404 == 200")) == "other cause"


def test_another_test_is_one_only_for_the_same_status_codes():
    assert vague_kinship(failed("assert 401 == 200"), failed("assert 401 == 200", test="test_b")) == "same"
    assert vague_kinship(failed("assert 401 == 200"), failed("assert 403 == 200", test="test_b")) is None
    assert vague_kinship(failed("assert 4 == 3"), failed("assert 4 == 3", test="test_b")) is None


def test_one_test_name_in_two_files_or_projects_is_nothing():
    learned = failed("assert 4 == 3")
    assert vague_kinship(learned, learned._replace(file="test_cart.py")) is None
    assert vague_kinship(learned, learned, in_same_project=False) is None


def test_kinship_is_with_the_error_that_this_fix_mended():
    pattern = Pattern(error_raw_example="Expected 2 arguments, but got 1.")
    error = Error("Expected 1 arguments, but got 2.")
    assert match(pattern, error, None).kinship == "other cause"
    assert match(pattern, error, error).kinship == "same"


def test_another_cause_is_never_a_sure_match():
    pattern = Pattern(error_raw_example="Expected 2 arguments, but got 1.")
    assert match(pattern, Error("Expected 1 arguments, but got 2."), None).confidence == "medium"


def test_one_wording_under_two_codes_is_another_cause():
    pattern = Pattern(error_raw_example="the import is misplaced", error_code="E401")
    assert match(pattern, Error("the import is misplaced", "E402"), None).kinship == "other cause"


def test_the_same_file_and_test_outranks_a_record_of_having_worked(sandbox):
    here = Surroundings(Project(str(sandbox.project().path)))
    error = failed("assert 4 == 3")
    at_this_test = Fix("Here", project_id=project_id(here.project), error=error, failed={"m": 3})
    elsewhere = Fix(
        "Elsewhere", project_id=project_id(here.project), error=error._replace(test="test_b"), worked={"m": 50}
    )
    assert fit(Pattern(), at_this_test, error, here) > fit(Pattern(), elsewhere, error, here)


def test_a_keyword_of_an_error_or_of_a_fix_lists_that_fix(sandbox):
    project = sandbox.project()
    moved = "PydanticImportError: `BaseSettings` has been moved to the `pydantic-settings` package."
    project.epl("save", "--error", moved, "--fix", "Import it from pydantic_settings")
    project.epl("save", "--error", moved, "--fix", "Pin the older release")

    def listed(*words):
        return [(each["fix"]["summary"], each["shown"]) for each in project.ask("search", *words)["suggestions"]]

    assert listed("BaseSettings") == [("Pin the older release", None)]
    assert listed("pydantic") == [("Pin the older release", None)]
    assert listed("pydantic_settings") == [("Import it from pydantic_settings", None)]
    assert listed("pin", "BaseSettings") == [("Pin the older release", None)]
    assert listed("old") == []
