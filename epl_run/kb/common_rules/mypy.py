"""mypy. A rule that ruff or pylint has too is counted under that tool's name."""

from epl_run.kb.common_rules.rule import Rule

RULES = (
    Rule(
        "arg-type",
        "type-safety",
        "An argument has the wrong type",
        "Convert or narrow the value, or correct the parameter's annotation.",
    ),
    Rule(
        "assignment",
        "type-safety",
        "A variable is given a value of another type",
        "Use a new variable, or annotate it with all that it may hold.",
    ),
    Rule(
        "return-value",
        "type-safety",
        "The returned value does not fit the annotation",
        "Return the declared type, or correct the annotation.",
    ),
    Rule("return", "type-safety", "A path returns nothing", "Return or raise on every path."),
    Rule(
        "union-attr",
        "type-safety",
        "An attribute is used on a value that may be None or another type",
        "Narrow it first, with `is None` or `isinstance`.",
    ),
    Rule(
        "E1101 attr-defined",
        "type-safety",
        "An attribute is not declared by its class",
        "Declare it in the class, or give the value a more exact type.",
    ),
    Rule(
        "call-arg", "type-safety", "A call does not fit the signature", "Pass the arguments that the function declares."
    ),
    Rule("call-overload", "type-safety", "A call fits no overload", "Convert the arguments to fit one of them."),
    Rule(
        "index",
        "type-safety",
        "A value is indexed with the wrong type, or cannot be indexed",
        "Narrow the container or convert the key.",
    ),
    Rule("operator", "type-safety", "An operator does not support its operands", "Narrow or convert them first."),
    Rule(
        "list-item",
        "type-safety",
        "A list item has the wrong type",
        "Convert the item, or widen the list's annotation.",
    ),
    Rule(
        "dict-item",
        "type-safety",
        "A dictionary entry has the wrong type",
        "Convert the entry, or widen the dictionary's annotation.",
    ),
    Rule(
        "typeddict-item",
        "type-safety",
        "A TypedDict has a wrong or missing key",
        "Give it the keys and types that it declares.",
    ),
    Rule(
        "override",
        "type-safety",
        "An override does not fit the base class",
        "Accept all that the base method accepts, and return what it promises.",
    ),
    Rule(
        "var-annotated",
        "type-safety",
        "A variable's type cannot be inferred",
        "Annotate it, as in `names: list[str] = []`.",
    ),
    Rule("has-type", "type-safety", "A name is used before its type is known", "Annotate it where it is defined."),
    Rule("valid-type", "type-safety", "An annotation is not a type", "Name a class or a type alias."),
    Rule("type-arg", "type-safety", "A generic type lacks its parameters", "Write them, as in `list[str]`."),
    Rule("no-untyped-def", "type-safety", "A function lacks annotations", "Annotate its parameters and its result."),
    Rule(
        "no-untyped-call",
        "type-safety",
        "Typed code calls an untyped function",
        "Annotate the function that is called.",
    ),
    Rule(
        "no-any-return",
        "type-safety",
        "`Any` is returned where a type is declared",
        "Narrow the value before you return it.",
    ),
    Rule(
        "comparison-overlap",
        "type-safety",
        "The compared types can never be equal",
        "Convert one side, or correct its annotation.",
    ),
    Rule(
        "str-bytes-safe",
        "type-safety",
        "Bytes are formatted as text",
        "Decode them, or write `!r` if `b'…'` is what you want.",
    ),
    Rule(
        "str-format",
        "type-safety",
        "A format string does not match its arguments",
        "Use the specifier of the argument's type.",
    ),
    Rule(
        "method-assign",
        "type-safety",
        "A method is replaced by assignment",
        "Subclass it, or hold the callable in an attribute.",
    ),
    Rule("unreachable", "architecture", "Unreachable code", "Delete it, or correct the annotation that rules it out."),
    Rule("unused-coroutine", "error-handling", "A coroutine is not awaited", "Await it, or make a task of it."),
    Rule("F811 no-redef", "duplication", "A name is defined twice", "Keep one definition, or rename the other."),
    Rule("F821 name-defined", "type-safety", "Undefined name", "Import or define a name before you use it."),
)
