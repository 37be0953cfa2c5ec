"""Corrections, and what epl has saved."""

import pytest
from reporting import APP, add_import, at, forget_import, import_cycle, since

from support import REPOSITORY


@pytest.fixture
def shop(sandbox):
    project = sandbox.project(git=True)
    import_cycle(project, "json", 0, 10)
    return project


def counts(project, *narrowing):
    """Return the fixes shown, those used, and the rate of corrections."""
    stats = project.ask("stats", *narrowing)
    return stats["saved"]["fixes_shown"], stats["saved"]["fixes_used"], stats["correction_rate"]


def fail_stubbornly(project, minute, *flags):
    """The fix fits, and the error stays all the same."""
    project.write({"app.py": "print(os.__name__)\n", "check.sh": "cat ../said >&2; exit 1\n"})
    project.sh("python app.py 2> ../said || true")
    project.epl("run", *flags, "--", "sh", "check.sh", **at(minute))


@pytest.mark.parametrize("flags", [(), ("-q",)], ids=["printed", "quiet"])
@pytest.mark.parametrize("named", [(), ("err-001.1",)], ids=["offered", "named"])
@pytest.mark.parametrize("way", ["rollback", "undo", "reject"])
def test_each_correction_counts_once(shop, way, named, flags):
    fail_stubbornly(shop, 20, *flags)
    if way == "rollback":
        assert "rolled back" in shop.epl("apply", *named, "--yes", "--verify", **at(21)).stderr
    elif way == "undo":
        assert shop.epl("apply", *named, "--yes", **at(21)).returncode == 0
        assert shop.epl("undo", **at(22)).returncode == 0
    else:
        assert shop.epl("reject", *named, **at(21)).returncode == 0
    assert counts(shop) == (1, 0, 1)


def test_one_fix_taken_back_in_every_way_is_one_correction(shop):
    import_cycle(shop, "re", 12, 13)
    fail_stubbornly(shop, 20)
    shop.epl("apply", "--yes", **at(21))
    shop.epl("undo", **at(22))
    shop.epl("apply", "err-001", "--yes", "--verify", **at(23))
    shop.epl("reject", **at(24))
    shown, used, rate = counts(shop)
    assert used == 1 and rate * shown == 1


def test_a_correction_after_a_quiet_run_is_not_charged_to_an_earlier_showing(shop):
    import_cycle(shop, "json", 12, 13)
    forget_import(shop, "json", 20, "-q")
    shop.epl("reject", **at(21))
    assert counts(shop) == (2, 1, 0.5)


def test_a_correction_belongs_to_the_time_and_project_of_its_showing(sandbox, shop):
    forget_import(shop, "os", 20)
    site = sandbox.project("site")
    import_cycle(site, "re", 30, 31)
    shop.epl("reject", **at(40))
    assert counts(shop) == (2, 1, 0.5)
    assert counts(shop, "--project") == (1, 0, 1)
    assert counts(shop, "--project", "site") == counts(shop, *since(25)) == (1, 1, 0)
    assert counts(shop, *since(35)) == (0, None, None)


def test_a_fix_rejected_where_nothing_has_failed_counts(sandbox, shop):
    sandbox.epl("reject", "err-001.1", **at(20))
    assert counts(shop) == (1, 0, 1)


@pytest.mark.parametrize(("named", "expected"), [((), (0, None, None)), (("err-001",), (1, 0, 1))])
def test_a_rejected_hint_counts_only_if_it_is_named(sandbox, named, expected):
    shop = sandbox.project(files={"pump.ini": "valve = shut\n"})
    shop.teach("error: the coolant valve is stuck in the pump housing", {"pump.ini": "valve = open\n"})
    site = sandbox.project("site")
    assert "may not fit" in site.fail_with("error: the coolant valve is stuck in the pump housing")
    assert site.epl("reject", *named).returncode == 0
    assert counts(site) == expected


def test_a_fix_is_used_if_it_is_applied_and_kept_or_made_by_hand(shop):
    forget_import(shop, "os", 20)
    shop.fails(*APP, **at(21))  # shown again, and counted once
    shop.epl("apply", "--yes", "--verify", **at(22))
    assert counts(shop) == (1, 1, 0)
    import_cycle(shop, "re", 30, 31)
    assert counts(shop) == (2, 2, 0)

    forget_import(shop, "math", 40)
    shop.write({"app.py": "print(1)\n"})
    shop.passes(*APP, **at(41))
    assert counts(shop) == (3, 2, 0)


def test_a_fix_that_is_applied_and_then_taken_out_by_hand_was_not_used(shop):
    forget_import(shop, "os", 20)
    shop.epl("apply", "--yes", **at(21))
    assert counts(shop) == (1, 1, 0)
    shop.write({"app.py": "print(1)\n"})
    shop.passes(*APP, **at(22))
    assert counts(shop) == (1, 0, 0)


def test_a_fix_that_is_undone_and_then_made_by_hand_was_used(shop):
    forget_import(shop, "os", 20)
    shop.epl("apply", "--yes", **at(21))
    shop.epl("undo", **at(22))
    add_import(shop, "os", 23)
    assert counts(shop) == (1, 1, 1)


def test_a_median_needs_three_cycles(shop):
    for start, module, minutes in ((20, "os", 1), (30, "re", 2), (40, "math", 9)):
        import_cycle(shop, module, start, start + minutes)
    import_cycle(shop, "time", 60, 66, "-q")
    import_cycle(shop, "shlex", 100, 200, "-q")  # its length is not known
    saved = shop.ask("stats")["saved"]
    assert (saved["cycles_with_fix"], round(saved["median_seconds_with_fix"] / 60)) == (3, 2)
    assert (saved["cycles_without_fix"], saved["median_seconds_without_fix"]) == (2, None)
    assert "| Time to fix, with none | not enough data | 2 cycles |" in shop.epl("stats", "--format", "markdown").stdout

    import_cycle(shop, "sys", 210, 218, "-q")
    assert "Time to fix, with none 8 min median of 3 cycles" in " ".join(shop.epl("stats").stdout.split())


def test_an_earlier_release_says_nothing_of_use(sandbox):
    sandbox.project().sh(f"cp {REPOSITORY}/tests/fixtures/stores/1/store/history.* {sandbox.store}")
    saved = sandbox.ask("stats")["saved"]
    assert (saved["fixes_shown"], saved["fixes_followed"], saved["fixes_used"]) == (3, 0, None)
    assert saved["cycles_with_fix"] == saved["cycles_without_fix"] == 0
