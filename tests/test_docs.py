"""The manual's examples, links and tables against the product."""

import pkgutil
import re

import pytest

from epl_run.cli.parsers import COMMANDS
from epl_run.config.config_file import KEYS
from support import REPOSITORY

PAGES = {path.name: path for path in (REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md")))}


def examples(page):
    for block in re.findall(r"(?ms)^```console\n(.*?)^```", PAGES[page].read_text()):
        for command, output in re.findall(r"(?m)^\$ (.*\n(?:> .*\n)*)((?:(?!\$ ).*\n)*)", block):
            yield command.replace("\n> ", "\n"), output


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))])
def test_examples_print_what_the_page_says(page, taught):
    taught.sandbox.configure("", passes=page == "why.md")
    taught.write({"export.py": "print(os.sep)\n"})
    for command, output in examples(page):
        printed = taught.call(["bash", "-c", f"exec 2>&1\n{command}"]).stdout
        expected = re.escape(output).replace(r"\ …\ ", r"\ …").replace("…\\\n", "…").replace("…", ".*")
        assert re.fullmatch(expected, printed, re.DOTALL), f"{command}{printed}"


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", PAGES[page].read_text()):
        headings = re.findall(r"(?m)^#+ (.+)", (PAGES[page].parent / file).read_text())
        assert not heading or heading in [text.lower().replace(" ", "-") for text in headings]


def test_every_command_setting_and_pattern_key_is_documented(taught):
    commands, settings = (PAGES[name].read_text() for name in ("commands.md", "configuration.md"))
    pattern = taught.ask("show", "err-001")
    assert [name for name in COMMANDS if f"`epl {name}" not in commands] == []
    assert [key for key in (*pattern, *pattern["fixes"][0], *taught.ask("last")) if f"`{key}`" not in commands] == []
    assert [key for key in KEYS if f"`{key}`" not in settings] == []


def test_the_architecture_page_names_code_that_exists():
    packages = "|".join(path.name for path in (REPOSITORY / "epl_run").glob("[a-z]*/"))
    names = re.findall(rf"`((?:{packages})\.[\w.]+)`", PAGES["architecture.md"].read_text())
    assert "pipeline.process.process" in names
    for name in names:
        pkgutil.resolve_name(f"epl_run.{name}")


@pytest.mark.parametrize("page", PAGES)
def test_named_files_exist(page):
    paths = re.findall(r"`((?:epl_run|tests|shell|benchmarks)/[a-z_./-]*)`", PAGES[page].read_text())
    assert [path for path in paths if not (REPOSITORY / path).exists()] == []
