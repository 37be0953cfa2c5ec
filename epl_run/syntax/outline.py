"""The rough structure of source in any language, going by indentation and keywords."""

from epl_run.syntax.regex_table import Entry, RegexTable
from epl_run.syntax.tokens import identifiers

MAX_LINES_SEARCHED = 2000
# The expressions below backtrack, so they see only the start of a long line.
MAX_LINE_LENGTH = 200
NESTED_BY_INDENTATION = (".py", ".pyi", ".yaml", ".yml", ".nim", ".sass")

_DEFINING_WORDS = "def|class|function|fn|func|sub|struct|enum|trait|interface|type|const|let|var|val|module|define"
# Each has one group, which holds the name that is defined.
DEFINITIONS = RegexTable(
    Entry(
        "a name after a keyword, and perhaps after Rust's mut or Go's receiver",
        rf"\b(?:{_DEFINING_WORDS})\s+(?:mut |\([^)]*\) )?(?P<declared>[A-Za-z_]\w*)",
        sample="func (c *Cart) total() int {",
        near_miss="undef total",
    ),
    Entry(
        "an assignment, perhaps with a type",
        r"^\s*(?P<assigned>[A-Za-z_]\w*)\s*(?::[^=]*)?=(?!=)",
        sample="total: int = 0",
        near_miss="total == 0",
    ),
    Entry(
        "a function in the style of C",
        r"^[\w:<>*&\[\] ]*?\b(?P<function>[A-Za-z_]\w*)\([^;]*\)[\w ]*\{",
        sample="static int *total(struct_t cart) {",
        near_miss="int total(void);",
    ),
)
# Each is matched at the start of a line.
FUNCTION_HEADERS = RegexTable(
    Entry("a keyword", r"\s*(?:\w+ )*(?:def|function|fn|func|sub)\b", "pub async fn total() {", "default:"),
    Entry("a JavaScript test", r"\s*(?:it|test)\(", "  it('adds up', () => {", "items(cart)"),
    Entry(
        "a function in the style of C or Java",
        r"\s*\w[\w:<>*&\[\], ]* \*?\w+\([^;]*\)[\w ,]*\{$",
        sample="  public int total(Cart cart) throws Empty {",
        near_miss="  while (more(cart)) {",
    ),
)

# A line that starts with one of these carries on a block's header, though it is not indented.
_HEADER_CONTINUATIONS = (")", "{")
_COMMENT_STARTS = ("#", "//")

_KEYWORDS = """
    and as assert async await bool break case catch char class const continue def default do double elif else end enum
    except export extern false False float fn for from func function if import in include int interface is len let long
    mut new nil None not null number of or package pass print println private pub public raise require return self
    static std str string String struct switch the this throw true True try type use var void while with
"""
KEYWORDS = frozenset(_KEYWORDS.split())


def indent_of(line: str) -> str:
    """Return the blanks that a line starts with. A blank line has none."""
    code = line.lstrip()
    if not code:
        return ""
    return line.removesuffix(code)


def names_in(lines: list[str]) -> set[str]:
    return identifiers("".join(lines)) - KEYWORDS


def defined_in(lines: list[str]) -> set[str]:
    """Return the names of the functions, types and variables that the lines define."""
    names = set()
    for line in lines[:MAX_LINES_SEARCHED]:
        for match in DEFINITIONS.compiled.finditer(line[:MAX_LINE_LENGTH]):
            names.add(match["declared"] or match["assigned"] or match["function"])
    return names - KEYWORDS


def headers_above(lines: list[str], index: int, indent: str) -> list[int]:
    """Return the lines that open the blocks around a position with this indentation, the innermost first."""
    headers = []
    for number in reversed(range(min(index, len(lines)))):
        if not indent:
            break
        line = lines[number]
        if line.startswith(indent):  # most lines do, and this is the quickest way to pass them
            continue
        if len(indent_of(line)) < len(indent) and _can_open_a_block(line):
            headers.append(number)
            indent = indent_of(line)
    return headers


def _can_open_a_block(line: str) -> bool:
    code = line.lstrip()
    return bool(code) and not code.startswith(_HEADER_CONTINUATIONS + _COMMENT_STARTS)


def enclosing(lines: list[str], index: int, indent: str | None = None) -> int | None:
    """Return the line that opens the function, or failing that the outermost block, around a position.

    Give `indent` for a line that is yet to be inserted there.
    """
    if indent is None and index < len(lines):
        if opens_a_function(lines[index]):
            return index
        indent = indent_of(lines[index])
    outermost = None
    for number in headers_above(lines, index, indent or ""):
        if opens_a_function(lines[number]):
            return number
        outermost = number
    return outermost


def opens_a_function(line: str) -> bool:
    return FUNCTION_HEADERS.compiled.match(line[:MAX_LINE_LENGTH].rstrip()) is not None


def block_end(lines: list[str], header: int) -> int:
    """Return the index after the last line of a block's body."""
    end = header + 1
    if end >= len(lines):
        return end
    depth = len(indent_of(lines[header]))
    for number in range(header + 1, len(lines)):
        code = lines[number].lstrip()
        if not code:
            continue
        is_indented = len(lines[number]) - len(code) > depth
        if not is_indented and not code.startswith(_HEADER_CONTINUATIONS):
            break
        end = number + 1
    return end
