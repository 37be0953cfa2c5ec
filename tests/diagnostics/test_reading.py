import pytest
from hypothesis import given
from hypothesis import strategies as st

from epl_run.diagnostics import capture
from epl_run.diagnostics.formats import FORMATS
from epl_run.diagnostics.reading import MAX_ERRORS, Reading
from epl_run.project import Project
from epl_run.signatures.signature import signature

MARKERS = [marker for markers in FORMATS.values() for marker in markers]
PIECES = [*MARKERS, *"\n\n\n :'\"`()[]/.,\\\t\r-_=", "12", "a.py", "Error", "line ", "\x1b[1m", "x_y", "0x1f", "²"]
LOOKS_LIKE_OUTPUT = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=40).map("".join)


def errors_in(output, status=1):
    return Reading(output, Project("/nonexistent"), "/nonexistent", ("make", "all")).errors(status)


@pytest.mark.parametrize(
    ("message", "normalized"),
    [
        (
            "src/ui/Menu.tsx(17,9): error TS2304: Cannot find name 'Theme'.",
            "error TS2304: Cannot find name '[identifier]'.",
        ),
        (
            "Module not found: Error: Can't resolve './parts/Logo' in '/home/dev/site/src'",
            "Module not found: Error: Can't resolve '[path]' in '[directory]'",
        ),
        ("Expecting value: line 8 column 1", "Expecting value: line [line] column [line]"),
        ("died at 0x7ffd10 after 21 ms in 3fa9c01d", "died at [address] after [time] in [hash]"),
        ("ModuleNotFoundError: No module named 'yaml'", "ModuleNotFoundError: No module named 'yaml'"),
        ("HTTP Error 503: Service Unavailable", "HTTP Error 503: Service Unavailable"),
        ("ReferenceError: describe is not defined", "ReferenceError: [identifier] is not defined"),
        ("rimraf: not found", "rimraf: command not found"),
    ],
)
def test_normalising(message, normalized):
    assert signature(message).normalized == normalized


@given(LOOKS_LIKE_OUTPUT)
def test_normalising_twice_changes_nothing(text):
    once = signature(text).normalized
    assert signature(once).normalized == once


@given(LOOKS_LIKE_OUTPUT.map(str.encode) | st.binary(max_size=200))
def test_any_output_gives_an_error(output):
    assert all(0 < len(error.message) <= 400 for error in errors_in(output))


def test_silence_gives_the_status_or_signal_and_the_command():
    assert errors_in(b"", 3)[0].message == "`make all` exited with status 3"
    assert errors_in(b"starting\n", -11)[0].message == "Segmentation fault: `make all` was ended by SIGSEGV"


@pytest.mark.parametrize("unit", ["a", "a:", "a/", "'", " ", "a.", "error: ", "1", "(", "token=", "\x1b[", "_ "])
def test_a_line_of_ten_megabytes_ends(unit):
    assert errors_in((unit * (10_000_000 // len(unit))).encode())


def test_a_hundred_thousand_errors_are_capped():
    errors = errors_in(b"".join(b"a.c:%d:1: error: bad thing\n" % n for n in range(1, 100_001)))
    assert [error.line for error in errors] == list(range(1, MAX_ERRORS + 1))


@pytest.mark.parametrize("position", [0, 0.37, 1])
def test_an_error_anywhere_in_much_output_is_kept(position):
    kept, noise = capture.Capture(), b"compiling error_handler.c: 0 errors, step 123456\n" * 1300
    error = b"Traceback (most recent call last):\n  File \"app.py\", line 7, in <module>\nKeyError: 'needle'\n"
    for number in range(501):
        kept.add(1, noise + error * (number == int(500 * position)))
    assert len(kept.output()) < 2_500_000
    assert errors_in(kept.output())[0][:5] == ("KeyError: 'needle'", "KeyError", "runtime", "app.py", 7)


def test_streams_do_not_cut_into_each_others_lines():
    kept = capture.Capture()
    for stream, data in ((2, b"error: bad "), (1, b"progress\n"), (2, b"thing\n")):
        kept.add(stream, data)
    assert kept.output() == b"progress\nerror: bad thing\n"


def test_a_format_from_config(sandbox):
    pattern = r"^OOPS (?P<code>\w+) @(?P<file>\S+)#(?P<line>\d+) (?P<message>.+)"
    sandbox.configure(f"[[formats]]\nname = 'acme'\ncategory = 'lint'\npattern = '{pattern}'\n")
    project = sandbox.project(files={"a.acme": "x\n"})
    project.fail_with("error: something else\nOOPS Z9 @a.acme#1 gears are stuck")
    error = project.ask("last")["errors"][0]
    assert [error[key] for key in ("message", "code", "category", "file", "line")] == [
        "gears are stuck",
        "Z9",
        "lint",
        "a.acme",
        1,
    ]


def test_a_runaway_format_from_a_repository_is_cut_short(sandbox):
    project = sandbox.project(files={".epl/config.toml": "[[formats]]\npattern = '(?P<message>(a+)+$)'\n"})
    project.fail_with("a" * 60 + "!\nerror: the real one")
    assert project.ask("last")["errors"][0]["message"] == "error: the real one"


def test_a_mocha_test_in_deeply_nested_suites():
    suites = "".join(f"{' ' * (7 + 2 * depth)}suite {depth}\n" for depth in range(6))
    output = f"  1 failing\n\n  1) cart\n{suites}{' ' * 19}adds tax:\n\n      AssertionError: expected 1 to equal 2\n"
    output += "      + expected - actual\n\n      at Context.<anonymous> (test/cart.js:9:33)\n"
    (error,) = errors_in(output.encode())
    assert (error.message, error.test) == ("AssertionError: expected 1 to equal 2", "adds tax")


@pytest.mark.parametrize(("panicked_in", "place"), [("cart_test.go", ("cart_test.go", 9)), ("cart.go", ("cart.go", 3))])
def test_a_go_panic_in_a_tests_helper_is_placed_in_the_test(tmp_path, panicked_in, place):
    for name in ("cart.go", "cart_test.go"):
        (tmp_path / name).write_text("package cart\n" + "\n" * 10)
    frames = ["/usr/lib/go/src/runtime/panic.go:860", f"{tmp_path}/{panicked_in}:3", f"{tmp_path}/cart_test.go:9"]
    frames.append("/usr/lib/go/src/testing/testing.go:2036")
    output = "--- FAIL: TestTotal (0.00s)\npanic: assert failed [recovered]\n\ngoroutine 6 [running]:\n"
    output += "".join(f"cart.call()\n\t{frame} +0x1b\n" for frame in frames)
    error, *_ = Reading(output.encode(), Project(str(tmp_path)), str(tmp_path)).errors(1)
    assert (error.file, error.line) == place
