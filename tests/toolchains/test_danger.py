"""Command lines are only judged here, as text. None is run."""

import pytest

from epl_run.toolchains.cautions import deeds
from epl_run.toolchains.danger import harms_of, is_destructive

WILDCARD = "deletes files by wildcard"
UNNAMED = "deletes files that it does not name"
WORK = "discards uncommitted work"
COMMITS = "may discard commits"
DATA = "deletes or resets stored data"
CONTAINERS = "deletes containers, images or volumes"
PROCESSES = "ends processes"

SAID = {
    "deletes build": [
        "rm -rf build", "/bin/rm -r -- build", r"\rm build", "'r'm build", "rmdir build", "unlink build",
        "shred -n 3 build", "npx rimraf build", "npx --yes rimraf@5 build", "yarn rimraf build",
        "pnpm dlx rimraf build",
        "env A=1 rm build", "A='a b' rm build", "timeout 5 rm build", "nice -n 5 rm build", "command rm build",
        "sh -c 'rm -rf build'", 'bash -lc "make && rm build"', "eval 'rm build'", "make && rm build || true",
        "(make; rm build)", "{ rm build; }", "if [ -d build ]; then rm -r build; fi", "echo $(rm build)",
        'echo "`rm build`"', "make\nrm build", "rm build 2>/dev/null", "rm build # not src", "npx shx rm -rf build",
        "docker compose exec web rm build", "ssh host 'rm build'", "uv run rm build",
    ],
    "deletes -f": ["rm -- -f"],
    "deletes web/dist": ["cd web && rm -rf dist", "(cd web && rm -rf dist)"],
    "deletes $OUT": ['rm -rf "$OUT"'],
    "deletes ~/.cache/pip": ["rm -rf ~/.cache/pip"],
    "deletes a and b": ["rm a; rm b"],
    f"{WILDCARD} after `cd web`": ["cd web && rm -rf *"],
    "deletes $a and deletes $b and deletes $c and destroys more": ["rm $a $b $c $d"],
    WILDCARD: ["rm -rf *", "rm -f a?.o", "rm -r ./*", "npx rimraf '**/dist'", 'rm -rf "$OUT"/*', "rm [ab].o"],
    UNNAMED: [
        "find . -name '*.pyc' -delete", r"find . -name a -exec rm -rf {} \;", "find . -execdir rm {} +",
        "ls | xargs rm", "ls | xargs -I{} rm {}", "fd -e o -x rm", "git clean -fdx", "git -C web clean -f",
        "git rm -r old", "rsync -a --delete a/ b/", "$RM -r old", "python -c \"import shutil; shutil.rmtree('a')\"",
        "git submodule foreach --recursive git clean -xfd",
    ],
    "empties app.log": [
        "> app.log", ": >app.log", "truncate -s 0 app.log", "cat /dev/null > app.log", "cp /dev/null app.log",
    ],
    "overwrites a.h": ["./gen > a.h", "./gen 2>&1 >| a.h", "./gen | tee a.h", "dd if=b of=a.h", "./gen &>a.h"],
    WORK: [
        "git reset --hard origin/main", "git checkout .", "git checkout -- src", "git checkout HEAD~1 src",
        "git checkout app.py", "git checkout -f", "git restore src", "git stash drop", "git stash clear",
    ],
    COMMITS: ["git push -f", "git push --force-with-lease", "git push origin :old", "git branch -D topic"],
    DATA: [
        "dropdb shop", "npx prisma migrate reset", "bin/rails db:reset", "bundle exec rake db:drop db:create",
        "npm run db:reset", "mix ecto.reset", "php artisan migrate:fresh", "psql -c 'DROP  TABLE users'",
        "echo 'drop database a' | mysql", "docker compose exec db dropdb shop", "redis-cli flushall",
    ],
    CONTAINERS: ["docker system prune -af", "docker rm -f db", "docker volume rm a", "docker-compose down --volumes"],
    PROCESSES: ["kill -9 $(lsof -ti:3000)", "pkill -f vite", "lsof -ti:80 | xargs kill", "npx kill-port 3000"],
    "uses sudo": ["sudo apt install jq", "make && sudo make install", "sh -c 'sudo ldconfig'", "env sudo ldconfig"],
    "uses doas": ["doas apk add jq"],
    "deletes build and uses su": ["su -c 'rm build'"],
    "deletes build and uses sudo": ["sudo -u git rm -rf build", "sudo sh -c 'rm build'"],
    f"{DATA} and uses sudo": ["sudo -u postgres dropdb shop", "sudo mkfs.ext4 disk.img"],
    "": [
        "pip install rimraf", "npm ci", "npm i -D rimraf", "mkdir reports", "chmod +x rm", "echo rm -rf a",
        "echo 'a; rm b'", "make clean", "make >/dev/null 2>&1", "echo a >> b", "echo a | tee -a b", "sort < a",
        "git checkout main", "git checkout -b topic origin/topic", "git pull --rebase", "git push -u origin topic",
        "git commit -m 'drop table users'", "git branch --set-upstream-to=origin/dev", "git clean -n",
        "docker compose down", "docker run --rm image", "find . -name rm", "npx prisma migrate dev", "make # rm a",
        "npm install > /dev/null", "", "echo 'unclosed",
    ],
}  # fmt: skip


@pytest.mark.parametrize("said", SAID)
def test_what_is_said_of_a_line(said):
    assert {line: deeds(harms_of(line)) for line in SAID[said]} == dict.fromkeys(SAID[said], said)


@pytest.mark.parametrize(
    "line",
    [
        "cd web; rm -rf dist",
        "(cd web && make) && rm -rf dist",
        "make || cd web && rm -rf dist",
        "cd $WEB && rm -rf dist",
        "cd && rm -rf dist",
        "pushd web && rm -rf dist",
        "env -C web rm -rf dist",
        "ssh host rm -rf dist",
        "docker exec web rm -rf dist",
        "rm -rf {dist,src}",
        "rm -rf $(cat list)",
        'echo "$(rm -rf $(cat list))"',
    ],
)
def test_a_path_is_sure_only_if_the_text_shows_where_it_leads(line):
    assert [harm.kind for harm in harms_of(line)] == ["sweep"]


@pytest.mark.parametrize("line", ["env " * 500 + "true", "true " * 5000, "eval " * 20 + "'a b'"], ids=len)
def test_a_line_that_cannot_be_followed_counts_as_destructive(line):
    assert is_destructive(line)


def test_a_long_list_is_cut_but_sudo_is_always_told():
    assert deeds(harms_of("sudo rm a b c d")) == "deletes a, b and 2 more and uses sudo"
