"""What to do about a finding."""

from epl_run.store.kb.classes import Class

# The rules are spelt as `rules.plain_rule` gives them, so ruff's S324 is found under bandit's B324.
_FOR_RULES: dict[tuple[str, ...], str] = {
    ("E722", "BLE001", "B001"): "Catch the exceptions that you expect, by name.",
    ("B110", "B112", "SIM105", "no-empty"): "Handle the error or log it; if it is safe to ignore, say so in the code.",
    ("B904",): "Write `raise ... from error`, so that the cause is kept.",
    ("B006",): "Default to None, and make the list or dictionary inside the function.",
    (
        "F401",
        "F841",
        "no-unused-vars",
        "@typescript-eslint/no-unused-vars",
        "unused",
        "ineffassign",
        "terraform_unused_declarations",
    ): "Delete what is not used.",
    ("F403", "F405"): "Import the names that you use, one by one.",
    ("F821", "no-undef"): "Import or define a name before you use it.",
    ("E711",): "Compare with `is None`.",
    ("B101",): "Raise an exception instead, since `python -O` removes asserts.",
    ("B102", "B307", "no-eval", "no-implied-eval", "no-new-func"): "Parse the data instead of running it as code.",
    ("B105", "B106", "B107", "G101"): "Read the secret from the environment or a secret store.",
    ("B108", "B306", "G303"): "Have the library make a private temporary file.",
    ("B113",): "Give the request a timeout.",
    ("B301", "B403"): "Use JSON for data that others can write.",
    ("B303", "B324", "G401", "G501", "G505"): "Use SHA-256 or better, and a password hash for passwords.",
    ("B311", "G404"): "Take anything secret from the cryptographic generator.",
    ("B404", "B602", "B603", "B604", "B605", "B607", "G204"): "Pass a list of checked arguments, with no shell.",
    ("B501", "G402"): "Leave certificate checks on, and trust your own CA instead.",
    ("B506",): "Use `yaml.safe_load`.",
    ("B608", "G201", "G202"): "Pass values as parameters of the query.",
    ("G104", "errcheck"): "Check the error, and return or log it.",
    ("G301", "G302", "G306"): "Give the file the narrowest permissions that work.",
    ("G304",): "Check that the path stays inside the folder that you mean.",
    ("eqeqeq",): "Compare with `===` and `!==`.",
    ("prefer-const", "no-var"): "Declare with `const`, or with `let` if it is assigned again.",
    ("@typescript-eslint/no-explicit-any",): "Give the real type, or `unknown` and narrow it.",
    ("@typescript-eslint/no-floating-promises",): "Await the promise, or handle its rejection.",
    ("no-await-in-loop",): "Start the work together, and await `Promise.all`.",
    ("no-console", "T201"): "Use the project's logger.",
    ("terraform_typed_variables",): "Give each variable a `type`.",
    ("terraform_required_version", "terraform_required_providers"): "Pin the versions in the `terraform` block.",
}
_FOR_CLASSES: dict[Class, str] = {
    "security": "Use the safe alternative, or record why this use is safe.",
    "error-handling": "Handle the specific error, or pass it on with its cause.",
    "performance": "Use the cheaper form that the rule names.",
    "type-safety": "Make the type explicit, so that a checker can hold you to it.",
    "testing": "Mend the cause that these tests share, and run them before you commit.",
    "architecture": "Restructure it as the rule's documentation describes.",
    "naming": "Rename it to follow the language's convention.",
    "duplication": "Keep one copy, and use it in each place.",
}


def advice_for(rule: str, class_: Class, from_tool: str | None) -> str:
    """Return epl's advice for the rule, else the tool's own, else epl's for the whole class."""
    for rules, advice in _FOR_RULES.items():
        if rule in rules:
            return advice
    return from_tool or _FOR_CLASSES[class_]


def where_to_read(tool: str, rule: str) -> str:
    """Return the advice for a checker's rule that epl does not know. That for its class might not fit it."""
    if tool == "clippy":
        return f"`cargo clippy --explain {rule.removeprefix('clippy::')}` shows what to write instead."
    if tool == "pylint":
        return f"`pylint --help-msg={rule}` explains it."
    return f"See `{rule}` in {tool}'s manual."


def is_general(advice: str) -> bool:
    """Return whether it is the advice for a whole class or only names a manual, and so says nothing of the finding."""
    return advice in _FOR_CLASSES.values() or advice.endswith("'s manual.")
