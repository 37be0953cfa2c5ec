"""A fix's edit at places that no error has named: only where the very same thing is used, and only if it is gone."""

import difflib

import pytest

from epl_run.model import Error, Fix
from epl_run.project import Project
from epl_run.repair.draft import Draft
from epl_run.repair.spreading import samples, sweeping
from epl_run.repair.spreading.rule import Grounds
from epl_run.syntax.tokens import is_import

NO_TIMEOUT = "TypeError: connect() got an unexpected keyword argument 'timeout'"
RENAMED_KEYWORD = ("from acme import connect\n" + "\n" * 9 + "connect(host, timeout=5)\n", "timeout", "deadline")
CALLED_FOR = Grounds(is_called_for=True, upgraded=set())


@pytest.fixture
def spread(sandbox):
    """Learn from replacing `old` by `new` in a text, and return the files that this changes here."""

    def spread(lesson, message, files, *, path="app.py", grounds=CALLED_FOR, source=""):
        before, *pairs = lesson
        after = before
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            after = after.replace(old, new)
        sides = before.splitlines(keepends=True), after.splitlines(keepends=True)
        diff = "".join(difflib.unified_diff(*sides, f"a/{path}", f"b/{path}"))
        error = Error(message, source=source)
        fix = Fix("", diff=diff, imports=tuple(filter(is_import, before.splitlines())))
        files = files if isinstance(files, dict) else {path: files}
        draft = Draft(Project(str(sandbox.project(files=files).path)))
        for rule in sweeping.rules_of(samples.of_diff(diff, fix, error), error):
            draft.take(sweeping.Sweep(draft, error, "").plan(rule, grounds))
        return {name: file.data.decode() for name, file in draft.as_one_plan().result().items()}

    return spread


@pytest.mark.parametrize(
    "code",
    [
        "from acme import connect\nconnect(timeout=wait, retries=2)\n",
        "from acme import connect as dial\ndial('a', timeout=1)\n",
        "import acme\nacme.connect(\n    'a',\n    timeout=1,\n)\n",
        "import acme as a\ndef f():\n    return [a.connect(h, timeout=1) for h in hosts]\n",
        "from acme import connect\r\nconnect('é', timeout=1)\r\n",
    ],
)
def test_a_keyword_is_renamed_however_the_callee_is_imported(spread, code):
    assert spread(RENAMED_KEYWORD, NO_TIMEOUT, code) == {"app.py": code.replace("timeout", "deadline")}


@pytest.mark.parametrize(
    "code",
    [
        "from acme import connect, fetch\nfetch(url, timeout=5)\n",
        "from sqlite3 import connect\nconnect(path, timeout=5)\n",
        "from acme.v1 import connect\nconnect(host, timeout=5)\n",
        "def connect(host, timeout): pass\nconnect('a', timeout=5)\n",
        "from acme import connect\ndef f(connect):\n    connect('a', timeout=5)\n",
        "from acme import connect\npool.connect('a', timeout=5)\n",
        "from acme import connect\nconnect('a', retry(timeout=5))\n",
        "from acme import connect\nconnect('a')(timeout=5)\n",
        "from acme import connect\nconnect('a', timeout=5, deadline=9)\n",
        "from acme import connect\ntimeout = 5\nconnect('timeout', timeout)  # timeout=5\n",
        "from acme import connect\ntry:\n    connect('a', timeout=5)\nexcept TypeError:\n    pass\n",
        "from acme import connect\nif VERSION < 2:\n    connect('a', timeout=5)\n",
        "from acme import connect\nwith pytest.raises(TypeError):\n    connect('a', timeout=5)\n",
    ],
)
def test_the_same_keyword_stays_in_any_other_use(spread, code):
    assert spread(RENAMED_KEYWORD, NO_TIMEOUT, code) == {}


def test_copied_code_and_other_packages_stay(spread):
    code = "from acme import connect\nconnect(timeout=1)\n"
    files = {"a.py": code, "vendor/b.py": code, "old/c.py": code, "old/pyproject.toml": ""}
    assert list(spread(RENAMED_KEYWORD, NO_TIMEOUT, files)) == ["a.py"]


@pytest.mark.parametrize(
    "message",
    [
        "TypeError: timeout must be a number",
        "TimeoutError: no answer",
        "TypeError: connect() got an unexpected keyword argument 'wait'. Did you mean 'timeout'?",
        "AttributeError: 'NoneType' object has no attribute 'timeout'",
    ],
)
def test_an_error_that_depends_on_values_says_nothing_of_other_places(spread, message):
    assert spread(RENAMED_KEYWORD, message, "from acme import connect\nconnect(timeout=1)\n") == {}


@pytest.mark.parametrize(
    ("library", "grounds", "is_changed"),
    [
        ("def connect(host, timeout=1): pass\n", CALLED_FOR, False),
        ("class connect:\n    def __init__(self, timeout=1): pass\n", CALLED_FOR, False),
        ("def connect(host, deadline=1): pass\n", Grounds(False, set()), True),
        ("def connect(host, **options): pass\n", Grounds(False, {"other"}), False),
        ("def connect(host, **options): pass\n", Grounds(False, {"acme"}), True),
    ],
)
def test_something_must_show_that_the_library_is_new_here(spread, library, grounds, is_changed):
    files = {"acme.py": library, "app.py": "from acme import connect\nconnect('a', timeout=1)\n"}
    assert bool(spread(RENAMED_KEYWORD, NO_TIMEOUT, files, grounds=grounds)) == is_changed


def test_a_value_that_changed_with_its_keyword_goes_along(spread):
    lesson = ("from acme import connect\nconnect(host, timeout=wait)\n", "timeout=wait", "seconds=wait / 1000")
    changed = spread(lesson, NO_TIMEOUT, "from acme import connect\nconnect('a', timeout=low + 5)\n")
    assert changed == {"app.py": "from acme import connect\nconnect('a', seconds=(low + 5) / 1000)\n"}


def test_a_number_that_changed_with_its_keyword_says_nothing_of_another(spread):
    lesson = ("from acme import connect\nconnect(host, timeout=5000)\n", "timeout=5000", "seconds=5")
    assert spread(lesson, NO_TIMEOUT, "from acme import connect\nconnect('a', timeout=200)\n") == {}


def test_a_dropped_keyword_goes_with_its_value(spread):
    lesson = ("from acme import connect\nconnect(host, timeout=5)\n", ", timeout=5", "")
    changed = spread(lesson, NO_TIMEOUT, "from acme import connect\nconnect('a', timeout=wait, port=1)\n")
    assert changed == {"app.py": "from acme import connect\nconnect('a', port=1)\n"}


@pytest.mark.parametrize(
    "lesson",
    [
        ("from acme import connect\nconnect(host, timeout=5)\n", "timeout=5", "limits=limits"),
        ("from acme import connect\nconnect(host, timeout=5)\n", "timeout=5", "key='[REDACTED]'"),
        ("from acme import connect\nlink = connect(host, timeout=5)\n", ", timeout=5)", ")\nlink.limit(5)"),
    ],
)
def test_an_edit_that_needs_more_than_itself_is_not_spread(spread, lesson):
    assert spread(lesson, NO_TIMEOUT, "from acme import connect\nlink = connect('a', timeout=5)\n") == {}


NEEDS_LOADER = "TypeError: load() missing 1 required positional argument: 'Loader'"


def test_a_required_argument_is_added_to_calls_of_the_same_shape(spread):
    lesson = ("import acme\nacme.load(file)\n", "file)", "file, Loader=acme.SafeLoader)")
    code = "import acme, json\nacme.load(a)\nacme.load(a, Mine)\nacme.load(*a)\njson.load(a)\n"
    assert spread(lesson, NEEDS_LOADER, code) == {"app.py": code.replace("(a)", "(a, Loader=acme.SafeLoader)", 1)}


@pytest.mark.parametrize("addition", ["Loader='strict'", "Loader=7", "quiet=True"])
def test_a_made_up_value_or_an_argument_that_was_not_asked_for_is_not(spread, addition):
    lesson = ("import acme\nacme.load(file)\n", "file)", f"file, {addition})")
    assert spread(lesson, NEEDS_LOADER, "import acme\nacme.load(a)\n") == {}


def test_a_bare_decorator_gets_its_argument(spread):
    lesson = ("from acme import check\n@check\ndef f(): pass\n", "@check", "@check(late=True)")
    code = "from acme import check\n@check\ndef g(): pass\n@check(early=True)\ndef h(): pass\nalias = check\n"
    changed = spread(lesson, "UserError: you MUST specify `late=True`", code)
    assert changed == {"app.py": code.replace("@check\n", "@check(late=True)\n")}


NO_MEMBER = "AttributeError: 'Frame' object has no attribute 'iteritems'"
RENAMED_MEMBER = ("def f(table):\n    return table.iteritems()\n", "iteritems", "items")


@pytest.mark.parametrize(
    "code",
    [
        "import acme\ndef f(t: acme.Frame):\n    t.iteritems()\n",
        "from acme import Frame\nt = Frame()\nt.iteritems()\n",
        "from acme import Frame\nFrame().iteritems()\n",
        "from acme import Frame\nwith Frame() as t:\n    t.iteritems()\n",
        "from acme import Frame\nclass A:\n    def a(self):\n        self.t = Frame()\n    def b(self):\n        self.t.iteritems()\n",  # noqa: E501
        "from acme import Frame\nclass Mine(Frame):\n    def f(self):\n        self.iteritems()\n",
    ],
)
def test_a_member_is_renamed_on_the_type_that_the_error_named(spread, code):
    assert spread(RENAMED_MEMBER, NO_MEMBER, code) == {"app.py": code.replace("iteritems", "items")}


@pytest.mark.parametrize(
    "code",
    [
        "def f(table):\n    table.iteritems()\n",
        "import six\nsix.iteritems(d)\n",
        "from acme import Frame, Tree\nt = Frame()\nt = Tree()\nt.iteritems()\n",
        "from acme import Frame\nFrame().column.iteritems()\n",
        "from acme import Frame\nclass Mine(Frame):\n    def iteritems(self): pass\nMine().iteritems()\n",
        "import acme, other\nacme.Frame().iteritems()\nother.Frame().iteritems()\n",
    ],
)
def test_a_member_stays_where_the_type_is_another_or_is_not_known(spread, code):
    assert spread(RENAMED_MEMBER, NO_MEMBER, code) == {}


def test_a_call_that_is_no_longer_supported_is_changed_where_it_is_made_alike(spread):
    lesson = ("import acme\nacme.text(order, indent=2)\n", "text", "dump")
    code = "import acme\nacme.text(a, indent=4)\nacme.text(a)\n"
    notice = "TypeError: `extras` are no longer supported"
    changed = spread(lesson, notice, code, source="acme.text(order, indent=2)")
    assert changed == {"app.py": code.replace("text(a, ", "dump(a, ")}
    assert spread(lesson, notice, code, source="other()") == {}


@pytest.mark.parametrize(
    ("lesson", "code", "expected"),
    [
        (("import acme as ac\nac.real(1)\n", "ac.real", "float"), "import acme\nacme.real(x)\nacme.f()\n", "import acme\nfloat(x)\nacme.f()\n"),  # noqa: E501
        (("import acme\nacme.real\n", "acme.real", "acme.types.real"), "import acme as a\nx = a.real\n", "import acme as a\nx = a.types.real\n"),  # noqa: E501
        (("import acme, math\nacme.real(a)\n", "acme.real(a)", "math.prod(a)"), "import acme\n\nacme.real(x)\n", "import math\n\nmath.prod(x)\n"),  # noqa: E501
        (("import acme, math\nacme.real(a)\n", "acme.real(a)", "math.prod(a)"), "import acme\nmath = 1\nacme.real(x)\n", None),  # noqa: E501
    ],
)  # fmt: skip
def test_a_modules_member_is_replaced_in_this_files_spelling(spread, lesson, code, expected):
    changed = spread(lesson, "AttributeError: module 'acme' has no attribute 'real'", code)
    assert changed.get("app.py") == expected


def test_a_slip_in_a_variable_is_not_spread_but_a_lost_builtin_is(spread):
    assert spread(("print(total)\n", "total", "sum"), "NameError: name 'total' is not defined", "f(total)\n") == {}
    changed = spread(("xrange(3)\n", "xrange", "range"), "NameError: name 'xrange' is not defined", "xrange(n)\n")
    assert changed == {"app.py": "range(n)\n"}


LIBRARY = {"acme/__init__.py": "class Model: pass\nclass Prefs: pass\n", "acme/extra.py": "class Settings: pass\n"}
NO_SETTINGS = "ImportError: cannot import name 'Settings' from 'acme'"
MOVED = ("from acme import Settings\n", "from acme", "from acme.extra")
RENAMED = ("from acme import Settings\nSettings()\n", "Settings", "Prefs")


@pytest.mark.parametrize(
    ("lesson", "code", "expected"),
    [
        (MOVED, "from acme import Model, Settings\n", "from acme import Model\nfrom acme.extra import Settings\n"),
        (MOVED, "import acme\n\nacme.Settings()\n", "import acme\nfrom acme.extra import Settings\n\nSettings()\n"),
        (MOVED, "from other import Settings\n", None),
        (MOVED, "try:\n    from new import Settings\nexcept ImportError:\n    from acme import Settings\n", None),
        (RENAMED, "from acme import Settings\nclass A(Settings): 1\n", "from acme import Prefs\nclass A(Prefs): 1\n"),
        (RENAMED, "from acme import Settings as S\nS()\n", "from acme import Prefs as S\nS()\n"),
        (RENAMED, "import acme\nacme.Settings()\n", "import acme\nacme.Prefs()\n"),
        (RENAMED, "from acme import Settings\nPrefs = 1\nSettings()\n", None),
        (("from acme import Settings\n", "from acme", "from acme.nowhere"), "from acme import Settings\n", None),
    ],
)  # fmt: skip
def test_an_import_is_replaced_in_every_file(spread, lesson, code, expected):
    assert spread(lesson, NO_SETTINGS, LIBRARY | {"app.py": code}).get("app.py") == expected


def test_an_import_that_still_works_stays_unless_it_is_deprecated(spread):
    files = LIBRARY | {"acme/__init__.py": "class Settings: pass\n", "app.py": "from acme import Settings\n"}
    assert spread(MOVED, NO_SETTINGS, files) == {}
    assert spread(MOVED, "DeprecationWarning: `Settings` is deprecated", files) != {}


def test_a_moved_modules_other_names_follow_if_they_are_there(spread):
    lesson = ("from acme.old import Thing\n", "acme.old", "acme.extra")
    files = LIBRARY | {"a.py": "from acme.old import Settings\n", "b.py": "from acme.old import Lost\n"}
    changed = spread(lesson, "ModuleNotFoundError: No module named 'acme.old'", files)
    assert changed == {"a.py": "from acme.extra import Settings\n"}


def test_an_import_whose_uses_changed_too_is_replaced_only_with_them(spread):
    there = "from acme import parse\n\nparse(int, text)\n"
    lesson = (there, "parse(int, ", "Model(int).read(", "import parse", "import Model")
    files = LIBRARY | {
        "a.py": "from acme import parse\n\nparse(str, x)\n",
        "b.py": "from acme import parse\nf(parse)\n",
    }
    changed = spread(lesson, "ImportError: cannot import name 'parse' from 'acme'", files)
    assert changed == {"a.py": "from acme import Model\n\nModel(str).read(x)\n"}


def test_a_setting_is_renamed_in_classes_that_derive_from_the_library(spread):
    lesson = ("    class Config:\n        orm_mode = True\n", "orm_mode", "from_rows")
    config = "    class Config:\n        orm_mode = True\n"
    files = {
        "base.py": "from acme import Model\nclass Base(Model): pass\n",
        "a.py": f"from base import Base\nclass A(Base):\n{config}",
        "b.py": f"from other import Model\nclass B(Model):\n{config}",
        "c.py": "orm_mode = True\n",
    }
    changed = spread(lesson, "acme.UserError: You must set `from_rows=True`", files)
    assert changed == {"a.py": files["a.py"].replace("orm_mode", "from_rows")}


def test_optional_fields_get_their_default_only_in_an_upgrade(spread):
    lesson = ("class A(Model):\n    note: Optional[str]\n", "[str]", "[str] = None")
    code = "from acme import Model\nclass B(Model):\n    a: int | None\n    b: int\n"
    code += "@dataclass\nclass C:\n    c: int | None\n"
    message = "acme_core.ValidationError: note Field required"
    assert spread(lesson, message, code) == {}
    changed = spread(lesson, message, code, grounds=Grounds(False, {"acme"}))
    assert changed == {"app.py": code.replace("a: int | None", "a: int | None = None")}


@pytest.mark.parametrize(
    ("code", "is_changed"),
    [
        ("import { connect } from 'acme';\nconnect('a', { retry: { timeout: 1 }, timeout: 2 });\n", True),
        ("const acme = require('acme');\nacme.connect('a', { retry: { timeout: 1 }, timeout: 2 });\n", True),
        ("import { connect } from './acme';\nconnect('a', { timeout: 2 });\n", False),
        ("import { connect } from 'acme';\nconst options = { timeout: 2 };\n", False),
    ],
)
def test_an_option_in_typescript(spread, code, is_changed):
    lesson = ("import { connect } from 'acme';\nconnect(host, { timeout: 5 });\n", "timeout", "deadline")
    changed = spread(lesson, "'timeout' does not exist in type 'Options'.", code, path="app.ts")
    assert changed == ({"app.ts": code.replace("timeout: 2", "deadline: 2")} if is_changed else {})


def test_a_property_in_jsx(spread):
    lesson = ("import { Grid } from 'acme';\nconst a = <Grid gap={1} />;\n", "gap", "spacing")
    code = "import { Grid, Row } from 'acme';\nconst b = <Grid gap={2}><Row gap={2} /></Grid>;\n"
    changed = spread(lesson, "Property 'gap' does not exist on type 'Props'.", code, path="a.tsx")
    assert changed == {"a.tsx": code.replace("gap", "spacing", 1)}


def test_a_function_that_moved_in_go_says_nothing_of_its_neighbours(spread):
    there = 'package a\n\nimport "io/ioutil"\n\nfunc f() { ioutil.ReadFile(p) }\n'
    files = {"a.go": there, "b.go": there.replace("ReadFile", "ReadAll")}
    changed = spread((there, "io/ioutil", "os", "ioutil.", "os."), "undefined: ioutil", files, path="a.go")
    assert changed == {"a.go": 'package a\n\nimport (\n\t"os"\n)\n\nfunc f() { os.ReadFile(p) }\n'}


def test_a_function_whose_result_is_used_otherwise_is_not_replaced_alone(spread):
    there = "import { useOld } from 'acme';\n\nfunction a() {\n  const h = useOld();\n  return () => h.push(1);\n}\n"
    here = "import { useOld } from 'acme';\nconst h = useOld();\n"
    message = "Module 'acme' has no exported member 'useOld'."
    files = {"a.ts": here, "package.json": '{"dependencies": {"acme": "2"}}'}
    assert (
        spread((there, "useOld", "useNew", "h.push", "h"), message.replace("exported ", ""), files, path="a.ts") == {}
    )
    assert spread((there, "useOld", "useNew"), message, files, path="a.ts") == {"a.ts": here.replace("Old", "New")}


def test_a_keyword_is_not_renamed_over_another_kind_of_value(spread):
    assert spread(RENAMED_KEYWORD, NO_TIMEOUT, "from acme import connect\nconnect(timeout={'read': 1})\n") == {}


def test_data_that_one_object_lacks_at_run_time_another_may_have(spread):
    lesson = ("def f(table):\n    return table.price\n", "price", "cost")
    code = "from acme import Frame\nFrame(price=1).price\n"
    assert spread(lesson, "AttributeError: 'Frame' object has no attribute 'price'", code) == {}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("from acme import Settings\nSettings()\n", "from acme import Prefs\nPrefs()\n"),
        ("from acme import Settings\nPrefs = 2\nSettings()\n", None),
    ],
)
def test_a_member_that_was_renamed_is_renamed_with_its_import(spread, code, expected):
    lesson = ("import acme\n\nacme.Settings()\n", "Settings", "Prefs")
    message = "AttributeError: module 'acme' has no attribute 'Settings'"
    assert spread(lesson, message, LIBRARY | {"app.py": code}).get("app.py") == expected


def test_a_keyword_stays_if_the_function_that_a_package_passes_on_still_takes_it(spread):
    library = {"acme/__init__.py": "from ._net import *\n", "acme/_net.py": "def connect(timeout=1): pass\n"}
    assert spread(RENAMED_KEYWORD, NO_TIMEOUT, library | {"app.py": "import acme\nacme.connect(timeout=1)\n"}) == {}


def test_a_result_that_is_unpacked_may_have_another_shape_now(spread):
    lesson = ("import acme\nspec = acme.old(f)\n", "old", "new")
    message = "AttributeError: module 'acme' has no attribute 'old'"
    assert spread(lesson, message, "import acme\na, b = acme.old(f)\n") == {}
