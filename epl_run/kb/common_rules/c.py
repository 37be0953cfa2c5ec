"""gcc, clang and clang-tidy, for C and C++. Where gcc has a name for a rule, that comes first."""

from epl_run.kb.common_rules.rule import Rule

RULES = (
    Rule("-Wunused-variable -Wunused-const-variable", "architecture", "Unused variable", "Delete what is not used."),
    Rule(
        "-Wunused-but-set-variable",
        "architecture",
        "A value is stored and nothing reads it",
        "Use the value, or delete the variable.",
    ),
    Rule(
        "-Wunused-parameter misc-unused-parameters",
        "architecture",
        "Unused parameter",
        "Remove it, or mark it as unused if the signature is fixed.",
    ),
    Rule("-Wunused-function", "architecture", "Unused function", "Delete it, or compile it only where it is called."),
    Rule("-Wunused-value", "architecture", "An expression has no effect", "Use its result, or delete it."),
    Rule(
        "-Wunused-result bugprone-unused-return-value cert-err33-c",
        "error-handling",
        "A result that must be checked is ignored",
        "Check the result, and return or log a failure.",
    ),
    Rule(
        "-Wsign-compare",
        "type-safety",
        "Comparison of signed and unsigned integers",
        "Give both sides one type, such as `size_t` for sizes and indexes.",
    ),
    Rule(
        "-Wsign-conversion",
        "type-safety",
        "Implicit change of signedness",
        "Keep to one signedness, or check the range and cast.",
    ),
    Rule(
        "-Wconversion -Wimplicit-int-conversion -Wshorten-64-to-32 -Wimplicit-float-conversion",
        "type-safety",
        "Implicit conversion may change a value",
        "Use a type that is wide enough, or check the range and cast.",
    ),
    Rule(
        "-Wfloat-conversion",
        "type-safety",
        "Floating-point value loses precision",
        "Round it on purpose, or keep the wider type.",
    ),
    Rule(
        "-Wfloat-equal",
        "type-safety",
        "Floating-point values are compared for equality",
        "Compare their difference with a tolerance.",
    ),
    Rule(
        "-Wformat",
        "type-safety",
        "Format string does not match its arguments",
        "Use the specifier of the argument's type, such as `%zu` for `size_t`.",
    ),
    Rule(
        "-Wformat-security",
        "security",
        "A variable is used as a format string",
        'Pass the text as an argument: `printf("%s", text)`.',
    ),
    Rule(
        "-Wformat-nonliteral",
        "type-safety",
        "Format string cannot be checked",
        "Use a literal, or give the function a `format` attribute.",
    ),
    Rule(
        "-Wformat-truncation",
        "error-handling",
        "Formatted output may be cut short",
        "Check what `snprintf` returns, or enlarge the buffer.",
    ),
    Rule(
        "-Wformat-overflow -Wstringop-overflow -Wfortify-source",
        "security",
        "A write may overflow its buffer",
        "Bound the write by the size of the buffer.",
    ),
    Rule(
        "-Warray-bounds", "security", "Array index is out of bounds", "Check the index against the length of the array."
    ),
    Rule(
        "-Wuninitialized -Wmaybe-uninitialized -Wsometimes-uninitialized -Wconditional-uninitialized",
        "type-safety",
        "A variable may be read before it is set",
        "Give it a value on every path.",
    ),
    Rule(
        "-Wreturn-type",
        "type-safety",
        "A function does not return what it declares",
        "Return a value of the declared type on every path.",
    ),
    Rule(
        "-Wimplicit-function-declaration",
        "type-safety",
        "A function is called without a declaration",
        "Check its spelling, and include the header that declares it.",
    ),
    Rule(
        "-Wincompatible-pointer-types",
        "type-safety",
        "Incompatible pointer types",
        "Make the types agree, instead of casting.",
    ),
    Rule(
        "-Wint-conversion",
        "type-safety",
        "An integer and a pointer are mixed up",
        "Correct the type, or use `uintptr_t` if it is meant.",
    ),
    Rule(
        "-Wpointer-sign", "type-safety", "Pointers differ in signedness", "Keep to one character type for the buffer."
    ),
    Rule(
        "-Wdiscarded-qualifiers -Wincompatible-pointer-types-discards-qualifiers",
        "type-safety",
        "`const` or `volatile` is dropped implicitly",
        "Keep the qualifier on the pointer that receives it.",
    ),
    Rule("-Wcast-qual", "type-safety", "A cast removes a qualifier", "Keep `const` on the pointer, or copy the data."),
    Rule("-Wold-style-cast", "type-safety", "C-style cast", "Use `static_cast` or another named cast."),
    Rule(
        "-Wstrict-prototypes",
        "type-safety",
        "A function is declared without a prototype",
        "List its parameters, or write `(void)`.",
    ),
    Rule(
        "-Wmissing-prototypes -Wmissing-declarations",
        "architecture",
        "A global function has no earlier declaration",
        "Make it `static`, or declare it in a header.",
    ),
    Rule(
        "-Wmissing-field-initializers",
        "type-safety",
        "An initializer leaves fields out",
        "Name the fields that you set, or set them all.",
    ),
    Rule(
        "-Wimplicit-fallthrough",
        "architecture",
        "A case falls through to the next",
        "End it with `break`, or mark it `[[fallthrough]]`.",
    ),
    Rule(
        "-Wswitch -Wswitch-enum", "type-safety", "A switch leaves out values of its enum", "Add a case for each value."
    ),
    Rule(
        "-Wswitch-default",
        "error-handling",
        "A switch has no default",
        "Add a `default` that deals with the unexpected value.",
    ),
    Rule(
        "-Wparentheses -Wlogical-op-parentheses -Wbitwise-op-parentheses",
        "architecture",
        "An expression is easy to misread",
        "Add parentheses that show what is meant.",
    ),
    Rule(
        "-Wmisleading-indentation readability-misleading-indentation",
        "architecture",
        "Indentation does not match the control flow",
        "Put braces around the body.",
    ),
    Rule("-Wshadow", "naming", "A declaration shadows another", "Rename the inner one."),
    Rule(
        "-Wdeprecated-declarations",
        "architecture",
        "Use of a deprecated declaration",
        "Move to the replacement that its documentation names.",
    ),
    Rule(
        "-Wreorder -Wreorder-ctor",
        "architecture",
        "Members are initialized out of order",
        "List the initializers in the order of the declarations.",
    ),
    Rule("-Wcatch-value", "error-handling", "An exception is caught by value", "Catch it by `const` reference."),
    Rule(
        "-Wnon-virtual-dtor",
        "type-safety",
        "A polymorphic class has no virtual destructor",
        "Make the destructor virtual, or protected.",
    ),
    Rule(
        "-Wsuggest-override -Winconsistent-missing-override modernize-use-override",
        "type-safety",
        "An overriding method is not marked as one",
        "Mark it `override`, and drop `virtual`.",
    ),
    Rule(
        "modernize-use-nullptr -Wzero-as-null-pointer-constant",
        "type-safety",
        "`0` or `NULL` is used as a null pointer",
        "Write `nullptr`.",
    ),
    Rule(
        "modernize-use-nodiscard",
        "error-handling",
        "A function's result can be dropped unnoticed",
        "Mark the function `[[nodiscard]]`.",
    ),
    Rule(
        "modernize-avoid-c-arrays cppcoreguidelines-avoid-c-arrays",
        "type-safety",
        "C-style array",
        "Use `std::array` or `std::vector`.",
    ),
    Rule(
        "modernize-use-default-member-init",
        "architecture",
        "A member's constant value is set in the constructor",
        "Give it where the member is declared.",
    ),
    Rule(
        "modernize-use-equals-default",
        "architecture",
        "A trivial constructor or destructor is written out",
        "Write `= default`.",
    ),
    Rule("modernize-use-auto", "duplication", "A type is written twice in a declaration", "Use `auto`."),
    Rule("modernize-use-using", "architecture", "`typedef` in C++", "Write `using Name = Type`."),
    Rule(
        "modernize-loop-convert", "architecture", "A loop's counter is used only to index", "Use a range-based `for`."
    ),
    Rule("readability-container-size-empty", "architecture", "A size is compared with zero", "Use `empty()`."),
    Rule(
        "readability-named-parameter", "naming", "A parameter has no name", "Name it, in a comment if it is not used."
    ),
    Rule(
        "performance-unnecessary-value-param",
        "performance",
        "A parameter is copied needlessly",
        "Take it by `const` reference, or move from it.",
    ),
    Rule(
        "performance-for-range-copy -Wrange-loop-construct",
        "performance",
        "A loop copies each element",
        "Declare the loop's variable as a `const` reference.",
    ),
    Rule(
        "bugprone-narrowing-conversions cppcoreguidelines-narrowing-conversions",
        "type-safety",
        "Narrowing conversion",
        "Use a type that is wide enough, or check the range and cast.",
    ),
    Rule(
        "bugprone-macro-parentheses",
        "architecture",
        "A macro lacks parentheses",
        "Put them around each argument, and around the whole.",
    ),
    Rule(
        "bugprone-easily-swappable-parameters",
        "architecture",
        "Adjacent parameters are easily swapped",
        "Give them distinct types, or pass a struct.",
    ),
    Rule(
        "bugprone-branch-clone",
        "duplication",
        "Branches have the same body",
        "Merge them, or correct the one that should differ.",
    ),
    Rule(
        "bugprone-reserved-identifier -Wreserved-identifier",
        "naming",
        "A name is reserved for the implementation",
        "Drop the leading or double underscore.",
    ),
    Rule(
        "readability-identifier-naming",
        "naming",
        "A name breaks the project's convention",
        "Rename it as `.clang-tidy` lays down.",
    ),
    Rule("readability-identifier-length", "naming", "A name is too short", "Name it for what it holds."),
    Rule(
        "readability-magic-numbers cppcoreguidelines-avoid-magic-numbers",
        "architecture",
        "Magic number",
        "Give it a name, as a constant.",
    ),
    Rule(
        "readability-else-after-return",
        "architecture",
        "`else` after a jump",
        "Drop the `else`, and unindent its body.",
    ),
    Rule(
        "readability-implicit-bool-conversion",
        "type-safety",
        "Implicit conversion to or from `bool`",
        "Write the comparison out.",
    ),
    Rule(
        "readability-function-cognitive-complexity",
        "architecture",
        "A function is too complex",
        "Split it, and return early.",
    ),
    Rule(
        "clang-analyzer-deadcode.DeadStores", "architecture", "Dead store", "Use the value, or delete the assignment."
    ),
    Rule(
        "clang-analyzer-core.NullDereference -Wnull-dereference",
        "error-handling",
        "A null pointer may be dereferenced",
        "Check the pointer on every path that leads here.",
    ),
    Rule(
        "clang-analyzer-unix.Malloc",
        "error-handling",
        "Memory is leaked, or used after it is freed",
        "Free it once on every path, after its last use.",
    ),
    Rule(
        "clang-analyzer-security.insecureAPI.strcpy",
        "security",
        "Unbounded string copy",
        "Use a function that takes the size of the buffer, such as `snprintf`.",
    ),
    Rule(
        "clang-analyzer-security.insecureAPI.DeprecatedOrUnsafeBufferHandling",
        "security",
        "A buffer function lacks C11's bounds checks",
        "Check the length against the buffer's size before the call.",
    ),
)
