import pytest
from reporting import APP, START, add_import, at, forget_import

from epl_run.store import spool


@pytest.fixture
def shop(sandbox):
    return sandbox.project()


@pytest.fixture
def site(sandbox):
    return sandbox.project("site")


def run_at(project, *minutes):
    for minute in minutes:
        project.passes("true", **at(minute))


def minutes_lost(sandbox, *narrowing):
    """Return those of each entry of the log, and the total."""
    each = [round(entry["seconds_lost"] / 60) for entry in sandbox.ask("log", *narrowing)]
    return each, round(sandbox.ask("stats", *narrowing)["seconds_lost"] / 60)


def test_work_in_another_project_is_not_charged(sandbox, shop, site):
    forget_import(shop, "json", 0, "--estimate", "2m")
    run_at(site, 1, 9, 21)
    add_import(shop, "json", 22)
    assert minutes_lost(sandbox) == minutes_lost(sandbox, "--project", "shop") == ([2], 2)
    stats = sandbox.ask("stats")
    assert stats["time_accuracy"] == pytest.approx(1, rel=0.1)
    assert round(stats["costliest_errors"][0]["seconds_lost"] / 60) == 2


def test_a_run_here_between_two_elsewhere_shows_that_the_person_was_here(sandbox, shop, site):
    forget_import(shop, "json", 0)
    run_at(site, 1)
    run_at(shop, 9)
    run_at(site, 15, 20)
    add_import(shop, "json", 22)
    assert minutes_lost(sandbox) == ([17], 17)


def test_so_does_a_save(sandbox, site):
    run_at(site, 1, 15, 20)
    facts = {"fingerprint": "x", "closed": START + 22 * 60, "seconds_lost": 22 * 60, "saves": [START + 9 * 60]}
    spool.add("cycle", id="saved", at=START, root="/shop", **facts)
    assert minutes_lost(sandbox) == ([17], 17)


def test_an_idle_gap_is_not_taken_off_twice(sandbox, shop, site):
    forget_import(shop, "json", 0)
    shop.fails(*APP, **at(5))
    run_at(site, 10, 30, 50)
    shop.fails(*APP, **at(60))
    run_at(site, 61, 64)
    add_import(shop, "json", 70)
    assert minutes_lost(sandbox) == ([12], 12)  # 0 to 5, and 60 to 70 without 61 to 64


def test_cycles_that_overlap_count_once_in_the_total(sandbox, shop):
    forget_import(shop, "json", 0)
    shop.fail_with("error: the valve is stuck", **at(4))
    add_import(shop, "json", 10)
    shop.write({"valve.ini": "open\n"})
    shop.now_passes(**at(12))
    assert minutes_lost(sandbox) == ([10, 8], 12)


def test_time_elsewhere_does_not_make_a_cycle_major(sandbox, shop, site):
    forget_import(shop, "json", 0)
    run_at(site, 1, 19)
    shop.fails(*APP, **at(20))
    add_import(shop, "json", 40)
    (entry,) = sandbox.ask("log")
    assert (entry["severity"], entry["needs_root_cause"]) == ("minor", False)
    assert "Nothing to check" in shop.epl("preflight", "--", *APP).stdout


def test_a_time_given_by_hand_stands(sandbox, shop, site):
    forget_import(shop, "json", 0)
    run_at(site, 1, 21)
    add_import(shop, "json", 22)
    sandbox.epl("log", "edit", sandbox.ask("log")[0]["id"], "--seconds-lost", "900")
    assert minutes_lost(sandbox) == ([15], 15)


def test_a_run_that_ends_after_a_report_still_counts(sandbox, shop, site):
    forget_import(shop, "json", 0)
    run_at(site, 1)
    add_import(shop, "json", 22)
    assert minutes_lost(sandbox) == ([22], 22)
    run_at(site, 21)
    assert minutes_lost(sandbox) == ([2], 2)
