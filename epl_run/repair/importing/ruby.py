"""The rules for Ruby's `require`. The module of a `require_relative` starts with a dot, so that it is another one."""

import posixpath
import re
from typing import NamedTuple

from epl_run.repair.importing import layout, outside, project_files
from epl_run.repair.importing.layout import Neighbour, Span
from epl_run.repair.importing.rules import Import, Need, Replacement
from epl_run.repair.workspace import Workspace

_PLAIN, _RELATIVE = "require", "require_relative"
_REQUIRE = r"""(?m)^([ \t]*)(?P<style>require(?:_relative)?)(?P<open>\(| +)(['"])(?P<module>[^'"#\n]+)\4\)?"""
_LOAD_PATH_FOLDERS = ("lib", "test", "spec")

# Each library of the standard one, with the constants that it defines and the methods that it gives other classes.
_STANDARD = {
    "base64": "Base64", "benchmark": "Benchmark", "bigdecimal": "BigDecimal", "bigdecimal/util": "to_d",
    "cgi": "CGI", "csv": "CSV parse_csv to_csv", "date": "Date DateTime to_date to_datetime",
    "delegate": "DelegateClass SimpleDelegator", "digest": "Digest", "erb": "ERB", "etc": "Etc",
    "fileutils": "FileUtils", "find": "Find", "forwardable": "Forwardable", "io/console": "getch noecho winsize",
    "ipaddr": "IPAddr", "json": "JSON to_json", "logger": "Logger", "minitest/autorun": "Minitest",
    "monitor": "Monitor MonitorMixin", "net/http": "Net Net.HTTP", "observer": "Observable", "open-uri": "OpenURI",
    "open3": "Open3", "openssl": "OpenSSL", "optparse": "OptionParser", "ostruct": "OpenStruct",
    "pathname": "Pathname", "pp": "PP pretty_inspect", "pstore": "PStore", "securerandom": "SecureRandom",
    "set": "Set to_set", "shellwords": "Shellwords shellescape shelljoin shellsplit", "singleton": "Singleton",
    "socket": "Addrinfo Socket TCPServer TCPSocket UDPSocket UNIXSocket", "stringio": "StringIO",
    "strscan": "StringScanner", "tempfile": "Tempfile", "timeout": "Timeout", "tmpdir": "Dir.mktmpdir Dir.tmpdir",
    "time": "Time.httpdate Time.iso8601 Time.parse Time.rfc2822 Time.strptime Time.xmlschema",
    "tsort": "TSort", "uri": "URI", "yaml": "Psych YAML to_yaml", "zlib": "Zlib",
}  # fmt: skip


class _Statement(NamedTuple):
    span: Span
    is_top_level: bool
    imported: Import


class RubyRules:
    def read(self, text: str, path: str) -> list[Import]:
        return [statement.imported for statement in _statements_in(text)]

    def is_only_imports(self, lines: list[str], above: list[str], below: list[str], path: str) -> bool:
        found = _statements_in("".join(above + lines + below))
        return layout.holds_only(lines, above, [statement.span for statement in found])

    def bound_name(self, imported: Import) -> str | None:
        return None

    def providers(self, need: Need, workspace: Workspace) -> list[Import]:
        return _defined_in_the_project(need, workspace) or _in_the_standard_library(need) or _gem(need, workspace)

    def exists(self, imported: Import, path: str, workspace: Workspace) -> bool | None:
        if imported.style == _RELATIVE:
            return _file_of(imported, path, workspace) is not None
        if imported.module in _STANDARD or _is_a_gem(imported.module, workspace):
            return True
        # Only the command line says which of the project's folders are on the load path.
        return None if _file_of(imported, path, workspace) else False

    def with_added(self, text: str, path: str, imported: Import, workspace: Workspace) -> str:
        if provider := _file_of(imported, path, workspace):
            project_files.refuse_a_circle(path, provider, lambda file: _files_required_by(file, workspace))
        code = re.search(r"(?m)^(?!#|\s*$|require|\$LOAD_PATH|\$:)", _without_block_comments(text))
        end_of_heading = code.start() if code else len(text)
        neighbours = []
        for statement in _statements_in(text):
            if statement.is_top_level and statement.span.end <= end_of_heading:
                neighbours.append(Neighbour(statement.span, _group(statement.imported), statement.imported.module))

        written = _written(imported, text)
        if not neighbours:
            return layout.with_first_statement(text, written, Span(0, end_of_heading))
        return layout.with_statement(text, written, _group(imported), imported.module, neighbours)

    def with_replaced(self, text: str, path: str, old: Import, new: Import | None, workspace: Workspace) -> str:
        for statement in reversed(_statements_in(text)):
            if statement.imported != old:
                continue
            if new is None:
                text = layout.without_statement(text, statement.span)
            else:
                example = text[statement.span.start : statement.span.end]
                text = layout.replaced(text, statement.span, _written(new, example))
        return text

    def moved(self, broken: Import, learned: Replacement, path: str, workspace: Workspace) -> list[Import]:
        old, new = learned
        kept_its_file_name = posixpath.basename(old.module) == posixpath.basename(new.module)
        if new.style != _RELATIVE or not kept_its_file_name or _is_a_gem(broken.module, workspace):
            return []
        beside = Import(_dotted(broken.module), style=_RELATIVE)
        if _file_of(beside, path, workspace):
            return [beside] if beside != broken else []
        ending = "/" + broken.module.lstrip("./").removesuffix(".rb") + ".rb"
        others = project_files.of_the_same_language(workspace, path)
        return [_relative_import(other, path) for other in others if f"/{other}".endswith(ending)]


def _statements_in(text: str) -> list[_Statement]:
    found = []
    for match in re.finditer(_REQUIRE, _without_block_comments(text)):
        module = match["module"]
        if match["style"] == _RELATIVE:
            module = _dotted(module)
        imported = Import(module, style=match["style"])
        found.append(_Statement(Span(match.start("style"), match.end()), not match[1], imported))
    return found


def _without_block_comments(text: str) -> str:
    """Return the text with every line of a block comment turned into a line comment of the same length."""
    return re.sub(r"(?ms)^=begin.*?^=end[^\n]*", lambda comment: re.sub(".", "#", comment[0]), text)


def _dotted(module: str) -> str:
    return module if module.startswith(("./", "../")) else f"./{module}"


def _written(imported: Import, example: str) -> str:
    quotes = re.search(r"""require\w*[( ]+(['"])""", example) or re.search(r"""(?m)^[^#'"\n]*(['"])""", example)
    quote = quotes[1] if quotes else '"'
    module = imported.module
    if imported.style == _RELATIVE:
        module = module.removeprefix("./")
    return f"{imported.style} {quote}{module}{quote}"


def _group(imported: Import) -> int:
    if imported.style == _RELATIVE:
        return layout.LOCAL
    return layout.STANDARD if imported.module in _STANDARD else layout.THIRD_PARTY


def _file_of(imported: Import, path: str, workspace: Workspace) -> str | None:
    folders = [posixpath.dirname(path)] if imported.style == _RELATIVE else _LOAD_PATH_FOLDERS
    for folder in folders:
        file = posixpath.normpath(posixpath.join(folder, imported.module.removesuffix(".rb") + ".rb"))
        if file in workspace.paths and file != path:
            return file
    return None


def _files_required_by(path: str, workspace: Workspace) -> list[str]:
    required = [each.imported for each in _statements_in(workspace.text(path)) if each.is_top_level]
    return [file for imported in required if (file := _file_of(imported, path, workspace))]


def _relative_import(file: str, path: str) -> Import:
    relative = posixpath.relpath(file.removesuffix(".rb"), posixpath.dirname(path) or ".")
    return Import(_dotted(relative), style=_RELATIVE)


def _defined_in_the_project(need: Need, workspace: Workspace) -> list[Import]:
    # Rails loads its own classes, so a missing one has another cause.
    if "config/application.rb" in workspace.paths:
        return []
    name = re.escape(need.name)
    if need.name[0].isupper():
        definition = rf"(?m)^(?:\s*(?:class|module) (?:\w+::)*{name}(?![\w:])|{name} *=[^=])"
    else:
        definition = rf"(?m)^def {name}(?![\w?!.])"
    if re.search(definition, workspace.text(need.path)):
        return []

    found = []
    for file in project_files.with_word(workspace, need.path, need.name):
        text = workspace.text(file)
        if project_files.may_import(need.path, file) and (defined := re.search(definition, text)):
            has_members = "<" in text or all(member == "new" or member in text for member in need.members)
            if has_members and _is_in_reach(text[: defined.end()], need, workspace):
                found.append(_relative_import(file, need.path))
    return found


def _is_in_reach(up_to_definition: str, need: Need, workspace: Workspace) -> bool:
    """Return whether the file names each module that the definition is nested in."""
    above, _, own_line = up_to_definition.rpartition("\n")
    outer = re.findall(r"(\w+)::", own_line)
    if own_line[:1].isspace():
        outer += re.findall(r"(?m)^(?:module|class) (\w+)", above)[-1:]
    return all(module in workspace.text(need.path) for module in outer)


def _in_the_standard_library(need: Need) -> list[Import]:
    spellings = {need.name}
    if receiver := re.search(r"for (?:class )?(Time|Dir)\b|constant (Net)::", need.hints):
        spellings.add(f"{receiver[1] or receiver[2]}.{need.name}")
    if need.name == "Net" and not set(need.members) & {"HTTP"}:
        return []
    libraries = [library for library, names in _STANDARD.items() if not spellings.isdisjoint(names.split())]
    return [Import(library, style=_PLAIN) for library in libraries]


def _gem(need: Need, workspace: Workspace) -> list[Import]:
    with_underscores = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", need.name).lower()
    names = dict.fromkeys([need.name.lower(), with_underscores])
    return [Import(name, style=_PLAIN) for name in names if need.name[0].isupper() and _is_a_gem(name, workspace)]


def _is_a_gem(module: str, workspace: Workspace) -> bool:
    gemfile = outside.text_of(workspace.project.path("Gemfile"))
    return module.partition("/")[0] in re.findall(r"""(?m)^[ \t]*gem ['"]([\w-]+)""", gemfile)
