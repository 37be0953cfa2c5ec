"""`sync` with remotes and global settings that are not git's defaults."""

import pytest

from support import fake_secret, use_git

QUOTA = "error: the disk quota is used up"
LICENCE = "error: the licence server refused this seat"


@pytest.fixture(autouse=True, params=["system", "new"])
def each_git(request, sandbox):
    use_git(sandbox, request.param)
    learn(sandbox, QUOTA)


@pytest.fixture
def remote(sandbox, each_git):
    folder = sandbox.project("remote.git")
    folder.sh("git init -q --bare")
    return folder


def learn(machine, error):
    assert machine.epl("save", "--error", error, "--fix", "Ask for more").returncode == 0


def add_script(folder, path, script):
    folder.write({path: f"#!/bin/sh\n{script}\n"})
    (folder / path).chmod(0o755)


def check_that_it_syncs(sandbox, remote):
    """The first sync makes the branch, and the second fetches it and adds to it."""
    first = sandbox.epl("sync", f"file://{remote.path}")
    assert first.returncode == 0, first.stderr
    learn(sandbox, LICENCE)
    second = sandbox.epl("sync")
    assert second.returncode == 0, second.stderr
    assert len(remote.sh("git --git-dir=. ls-tree --name-only epl-store:patterns").split()) == 2


def refusal(sandbox, remote):
    done = sandbox.epl("sync", str(remote.path))
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert line.endswith("run `epl sync` again")
    return line


@pytest.mark.parametrize(("theirs", "ours"), [("sha256", "sha1"), ("sha1", "sha256"), ("sha256", "sha256")])
def test_the_remotes_hash_is_used(sandbox, theirs, ours):
    remote = sandbox.project("remote.git")
    remote.sh(f"git init -q --bare --object-format={theirs}; git config --global init.defaultObjectFormat {ours}")
    sandbox.env["GIT_DEFAULT_HASH"] = ours
    check_that_it_syncs(sandbox, remote)


@pytest.mark.parametrize(
    "settings",
    [
        "push.gpgSign=true",
        "push.gpgSign=if-asked",
        "push.recurseSubmodules=only",
        "push.pushOption=ci.skip",
        "commit.gpgSign=true push.followTags=true push.default=nothing submodule.recurse=true color.ui=always",
        "init.defaultRefFormat=reftable init.defaultBranch=epl-store safe.bareRepository=explicit protocol.version=0",
        "transfer.fsckObjects=true fetch.prune=true fetch.all=true feature.experimental=true core.autocrlf=true",
    ],
)
def test_settings_that_are_meant_for_projects(sandbox, remote, settings):
    for setting in settings.split():
        remote.sh(f"git config --global {setting.replace('=', ' ')}")
    check_that_it_syncs(sandbox, remote)


def test_a_push_is_signed_for_a_server_that_takes_that(sandbox, remote):
    add_script(remote, "hooks/pre-receive", 'test -n "$GIT_PUSH_CERT"')
    remote.sh("git config receive.certNonceSeed salt; git config --global push.gpgSign true")
    signer = """
        cat > /dev/null
        printf '\\n[GNUPG:] SIG_CREATED \\n' >&2
        printf '%s\\n' '-----BEGIN PGP SIGNATURE-----' '-----END PGP SIGNATURE-----'
    """
    add_script(remote, "signer", signer)
    remote.sh("git config --global gpg.program $PWD/signer")
    check_that_it_syncs(sandbox, remote)


def test_a_push_takes_one_connection(sandbox, remote):
    sandbox.epl("sync", str(remote.path))
    learn(sandbox, LICENCE)
    remote.sh("git config --global push.negotiate true")
    sandbox.epl("sync", env={"GIT_TRACE": str(remote / "trace")})
    assert "--negotiate-only" not in remote.read("trace")


def test_none_of_the_users_hooks_runs_in_the_scratch_repository(sandbox, remote):
    hooks = sandbox.project("hooks")
    for event in ("reference-transaction", "pre-push"):
        add_script(hooks, event, f"pwd >> {hooks.path}/folders")
        hooks.sh(f"git config --global hook.my-{event}.event {event}")
        hooks.sh(f"git config --global hook.my-{event}.command $PWD/{event}")
    hooks.sh("git config --global core.hooksPath $PWD")
    check_that_it_syncs(sandbox, remote)
    assert set(hooks.read("folders").split()) == {str(remote.path)}


def test_a_sync_from_a_hook_leaves_that_repository_alone(sandbox, remote):
    project = sandbox.project(git=True)
    before = sorted((project / ".git").rglob("*"))
    variables = {"GIT_DIR": str(project / ".git"), "GIT_OBJECT_DIRECTORY": str(project / ".git/objects")}
    assert project.ask("sync", str(remote.path), env=variables)["sent"] == 1
    assert sorted((project / ".git").rglob("*")) == before


def test_a_hooks_reason_is_passed_on(sandbox, remote):
    add_script(remote, "hooks/pre-receive", "echo run >> runs; printf '\\n=====\\nA ticket already exists.\\n'; exit 1")
    assert "(pre-receive hook declined: A ticket already exists.)" in refusal(sandbox, remote)
    assert remote.read("runs") == "run\n"


def test_a_hidden_branch(sandbox, remote):
    remote.sh("git config receive.hideRefs refs/heads/epl-store")
    assert "(deny updating a hidden ref)" in refusal(sandbox, remote)


def test_a_lock_that_was_left_behind_is_not_taken_for_other_machines(sandbox, remote):
    remote.write({"refs/heads/epl-store.lock": ""})
    assert "epl-store.lock" in refusal(sandbox, remote)


def test_a_lost_race_is_tried_again(sandbox, colleague, remote):
    learn(colleague, LICENCE)
    colleague.epl("sync", str(remote.path))
    remote.sh("git branch -m epl-store theirs")
    add_script(remote, "hooks/update", "rm hooks/update; git branch epl-store theirs")
    assert sandbox.ask("sync", str(remote.path))["received"] == 1


def test_the_servers_words_stay_text_and_are_masked_before_they_are_cut(sandbox, remote):
    token, key_line = fake_secret("ghp_"), fake_secret("MIIE", 60)
    key = "\n".join(["-----BEGIN " + "PRIVATE KEY-----", *[key_line] * 20, "-----END " + "PRIVATE KEY-----"])
    remote.write({"words": f"found \x1b[31m{token}\x1b[0m\n\x1b]0;title\x07\n{key}\n" + "and more\n" * 500})
    add_script(remote, "hooks/pre-receive", "cat words; exit 1")
    line = refusal(sandbox, remote)
    assert "found [REDACTED]" in line
    assert line.isprintable()
    assert token[:12] not in line
    assert key_line[:12] not in line


def test_the_cause_is_found_behind_a_greeting_of_ssh(sandbox):
    tools = sandbox.project("tools")
    said = "Warning: Permanently added 'store' to the list of known hosts.\nPermission denied (publickey)."
    add_script(tools, "not-ssh", f'echo "{said}" >&2; exit 255')
    done = sandbox.epl("sync", "git@store.invalid:me.git", env={"GIT_SSH": str(tools / "not-ssh")})
    assert "(Permission denied (publickey).)" in done.stderr
