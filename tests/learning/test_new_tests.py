"""A new test of old code is a regression test, whose fix is stored. One of a new feature teaches nothing."""

import pytest

CODE = "def label(count):\n    return f'{count} items'\n"
TEST = "import cart\n\ndef test_it():\n    assert {}\n"
ONE_ITEM = "def label(count):\n    if count == 1:\n        return '1 item'\n    return f'{count} items'\n"
NO_MINUS = "def label(count):\n    if count < 0:\n        count = 0\n    return f'{count} items'\n"


@pytest.mark.parametrize(
    ("check", "code", "is_committed", "is_stored"),
    [
        ("cart.label(-1) == '0 items'", NO_MINUS, True, True),
        ("cart.label(count=-1) == '0 items'", NO_MINUS, True, True),
        ("len(cart.label([1])) == 7", CODE.replace("{count}", "{len(count)}"), True, True),
        ("cart.label(-1) == '0 items'", NO_MINUS, False, False),
        ("cart.label(1) == '1 item'", ONE_ITEM, True, False),
        ("cart.label(2, unit='cups')", "def label(count, unit='items'):\n    return f'{count} {unit}'\n", True, False),
    ],
    ids=[
        "a guard",
        "a guard on what the test names",
        "a builtin",
        "code that is new too",
        "a new case",
        "a new parameter",
    ],
)
def test_what_a_new_test_teaches(sandbox, check, code, is_committed, is_stored):
    project = sandbox.project(files={"cart.py": CODE} if is_committed else {}, git=True)
    project.write({"cart.py": CODE, "test_cart.py": TEST.format(check)})
    project.cycle(("pytest",), {"cart.py": code})
    assert (len(sandbox.fixes()), project.ask("status")) == (is_stored, [])
