"""rustc and clippy."""

from epl_run.kb.common_rules.rule import Rule

RULES = (
    Rule(
        "unused_variables", "architecture", "Unused variable", "Delete it, or start its name with `_` if it must stay."
    ),
    Rule("unused_imports", "architecture", "Unused import", "Delete what is not used."),
    Rule("unused_mut", "architecture", "Needless `mut`", "Declare it without `mut`."),
    Rule(
        "unused_assignments",
        "architecture",
        "A value is assigned and never read",
        "Use the value, or delete the assignment.",
    ),
    Rule("dead_code", "architecture", "Dead code", "Delete it, or put it behind the `cfg` that uses it."),
    Rule("unreachable_code", "architecture", "Unreachable code", "Delete it, or correct the jump above it."),
    Rule(
        "unused_must_use",
        "error-handling",
        "A `Result` or other value that must be used is dropped",
        "Handle it, or pass the error on with `?`.",
    ),
    Rule("deprecated", "architecture", "Use of a deprecated item", "Move to the replacement that the warning names."),
    Rule("bare_trait_objects", "type-safety", "A trait object lacks `dyn`", "Write `dyn Trait`."),
    Rule("ellipsis_inclusive_range_patterns", "architecture", "A range pattern uses `...`", "Write `..=`."),
    Rule(
        "mismatched_lifetime_syntaxes",
        "type-safety",
        "One lifetime is written in two ways",
        "Write it alike in the parameters and the result, such as `'_`.",
    ),
    Rule("unexpected_cfgs", "architecture", "Unknown `cfg` condition", "Correct it, or declare it in Cargo.toml."),
    Rule(
        "static_mut_refs", "type-safety", "Reference to a mutable static", "Use an atomic, a `Mutex` or a `OnceLock`."
    ),
    Rule(
        "non_snake_case",
        "naming",
        "A name is not in snake case",
        "Write functions, variables and modules as `snake_case`.",
    ),
    Rule(
        "non_camel_case_types",
        "naming",
        "A type's name is not in upper camel case",
        "Write types and variants as `UpperCamelCase`.",
    ),
    Rule(
        "non_upper_case_globals",
        "naming",
        "A constant's name is not in capitals",
        "Write constants and statics as `UPPER_CASE`.",
    ),
    Rule(
        "clippy::unwrap_used", "error-handling", "`unwrap()` may panic", "Pass the failure on with `?`, or match on it."
    ),
    Rule(
        "clippy::expect_used", "error-handling", "`expect()` may panic", "Pass the failure on with `?`, or match on it."
    ),
    Rule(
        "clippy::unnecessary_unwrap",
        "error-handling",
        "`unwrap()` follows a check of the same value",
        "Use `if let` or `match`.",
    ),
    Rule("clippy::question_mark", "error-handling", "An early return that `?` would do", "Use `?`."),
    Rule("clippy::needless_return", "architecture", "Needless `return`", "End the function with the expression alone."),
    Rule(
        "clippy::needless_borrow clippy::needless_borrows_for_generic_args",
        "architecture",
        "Needless borrow",
        "Drop the `&`.",
    ),
    Rule(
        "clippy::needless_lifetimes",
        "architecture",
        "Lifetimes are spelt out where they can be elided",
        "Leave them out, or write `'_`.",
    ),
    Rule(
        "clippy::redundant_static_lifetimes",
        "architecture",
        "Needless `'static` on a constant or static",
        "Leave it out.",
    ),
    Rule(
        "clippy::needless_range_loop",
        "architecture",
        "A loop's counter is used to index",
        "Iterate over the items, with `enumerate()` if you need the index.",
    ),
    Rule("clippy::len_zero", "architecture", "A length is compared with zero", "Use `is_empty()`."),
    Rule(
        "clippy::ptr_arg",
        "performance",
        "A parameter is `&Vec`, `&String` or `&PathBuf`",
        "Take `&[T]`, `&str` or `&Path`.",
    ),
    Rule("clippy::clone_on_copy", "architecture", "`clone()` on a `Copy` type", "Copy or dereference the value."),
    Rule("clippy::redundant_clone", "performance", "Needless clone", "Move or borrow the value."),
    Rule("clippy::useless_vec", "performance", "Needless `vec!`", "Use an array or a slice."),
    Rule("clippy::useless_format", "performance", "Needless `format!`", "Use the string itself, or `to_string()`."),
    Rule("clippy::redundant_closure", "architecture", "A closure only calls a function", "Pass the function itself."),
    Rule(
        "clippy::redundant_field_names", "duplication", "A field is initialized as `name: name`", "Write the name once."
    ),
    Rule(
        "clippy::redundant_pattern_matching",
        "architecture",
        "A pattern only tests for a variant",
        "Use `is_some()`, `is_ok()` or the like.",
    ),
    Rule("clippy::single_match", "architecture", "A `match` has one arm that matters", "Use `if let`."),
    Rule("clippy::match_like_matches_macro", "architecture", "A `match` only gives true or false", "Use `matches!`."),
    Rule(
        "clippy::collapsible_if clippy::collapsible_else_if",
        "architecture",
        "Nested `if`s can be one",
        "Join them with `&&` or `else if`.",
    ),
    Rule(
        "clippy::manual_range_contains",
        "architecture",
        "A range is tested with two comparisons",
        "Use `(a..b).contains(&x)`.",
    ),
    Rule(
        "clippy::legacy_numeric_constants",
        "architecture",
        "Legacy numeric constant or method",
        "Use the type's own constant, such as `u32::MAX`.",
    ),
    Rule(
        "clippy::new_without_default",
        "architecture",
        "A type has `new()` but no `Default`",
        "Derive or implement `Default`.",
    ),
    Rule(
        "clippy::too_many_arguments", "architecture", "A function takes too many arguments", "Group them in a struct."
    ),
    Rule(
        "clippy::uninlined_format_args",
        "architecture",
        "A variable is passed to a format string by position",
        "Write `{name}` in the string.",
    ),
    Rule("clippy::unnecessary_cast", "type-safety", "Needless cast", "Drop the cast."),
    Rule("clippy::useless_conversion", "type-safety", "A value is converted to its own type", "Drop the conversion."),
    Rule(
        "clippy::cast_possible_truncation",
        "type-safety",
        "A cast may truncate",
        "Use `try_from`, and handle the failure.",
    ),
    Rule("clippy::cast_lossless", "type-safety", "`as` is used where `From` cannot fail", "Use `from` or `into`."),
    Rule(
        "clippy::upper_case_acronyms",
        "naming",
        "An acronym in a name is all in capitals",
        "Capitalize its first letter only.",
    ),
    Rule(
        "clippy::wrong_self_convention",
        "naming",
        "A method's name does not fit how it takes `self`",
        "`as_` and `is_` borrow, `into_` consumes, and `from_` takes no `self`.",
    ),
)
