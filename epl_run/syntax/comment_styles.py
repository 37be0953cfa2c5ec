"""Find the comments of a file for which epl has no grammar, going by its name."""

import os
import re

from epl_run.syntax import languages

# A mark inside one of these starts no comment.
_STRINGS = (
    r'"""[\s\S]*?"""',
    r"'''[\s\S]*?'''",
    r'"(?:\\.|[^"\\\n])*"',
    r"(?<!\w)'(?:\\.|[^'\\\n])*'",
)

_HASH = r"(?<!\S)#.*"
_HASH_LINE = r"^[ \t]*#.*"
_SLASHES = r"(?<![:(\\])//.*"  # not those of a URL
_STARRED = r"/\*[\s\S]*?\*/"
_MARKUP = r"<!--[\s\S]*?-->"
_LIKE_C = (_SLASHES, _STARRED)

# Each style of comment, with the languages, file endings and file names that have it.
_STYLES: dict[tuple[str, ...], str] = {
    _LIKE_C: (
        "c c++ c# dart go java kotlin protobuf rust scala swift typescript zig"
        " .babelrc .gradle .groovy .json .json5 .jsonc .less .sass .scss .swcrc go.mod go.work jenkinsfile"
    ),
    (*_LIKE_C, _MARKUP): "javascript",  # which takes in Vue and Svelte
    (*_LIKE_C, _HASH): "terraform .eslintrc .hcl .prettierrc",
    (*_LIKE_C, r"(?<!\S)#(?!\[).*"): "php",
    (*_LIKE_C, r"(?<!\S)(?:;|# ).*"): "assembly",
    (_STARRED,): "css",
    (_MARKUP,): "html .csproj .plist .svg .xml",
    (_HASH,): (
        "nim r ruby shell tcl .bazel .bzl .cmake .conf .graphql .mk .nix .toml .yaml .yml"
        " cmakelists.txt gemfile gnumakefile justfile makefile meson.build pipfile rakefile requirements"
    ),
    (_HASH, r'^[ \t]*r?"""[\s\S]*?"""'): "python",
    (_HASH, r"^=[a-z][\s\S]*?^=cut"): "perl",
    (_HASH, r'@(?:module)?doc """[\s\S]*?"""'): "elixir",
    (_HASH_LINE,): ".dockerignore .gitattributes .gitignore dockerfile",
    (r"^[ \t]*[#;].*",): ".cfg .coveragerc .editorconfig .flake8 .ini .npmrc .pylintrc",
    (r"^[ \t]*[#!].*",): ".properties",
    (r"--.*", _STARRED): "sql",
    (r"--\[\[[\s\S]*?\]\]", r"--.*"): "lua",
    (r"\{-(?!#)[\s\S]*?-\}", r"(?<!\S)--+(?!\S).*"): "haskell",
    (r"\(\*[\s\S]*?\*\)",): "ocaml",
    (r"(?<!\$)%.*",): "erlang",
    (r"!.*",): "fortran",
    (): ".adoc .csv .md .rst .snap .tsv .txt",
}
_STYLE_OF = {key: style for style, keys in _STYLES.items() for key in keys.split()}
# In a file of an unknown kind, only a whole line is surely a comment.
_UNKNOWN_STYLE = (r"^[ \t]*(?:#|//)(?!\S).*",)


def comment_spans(text: str, path: str) -> list[tuple[int, int]]:
    """Return where each comment starts and ends."""
    style = _style_of(text, path)
    if not style:
        return []
    expression = "|".join((f"(?P<comment>{'|'.join(style)})", *_STRINGS))
    return [found.span() for found in re.finditer(expression, text, re.MULTILINE) if found["comment"]]


def without_comments(text: str, path: str) -> str:
    """It is quicker than a parser, and less exact."""
    parts = []
    position = 0
    for start, end in comment_spans(text, path):
        parts.append(text[position:start])
        position = end
    return " ".join([*parts, text[position:]])


def _style_of(text: str, path: str) -> tuple[str, ...]:
    name = os.path.basename(path).lower()
    _, ending = os.path.splitext(name)
    if name.startswith("requirements"):
        name = "requirements"
    for key in (name, ending, languages.of_file(name)):
        if key in _STYLE_OF:
            return _STYLE_OF[key]
    if name.startswith("dockerfile"):
        return (_HASH_LINE,)
    if text.startswith("#!"):
        return (_HASH,)
    return _UNKNOWN_STYLE
