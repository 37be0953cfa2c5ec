"""A fix or a file that is copied by hand has its original's uid, and is a thing of its own all the same."""

import tomllib

import pytest

from epl_run.store import pattern_file

VALVE = "error: the valve is stuck"
LAMP = "error: the lamp has gone out"
BOTH = ["Oil it", "Replace it"]


@pytest.fixture
def shop(sandbox):
    project = sandbox.project(git=True)
    project.epl("save", "--error", VALVE, "--fix", "Oil it")
    return project


def file_of(sandbox, handle="err-001"):
    return sandbox.store / f"patterns/{handle}.toml"


def copied_block(text, number=2):
    block = text[text.index("[[fixes]]") :]
    return "\n" + block.replace("number = 1", f"number = {number}").replace("Oil it", "Replace it")


def copy_block(sandbox, number=2):
    text = file_of(sandbox).read_text()
    file_of(sandbox).write_text(text + copied_block(text, number))


def copy_block_with_its_number(sandbox):
    copy_block(sandbox, number=1)


def copy_file(sandbox):
    text = file_of(sandbox).read_text().replace("valve is stuck", "lamp has gone out").replace("Oil it", "Replace it")
    file_of(sandbox, "err-002").write_text(text)


def copy_file_and_change_its_id(sandbox):
    copy_file(sandbox)
    reword(file_of(sandbox, "err-002"), "err-001", "err-002")


def copy_block_into_another_file(sandbox):
    block = copied_block(file_of(sandbox).read_text(), number=1)
    file_of(sandbox, "err-002").write_text(f'error_raw_example = "{LAMP}"\n{block}')


@pytest.fixture(
    params=[
        copy_block,
        copy_block_with_its_number,
        copy_file,
        copy_file_and_change_its_id,
        copy_block_into_another_file,
    ]
)
def copied(request, shop):
    request.param(shop.sandbox)
    return shop


def reword(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def summaries(machine):
    return sorted(fix["summary"] for fix in machine.fixes())


def id_of(machine, summary):
    (fix_id,) = [fix["id"] for fix in machine.fixes() if fix["summary"] == summary]
    return fix_id


def sync(*machines):
    remote = machines[0].project("remote.git")
    remote.sh("git init -q --bare")
    for machine in machines:
        done = machine.epl("sync", str(remote.path))
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(("gone", "kept"), [BOTH, BOTH[::-1]])
def test_forgetting_one_keeps_the_other_here_and_elsewhere(gone, kept, copied, sandbox, colleague):
    sandbox.epl("forget", id_of(sandbox, gone), "--yes")
    sync(sandbox, colleague)
    assert summaries(sandbox) == summaries(colleague) == [kept]


def test_both_are_synced_and_the_copy_is_itself_when_reworded(copied, sandbox, colleague):
    sync(sandbox, colleague)
    assert summaries(colleague) == BOTH
    for path in (sandbox.store / "patterns").iterdir():
        reword(path, "Replace it", "Renew it")
    sync(sandbox, colleague)
    assert summaries(sandbox) == summaries(colleague) == ["Oil it", "Renew it"]


@pytest.mark.parametrize("form", [(), ("--format", "toml")])
def test_both_are_exported(form, copied, sandbox, colleague):
    colleague.epl("import", "-", input=sandbox.epl("export", *form).stdout)
    assert summaries(colleague) == BOTH


def test_both_are_shared_and_the_copy_is_itself_when_reworded(copied, sandbox):
    for summary in BOTH:
        copied.epl("share", id_of(sandbox, summary), "--yes")
    for path in (sandbox.store / "patterns").iterdir():
        reword(path, "Replace it", "Renew it")
    copied.epl("share", id_of(sandbox, "Renew it"), "--yes")
    shared = [fix["summary"] for pattern in copied.ask("list", "--shared") for fix in pattern["fixes"]]
    assert sorted(shared) == ["Oil it", "Renew it"]


def test_a_success_or_a_rejection_counts_for_one_only(shop, sandbox):
    copy_block(sandbox)
    shop.epl("save", "--error", VALVE, "--fix", "Replace it")
    shop.fail_with(VALVE)
    shop.epl("reject", "err-001.1")
    first, second = pattern_file.read(str(file_of(sandbox))).fixes
    assert (first.summary, bool(first.worked), bool(first.rejected_for)) == ("Oil it", False, True)
    assert (second.summary, bool(second.worked), bool(second.rejected_for)) == ("Replace it", True, False)


def test_the_original_keeps_its_uid_below_any_number_of_copies(shop, sandbox):
    text = file_of(sandbox).read_text()
    (original,) = pattern_file.loads(text.encode(), "").fixes
    pasted_above = text.replace("[[fixes]]", copied_block(text) * 3 + "[[fixes]]")
    fixes = pattern_file.loads(pasted_above.encode(), "").fixes
    assert fixes[-1] == original
    assert len({fix.uid for fix in fixes}) == 4


def test_two_fixes_with_one_number_keep_their_own_uids():
    blocks = "".join(f'[[fixes]]\nsummary = "Oil it"\nnumber = 1\nuid = "{digit * 24}"\n' for digit in "ab")
    fixes = pattern_file.loads(f'error_raw_example = "{VALVE}"\n{blocks}'.encode(), "").fixes
    assert [(fix.number, fix.uid) for fix in fixes] == [(1, "a" * 24), (2, "b" * 24)]


def test_a_copied_file_has_the_same_uid_on_every_machine_whatever_its_name(shop, sandbox, colleague):
    original = sandbox.ask("show", "1")["uid"]
    file_of(sandbox, "a").write_text(file_of(sandbox).read_text())
    shop.sh(f"cp -r {sandbox.store}/patterns {colleague.store}")
    assert sandbox.ask("show", "1")["uid"] == original
    assert sandbox.ask("show", "a")["uid"] == colleague.ask("show", "a")["uid"] != original


def test_a_renamed_file_is_no_copy(shop, sandbox):
    original = sandbox.ask("show", "1")["uid"]
    file_of(sandbox).rename(file_of(sandbox, "valve"))
    assert sandbox.ask("show", "valve")["uid"] == original


@pytest.mark.parametrize("name", ["a", "err-001.bak"])
@pytest.mark.parametrize(("summary", "expected"), [("Oil it", ["Oil it"]), ("Replace it", BOTH)])
def test_a_copy_for_the_same_error_is_merged_with_nothing_lost_or_doubled(name, summary, expected, shop, sandbox):
    file_of(sandbox, name).write_text(file_of(sandbox).read_text().replace("Oil it", summary))
    shop.fail_with(VALVE)
    (pattern,) = sandbox.ask("list")
    assert (pattern["occurrence_count"], summaries(sandbox)) == (2, expected)


def test_editing_a_copied_file_adds_no_fix(shop, sandbox):
    copy_file(sandbox)
    sandbox.epl("edit", "2", env={"EDITOR": "sed -i s/Replace/Renew/"})
    assert summaries(sandbox) == ["Oil it", "Renew it"]


def test_an_older_backup_with_a_copied_file_restores_both(shop, sandbox, colleague):
    copy_file(sandbox)
    backup = sandbox.epl("export", "--format", "toml").stdout
    original, copy = tomllib.loads(backup)["patterns"]
    for own, shared in ((copy, original), (copy["fixes"][0], original["fixes"][0])):
        backup = backup.replace(own["uid"], shared["uid"])
    colleague.epl("import", "-", input=backup)
    assert summaries(colleague) == BOTH


def test_a_copy_keeps_its_comments_when_it_gets_its_uid(shop, sandbox):
    copy_block(sandbox)
    reword(file_of(sandbox), 'summary = "Replace it"', 'summary = "Replace it"  # ask first')
    shop.fail_with(VALVE)
    assert 'summary = "Replace it"  # ask first' in file_of(sandbox).read_text()
    assert len({fix["uid"] for fix in tomllib.loads(file_of(sandbox).read_text())["fixes"]}) == 2
