"""A small project with a check that passes, and the ways in which people come to break it."""

from support import until

CHECK = ("python", "check.py")
PYTEST = ("python", "-m", "pytest", "-q", "-p", "no:cacheprovider")
CART = """\
import json


def total(prices):
    return sum(prices)


def label(name):
    text = name.strip()
    return text.title()


def retries():
    with open("limits.json") as file:
        return json.load(file)["retries"]
"""
SHOP = {
    "cart.py": CART,
    "tax.py": "RATE = 20\n\n\ndef tax(amount):\n    return amount * RATE // 100\n",
    "limits.json": '{\n  "retries": 3\n}\n',
    "check.py": "import cart\n\nassert cart.total([1, 2]) == 3\nassert cart.retries() == 3\n",
    "README.md": "A shop.\n",
    ".gitignore": ".env\n.venv\nnode_modules\n",
}
WRONG_TOTAL = {"cart.py": CART.replace("sum(prices)", "max(prices)")}
RENAMED_KEY = {"limits.json": '{\n  "max_retries": 3\n}\n'}


def settled(sandbox):
    until(lambda: not sandbox.processes(b"--passes"), "the copies after a pass")


def passing(project, command=CHECK, **options):
    project.passes(*command, **options)
    settled(project.sandbox)
    return project


def edit(project, path, old, new):
    assert old in project.read(path)
    project.write({path: project.read(path).replace(old, new)})


def commit(project, subject, files=None):
    project.write(files or {})
    project.sh(f"git add -A && git commit -qm '{subject}'")
    return project.sh("git rev-parse HEAD").strip()


def pull(project, *commits):
    """Have a colleague make these commits, each a subject with its files, and pull them. Return their ids."""
    project.sh("rm -rf ../theirs; git clone -q . ../theirs; git -C ../theirs config user.email them@example.com")
    theirs = project.sandbox.project("theirs")
    ids = [commit(theirs, subject, files) for subject, files in commits]
    project.sh("git pull -q --no-rebase ../theirs main")
    return ids


def why(project, *flags, **options):
    return project.ask("why", *flags, **options)


def suspects(project, command=CHECK, **options):
    project.fails(*command, **options)
    return why(project)["suspects"]


def remarks(stderr):
    return [line for line in stderr.splitlines() if line.startswith("epl:")]
