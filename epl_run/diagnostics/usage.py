"""Tell whether a program complains of how it was called."""

from epl_run.model import Error
from epl_run.syntax.regex_table import Entry, RegexTable

_COMPLAINTS = RegexTable(
    Entry("a synopsis", r"(?:^|: )usage: ", "Usage: deploy.sh ENV", "memory usage: 93%"),
    Entry("argparse", r"arguments (?:are|is) required", "error: the following arguments are required: file"),
    Entry(
        "something is missing",
        r"\b(?:missing|too few|not enough|no) (?:required |non-option )?(?:argument|operand|command|input file)s?\b",
        "Error: Missing argument 'FILE'.",
        "f() missing 1 required positional argument: 'x'",
    ),
    Entry("a shell's argument", r"(?:\$|: )\d: (?:unbound variable|parameter)", "$1: unbound variable"),
    lower_case=True,
)
_READS_AN_ARGUMENT = RegexTable(
    Entry("Python, C and node", r"\bargv\[", "path = sys.argv[1]"),
    Entry("Go", r"\bos\.Args\[", "path := os.Args[1]"),
)


def is_usage_error(error: Error) -> bool:
    if _COMPLAINTS.search(error.message):
        return True
    return "out of range" in error.message and _READS_AN_ARGUMENT.search(error.source) is not None
