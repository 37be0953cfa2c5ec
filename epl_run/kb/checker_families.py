"""The families of the rules of compilers, mypy and pylint, in the forms that `rule_families` describes.

A rule that is in `common_rules` has its class there.
"""

from epl_run.store.kb.classes import Class

Families = dict[Class | None, tuple[str, ...]]

# gcc, clang and clang-tidy
C: Families = {
    None: (
        "-Wcpp",  # a #warning
        "-W#*",  # the same in clang, and a #pragma message
        "-Wcomment",
        "-Wdocumentation*",
        "-Wnewline-eof",
        "-Wextra-semi*",
        "-Wtrailing-whitespace",
        "-Wleading-whitespace",
        "-Wunknown-*",  # a pragma, attribute or flag that is meant for another compiler
        "-Wpragmas",
        "-Wpsabi",  # a change in the compiler
        "-Wpedantic",  # too many things to be one habit
        "-Wextra",
        "*-braces-around-statements",
        "*-namespace-comment",
        "*-namespace-comments",
        "*-uppercase-literal-suffix",
        "bugprone-argument-comment",
        "google-readability-todo",
        "llvm-include-order",
        "llvm-header-guard",
        "modernize-use-trailing-return-type",
    ),
    "security": (
        "clang-analyzer-security.*",
        "clang-analyzer-optin.taint.*",
        "-Wanalyzer-tainted-*",
        "-Wstringop-overread",
        "-Wuse-after-free",
        "cert-env33-c",  # system()
        "cert-msc30-c",  # rand()
        "cert-msc50-cpp",
        "bugprone-unsafe-functions",
    ),
    "error-handling": ("cert-err*", "*exception*", "*-leak", "*NewDelete*", "-Wterminate", "bugprone-empty-catch"),
    "performance": ("performance-*", "-Wpessimizing-move", "-Wpadded", "modernize-use-emplace", "modernize-pass-by-*"),
    "type-safety": (
        "*conversion*",
        "*-cast*",
        "-Wtautological-*",
        "-Wpointer-*",
        "-Wchar-subscripts",
        "-Wdouble-promotion",
        "-Wenum-compare",
        "-Woverflow",
        "-Wstrict-aliasing",
        "-Wwrite-strings",
        "-Wwritable-strings",
        "clang-analyzer-core.*",
        "cppcoreguidelines-pro-*",
        "cppcoreguidelines-init-variables",
    ),
    "architecture": ("-Wunused-*", "modernize-*", "misc-unused-*"),
    "naming": ("-Wshadow-*",),
    "duplication": ("-Wredundant-decls", "misc-redundant-expression", "readability-redundant-declaration"),
}

# rustc and clippy
RUST: Families = {
    None: (
        "unused_parens",
        "unused_braces",
        "unused_doc_comments",
        "redundant_semicolons",
        "missing_docs",
        "unknown_lints",
        "renamed_and_removed_lints",
        "unfulfilled_lint_expectations",
        "rustdoc::*",
        "clippy::doc_*",
        "*_doc",
        "*_docs",
        "*_doc_comments",
        "*_formatting",
        "clippy::missing_docs_in_private_items",
        "clippy::too_long_first_doc_paragraph",
        "clippy::needless_doctest_main",
        "clippy::empty_line_after_outer_attr",
        "clippy::four_forward_slashes",
        "clippy::semicolon_*",
        "clippy::unnecessary_semicolon",
        "clippy::unreadable_literal",
        "clippy::inconsistent_digit_grouping",
        "clippy::unusual_byte_groupings",
        "clippy::mixed_case_hex_literals",
        "*separated_literal_suffix",
    ),
    "security": ("clippy::uninit_*", "clippy::not_unsafe_ptr_arg_deref", "text_direction_codepoint_*"),
    "error-handling": (
        "*_err",
        "*_error",
        "clippy::indexing_slicing",
        "clippy::todo",
        "clippy::unimplemented",
        "clippy::unused_io_amount",
        "clippy::let_underscore_must_use",
    ),
    "performance": (
        "clippy::large_*",
        "clippy::box_collection",
        "clippy::boxed_local",
        "clippy::cmp_owned",
        "clippy::expect_fun_call",
        "clippy::or_fun_call",
        "clippy::format_in_format_args",
        "clippy::format_push_string",
        "clippy::iter_overeager_cloned",
        "clippy::manual_memcpy",
        "clippy::manual_retain",
        "clippy::manual_str_repeat",
        "clippy::map_entry",
        "clippy::needless_collect",
        "clippy::needless_pass_by_value",
        "clippy::regex_creation_in_loops",
        "clippy::result_large_err",
        "clippy::single_char_*",
        "clippy::to_string_in_format_args",
        "clippy::unbuffered_bytes",
        "clippy::unnecessary_to_owned",
        "clippy::vec_init_then_push",
    ),
    "type-safety": ("*transmute*", "*_as_*", "clippy::float_cmp", "improper_ctypes*", "overflowing_literals"),
    "architecture": ("clippy::type_complexity", "clippy::manual_unwrap_or*"),
    "duplication": ("*_same_*", "*same_arms", "clippy::branches_sharing_code"),
}

MYPY: Families = {
    None: (
        "syntax",
        "import*",  # missing modules and stubs
        "no-any-unimported",
        "unused-ignore",
        "annotation-unchecked",
        "misc",  # too many things to be one habit
    ),
    "type-safety": ("*",),
    "architecture": ("deprecated",),
}

PYLINT: Families = {
    None: (
        "F",  # pylint could not go on
        "E00",  # syntax, and pylint's own options
        "W00",
        "R00",
        "C011*",  # docstrings
        "C03",  # layout
        "W03",
        "C04",  # spelling, and the order of imports
        "W0105",  # a string used as a comment
        "W0511",  # to-do comments
        "W1405",  # quotes
        "W9",  # docstrings' sections
        "E0401",  # a module that is not installed
        "E0611",  # the same, or one that pylint cannot look into
        "W0614",  # what a wildcard import, which counts by itself, leaves unused
        # These two are about several files, and pylint puts them on line 1 of whichever it read last.
        "R0801",
        "R0401",
    ),
    "security": ("E2502",),  # text that reads in another order than it runs
    "error-handling": ("E07", "W07", "W0150", "W0134"),
    "performance": ("R1713", "R1717", "R1718", "R1721", "R1728", "R1729", "R1734", "W1518"),
    "type-safety": ("E", "W13", "W0222", "W0236", "W0631", "W0632"),
    "architecture": ("R", "C", "W", "C0117", "C0414"),
    "naming": ("C010*", "C0202", "C24", "E0213"),
    "duplication": ("W0109", "W0130", "R1701"),
}
