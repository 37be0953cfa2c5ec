"""Commands, and whether the hook wraps them with its usual list."""

WRAPPED = """
    make | terraform plan | make -j8 | gcc-13 a.c | cc -c a.c | c++ a.cc | /usr/bin/make | yarn | just test | task build
    rake | bundle exec rspec | composer install | dotnet build | bun test | deno run a.ts | nox | pre-commit run
    python -m pytest | python3 manage.py migrate | python3.12 -W error a.py | python -u a.py -c x | node app.js
    node --test | node -r dotenv/config app.js | ruby a.rb | perl a.pl | php artisan | java -cp lib Main | sh build.sh
    bash -e build.sh | ./build.sh | ./configure --prefix=/x | scripts/test.sh | bin/rails test | ../configure
    .venv/bin/pytest | .venv/bin/python a.py | node_modules/.bin/tsc | ./gradlew build | /srv/shop/gradlew build
    docker build . | docker buildx build . | docker compose up | docker compose -f a.yml build | docker-compose up
    git commit | git commit -m status | git -C sub commit | git -c a=b --no-pager merge x | git rebase -i main
    git cherry-pick x | git pull | git push | X=1 make | env X=1 make | env -u X make | nice -n 5 make | time make
    sudo make install | sudo -u www ./deploy.sh | timeout 10 python a.py | env X=1 nice git push | EPL_DISABLE=0 make
    uv run pytest | uv run anything | uv run python -c 1 | npx tsc | poetry run python a.py | coverage run -m pytest
"""
BARE = """
    ls | cat Makefile | command make | env | env X=1 ls | sudo ls | sudo -u make ls | nice | /bin/ls | /opt/x/run.sh
    python | python3 -q | python -W error | python -i a.py | python -c 1 | python - | .venv/bin/python | env X=1 python3
    node | node -e 1 | node -r ts-node/register | ruby | ruby -e 1 | perl -pe 1 a | php -a | deno | deno repl | bun repl
    bash | bash -l | bash -c make | bash -lc make | zsh -i | sh | uv run python | poetry shell | poetry run python
    git | git status | git log commit | git -C commit diff | git add . | git checkout main | git stash push | git fetch
    docker ps | docker run x | docker compose logs | docker compose exec web sh | docker image ls | terraform console
    make --version | go version | java -version | EPL_DISABLE=1 make | env EPL_DISABLE=1 make | LD_PRELOAD=a.so ./run
    python3-config --libs | makepkg | gitk
"""


def cases():
    """Return each command with its answer."""
    found = {}
    for table, is_wrapped in ((WRAPPED, True), (BARE, False)):
        for command in table.strip().replace("\n", "|").split("|"):
            found[command.strip()] = is_wrapped
    return found
