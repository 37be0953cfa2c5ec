"""pylint. A rule that ruff has too is counted under ruff's name, in the class that `rule_families` gives that."""

from epl_run.kb.common_rules.rule import Rule

RULES = (
    Rule("F401 W0611", "architecture", "Unused import", "Delete what is not used."),
    Rule("F841 W0612", "architecture", "Unused variable", "Delete what is not used."),
    Rule("F403 W0401", "architecture", "Wildcard import", "Import the names that you use, one by one."),
    Rule("F821 E0602", "type-safety", "Undefined name", "Import or define a name before you use it."),
    Rule("F811 E0102 W0404", "duplication", "A name is defined twice", "Keep one definition, or rename the other."),
    Rule("E402 C0413", "architecture", "An import is not at the top of its module", "Move it above the other code."),
    Rule("E721 C0123", "type-safety", "Types are compared directly", "Use `isinstance`."),
    Rule("E722 W0702", "error-handling", "Bare `except`", "Catch the exceptions that you expect, by name."),
    Rule(
        "BLE001 W0718 W0703",
        "error-handling",
        "Too general an exception is caught",
        "Catch the exceptions that you expect, by name.",
    ),
    Rule("TRY002 W0719", "error-handling", "Plain `Exception` is raised", "Raise a class that callers can tell apart."),
    Rule(
        "B904 W0707",
        "error-handling",
        "An exception is raised without its cause",
        "Write `raise ... from error`, so that the cause is kept.",
    ),
    Rule(
        "B006 W0102",
        "type-safety",
        "Mutable default argument",
        "Default to None, and make the list or dictionary inside the function.",
    ),
    Rule("B307 W0123", "security", "Use of `eval`", "Parse the data instead of running it as code."),
    Rule("B102 W0122", "security", "Use of `exec`", "Parse the data instead of running it as code."),
    Rule("B113 W3101", "security", "A request has no timeout", "Give the request a timeout."),
    Rule(
        "SIM115 R1732",
        "error-handling",
        "A resource is opened without `with`",
        "Use `with`, so that it is closed on every path.",
    ),
    Rule(
        "G004 W1203",
        "performance",
        "An f-string in a log call",
        "Pass the values as arguments, so that they are formatted only if logged.",
    ),
    Rule(
        "SLF001 W0212",
        "architecture",
        "Use of another class's protected member",
        "Go through its public interface, or add to that.",
    ),
    Rule(
        "PLW0603 W0603", "architecture", "Use of `global`", "Pass the value in and return it, or keep it in an object."
    ),
    Rule("PLR0904 R0904", "architecture", "A class has too many public methods", "Split it by what it does."),
    Rule(
        "PLR0911 R0911",
        "architecture",
        "A function has too many returns",
        "Split it, or look the result up in a table.",
    ),
    Rule(
        "PLR0912 R0912", "architecture", "A function has too many branches", "Split it, or look the case up in a table."
    ),
    Rule(
        "PLR0913 R0913",
        "architecture",
        "A function takes too many arguments",
        "Group those that belong together in an object.",
    ),
    Rule(
        "PLR0914 R0914",
        "architecture",
        "A function has too many local variables",
        "Move a step into a function of its own.",
    ),
    Rule("PLR0915 R0915", "architecture", "A function is too long", "Move a step into a function of its own."),
    Rule(
        "PLR0917 R0917",
        "architecture",
        "Too many arguments may be passed by position",
        "Make the later ones keyword-only, with `*`.",
    ),
    Rule(
        "PLR1702 R1702",
        "architecture",
        "Blocks are nested too deeply",
        "Return early, or move the inner block into a function.",
    ),
    Rule("PLR1714 R1714", "duplication", "One value is compared several times", "Use `in`."),
    Rule("R0902", "architecture", "A class has too many attributes", "Group those that belong together in an object."),
    Rule("R0903", "architecture", "A class does too little", "Use a function or a dataclass."),
    Rule("R0205", "architecture", "A class inherits from `object`", "Leave the base out."),
    Rule("R1705 R1720 R1723 R1724", "architecture", "`else` after a jump", "Drop the `else`, and unindent its body."),
    Rule("R1710", "type-safety", "Only some paths return a value", "Return one on every path, if only `None`."),
    Rule("R1725", "architecture", "`super()` is given arguments", "Call it with none."),
    Rule("R1735", "performance", "`dict()` is called to make a literal", "Write it with braces."),
    Rule(
        "C0103",
        "naming",
        "A name breaks the naming convention",
        "Use `snake_case`, `PascalCase` for classes, and `UPPER_CASE` for constants.",
    ),
    Rule(
        "C0121", "type-safety", "`==` is used with None, True or False", "Compare with `is`, or test the value itself."
    ),
    Rule("C0209", "architecture", "A string is formatted with `%` or `format()`", "Use an f-string."),
    Rule("C0302", "architecture", "A module is too long", "Split it by what it does."),
    Rule(
        "C0415", "architecture", "An import is inside a function", "Move it to the top, unless it is slow or circular."
    ),
    Rule("W0107", "architecture", "Needless `pass`", "Delete it."),
    Rule(
        "W0201", "architecture", "An attribute is defined outside `__init__`", "Give it its first value in `__init__`."
    ),
    Rule(
        "W0221 W0237",
        "type-safety",
        "An override has other parameters than its base",
        "Keep the names and number of the base method's.",
    ),
    Rule(
        "W0223", "type-safety", "An abstract method is not overridden", "Implement it, or make the class abstract too."
    ),
    Rule("W0231", "architecture", "The base class's `__init__` is not called", "Call `super().__init__()`."),
    Rule(
        "W0613", "architecture", "Unused argument", "Remove it, or start its name with `_` if the signature is fixed."
    ),
    Rule("W0621", "naming", "A name hides one of an outer scope", "Rename the inner one."),
    Rule("W0622", "naming", "A name hides a builtin", "Rename it."),
    Rule(
        "W1201 W1202",
        "performance",
        "A log message is formatted before the call",
        "Pass the values as arguments, so that they are formatted only if logged.",
    ),
    Rule(
        "W1510",
        "error-handling",
        "The status of `subprocess.run` may go unchecked",
        "Pass `check=True`, or `check=False` and test the status.",
    ),
    Rule("W1514", "type-safety", "A file is opened with no encoding", 'Pass `encoding="utf-8"`.'),
    Rule(
        "E0601 E0606", "type-safety", "A variable may be used before it is assigned", "Give it a value on every path."
    ),
    Rule(
        "E1101",
        "type-safety",
        "An attribute is not declared by its class",
        "Declare it in the class, or give the value a more exact type.",
    ),
)
