"""The families of linters' rules in each class of antipattern, by language.

A family is written in one of three forms:

- `eqeqeq` takes that one rule.
- `S`, in capitals, takes that code with any digits after it: S608, and not SIM101.
- `jest/*`, `*-spacing` and `*_invalid_*` take any text in place of a star, which may stand only at an end.

The longest family that fits a rule wins. The class None is for what is no antipattern: formatting, comments,
and code that does not parse.
"""

from epl_run.kb.checker_families import MYPY, PYLINT, RUST, C, Families

# ruff and flake8
_PYTHON: Families = {
    None: (
        "E1",  # indentation
        "E2",  # whitespace
        "E3",  # blank lines
        "E401",  # several imports on a line
        "E5",  # line length
        "E70",  # several statements on a line
        "E9",  # a file that cannot be read or parsed
        "W1",  # tabs
        "W2",  # trailing whitespace
        "W3",  # blank lines at the end
        "W5",  # line breaks
        "I",  # the order of imports
        "Q",  # quotes
        "COM",  # commas
        "D",  # docstrings
        "DOC",  # docstrings' sections
        "TD",  # the form of to-do comments
        "FIX",  # to-do comments
        "ISC",  # implicitly joined strings
        "CPY",  # copyright notices
        "RUF022",  # unsorted __all__
        "RUF023",  # unsorted __slots__
        "RUF100",  # an unused suppression
        "UP009",  # a needless encoding comment
        "invalid-syntax",
        "SyntaxError",
    ),
    "security": (
        "S",  # bandit's rules
    ),
    "error-handling": (
        "E722",  # bare except
        "BLE",  # blind except
        "TRY",  # try blocks
        "EM",  # exceptions' messages
        "RSE",  # raise statements
        "B001",  # bare except
        "B012",  # a jump out of finally
        "B014",  # an exception named twice in one handler
        "B025",  # an exception in two handlers
        "B029",  # except with an empty tuple
        "B030",  # except with what is no exception
        "B904",  # raise without from
        "S110",  # try, except, pass
        "S112",  # try, except, continue
        "SIM105",  # could be contextlib.suppress
        "SIM107",  # return in finally
        "SIM115",  # open without with
        "PLW0711",  # except A or B
        "PLE0704",  # bare raise outside a handler
        "F707",  # bare except is not the last
        "LOG",  # logging
    ),
    "performance": (
        "PERF",
        "C4",  # comprehensions
        "FURB",  # refurb's idioms
        "G004",  # an f-string in a log call
        "ASYNC",  # blocking in async code
        "PLR6201",  # membership test on a list
    ),
    "type-safety": (
        "ANN",  # annotations
        "PYI",  # stub files
        "TC",  # imports for type checking
        "TCH",  # the same, in older versions of ruff
        "FA",  # annotations from __future__
        "E71",  # comparison with None, True or False
        "E721",  # comparison of types
        "F5",  # format strings
        "F632",  # `is` with a literal
        "F82",  # undefined names
        "B006",  # a mutable default
        "B008",  # a call as a default
        "DTZ",  # a datetime with no time zone
        "RUF012",  # a mutable class attribute
        "RUF013",  # implicit Optional
        "UP006",  # List for list
        "UP007",  # Union for X | Y
        "UP045",  # Optional for X | None
        "PGH003",  # a blanket ignore of types
    ),
    "testing": (
        "PT",  # pytest's style
        "B011",  # assert False
        "B017",  # a test that expects any exception
    ),
    "architecture": (
        "C9",  # complexity
        "PLR",  # pylint's refactorings
        "E402",  # an import that is not at the top
        "E731",  # a lambda given a name
        "F4",  # imports
        "F84",  # unused variables
        "ARG",  # unused arguments
        "ERA",  # commented-out code
        "TID",  # banned and relative imports
        "SLF",  # use of private members
        "FBT",  # boolean arguments
        "PLW0603",  # global statements
        "T1",  # debuggers
        "T2",  # print
    ),
    "naming": (
        "N",  # PEP 8's names
        "A",  # shadowed builtins
        "E74",  # ambiguous names
        "ICN",  # import aliases
        "PLC01",  # the names of type variables
        "PLC24",  # names that are not ASCII
    ),
    "duplication": (
        "F601",  # a repeated key
        "F811",  # a redefinition
        "B033",  # a repeated item of a set
        "PIE794",  # a repeated field
        "PIE796",  # a repeated value of an enum
        "SIM101",  # repeated isinstance calls
        "SIM114",  # branches with the same body
        "PLR1714",  # repeated comparisons
    ),
}

# eslint. A rule is also tried without its `@typescript-eslint/`
_JAVASCRIPT: Families = {
    None: (
        "indent",
        "quotes",
        "semi",
        "comma-*",
        "*-spacing",
        "space-*",
        "max-len",
        "eol-last",
        "brace-style",
        "linebreak-style",
        "*-newline",
        "no-trailing-spaces",
        "no-multi-spaces",
        "no-multiple-empty-lines",
        "no-extra-semi",
        "no-extra-parens",
        "no-mixed-spaces-and-tabs",
        "no-tabs",
        "padded-blocks",
        "padding-*",
        "quote-props",
        "arrow-parens",
        "jsx-quotes",
        "spaced-comment",
        "sort-imports",
        "import/order",
        "prettier/*",
        "@stylistic/*",
        "simple-import-sort/*",
    ),
    "security": (
        "no-eval",
        "no-implied-eval",
        "no-new-func",
        "no-script-url",
        "security/*",
        "no-unsanitized/*",
        "react/no-danger",
        "react/jsx-no-target-blank",
        "vue/no-v-html",
    ),
    "error-handling": (
        "no-empty",
        "no-throw-literal",
        "only-throw-error",
        "no-useless-catch",
        "no-ex-assign",
        "no-unsafe-finally",
        "prefer-promise-reject-errors",
        "no-floating-promises",
        "no-misused-promises",
        "handle-callback-err",
        "promise/*",
        "preserve-caught-error",
    ),
    "performance": ("no-await-in-loop", "react/jsx-no-bind", "react/no-array-index-key", "react/jsx-key"),
    "type-safety": (
        "eqeqeq",
        "no-undef",
        "no-explicit-any",
        "no-unsafe-*",
        "no-non-null-assertion",
        "ban-ts-comment",
        "use-isnan",
        "explicit-*",
        "valid-typeof",
        "no-implicit-coercion",
        "react/prop-types",
    ),
    "testing": ("jest/*", "vitest/*", "mocha/*", "testing-library/*", "playwright/*", "cypress/*"),
    "architecture": (
        "complexity",
        "max-*",
        "no-unused-*",
        "no-var",
        "prefer-const",
        "no-console",
        "no-param-reassign",
        "import/*",
    ),
    "naming": ("camelcase", "naming-convention", "id-*", "new-cap", "no-shadow", "no-underscore-dangle", "func-name*"),
    "duplication": (
        "no-dupe-*",
        "no-duplicate-*",
        "no-redeclare",
        "import/no-duplicates",
        "sonarjs/no-identical-*",
        "sonarjs/no-duplicate*",
    ),
}

# golangci-lint
_GO: Families = {
    None: (
        "gofmt",
        "gofumpt",
        "goimports",
        "gci",
        "golines",
        "lll",
        "whitespace",
        "wsl*",
        "nlreturn",
        "godot",
        "misspell",
        "tagalign",
        "typecheck",
    ),
    "security": (
        "G",  # gosec's rules
        "gosec",
        "bidichk",
    ),
    "error-handling": (
        "errcheck",
        "errorlint",
        "err113",
        "goerr113",
        "wrapcheck",
        "nilerr",
        "nilnil",
        "errchkjson",
        "rowserrcheck",
        "sqlclosecheck",
        "bodyclose",
        "ST1005",  # the wording of errors
    ),
    "performance": (
        "prealloc",
        "perfsprint",
        "makezero",
        "SA6",  # staticcheck's performance checks
    ),
    "type-safety": ("govet", "forcetypeassert", "exhaustive*", "unconvert"),
    "testing": (
        "thelper",
        "tparallel",
        "paralleltest",
        "testifylint",
        "testpackage",
        "usetesting",
        "SA3",  # staticcheck's checks of tests
    ),
    "architecture": (
        "gocyclo",
        "cyclop",
        "gocognit",
        "funlen",
        "nestif",
        "unused",
        "ineffassign",
        "unparam",
        "depguard",
        "gochecknoglobals",
    ),
    "naming": (
        "errname",
        "varnamelen",
        "predeclared",
        "importas",
        "ST1003",  # a poorly chosen name
        "ST1006",  # a receiver's name
        "ST1012",  # an error variable's name
        "ST1016",  # receivers with different names
    ),
    "duplication": ("dupl", "goconst", "dupword"),
}

# tflint
_TERRAFORM: Families = {
    None: ("terraform_comment_syntax",),
    "type-safety": ("terraform_typed_variables", "*_invalid_*"),
    "architecture": ("terraform_*",),
    "naming": ("terraform_naming_convention",),
    "duplication": ("terraform_map_duplicate_keys",),
}

# By what `rules.dialect_of` gives
FAMILIES = {
    "python": _PYTHON,
    "javascript": _JAVASCRIPT,
    "go": _GO,
    "terraform": _TERRAFORM,
    "c": C,
    "rust": RUST,
    "mypy": MYPY,
    "pylint": PYLINT,
}
