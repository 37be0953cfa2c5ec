"""Errors that come on a request, and the lines in which servers log those."""

import pytest

from epl_run.learning.round_failures import MAX_CYCLES_OF_REQUESTS
from epl_run.rounds.requests import Request, RequestLog
from playing import Play, played, transcript
from support import fake_secret

VIEWS = "def cart():\n    return json.dumps(1)\n\n\ndef home():\n    return 'home'\n"
MEND = {"views.py": f"import json\n{VIEWS}"}
OTHER_WORK = {"other.py": "size = 2\n"}
TRACEBACK = (
    'Traceback (most recent call last):\n  File "{root}/views.py", line 2, in cart\n'
    "NameError: name 'json' is not defined\n"
)
STARTED = "Listening on port 8000\n"
RESTARTED = f"Reloading\n{STARTED}"


def logged(target, status, method="GET"):
    return f'127.0.0.1 - - [01/Mar/2026 09:30:00] "{method} {target} HTTP/1.1" {status} -\n'


@pytest.fixture
def server(sandbox):
    project = sandbox.project(files={"views.py": VIEWS, "other.py": "size = 1\n", "cart.db": b"\0a"}, git=True)
    return Play(project).prints(f"Watching for changes\n{STARTED}", then=3)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ('INFO:     127.0.0.1:503 - "GET /a?b=1 HTTP/1.1" 500 Internal Server Error', ("GET", "/a?b=1", 500)),
        ('[01/Mar/2026 09:30:00] "POST /a HTTP/1.1" 302 145', ("POST", "/a", 302)),
        ("GET /a 200 312.5 ms - 404", ("GET", "/a", 200)),
        ('[GIN] 2026/03/01 - 09:30:00 | 404 |  300 µs | 127.0.0.1 | GET      "/a"', ("GET", "/a", 404)),
        ("[Sun Mar  1 09:30:00 2026] 127.0.0.1:503 [500]: GET /a", ("GET", "/a", 500)),
        ("method=PUT path=/a status=204", ("PUT", "/a", 204)),
        ('Started GET "/a" for ::1\nProcessing by Cart\nCompleted 200 OK in 300ms', ("GET", "/a", 200)),
        ('{"req":{"method":"GET","url":"/a"}}\n{"res":{"statusCode":500}}', ("GET", "/a", 500)),
    ],
)
def test_request_logs_are_read(lines, expected):
    log = RequestLog()
    assert [log.read(line) for line in lines.split("\n")][-1] == Request(*expected)


@pytest.mark.parametrize("failure", [TRACEBACK + logged("/cart", 500), logged("/cart", 500) + TRACEBACK])
def test_only_the_same_request_shows_a_mend(server, failure):
    server.prints(failure, then=3).round(MEND, RESTARTED, then=60)
    for line in (logged("/", 200), logged("/cart?all=1", 200), logged("/cart", 200, "HEAD"), logged("/cart", 404)):
        assert server.prints(line, then=3).fixes == []
    for status in (302, 304):
        assert server.prints(logged("/cart", status), then=3).fixes == []
    assert [fix.files for fix in server.prints(logged("/cart", 200), then=1).fixes] == [("views.py",)]


def test_a_request_that_is_answered_beside_its_error_has_not_worked(server):
    server.prints(TRACEBACK + logged("/cart", 200), then=3).round(OTHER_WORK, RESTARTED)
    assert len(server.prints(logged("/cart", 200), then=0.2).prints(TRACEBACK, then=3).cycles) == 1
    assert len(server.round(MEND, RESTARTED).prints(logged("/cart", 200), then=3).fixes) == 1


def test_a_form_that_works_may_only_have_had_other_data(server):
    server.prints(TRACEBACK + logged("/cart", 500, "POST"), then=3).round(OTHER_WORK, RESTARTED)
    assert len(server.prints(logged("/cart", 302, "POST"), then=3).cycles) == 1
    assert len(server.round(MEND, RESTARTED).prints(logged("/cart", 302, "POST"), then=3).fixes) == 1


def test_each_request_has_its_own_cycle(server):
    server.prints(TRACEBACK + logged("/cart", 500), then=3)
    server.prints(TRACEBACK.replace("NameError: name 'json' is not defined", "KeyError: 7") + logged("/a", 500), then=3)
    server.round(MEND, RESTARTED).prints(logged("/cart", 200), then=3)
    assert [fix.error.code for fix in server.fixes] == ["NameError"]
    assert [cycle.latest.errors[0].code for cycle in server.cycles] == ["KeyError"]


def test_only_so_many_requests_keep_a_cycle(server):
    for number in range(MAX_CYCLES_OF_REQUESTS + 2):
        server.prints(TRACEBACK + logged(f"/cart/{number}", 500), then=1)
    assert len(server.cycles) == MAX_CYCLES_OF_REQUESTS


def test_a_request_that_keeps_failing_is_one_attempt_until_a_save(server):
    for _ in range(5):
        server.prints(TRACEBACK + logged("/cart", 500), then=20)
    assert len(server.cycles[0].attempts) == 1
    server.round(OTHER_WORK, RESTARTED).prints(TRACEBACK + logged("/cart", 500), then=3)
    assert len(server.cycles[0].attempts) == 2


@pytest.mark.parametrize(
    ("start", "pause", "error"),
    [
        (STARTED, 0.01, TRACEBACK),
        ("worker ready.\n", 2, TRACEBACK),
        ("starting\n", 6, TRACEBACK),
        ("starting\n", 1, "TypeError: a is b\n    at f ({root}/views.py:2:1)\n    at parse (node:_http_server:1:1)\n"),
    ],
)
def test_an_error_on_a_request_that_was_not_logged_is_never_passed(server, start, pause, error):
    server.round(OTHER_WORK, f"Reloading\n{start}", then=pause).prints(error, then=3)
    server.round(MEND, "Reloading\nServer started\n", then=60).prints(logged("/cart", 200), then=3)
    assert server.fixes == []
    assert len(server.cycles) == 1


def test_an_error_while_the_program_loads_is_of_the_round_though_it_listens_already(server):
    server.round(OTHER_WORK, RESTARTED + TRACEBACK.replace("in cart", "in <module>"))
    assert len(server.round(MEND, f"{RESTARTED}worker ready\n").fixes) == 1


def test_a_server_that_never_rests_is_read_all_the_same(server):
    def poll(times):
        for _ in range(times):
            server.prints(logged("/health", 200), then=0.1)

    poll(19)
    server.prints(logged("/cart", 500), then=0.15).prints(TRACEBACK)
    poll(25)
    server.round(MEND, RESTARTED, then=0.1)
    poll(18)
    server.prints(logged("/cart", 200))
    poll(50)
    assert len(server.fixes) == 1


@pytest.mark.parametrize("start", [STARTED, "- Local: http://localhost:3000\n"])
def test_a_server_with_no_reloader_learns_across_its_restart(sandbox, start):
    project = sandbox.project(files={"views.py": VIEWS}, git=True)
    Play(project).prints(start, then=3).prints(TRACEBACK + logged("/cart", 500), then=3).ctrl_c().exits(-2)
    project.write(MEND)
    assert len(Play(project).prints(STARTED, then=9).prints(logged("/cart", 200), then=1).fixes) == 1


@pytest.mark.parametrize(
    "start", [STARTED, "VITE v6.4.6  ready in 90 ms\n", "Watching for file changes with StatReloader\n"]
)
def test_a_test_run_that_starts_a_server_has_no_rounds(sandbox, start):
    play = Play(sandbox.project(files={"views.py": VIEWS}, git=True), ("./e2e.sh",))
    assert play.prints(start, then=3).prints(TRACEBACK + logged("/cart", 500), then=30).cycles == []


def test_what_a_request_writes_is_no_part_of_the_fix(server):
    server.writes({"cart.db": b"\0b"}).prints("ERROR: the till is closed\n" + logged("/cart", 500), then=3)
    server.round({"till.toml": "open = true\n"}, RESTARTED).writes({"cart.db": b"\0c"}).prints(logged("/cart", 200), 3)
    assert [fix.files for fix in server.fixes] == [("till.toml",)]


def test_a_secret_in_a_servers_log_is_stored_nowhere(sandbox, server):
    token = fake_secret("ghp_")
    failure = TRACEBACK.replace("not defined", f"not defined for {token}") + logged(f"/cart?token={token}", 500)
    server.prints(f"using {token}\n{failure}", then=3)
    assert len(server.cycles) == 1
    assert sandbox.files_holding(token) == []
    assert len(server.round(MEND, RESTARTED).prints(logged(f"/cart?token={token}", 200), then=3).fixes) == 1
    assert sandbox.files_holding(token) == []
    assert sandbox.files_holding("/cart") == []


@pytest.mark.parametrize(("command", "closes"), [("vite build", True), ("vite", False), ("vite preview", False)])
def test_an_error_in_vites_server_is_closed_by_its_build(sandbox, command, closes):
    scenario = transcript("vite-basic")
    mended_at = [event["at"] for event in scenario["events"] if "save" in event][2]
    scenario["events"] = [event for event in scenario["events"] if event["at"] < mended_at]
    project = sandbox.project(files=scenario["files"], git=True)
    play = played(project, scenario).wait(3)
    sandbox.project("tools", {"vite": "#!/bin/sh\n"}).sh("chmod +x vite")
    env = {"PATH": f"{sandbox.folder}/tools:{sandbox.env['PATH']}", "EPL_NOW": str(play.clock.time)}
    project.run(*command.split(), env=env)
    assert [fix.files for fix in play.fixes] == [("main.js",)] * closes


def test_flasks_heading_is_not_taken_for_webpacks(server):
    server.prints(
        f"[2026-03-01 09:30:00,146] ERROR in app: Exception on /cart [GET]\n{TRACEBACK}{logged('/cart', 500)}", 3
    )
    assert server.cycles[0].latest.errors[0].code == "NameError"


def test_epl_last_keeps_to_the_error_that_stands(sandbox):
    scenario = transcript("uvicorn-request-unmended")
    project = sandbox.project(files=scenario["files"], git=True)
    played(project, scenario)
    assert "NameError" in project.epl("last").stdout
