"""Secrets on their way from a run to the store."""

import pytest

from epl_run.redact import MASK
from support import fake_secret

PLAIN = fake_secret("", 14)
TOKEN = fake_secret("ghp_")
ARMOUR = "PRIVATE" + " KEY-----"


def test_nothing_secret_reaches_the_store(sandbox):
    token, value = TOKEN, fake_secret("", 20, "zY9xW8")
    project = sandbox.project(files={".gitignore": ".env\n", "app.py": "KEY = None\n"}, git=True)
    project.write({".env": f"OLD={value}\nSAME=1\n", "server.key": value})
    command = ("sh", "-c", f"grep -q NEW .env || {{ echo error: refused {token}; exit 1; }}", "--password", PLAIN)
    project.fails(*command)
    assert sandbox.files_holding(value) == []
    project.write({"app.py": f'KEY = "{token}"\n', ".env": f"OLD=2\nSAME=1\nNEW={value}\n", "server.key": value * 2})
    project.passes(*command)
    fix = sandbox.only_fix()
    assert f'+KEY = "{MASK}"' in fix["diff"]
    assert fix["files"] == [".env", "app.py", "server.key"]
    assert [sandbox.files_holding(secret) for secret in (token, value, PLAIN)] == [[], [], []]


def test_a_changed_env_file_is_stored_as_its_keys(sandbox):
    project = sandbox.project(files={".gitignore": ".env\n", ".env": "A=1\nB=2\n"}, git=True)
    project.teach("error: no database", {".env": "A=1\nB=3\nDATABASE_URL=x\n"})
    assert (sandbox.only_fix()["summary"], sandbox.only_fix()["diff"]) == ("Set B and DATABASE_URL in .env", "")


def test_a_private_key_beside_the_error(sandbox):
    # Lines in one case are not random enough for the backstop: only the whole file shows what they are.
    lines = [letter * 64 for letter in "QRSTUVW"]
    key = "\n".join([f"-----BEGIN {ARMOUR}", *lines, f"-----END {ARMOUR}"])
    title = "# Sign the orders of the shop, before they are sent."
    broken = f'{title}\nKEY = """{key}""".encode()\nprint(base64.b64encode(KEY))\n'
    project = sandbox.project(files={"app.py": broken}, git=True)
    project.cycle(("python", "app.py"), {"app.py": broken.replace("\nKEY", "\nimport base64\nKEY")})
    assert "+import base64" in sandbox.only_fix()["diff"]
    assert [sandbox.files_holding(line) for line in lines] == [[]] * len(lines)


def test_a_secret_of_the_command_that_its_output_repeats(sandbox):
    sandbox.project().fails("sh", "-c", 'echo "error: refused $2" >&2; exit 1', "sh", "--password", PLAIN)
    assert sandbox.files_holding("error: refused") and sandbox.files_holding(PLAIN) == []


@pytest.mark.parametrize("name", ["SMTP_PASS", "DB_PW", "npm_config_authToken", "STRIPE_KEY"])
def test_a_variable_that_the_command_prints(name, sandbox):
    sandbox.env[name] = PLAIN
    sandbox.project().fails("sh", "-c", f'echo "error: refused ${name}" >&2; exit 1')
    assert sandbox.files_holding("error: refused") and sandbox.files_holding(PLAIN) == []


@pytest.mark.parametrize("name", [".env-local", ".dev.vars", ".ENV", ".flaskenv"])
def test_other_names_for_env(name, sandbox):
    project = sandbox.project(files={name: "A=1\n"}, git=True)
    project.teach("error: no database", {name: "A=1\nDATABASE=plainword\n"})
    assert sandbox.only_fix()["summary"] == f"Set DATABASE in {name}"
    assert sandbox.files_holding("plainword") == []


def test_a_secret_of_an_env_file_that_the_command_prints(sandbox):
    project = sandbox.project(files={".env": f"SMTP_PASS={PLAIN}\nHOST=mail2000\n"}, git=True)
    project.fail_with(f"error: mail2000 refused {PLAIN}")
    assert sandbox.files_holding("mail2000 refused") and sandbox.files_holding(PLAIN) == []


def test_a_secret_of_the_file_at_fault_that_the_message_quotes(sandbox):
    source = f'PASSWORD = "{PLAIN}"\nraise ValueError("refused " + PASSWORD)\n'
    project = sandbox.project(files={"app.py": source}, git=True)
    project.fails("python", "app.py")
    assert sandbox.files_holding(f"refused {MASK}") and sandbox.files_holding(PLAIN) == []


@pytest.mark.parametrize("step", [1, -1])
def test_a_secret_that_only_one_side_of_a_fix_names(step, sandbox):
    before, after = [f"connect {PLAIN}\n", f"connect --password {PLAIN}\n"][::step]
    project = sandbox.project(files={"start.conf": before}, git=True)
    project.teach("error: the login was refused", {"start.conf": after})
    assert f"connect {MASK}" in sandbox.only_fix()["diff"] and sandbox.files_holding(PLAIN) == []


def test_a_fix_beside_a_secret_on_its_line_applies_where_it_was_learned(sandbox):
    broken = f'def connect(host, password):\n    pass\n\n\nconnect(hots="db", password="{PLAIN}")\n'
    project = sandbox.project(files={"app.py": broken}, git=True)
    project.cycle(("python", "app.py"), {"app.py": broken.replace("hots", "host")})
    project.write({"app.py": broken})
    assert "Try: epl apply" in project.fails("python", "app.py")
    project.epl("apply", "--yes")
    assert project.read("app.py") == broken.replace("hots", "host")


@pytest.mark.parametrize("before", ["password = None", 'password = "old' + '2000x"'])
def test_a_fix_that_writes_a_secret_is_refused_with_no_dead_end(before, sandbox):
    project = sandbox.project(files={"app.py": f"{before}\n"}, git=True)
    project.teach("error: the login was refused", {"app.py": f'password = "{PLAIN}"\n'})
    project.write({"app.py": f"{before}\n"})
    assert "Try: epl apply" not in project.fail_with("error: the login was refused")
    refusal = project.epl("apply", "--yes").stderr
    assert "fill in yourself" in refusal and "all the same" not in refusal
    assert project.read("app.py") == f"{before}\n"
