"""`epl list --project` and `epl status` tell this project from the others."""

import json

import pytest


@pytest.fixture
def projects(sandbox):
    shop = sandbox.project("shop", {"src/a.ini": "1\n"}, git=True)
    blog = sandbox.project("blog", {"b.ini": "1\n"}, git=True)
    shop.epl("save", "--error", "error: the valve is stuck", "--fix", "Oil it")
    blog.epl("save", "--error", "error: the lamp is out", "--fix", "Change the bulb")
    blog.epl("save", "--error", "error: the roof leaks", "--fix", "Patch it")
    shop.epl("save", "--error", "error: the roof leaks", "--fix", "Fetch a bucket")
    return shop, blog


def listed(folder, *project):
    return sorted(pattern["id"] for pattern in folder.ask("list", "--project", *project))


def test_a_project_is_this_one_or_a_name_or_a_folder(projects):
    shop, blog = projects
    assert listed(shop) == listed(shop.inside("src")) == listed(blog, "shop") == ["err-001", "err-003"]
    assert listed(blog) == listed(shop, "../blog") == listed(shop, str(blog.path)) == ["err-002", "err-003"]
    assert "lamp" not in shop.epl("list", "--project").stdout


def test_a_clone_has_the_patterns_of_its_original(projects):
    shop, _ = projects
    assert listed(shop.copy("second")) == ["err-001", "err-003"]


def test_a_fix_from_another_machine_is_known_by_its_projects_name(projects, sandbox):
    shop, blog = projects
    for name in ("shop", "kiosk"):
        entry = {"category": "build", "error_normalized": name, "error_raw_example": f"no till in the {name}"}
        blog.epl("import", "-", input=json.dumps([entry | {"fixes": [{"summary": "Buy one", "project": name}]}]))
    assert listed(shop) == listed(blog, "shop") == ["err-001", "err-003", "err-004"]
    assert listed(blog, "kiosk") == ["err-005"]


def test_a_project_that_is_unknown_unclear_or_empty_is_told(projects, sandbox):
    _, blog = projects
    unknown = blog.epl("list", "--project", "nowhere")
    assert (unknown.returncode, "no pattern is from a project nowhere" in unknown.stderr) == (2, True)
    other = sandbox.project("elsewhere/shop", {"Makefile": ""})
    assert "No pattern is from that project" in other.epl("list", "--project").stdout
    other.epl("save", "--error", "error: the door creaks", "--fix", "Oil it")
    assert "give its folder" in blog.epl("list", "--project", "shop").stderr


def test_status_has_this_project_first_and_says_how_to_drop_a_cycle(projects):
    shop, blog = projects
    shop.fail_with("error: the till is empty")
    blog.fail_with("error: the post is late")
    own, _, others = shop.epl("status").stdout.partition("Open in other projects:")
    assert own.startswith("Open in this project (shop):")
    assert "till" in own
    assert "To drop it and learn nothing: epl save --discard" in own
    assert "post" in others
    assert "in its folder: epl save --discard" in others

    shop.epl("save", "--discard")
    assert shop.epl("status").stdout.startswith("No cycle is open in this project (shop).\n\nOpen in other projects:")
    assert shop.epl("status", "--here").stdout == "No cycle is open in this project (shop).\n"
