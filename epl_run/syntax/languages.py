"""Languages by file name or tool, and frameworks by manifest."""

import os
import re

from epl_run.project import Project
from epl_run.system import files

MAX_MANIFEST_BYTES = 200_000

# Each language with the extensions of its files.
_EXTENSIONS = {
    "python": "py pyi",
    "typescript": "ts tsx mts cts",
    "javascript": "js jsx mjs cjs vue svelte",
    "c": "c h",
    "c++": "cc cpp cxx hpp hh",
    "rust": "rs",
    "go": "go",
    "java": "java",
    "kotlin": "kt kts",
    "scala": "scala",
    "ruby": "rb",
    "php": "php",
    "perl": "pl pm",
    "lua": "lua",
    "shell": "sh bash zsh",
    "c#": "cs",
    "swift": "swift",
    "haskell": "hs",
    "ocaml": "ml",
    "elixir": "ex exs",
    "erlang": "erl",
    "zig": "zig",
    "nim": "nim",
    "r": "r",
    "dart": "dart",
    "fortran": "f f90 f95",
    "terraform": "tf",
    "css": "css scss sass",
    "html": "html",
    "sql": "sql",
    "protobuf": "proto",
    "assembly": "s asm",
    "tcl": "tcl",
}
# Each language with the tools whose errors are about it.
_TOOLS = {
    "python": "python pytest unittest mypy pyright ruff pylint bandit pip uv",
    "typescript": "tsc",
    "javascript": "node jest vitest webpack vite eslint prettier npm npm_audit pnpm yarn",
    "rust": "cargo",
    "go": "go golangci-lint gosec",
    "terraform": "tflint tfsec",
    "java": "javac java maven gradle",
}
# The first of these that a project has gives its language.
_MANIFESTS = {
    "tsconfig.json": "typescript",
    "package.json": "javascript",
    "pyproject.toml": "python",
    "setup.py": "python",
    "requirements.txt": "python",
    "Cargo.toml": "rust",
    "go.mod": "go",
    "pom.xml": "java",
    "build.gradle": "java",
    "build.gradle.kts": "kotlin",
    "Gemfile": "ruby",
    "composer.json": "php",
    "mix.exs": "elixir",
}
# For each family of languages, the dependencies that tell a framework. The first that a manifest names wins.
_FRAMEWORKS = {
    "javascript": {
        "next": "next.js",
        "nuxt": "nuxt",
        "@angular/core": "angular",
        "@nestjs/core": "nestjs",
        "astro": "astro",
        "svelte": "svelte",
        "react-native": "react-native",
        "vue": "vue",
        "react": "react",
        "express": "express",
        "fastify": "fastify",
    },
    "python": {name: name for name in ("django", "fastapi", "flask", "streamlit")},
    "rust": {name: name for name in ("axum", "actix-web", "rocket", "bevy", "tauri")},
    "go": {"gin-gonic/gin": "gin", "labstack/echo": "echo", "gofiber/fiber": "fiber"},
    "java": {"org.springframework.boot": "spring-boot", "io.quarkus": "quarkus"},
    "ruby": {"rails": "rails", "sinatra": "sinatra"},
    "php": {"laravel/framework": "laravel", "symfony/framework-bundle": "symfony"},
    "elixir": {"phoenix": "phoenix"},
}
_FAMILIES = {"typescript": "javascript", "c++": "c", "kotlin": "java"}


def _language_by_word(words_by_language: dict[str, str]) -> dict[str, str]:
    found = {}
    for language, words in words_by_language.items():
        for word in words.split():
            found[word] = language
    return found


_BY_EXTENSION = _language_by_word(_EXTENSIONS)
_BY_TOOL = _language_by_word(_TOOLS)


def of_file(path: str | None) -> str | None:
    _, extension = os.path.splitext(path or "")
    return _BY_EXTENSION.get(extension.removeprefix(".").lower())


def extensions_like(path: str | None) -> list[str]:
    """Return those of all the languages in the file's family."""
    return [extension for extension, language in _BY_EXTENSION.items() if family(language) == family(of_file(path))]


def of_error(file: str | None, tool: str | None) -> str | None:
    return of_file(file) or _BY_TOOL.get(tool or "")


def of_project(project: Project) -> str | None:
    for manifest, language in _MANIFESTS.items():
        if os.path.isfile(project.path(manifest)):
            return language
    return None


def family(language: str | None) -> str | None:
    """Return one name for languages that share their tools and errors."""
    return _FAMILIES.get(language or "", language)


def framework(project: Project, language: str | None) -> str | None:
    """Return the framework that the project's manifests for this language depend on."""
    language_family = family(language)
    if language_family is None or language_family not in _FRAMEWORKS:
        return None
    manifests = _text_of_manifests(project, language_family)
    for dependency, name in _FRAMEWORKS[language_family].items():
        if _names_dependency(manifests, dependency, language_family):
            return name
    return None


def _text_of_manifests(project: Project, language_family: str) -> str:
    text = ""
    for manifest, language in _MANIFESTS.items():
        path = project.path(manifest)
        if family(language) == language_family and os.access(path, os.R_OK):
            data = files.read(path, MAX_MANIFEST_BYTES) or b""
            text += data.decode(errors="replace").lower()
    return text


def _names_dependency(manifests: str, dependency: str, language_family: str) -> bool:
    if dependency not in manifests:  # this saves compiling an expression
        return False
    start = r"""(?:^\s*|["'/>:])"""  # a line's start, a quote, or the end of a host, tag or group
    end = r"(?![\w-])"  # flask, but not flask-cors
    if language_family == "javascript":
        end = r'"\s*:'  # a key of package.json: "react": "^19"
    return re.search(start + re.escape(dependency) + end, manifests, re.MULTILINE) is not None
