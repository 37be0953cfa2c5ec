"""Every entry of the knowledge base's tables does what its sample says."""

import re
from collections import Counter
from importlib import import_module
from itertools import chain, product

import pytest

from epl_run.kb import common_rules, concerns, gate, rules, wording
from epl_run.kb.rule_families import FAMILIES
from epl_run.store.kb import classes


def name_of(entry):
    return entry.name


@pytest.mark.parametrize("class_", classes.KEYWORDS)
def test_no_earlier_class_takes_the_sample_of_a_keyword(class_):
    for keyword in classes.KEYWORDS[class_].entries:
        assert classes.class_by_keywords(keyword.sample) == class_, keyword.name


@pytest.mark.parametrize("sign", gate.SIGNS, ids=name_of)
def test_a_sign_needs_all_of_its_fragments(sign):
    assert sign.is_in(sign.sample)
    assert gate.may_hold_findings(sign.sample)
    for fragment in sign.fragments:
        assert not sign.is_in(sign.sample.replace(fragment, b""))


@pytest.mark.parametrize("output", [b"", b"All checks passed!\n", b"tests/test_cart.py ....\n4 passed in 0.1s\n"])
def test_a_clean_run_has_no_sign(output):
    assert not gate.may_hold_findings(output)
    assert not gate.rows_in(output)


@pytest.mark.parametrize("row", gate.ROWS, ids=name_of)
def test_a_row_needs_all_of_its_fragments_on_one_line(row):
    assert gate.rows_in(row.needs + b"\n" + row.sample)
    assert row.among([row.sample]) == [row.sample]
    for fragment in row.fragments:
        assert row.among([row.sample.replace(fragment, b"")]) == []


@pytest.mark.parametrize(
    "output",
    [b"cc -Wall -Werror -c a.c\n[100%] Built target shop\n", b"[12:00] warning: slow\nmake: warning: -j0 forced\n"],
)
def test_a_clean_build_has_no_row(output):
    assert not gate.rows_in(output)


def rules_of(dialect):
    return import_module(f"{common_rules.__name__}.{dialect}").RULES


@pytest.mark.parametrize("dialect", common_rules.DIALECTS)
def test_each_name_of_a_common_rule_finds_it(dialect):
    for rule in rules_of(dialect):
        for name in rule.names.split():
            assert common_rules.find(dialect, name) is rule


@pytest.mark.parametrize("dialects", [("c", "c"), ("rust", "rust"), ("mypy", "pylint")])
def test_no_rules_of_two_tools_would_be_taken_for_one_by_their_titles(dialects):
    for one, other in product(*map(rules_of, dialects)):
        if one.name != other.name and one.class_ == other.class_:
            assert wording.overlap(one.title, other.title) < concerns.MIN_LIKENESS, (one.title, other.title)


def test_a_rule_that_is_shared_with_ruff_has_ruffs_class():
    for rule in rules_of("mypy") + rules_of("pylint"):
        is_pylints_code = re.fullmatch(r"[CRWE]\d{4}", rule.name)
        if rule.name[0].isupper() and not is_pylints_code:
            in_ruff = "S" + rule.name[1:] if rule.class_ == "security" else rule.name
            assert rules.class_of("python", in_ruff, "") == rule.class_, rule.name


@pytest.mark.parametrize("language", FAMILIES)
def test_each_family_gives_its_own_class(language):
    for class_, families in FAMILIES[language].items():
        for family in families:
            rule = family.replace("*", "x")
            assert rules.class_of(language, rule, "") == class_, family


@pytest.mark.parametrize("language", FAMILIES)
def test_no_family_is_listed_twice_or_has_a_star_inside(language):
    for family, times in Counter(chain(*FAMILIES[language].values())).items():
        assert times == 1, family
        assert "*" not in family.strip("*")
