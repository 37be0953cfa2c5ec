"""Fixes from git's history. Each case has a project, a commit that changes it, and a caller that was left behind."""

import pytest
from causing import commit

from support import REPOSITORY

PYTHON = ("python", "new.py")
NODE = ("node", "new.js")
TSC = (str(REPOSITORY / ".venv/js/node_modules/.bin/tsc"), "--noEmit", "--lib", "es5", "new.ts")
GCC = ("sh", "-c", "gcc -Werror=implicit-function-declaration -fsyntax-only new.c")

TOTAL = "def total(prices):\n    return sum(prices)\n"
LABEL = "def label(name):\n    return name.title()\n"
SHOP = {
    "shop/__init__.py": "",
    "shop/cart.py": f"{TOTAL}\n\n{LABEL}",
    "old.py": "from shop.cart import total\n\nprint(total([1]))\n",
}
STUB = "def total(prices: list[int]) -> int: ...\n"
CLASSES = {
    "cart.py": "class Cart:\n    def add(self, item):\n        self.last = item\n\n\nclass Gift(Cart):\n    pass\n",
    "old.py": "from cart import Cart\n\nCart().add(1)\n",
}
JS = {
    "cart.js": "function total(prices) {\n  return prices.length;\n}\nmodule.exports = { total };\n",
    "old.js": "const { total } = require('./cart');\ntotal([1]);\n",
}
ESM = {"cart.mjs": "export const size = 1;\n", "old.mjs": "import { size } from './cart.mjs';\n"}
TS = {
    "cart.ts": "export function total(prices: number[]) {\n  return prices.length;\n}\n"
    "export interface Item {\n  cost: number;\n}\n",
    "old.ts": "import { total, Item } from './cart';\nexport const f = (item: Item) => total([item.cost]);\n",
}
C = {
    "cart.h": "static int total(int count) {\n  return count;\n}\n",
    "old.c": '#include "cart.h"\nint f(void) {\n  return total(1);\n}\n',
}


def replaced(files, *pairs):
    for old, new in pairs:
        files = {path: text and text.replace(old, new) for path, text in files.items()}
    return files


def moved(files, old, new):
    return files | {old: None, new: files[old]}


RENAMED = replaced(SHOP, ("total", "sum_of"))
TO_MONEY = replaced(SHOP, ("shop.cart", "shop.money")) | {"shop/cart.py": LABEL, "shop/money.py": TOTAL}
TO_BASKET = moved(replaced(SHOP, ("shop.cart", "shop.basket")), "shop/cart.py", "shop/basket.py")
KEYWORD = replaced(SHOP, ("(prices):", "(prices, rate=0):"), ("[1]", "[1], rate=2"))
WITH_RATE = replaced(SHOP, ("(prices):", "(prices, rate):"), ("[1]", "[1], 0"))
WITH_CONTEXT = replaced(SHOP, ("(prices):", "(log, prices):"), ("print(total(", "log = []\nprint(total(log, "))

# Name: the command, the project before and after the commit, the caller, and what becomes of it.
MENDED = {
    "a function and its every use": (
        PYTHON, SHOP, RENAMED, "from shop.cart import label, total\n\ntotal([2])\nprint(dict(total=total([3])))\n",
        "from shop.cart import label, sum_of\n\nsum_of([2])\nprint(dict(total=sum_of([3])))\n"),
    "a function under an alias": (
        PYTHON, SHOP, RENAMED, "from shop.cart import total as add\nadd([2])\n",
        "from shop.cart import sum_of as add\nadd([2])\n"),
    "a module's member": (
        PYTHON, SHOP, RENAMED, "from shop import cart\ntotal = cart.total([2])\n",
        "from shop import cart\ntotal = cart.sum_of([2])\n"),
    "a new call below an import that has followed": (
        PYTHON, SHOP, RENAMED, "from shop.cart import sum_of\ntotal([2])\n",
        "from shop.cart import sum_of\nsum_of([2])\n"),
    "a function that had no caller": (
        PYTHON, SHOP, replaced(SHOP, ("label", "title_of")), "from shop.cart import label\n",
        "from shop.cart import title_of\n"),
    "a method, in a subclass, and not a set's": (
        PYTHON, CLASSES, replaced(CLASSES, ("add", "put")), "from cart import Gift\nset().add(1)\nGift().add(2)\n",
        "from cart import Gift\nset().add(1)\nGift().put(2)\n"),
    "a moved function, but not its neighbour": (
        PYTHON, SHOP, TO_MONEY, "from shop.cart import label, total\n",
        "from shop.cart import label\nfrom shop.money import total\n"),
    "a function that is moved and renamed": (
        PYTHON, SHOP, replaced(TO_MONEY, ("total", "sum_of")), "from shop.cart import total\ntotal([2])\n",
        "from shop.money import sum_of\nsum_of([2])\n"),
    "two functions that moved together": (
        PYTHON, SHOP, TO_MONEY | {"shop/cart.py": "", "shop/money.py": SHOP["shop/cart.py"]},
        "from shop.cart import label, total\n", "from shop.money import total\nfrom shop.money import label\n"),
    "a new name that is imported already": (
        NODE, JS, replaced(JS, ("total", "sumOf")), "const { sumOf, total } = require('./cart');\ntotal([2]);\n",
        "const { sumOf } = require('./cart');\nsumOf([2]);\n"),
    "a changed function that is only spelled anew": (
        PYTHON, SHOP, replaced(SHOP, ("label", "Label"), ("title()", "upper()")), "from shop.cart import label\n",
        "from shop.cart import Label\n"),
    "a moved module": (
        PYTHON, SHOP, TO_BASKET, "from shop.cart import label, total\n", "from shop.basket import label, total\n"),
    "a moved module that is imported from its package": (
        PYTHON, SHOP, TO_BASKET, "from shop import cart\ncart.total([2])\n",
        "from shop import basket\nbasket.total([2])\n"),
    "a moved module that is used by its dotted name": (
        PYTHON, SHOP, TO_BASKET, "import shop.cart\nshop.cart.total([2])\n",
        "import shop.basket\nshop.basket.total([2])\n"),
    "a renamed keyword": (
        PYTHON, KEYWORD, replaced(KEYWORD, ("rate", "tax")), "from shop.cart import total\ntotal(prices=[2], rate=7)\n",
        "from shop.cart import total\ntotal(prices=[2], tax=7)\n"),
    "a new argument, in every call": (
        PYTHON, SHOP, WITH_RATE, "from shop.cart import total\ntotal([2])\ntotal(\n    [3],\n)\n",
        "from shop.cart import total\ntotal([2], 0)\ntotal(\n    [3],\n    0,\n)\n"),
    "a dropped argument": (
        PYTHON, WITH_RATE, SHOP, "from shop.cart import total\ntotal([2], 5)\n",
        "from shop.cart import total\ntotal([2])\n"),
    "a new argument that the code here has": (
        PYTHON, SHOP, WITH_CONTEXT, "from shop.cart import total\nlog = []\ntotal([2])\n",
        "from shop.cart import total\nlog = []\ntotal(log, [2])\n"),
    "a file with CRLF": (
        PYTHON, SHOP, RENAMED, "from shop.cart import total\r\ntotal([2])\r\n",
        "from shop.cart import sum_of\r\nsum_of([2])\r\n"),
    "a required function": (
        NODE, JS, replaced(JS, ("total", "sumOf")),
        "const { total } = require('./cart');\ntotal([2]);\nconsole.log({ total });\n",
        "const { sumOf } = require('./cart');\nsumOf([2]);\nconsole.log({ total: sumOf });\n"),
    "a required module's member": (
        NODE, JS, replaced(JS, ("total", "sumOf")), "const cart = require('./cart');\ncart.total([2]);\n",
        "const cart = require('./cart');\ncart.sumOf([2]);\n"),
    "a required module": (
        NODE, JS, moved(replaced(JS, ("./cart", "./lib/basket")), "cart.js", "lib/basket.js"),
        "const cart = require('./cart');\n", "const cart = require('./lib/basket');\n"),
    "a module that moved with its stub": (
        PYTHON, SHOP | {"shop/cart.pyi": STUB}, TO_BASKET | {"shop/cart.pyi": None, "shop/basket.pyi": STUB},
        "from shop.cart import total\n", "from shop.basket import total\n"),
    "a module whose names are passed on": (
        ("node", "new.mjs"), ESM, moved(replaced(ESM, ("cart.mjs", "basket.mjs")), "cart.mjs", "basket.mjs"),
        "export * from './cart.mjs';\n", "export * from './basket.mjs';\n"),
    "an ES module": (
        ("node", "new.mjs"), ESM, moved(replaced(ESM, ("cart.mjs", "basket.mjs")), "cart.mjs", "basket.mjs"),
        "import { size } from './cart.mjs';\n", "import { size } from './basket.mjs';\n"),
    "a function whose body changed too, if its callers only took the name": (
        PYTHON, SHOP, replaced(RENAMED, ("sum(prices)", "sum(prices, 0)")), "from shop.cart import total\n",
        "from shop.cart import sum_of\n"),
    "an exported function": (
        TSC, TS, replaced(TS, ("total", "sumOf")), "import { total } from './cart';\ntotal([2]);\n",
        "import { sumOf } from './cart';\nsumOf([2]);\n"),
    "a property": (
        TSC, TS, replaced(TS, ("cost", "price")),
        "import { Item } from './cart';\nexport const g = (a: Item) => a.cost;\n",
        "import { Item } from './cart';\nexport const g = (a: Item) => a.price;\n"),
    "an argument that tsc only counts": (
        TSC, TS, replaced(TS, ("number[])", "number[], exact: boolean)"), ("cost])", "cost], true)")),
        "import { total } from './cart';\ntotal([2]);\n", "import { total } from './cart';\ntotal([2], true);\n"),
    "a function of C": (
        GCC, C, replaced(C, ("total", "sum_of")), '#include "cart.h"\nint g(void) { return total(2); }\n',
        '#include "cart.h"\nint g(void) { return sum_of(2); }\n'),
    "a header": (
        GCC, C, moved(replaced(C, ("cart.h", "basket.h")), "cart.h", "basket.h"), '#include "cart.h"\nint size;\n',
        '#include "basket.h"\nint size;\n'),
}  # fmt: skip
TWO_CALLERS = SHOP | {"other.py": "from shop.cart import total\n\ntotal([5])\n"}
DECLARED = C | dict.fromkeys(("a.h", "b.h"), "static int total(int count);\n")
SILENT = {
    "a name that never existed": (PYTHON, SHOP, RENAMED, "from shop.cart import totl\n"),
    "a function that was deleted": (
        PYTHON, SHOP, {"shop/cart.py": LABEL, "old.py": "print(sum([1]))\n"}, "from shop.cart import total\n"),
    "one that was deleted where another was added": (
        PYTHON, SHOP, {"shop/cart.py": f"def greet():\n    print('hello', end='!')\n\n\n{LABEL}", "old.py": ""},
        "from shop.cart import total\n"),
    "a namesake in another module": (PYTHON, SHOP | {"shop/tax.py": ""}, RENAMED, "from shop.tax import total\n"),
    "a name that this file never imported": (PYTHON, SHOP, RENAMED, "print(total)\n"),
    "a built-in type's member": (PYTHON, CLASSES, replaced(CLASSES, ("add", "put")), "[].add(1)\n"),
    "a method's name that stands alone": (PYTHON, CLASSES, replaced(CLASSES, ("add", "put")), "add(1)\n"),
    "a new name that is taken here": (
        PYTHON, SHOP, RENAMED, "from shop.cart import total\n\n\ndef f(sum_of):\n    return total(sum_of)\n"),
    "an argument that this code lacks": (PYTHON, SHOP, WITH_CONTEXT, "from shop.cart import total\ntotal([2])\n"),
    "an argument on which the callers differ": (
        PYTHON, TWO_CALLERS, WITH_RATE | {"other.py": "from shop.cart import total\n\ntotal([5], 7)\n"},
        "from shop.cart import total\ntotal([2])\n"),
    "a call that was never right": (PYTHON, SHOP, WITH_RATE, "from shop.cart import total\ntotal()\n"),
    "a rename that needs other arguments too": (
        PYTHON, SHOP, replaced(WITH_CONTEXT, ("total", "sum_of")), "from shop.cart import total\ntotal([2])\n"),
    "a function that gave way to a different one": (
        PYTHON, SHOP, {"shop/cart.py": f"{TOTAL.replace('total', 'count').replace('sum', 'len')}\n\n{LABEL}",
                       "old.py": "from shop.cart import count\n\nprint(sum([1]))\n"}, "from shop.cart import total\n"),
    "a new name with the opposite meaning": (
        PYTHON, SHOP, replaced(SHOP, ("total", "debt"), ("sum(", "-sum("), ("print(", "print(-")),
        "from shop.cart import total\n"),
    "an argument on which callers of any form differ": (
        PYTHON, replaced(TWO_CALLERS, ("(prices):", "(prices, old):"), ("[1]", "[1], [1]"), ("[5]", "[5], 2")),
        replaced(TWO_CALLERS, ("(prices):", "(prices, old, rate):"), ("[1]", "[1], [1], 0"), ("[5]", "[5], 2, 7")),
        "from shop.cart import total\ntotal([2], 3)\n"),
    "a new name that is imported from elsewhere": (
        PYTHON, SHOP, replaced(SHOP, ("total", "fsum")), "from math import fsum\nfrom shop.cart import total\n"),
    "a changed function whose callers now pass its result on": (
        PYTHON, SHOP, replaced(SHOP, ("total", "net"), ("sum(", "min("), ("net([1])", "abs(net([1]))")),
        "from shop.cart import total\n"),
    "a changed function that only its declarations follow plainly": (
        GCC, DECLARED, replaced(DECLARED, ("total", "rest"), ("return count", "return count - 1"), ("(1)", "(1) + 1")),
        '#include "cart.h"\nint g(void) { return total(2); }\n'),
    "one caller's own words": (
        PYTHON, SHOP, replaced(WITH_RATE, ("[1], 0", "[1], 'opening bonus'")),
        "from shop.cart import total\ntotal([2])\n"),
    "another object's function": (NODE, JS, replaced(JS, ("total", "sumOf")), "const cart = {};\ncart.total([2]);\n"),
}  # fmt: skip


def caller_of(command):
    return command[-1].split()[-1]


def left_behind(sandbox, command, before, after, caller):
    project = sandbox.project(files=before, git=True)
    project.commit_id = commit(project, "Tidy the cart", after)
    project.write({caller_of(command): caller})
    return project


@pytest.mark.parametrize("name", MENDED)
def test_a_caller_follows_the_commit(sandbox, name):
    command, before, after, caller, mended = MENDED[name]
    project = left_behind(sandbox, command, before, after, caller)
    assert "Try: epl apply" in project.fails(*command)
    assert project.epl("apply", "--yes").returncode == 0
    assert project.read(caller_of(command)) == mended
    project.passes(*command)


@pytest.mark.parametrize("name", SILENT)
def test_with_no_sure_successor_nothing_is_offered(sandbox, name):
    command, before, after, caller = SILENT[name]
    project = left_behind(sandbox, command, before, after, caller)
    assert "epl" not in project.fails(*command).replace(str(sandbox.folder), "")
    assert project.ask("why")["suggestion"] is None


@pytest.fixture
def behind(sandbox):
    return left_behind(sandbox, PYTHON, SHOP, RENAMED, "from shop.cart import total\n")


def test_it_is_shown_with_its_commit(behind):
    fix_id = f"git-{behind.commit_id[:7]}"
    assert behind.fails(*PYTHON).splitlines()[-6:] == [
        f"Known error pattern found ({fix_id}, from this project's history):",
        "  Error: ImportError - cannot import name 'total' from 'shop.cart' (./shop/cart.py)",
        "  Usual fix: Change `total` to `sum_of` in new.py:1",
        "  A commit renamed `total` to `sum_of` in shop/cart.py (just now)",
        "  Committed as: Tidy the cart",
        "  This comes from that commit, so check it. Try: epl apply",
    ]
    (suggestion,) = behind.ask("last")["suggestions"]
    assert (suggestion["shown"], suggestion["fix"]["id"], suggestion["fix"]["source"]) == ("fix", fix_id, "repository")
    assert "sum_of" in behind.epl("show", fix_id).stdout and behind.ask("list") == []
    assert "It passes now" in behind.epl("apply", fix_id, "--yes", "--verify").stdout


@pytest.mark.parametrize("words", [["reject"], ["apply --yes", "undo"]])
def test_one_that_is_taken_back_is_not_offered_again(behind, words):
    behind.fails(*PYTHON)
    assert [behind.epl(*each.split()).returncode for each in words] == [0] * len(words)
    assert "Known error" not in behind.fails(*PYTHON)


def test_a_name_is_followed_through_later_commits(behind):
    behind.sh("git stash -qu")
    commit(behind, "Again", replaced(SHOP, ("total", "add_up")))
    behind.sh("git stash pop -q")
    assert "`total` to `add_up`" in behind.fails(*PYTHON)


def test_a_module_is_followed_through_later_commits(sandbox):
    project = left_behind(sandbox, PYTHON, SHOP, TO_BASKET, "from shop.cart import total\n")
    project.sh("git mv shop/basket.py shop/bag.py; git commit -qm Again")
    project.fails(*PYTHON)
    assert "+from shop.bag import total" in project.ask("last")["suggestions"][0]["patch"]


def test_a_successor_that_was_deleted_since_is_not_offered(behind):
    behind.sh("git stash -qu")
    commit(behind, "Drop it", {"shop/cart.py": LABEL, "old.py": ""})
    behind.sh("git stash pop -q")
    assert "Known error" not in behind.fails(*PYTHON)


def test_an_old_commit_is_found_only_by_why(behind):
    commits = "commit refs/heads/main\ncommitter Dev <dev@example.com> 4000000000 +0000\ndata 5\nMore\n"
    stream = f"{commits}from {behind.commit_id}\n\n" + f"{commits}\n" * 320
    assert behind.call(["git", "fast-import", "--quiet"], input=stream).returncode == 0
    assert "Known error" not in behind.fails(*PYTHON)
    assert "A fix from git's history" in behind.epl("why").stdout
    assert behind.epl("apply", "--yes").returncode == 0
    behind.passes(*PYTHON)


def test_nothing_is_written_in_git(behind):
    state = "find .git -printf '%p %T@ %s\\n' | sort"
    before = behind.sh(state)
    assert "Known error" in behind.fails(*PYTHON) and behind.ask("why")["suggestion"]
    assert behind.sh(state) == before


def test_a_partial_clone_fetches_nothing(behind):
    behind.sh("git config uploadpack.allowFilter true; git clone -q --filter=blob:none file://$PWD ../partial")
    partial = behind.sandbox.project("partial", {"new.py": behind.read("new.py")})
    before = partial.sh("git count-objects -v")
    assert "Known error" not in partial.fails(*PYTHON) and partial.ask("why")["suggestion"] is None
    assert partial.sh("git count-objects -v") == before


def test_a_quiet_run_has_not_searched(sandbox):
    project = sandbox.project(files=SHOP | {"new.py": "from shop.cart import totl\n"}, git=True)
    project.epl("run", "-q", "--", *PYTHON)
    project.fails(*PYTHON, env={"GIT_TRACE": str(sandbox.folder / "trace")})
    assert "-G(" in project.read("../trace")


def test_an_error_that_comes_again_is_searched_for_only_once_head_has_moved(sandbox):
    project = sandbox.project(files=SHOP | {"new.py": "from shop.cart import totl\n"}, git=True)
    trace = {"GIT_TRACE": str(sandbox.folder / "trace")}

    def searches_after(script):
        project.sh(script)
        project.fails(*PYTHON, env=trace)
        return project.read("../trace").count("-G(")

    assert [searches_after(each) for each in ("true", "true", "git commit -qm More --allow-empty")] == [1, 1, 2]


def test_a_rename_in_several_places_is_told_once(behind):
    behind.write({"new.py": "from shop.cart import total\nprint(total([1]))\n"})
    assert "Usual fix: Change `total` to `sum_of` in new.py (2 places)\n" in behind.fails(*PYTHON)
