"""An error with countless causes gets an edit only where the code at fault is like, and no other cause shows."""

from repair.common_lessons import CONCATENATE, TO_TEXT
from repair.replays import Lesson, replay

NO_KEY = "KeyError: '{}'"
COUNTING = Lesson(
    "a.py",
    NO_KEY.format("soup"),
    "for word in words:\n§    counts[word] += 1\n",
    "for word in words:\n    counts[word] = counts.get(word, 0) + 1\n",
    "runtime",
)
OPTIONAL = Lesson("a.py", NO_KEY.format("email"), '§to = user["email"]\n', 'to = user.get("email")\n', "runtime")

FAILED = "assert 3 == 4"
CHECK = "from calc import {0}\n\ndef test_it():\n§    assert {0}(3) == 4\n"
OFF_BY_ONE = Lesson(
    "calc.py",
    FAILED,
    {"test_calc.py": CHECK.format("grow"), "calc.py": "def grow(n):\n    return n + 0\n"},
    {"calc.py": "def grow(n):\n    return n + 1\n"},
    "test",
)


def test_like_code_gets_the_fix_whatever_the_data(tmp_path):
    verdict = replay(tmp_path, COUNTING, NO_KEY.format("red"), "for car in cars:\n§    seen[car] += 1\n")

    assert verdict.text == "for car in cars:\n    seen[car] = seen.get(car, 0) + 1\n"


def test_other_code_with_the_same_error_gets_no_line(tmp_path):
    assert replay(tmp_path, COUNTING, NO_KEY.format("red"), "§print(prices[colour])\n").voice is None


def test_a_bare_lookup_of_another_key_is_no_likeness(tmp_path):
    verdict = replay(tmp_path, OPTIONAL, NO_KEY.format("port"), '§serve(host, settings["port"], debug)\n')

    assert verdict.voice != "fix"


def test_a_key_that_is_a_slip_for_one_nearby_is_not_made_optional(tmp_path):
    here = 'user = {"e_mail": 1}\n§to = user["email"]\n'

    assert replay(tmp_path, OPTIONAL, OPTIONAL.error, here).is_silent("email looks like a slip for e_mail")


def test_a_key_that_is_set_somewhere_is_no_slip(tmp_path):
    here = 'admin = {"e_mail": 1, "email": 2}\n§to = user["email"]\n'

    assert 'user.get("email")' in replay(tmp_path, OPTIONAL, OPTIONAL.error, here).text


def test_the_tools_own_guess_at_a_slip_speaks_against_the_fix(tmp_path):
    undefined = "NameError: name 'total' is not defined"
    lesson = Lesson("a.py", undefined, "§total += 1\n", "total = 0\ntotal += 1\n", "runtime")

    verdict = replay(tmp_path, lesson, f"{undefined}. Did you mean: 'totals'?", "from b import *\n§total += 1\n")

    assert verdict.is_silent("total looks like a slip for totals")


def test_a_variable_that_is_a_slip_for_one_in_view_is_not_defined_anew(tmp_path):
    undefined = "NameError: name 'total' is not defined"
    lesson = Lesson("a.py", undefined, "§total += 1\n", "total = 0\ntotal += 1\n", "runtime")

    assert replay(tmp_path, lesson, undefined, "totals = 0\n§total += 1\n").is_silent("a slip for totals")


def test_the_same_bug_under_the_same_check_gets_its_fix(tmp_path):
    verdict = replay(tmp_path, OFF_BY_ONE, FAILED, OFF_BY_ONE.before, at_home=True)

    assert verdict.files == OFF_BY_ONE.after


def test_an_assertion_about_another_function_gets_no_fix(tmp_path):
    files = {"test_sizes.py": CHECK.format("pad"), "calc.py": "def pad(n):\n    return n + 0\n"}

    assert replay(tmp_path, OFF_BY_ONE, FAILED, files).voice != "fix"


def test_the_same_check_failing_for_another_bug_gets_no_line(tmp_path):
    files = OFF_BY_ONE.before | {"calc.py": "def grow(n):\n    return abs(n)\n"}

    assert replay(tmp_path, OFF_BY_ONE, FAILED, files, at_home=True).voice is None


def test_the_same_missing_name_needs_no_like_code(tmp_path):
    undefined = "NameError: name 'make_key' is not defined"
    lesson = Lesson("a.py", undefined, "§k = f(make_key)\n", "k = f(hash_key)\n", "runtime")

    verdict = replay(tmp_path, lesson, undefined, "def hash_key(): ...\n\ndef g():\n§    return make_key(1)\n")

    assert "return hash_key(1)" in verdict.text


def test_the_same_line_in_another_function_is_not_the_same_bug(tmp_path):
    files = OFF_BY_ONE.before | {"calc.py": "def grow(n):\n    return n * 1\n\ndef pad(n):\n    return n + 0\n"}

    assert replay(tmp_path, OFF_BY_ONE, FAILED, files).voice != "fix"


def test_a_conversion_suits_a_variable_that_got_its_value_in_the_same_way(tmp_path):
    no_map = "TypeError: rows.map is not a function"
    source = "const rows = {};\nshow(§rows.map(draw));\n"
    after = "const rows = { a: 1 };\nshow(Object.values(rows).map(draw));\n"
    lesson = Lesson("a.js", no_map, source.format("{ a: 1 }"), after, "runtime")

    assert "Object.values(rows).map" in replay(tmp_path, lesson, no_map, source.format("{ b: 2 }")).text
    assert replay(tmp_path, lesson, no_map, source.format('"text"')).is_hint("many causes")


def test_an_edit_elsewhere_that_supplies_the_very_name_needs_no_like_code(tmp_path):
    no_function = "TypeError: {} is not a function"
    library = "function sum() {{}}\nfunction {0}() {{}}\nmodule.exports = {{ sum{1} }};\n"
    before = {"lib.js": library.format("tax", ""), "a.js": "const { tax } = require('./lib');\n§tax();\n"}
    lesson = Lesson("lib.js", no_function.format("tax"), before, {"lib.js": library.format("tax", ", tax")}, "runtime")
    files = {"lib.js": library.format("fee", ""), "b.js": "const { fee } = require('./lib');\n§show(1 + fee(2, 3));\n"}

    assert replay(tmp_path, lesson, no_function.format("fee"), files).text == library.format("fee", ", fee")


def test_a_mistyped_member_before_the_failing_step_speaks_against_a_guard(tmp_path):
    undefined = "TypeError: Cannot read properties of undefined (reading 'city')"
    lesson = Lesson("a.js", undefined, "show(user.address.§city);\n", "show(user.address?.city);\n", "runtime")
    here = "const shop = {{ address: {{}} }};\nshow(shop.{}.§city);\n"

    assert "shop.owner?.city" in replay(tmp_path, lesson, undefined, here.format("owner")).text
    assert replay(tmp_path, lesson, undefined, here.format("adress")).is_silent("adress looks like a slip for address")


def test_a_variable_that_exists_is_no_slip_for_its_neighbour(tmp_path):
    here = "def f(count, counts):\n§    return 'Rows: ' + count\n"

    assert "str(count)" in replay(tmp_path, TO_TEXT, CONCATENATE, here).text


def test_a_like_word_that_stood_beside_the_name_there_too_is_no_slip(tmp_path):
    gone = "error TS2339: Property 'errors' does not exist on type 'ZodError'."
    source = "const {} = {{ error: result.error.{} }};\n"
    lesson = Lesson("a.ts", gone, source.format("card", "§errors"), source.format("card", "issues"), "build")

    assert replay(tmp_path, lesson, gone, source.format("note", "§errors")).text == source.format("note", "issues")


def test_a_name_follows_the_error_to_a_package_that_is_not_installed_yet(tmp_path):
    moved = "TeaImportError: `Settings` has been moved to the `tea-settings` package."
    after = "from tea_settings import Settings\n"
    lesson = Lesson("a.py", moved, "§from tea import Settings\n", after, "runtime")
    installed = {".venv/pyvenv.cfg": "", ".venv/lib/python3.12/site-packages/tea/__init__.py": ""}

    assert replay(tmp_path, lesson, moved, {"b.py": lesson.before} | installed).files == {"b.py": after}
