import re

import pytest

from epl_run.changes.file_change import FileChange
from epl_run.changes.snapshot import TEXT, Content
from epl_run.learning.package_names import IMPORTS, LOCKFILE_ENTRIES, changed_packages, imported_names


def lockfile(before, after):
    return FileChange("some.lock", Content(TEXT, before.encode()), Content(TEXT, after.encode()))


@pytest.mark.parametrize("form", LOCKFILE_ENTRIES, ids=lambda form: form.title)
def test_each_form_of_lockfile_entry_reads_its_sample(form):
    assert re.match(form.expression, form.sample)["name"] == form.name_in_sample
    assert changed_packages(lockfile("", form.sample + "\n")) == [form.name_in_sample]


@pytest.mark.parametrize("line", ['  "name": "shop",', "      rack (>= 1.3)", '    "lodash": "^4.0.0",'])
def test_a_project_name_or_a_dependency_opens_no_entry(line):
    assert changed_packages(lockfile("", line + "\n")) == []


@pytest.mark.parametrize("form", IMPORTS, ids=lambda form: form.title)
def test_each_form_of_import_reads_its_sample(form):
    assert re.search(form.expression, form.sample)["name"] == form.name_in_sample
    assert imported_names(form.sample) == re.findall(r"\w+", form.name_in_sample)
