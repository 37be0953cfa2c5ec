"""Python's imports, carried from a real diff to real files."""

import pytest
from repair.importing.lessons import CONTRADICTED, DECLINED, MARK, Lesson, carried

JSON = Lesson("NameError: name 'json' is not defined", "§json.dumps(1)\n", "import json\njson.dumps(1)\n")
GCD = Lesson("cannot import name 'gcd' from 'fractions'", "§from fractions import gcd\n", "from math import gcd\n")
MAPPING = Lesson(
    "cannot import name 'Mapping' from 'collections'",
    "§from collections import Mapping\n",
    "from collections.abc import Mapping\n",
)
MOVED = Lesson("No module named 'settings'", "§from settings import PORT\n", "from core.settings import PORT\n")
RENAMED = Lesson(
    "cannot import name 'parse' from 'dates'",
    "§from dates import parse\n\n\nparse(1)\n",
    "from dates import parse_iso\n\n\nparse_iso(1)\n",
)
VIRTUALENV = {".venv/pyvenv.cfg": ""}
PACKAGES = ".venv/lib/python3.12/site-packages"


def undefined(name):
    return f"NameError: name '{name}' is not defined"


def added_line(tmp_path, name, files, lesson=JSON, **options):
    """Return the one line that is new, or the name of the refusal."""
    outcome = carried(tmp_path, lesson, undefined(name), files, **options)
    before = next(text for text in files.values() if MARK in text).replace(MARK, "").splitlines()
    (line,) = [line for line in outcome.splitlines() if line and line not in before]
    return line


@pytest.mark.parametrize(
    ("name", "code", "expected"),
    [
        ("os", "os.path.join(os.getcwd())", "import os"),
        ("math", "math.floor(1)", "import math"),
        ("hashlib", "hashlib.md5()", "import hashlib"),
        ("ssl", "ssl.CERT_NONE", "import ssl"),
        ("multiprocessing", "multiprocessing.Pool()", "import multiprocessing"),
        ("Decimal", "Decimal(1)", "from decimal import Decimal"),
        ("datetime", "datetime.now()", "from datetime import datetime"),
        ("datetime", "datetime.date.today()", "import datetime"),
        ("time", "time()", "from time import time"),
        ("dataclass", "@dataclass\nclass A: ...", "from dataclasses import dataclass"),
        ("urllib", "urllib.request.urlopen(1)", "import urllib.request"),
        ("ET", "ET.parse(1)", "import xml.etree.ElementTree as ET"),
        ("os", "os.sep\nos.name, os.environ, os.O_BINARY", "import os"),
        ("os", "os.O_BINARY\nos.name, os.environ, os.sep", CONTRADICTED),
        ("queue", "queue.append(1)", CONTRADICTED),
        ("json", "print(json)", CONTRADICTED),
        ("date", "date.year", CONTRADICTED),
        ("product", "print(product)", CONTRADICTED),
        ("reslt", "reslt.append(1)", CONTRADICTED),
    ],
)
def test_the_standard_library_provides_a_name_that_suits_its_use(tmp_path, name, code, expected):
    assert added_line(tmp_path, name, {"a.py": f"§{code}\n"}) == expected


def test_a_parameter_of_another_function_is_no_use_of_the_module(tmp_path):
    assert added_line(tmp_path, "time", {"a.py": "def f(time):\n    time.hour\n§time.sleep(1)\n"}) == "import time"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("mean", "def f(means):\n§    return mean(1)\n", CONTRADICTED),
        ("sleep", "def sleeps(): ...\n§sleep(1)\n", CONTRADICTED),
        ("sleep", "class A:\n    def sleep(self): ...\n    def f(self):\n§        sleep()\n", CONTRADICTED),
        ("sleep", "class A:\n    def f(self):\n        self.sleep = g\n§        sleep()\n", CONTRADICTED),
        ("sleep", "def f():\n    def g(sleep): ...\n§    sleep()\n", CONTRADICTED),
        ("deque", "class A:\n    def f(self):\n§        self.deque = deque()\n", "from collections import deque"),
        ("Path", "def f(path):\n§    return Path(path)\n", "from pathlib import Path"),
        ("mean", "def f():\n§    means = mean(1)\n", "from statistics import mean"),
        ("time", "def f(times):\n§    time.sleep(1)\n", "import time"),
    ],
)
def test_a_slip_for_a_name_of_the_file_needs_no_import(tmp_path, name, text, expected):
    assert added_line(tmp_path, name, {"a.py": text}) == expected


def test_the_tools_own_guess_at_a_slip_counts(tmp_path):
    message = undefined("mean") + ". Did you mean: 'means'?"
    assert carried(tmp_path, JSON, message, {"a.py": "from b import *\n§mean(1)\n"}) == CONTRADICTED


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.py": "§total()\n", "shop/money.py": "def total(): ...\n"}, "from shop.money import total"),
        ({"tests/test_a.py": "§total()\n", "src/shop/__init__.py": "def total(): ...\n"}, "from shop import total"),
        (
            {"p/__init__.py": "", "p/a.py": "from .c import d\n§total()\n", "p/b.py": "def total(): ...\n"},
            "from .b import total",
        ),
        (
            {"p/a.py": "§total()\n", "p/b.py": "def total(): ...\n", "main.py": "import p.a\n"},
            "from p.b import total",
        ),
        ({"p/a.py": "§total()\n", "p/b.py": "def total(): ...\n"}, "from b import total"),
        ({"a.py": "§total.add()\n", "shop/total.py": "def add(): ...\n"}, "from shop import total"),
        ({"a.py": "§total()\n", "b.py": "def total(): ...\n", "c.py": "def total(): ...\n"}, DECLINED),
        (
            {
                "a.py": "§total()\n",
                "b.py": "def total(): ...\n",
                "c.py": "def total(): ...\n",
                "d.py": "from c import total\n",
            },
            "from c import total",
        ),
        ({"a.py": "§total()\n", "b.py": "import c\ndef total(): ...\n", "c.py": "import a\n"}, DECLINED),
        ({"a.py": "§total.real\n", "b.py": "total = 1\n"}, CONTRADICTED),
        ({"a.py": "§total + 1\n", "p/__init__.py": "from .total import total\n", "p/total.py": ""}, CONTRADICTED),
        ({"a.py": "§total + 1\n", "b.py": "def total(): ...\n", "c.py": "from b import total\n"}, CONTRADICTED),
        ({"a.py": "§total.real\n", "b.py": "def total(): ...\n", "c.py": "from b import total\n"}, CONTRADICTED),
        ({"a.py": "§total()\n", "b.py": "class B:\n    def total(self): ...\n"}, CONTRADICTED),
        ({"a.py": "§total()\n", "tests/b.py": "def total(): ...\n"}, CONTRADICTED),
        ({"test_a.py": "§total()\n", "b.py": "@pytest.fixture\ndef total(): ...\n"}, CONTRADICTED),
        ({"a.py": "§total()\ndef total(): ...\n", "b.py": "def total(): ...\n"}, CONTRADICTED),
    ],
)
def test_a_file_of_the_project_provides_a_name(tmp_path, files, expected):
    assert added_line(tmp_path, "total", files) == expected


def test_the_learned_import_wins_for_the_same_name(tmp_path):
    lesson = Lesson(undefined("Queue"), "§Queue()\n", "from multiprocessing import Queue\nQueue()\n")
    assert added_line(tmp_path, "Queue", {"a.py": "§Queue()\n"}, lesson) == "from multiprocessing import Queue"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("yaml", "§yaml.load(1)\n", "import yaml"),
        ("yaml", "§yaml.strip()\n", CONTRADICTED),
        ("load", "from yaml import dump\n§load(1)\n", "from yaml import dump, load"),
        ("np", "§np.zeros(1)\n", CONTRADICTED),
    ],
)
def test_an_installed_package_is_read_and_never_run(tmp_path, name, text, expected):
    package = {f"{PACKAGES}/yaml/__init__.py": "raise SystemExit\nfrom .io import *\n"}
    package[f"{PACKAGES}/yaml/io.py"] = "def load(): ...\ndef dump(): ...\n"
    assert added_line(tmp_path, name, {"a.py": text, **VIRTUALENV, **package}) == expected


@pytest.mark.parametrize(
    ("variable", "value", "folder"),
    [
        ("VIRTUAL_ENV", "env", "env/lib/python3.12/site-packages"),
        ("PYTHONPATH", "more", "more"),
        ("PATH", "conda/bin", "conda/lib/python3.12/site-packages"),
    ],
)
def test_the_commands_environment_says_where_packages_are(tmp_path, variable, value, folder):
    for path in (f"{folder}/yaml.py", "env/pyvenv.cfg", "conda/bin/python3"):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text("def load(): ...\n")
        (tmp_path / path).chmod(0o755)
    environment = {variable: str(tmp_path / value)}
    assert added_line(tmp_path, "yaml", {"a.py": "§yaml.load(1)\n"}, environment=environment) == "import yaml"


def test_a_package_that_other_files_import_is_installed(tmp_path):
    files = {"a.py": "§np.zeros(1)\n", "b.py": "import numpy as np\n"}
    assert added_line(tmp_path, "np", files) == "import numpy as np"


def test_a_submodule_is_imported_for_a_missing_attribute(tmp_path):
    lesson = Lesson(
        "module 'xml' has no attribute 'dom'", "import xml\n§xml.dom\n", "import xml\nimport xml.dom\nxml.dom\n"
    )
    files = {"a.py": "import urllib\n§urllib.parse.quote(1)\n"}
    outcome = carried(tmp_path, lesson, "module 'urllib' has no attribute 'parse'", files)
    assert outcome == "import urllib\nimport urllib.parse\nurllib.parse.quote(1)\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("class Tree:\n§    left: Tree\n", "from __future__ import annotations"),
        ("class Tree:\n§    left = Tree()\n", CONTRADICTED),
    ],
)
def test_late_annotations_help_only_an_annotation(tmp_path, text, expected):
    before = "class Node:\n§    up: Node\n"
    lesson = Lesson(undefined("Node"), before, "from __future__ import annotations\n" + before.replace(MARK, ""))
    assert added_line(tmp_path, "Tree", {"a.py": text}, lesson) == expected


@pytest.mark.parametrize(
    ("above", "expected"),
    [
        ("import re\nimport sys\n", "import os\nimport re\nimport sys\n"),
        ("import sys\nimport re\n", "import sys\nimport re\nimport os\n"),
        (
            "import abc\nfrom re import sub\n\nimport yaml\n",
            "import abc\nimport os\nfrom re import sub\n\nimport yaml\n",
        ),
        ("from __future__ import annotations\n", "from __future__ import annotations\n\nimport os\n"),
        ("import yaml\n", "import os\n\nimport yaml\n"),
        ('#!/bin/python\n"""Doc.\nimport x\n"""\n', '#!/bin/python\n"""Doc.\nimport x\n"""\n\nimport os\n\n'),
        ("#!/bin/python\n# On f.\ndef f(): ...\n", "#!/bin/python\n\nimport os\n\n\n# On f.\ndef f(): ...\n"),
        ("# Copyright A\n# Free.\n", "# Copyright A\n# Free.\n\nimport os\n\n"),
        ("# On the file.\n\n", "# On the file.\n\nimport os\n\n"),
        ("def f():\n    import os\n", "import os\n\n\ndef f():\n    import os\n"),
        ("def f(): ...\nimport abc\n", "import os\n\n\ndef f(): ...\nimport abc\n"),
    ],
)
def test_an_import_joins_its_group_below_the_header(tmp_path, above, expected):
    assert carried(tmp_path, JSON, undefined("os"), {"a.py": f"{above}§os.sep\n"}) == f"{expected}os.sep\n"


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("ceil, sqrt", "ceil, floor, sqrt"),
        ("(\n    ceil,  # up\n)", "(\n    ceil,  # up\n    floor,\n)"),
        ("(\n    sqrt\n)", "(\n    floor,\n    sqrt\n)"),
        ("acos, \\\n    ceil", "acos, \\\n    ceil, floor"),
    ],
)
def test_a_name_joins_the_statement_of_its_module(tmp_path, names, expected):
    files = {"a.py": f"from math import {names}\n§floor(1)\n"}
    assert carried(tmp_path, JSON, undefined("floor"), files) == f"from math import {expected}\nfloor(1)\n"


def test_an_import_that_is_in_place_is_not_the_fix(tmp_path):
    assert carried(tmp_path, JSON, undefined("json"), {"a.py": "§json.dumps(1)\nimport json\n"}) == CONTRADICTED


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "gcd",
            "§from fractions import (\n    Fraction,\n    gcd,\n)\n",
            "from fractions import (\n    Fraction,\n)\nfrom math import gcd\n",
        ),
        ("gcd", "def f():\n§    from fractions import gcd as g\n", "def f():\n    from math import gcd as g\n"),
        ("gcd", "from math import pi\n§from fractions import gcd\n", "from math import gcd, pi\n"),
        ("gcd", "§from math import gcd\n", CONTRADICTED),
        ("Fractions", "§from fractions import Fractions\n", CONTRADICTED),
    ],
)
def test_a_name_moves_and_leaves_its_neighbours(tmp_path, name, text, expected):
    assert carried(tmp_path, GCD, f"cannot import name '{name}' from 'fractions'", {"a.py": text}) == expected


def test_another_name_moves_if_the_new_module_has_it(tmp_path):
    files = {"a.py": "§from collections import Sequence, deque\n"}
    outcome = carried(tmp_path, MAPPING, "cannot import name 'Sequence' from 'collections'", files)
    assert outcome == "from collections import deque\nfrom collections.abc import Sequence\n"


@pytest.mark.parametrize(
    ("text", "others", "expected"),
    [
        ("§from palette import A, B\n", ["art/palette.py"], "from art.palette import A, B\n"),
        ("§import palette\npalette.A\n", ["art/palette.py"], "from art import palette\npalette.A\n"),
        ("§from palette import C\n", ["art/palette.py"], CONTRADICTED),
        ("§from palette import A\n", ["art/palette.py", "old/palette.py"], DECLINED),
        ("§from palette import A\n", ["art/colours.py"], CONTRADICTED),
    ],
)
def test_a_module_is_followed_to_its_new_folder(tmp_path, text, others, expected):
    files = {"a.py": text, **dict.fromkeys(others, "A = 1\nB = 2\n")}
    assert carried(tmp_path, MOVED, "No module named 'palette'", files) == expected


def test_a_module_beside_the_file_is_imported_relatively_as_learned(tmp_path):
    lesson = Lesson("No module named 'db'", "§from db import get\n", "from .db import get\n")
    files = {"p/__init__.py": "", "p/a.py": "§from tax import RATE\n", "p/tax.py": "RATE = 1\n"}
    assert carried(tmp_path, lesson, "No module named 'tax'", files) == "from .tax import RATE\n"


@pytest.mark.parametrize(
    ("old_home", "expected"), [("", "from new import rate\n"), ("def rate(): ...\n", CONTRADICTED)]
)
def test_a_name_is_followed_to_the_file_that_defines_it_now(tmp_path, old_home, expected):
    lesson = Lesson("cannot import name 'f' from 'utils'", "§from utils import f\n", "from text import f\n")
    files = {"a.py": "§from old import rate\n", "old.py": old_home, "new.py": "def rate(): ...\n"}
    assert carried(tmp_path, lesson, "cannot import name 'rate' from 'old'", files) == expected


@pytest.mark.parametrize(
    ("name", "defined", "expected"),
    [
        ("parse", "parse_iso", "from dates import A, parse_iso\nparse_iso(x.parse)\n"),
        ("parse", "read", CONTRADICTED),
        ("pars", "parse_iso", CONTRADICTED),
    ],
)
def test_a_renamed_name_says_nothing_of_another(tmp_path, name, defined, expected):
    files = {"a.py": f"§from dates import A, {name}\n{name}(x.parse)\n", "dates.py": f"def {defined}(): ...\n"}
    message = f"cannot import name '{name}' from 'dates'"
    assert carried(tmp_path, RENAMED, message, files, is_whole_fix=False) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("import glob\n§glob(1)\n", "from glob import glob\nglob(1)\n"),
        ("import json\n§json(1)\n", CONTRADICTED),
        ("import glob\n§glob(1)\nglob.escape(1)\n", CONTRADICTED),
    ],
)
def test_a_module_that_is_called_gives_way_to_its_function(tmp_path, text, expected):
    message = "TypeError: 'module' object is not callable"
    lesson = Lesson(message, "import pprint\n§pprint(1)\n", "from pprint import pprint\npprint(1)\n")
    assert carried(tmp_path, lesson, message, {"a.py": text}) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("    page_slug = path[1:]\n§    return slug\n", CONTRADICTED),
        ("    page_slug = path[1:]\n§    return slug, page_slug\n", "from words import slug"),
        ("    page_slug = path[1:]\n§    return slug(path)\n", "from words import slug"),
    ],
)
def test_an_unused_local_with_the_word_in_its_name_needs_no_import(tmp_path, body, expected):
    lesson = Lesson(undefined("slug"), "§print(slug)\n", "from words import slug\nprint(slug)\n")
    files = {"a.py": f"def link(path):\n{body}", "words.py": "def slug(text): ...\n"}
    assert added_line(tmp_path, "slug", files, lesson) == expected
