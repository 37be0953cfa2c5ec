"""What a word finds, in what order, and how it is shown."""

import re
from itertools import pairwise

import pytest

from epl_run.model import Error, Fix, Suggestion
from epl_run.recall.keywords import terms_in
from epl_run.recall.search_results import with_keywords
from epl_run.store.catalog import Catalog
from epl_run.store.opening import open_store
from support import EPL, fake_secret

DIFF = """diff --git a/ui/Sidebar.tsx b/ui/Sidebar.tsx
--- a/ui/Sidebar.tsx
+++ b/ui/Sidebar.tsx
@@ -1,2 +1,2 @@
 const neighbour = 1
-legacy()
+const look = useTheme(field_validator)
"""
FULL = Fix(
    "Tighten the gasket",
    example="Turned it clockwise",
    project="boutique",
    command=("gradlew", "assemble"),
    files=("conf/nginx.ini",),
    commands=("pip install --no-cache uvloop",),
    commit_subject="Stop the dripping",
    tried=("Rebooting",),
    notes=("Ask the plumber",),
    diff=DIFF,
    full_diff=f"{DIFF}+bystander\n",
    error=Error("error: the valve is stuck", code="V4711", test="test_pressure"),
)


def test_every_part_of_a_fix_is_searched_and_its_line_is_given(shelf):
    shelf.put(1, FULL, tags=("waterworks",))
    shelf.put(2, error="error: the lamp is out")
    expected = {
        "VALVE": ("error", "error: the valve is stuck"),
        "v4711": ("code", "V4711"),
        "gasket": ("summary", "Tighten the gasket"),
        "clockwise": ("example", "Turned it clockwise"),
        "legacy": ("diff", "-legacy()"),
        "neighbour": ("diff", "const neighbour = 1"),
        "validator": ("diff", "+const look = useTheme(field_validator)"),
        "theme": ("diff", "+const look = useTheme(field_validator)"),
        "use": ("diff", "+const look = useTheme(field_validator)"),
        "sidebar.tsx": ("file", "ui/Sidebar.tsx"),
        "nginx": ("file", "conf/nginx.ini"),
        "no-cache": ("command", "pip install --no-cache uvloop"),
        "gradlew": ("failed command", "gradlew assemble"),
        "pressure": ("test", "test_pressure"),
        "dripping": ("commit", "Stop the dripping"),
        "waterworks": ("tag", "waterworks"),
        "boutique": ("project", "boutique"),
        "plumber": ("note", "Ask the plumber"),
        "rebooting": ("tried", "Rebooting"),
        "bystander": ("also changed", "+bystander"),
    }
    for word, (field, text) in expected.items():
        (suggestion,) = shelf.ask(word)["suggestions"]
        (line,) = suggestion["found_in"]
        ((start, end),) = line["spans"]
        assert (suggestion["id"], line["field"], line["text"]) == ("err-001", field, text)
        assert text[start:end].lower() == word.lower()
    assert shelf.found("git") == []  # a diff's headers are no text of the fix


def test_a_commits_subject_is_found_before_the_fix_has_ever_been_shown(taught):
    taught.sh("git commit -qam 'Unbreak the nightly export'")
    (suggestion,) = taught.ask("search", "nightly")["suggestions"]
    assert suggestion["found_in"][0]["text"] == "Unbreak the nightly export"


def test_all_words_must_be_in_one_fix_and_that_fix_is_shown(shelf):
    oil = Fix("Oil the hinge", error=Error("error: the door is stuck"))
    sand = Fix("Sand the frame", error=Error("error: the window is stuck"), worked={"here": 5})
    shelf.put(1, oil, sand, error="error: the door is stuck")
    assert shelf.found("door") == shelf.found("hinge", "stuck") == ["err-001.1"]
    assert shelf.found("hinge", "frame") == []
    assert "give 4 at most" in shelf.text("oil", "that", "old", "hinge", "again")
    assert shelf.found("stuck") == ["err-001.2"]
    assert "1 more fix of this error: epl show err-001" in shelf.text("stuck")


def test_a_match_as_an_error_does_not_hide_the_fix_that_holds_the_words(shelf):
    shelf.put(1, Fix("Order a gasket"), Fix("Oil it"))
    catalog = Catalog(open_store())
    catalog.update()
    pattern = catalog.store.get("err-001")

    def listed_after(fix, confidence, word):
        match = Suggestion(pattern, fix, Error(word), confidence, "as an error")
        results = with_keywords([match], Error(word), terms_in(word), [catalog], limit=None)
        assert results.total == len(results.shown)
        return [result.suggestion.fix_id for result in results.shown]

    holder, other = pattern.fixes
    assert listed_after(other, "medium", "gasket") == ["err-001.2", "err-001.1"]
    assert listed_after(holder, "medium", "gasket") == listed_after(other, "low", "gasket") == ["err-001.1"]
    assert listed_after(other, "medium", "gaskte") == ["err-001.2", "err-001.1"]
    assert listed_after(other, "high", "gaskte") == ["err-001.2"]


def test_whole_words_in_the_error_come_first_and_then_the_latest(shelf):
    shelf.put(1, Fix("Mend the cartridge"), last_seen="2026-12-05")
    shelf.put(2, Fix("Mend it", files=("cart.py",)), last_seen="2026-12-03")
    shelf.put(3, error="error: the cart is full", last_seen="2026-12-01")
    shelf.put(4, Fix("Mend it", files=("cart.py",)), last_seen="2026-12-04")
    assert shelf.found("cart", "--all") == ["err-003.1", "err-004.1", "err-002.1", "err-001.1"]
    assert shelf.found("car") == []


def test_it_says_how_to_see_what_is_not_shown(shelf):
    for number in range(1, 6):
        shelf.put(number, Fix("Replace the gasket"))
    assert "Showing 3 of 5. Add --all to see the rest." in shelf.text("gasket")
    assert (len(shelf.found("gasket")), shelf.ask("gasket")["total"]) == (3, 5)
    assert len(shelf.found("gasket", "--limit", "4")) == 4
    assert shelf.text("gasket", "--all").count("err-00") == 5
    assert "Showing" not in shelf.text("gasket", "--all")
    refused = shelf.project.epl("search", "gasket", "--limit", "0")
    assert (refused.returncode, "--limit takes" in refused.stderr) == (2, True)


def test_archived_and_shared_patterns_are_found_and_a_shared_copy_counts_once(shelf):
    archived = shelf.put(1, Fix("Replace the gasket"), archived=True)
    theirs = shelf.put(2, Fix("Order a gasket"))
    shelf.project.write({".epl/patterns/copy.toml": archived.read_text(), ".epl/patterns/own.toml": theirs.read_text()})
    theirs.unlink()
    assert sorted(shelf.found("gasket")) == sorted(shelf.found("gaskte")) == ["err-001.1", "shared-own.1"]
    assert "(archived)" in shelf.text("replace")
    assert shelf.found("ordre") == ["shared-own.1"]


def test_a_typo_is_put_right_and_the_word_is_named(shelf):
    shelf.put(1, FULL)
    for typed, meant in {
        "gaskte": "gasket",
        "gsket": "gasket",
        "gasskey": None,
        "thme": "theme",
        "valdiatr": None,
        "validdatorr": "validator",
        "lokk": None,
        "loko": "look",
        "sidbar.tsx": "sidebar.tsx",
        "v4712": None,
        "xqzvkw": None,
    }.items():
        report = shelf.ask(typed)
        assert report["typos"] == ({typed: [meant]} if meant else {})
        assert len(report["suggestions"]) == bool(meant), typed
    assert "No fix holds `gaskte`, so it was taken as `gasket`." in shelf.text("valve", "gaskte")


def test_a_word_that_some_fix_holds_is_no_typo(shelf):
    shelf.put(1, Fix("Empty the basket"), last_seen="2026-12-01")
    shelf.put(2, Fix("Replace the gasket"), last_seen="2026-12-02")
    assert shelf.found("basket") == ["err-001.1"]
    assert shelf.found("replace", "basket") == shelf.found("replace", "baske") == []
    assert shelf.ask("casket")["typos"] == {"casket": ["basket", "gasket"]}
    assert shelf.ask("casket", "empty")["typos"] == {"casket": ["basket"]}


def test_a_pasted_error_is_matched_as_one_with_no_typo(taught):
    taught.epl("save", "--error", "error: the jsons are late", "--fix", "KeyError: usernames went missing")
    taught.epl("save", "--error", "KeyError: 'usernamez'", "--fix", "Use get")
    taught.epl("save", "--error", "KeyError: 'usernamex'", "--fix", "Use get")
    report = taught.ask("search", "NameError: name 'json' is not defined")
    assert [(each["id"], each["found_in"]) for each in report["suggestions"]] == [("err-001", [])]
    report = taught.ask("search", "KeyError: 'usernamex'")
    assert (report["suggestions"][0]["confidence"], report["typos"]) == ("highest", {})


@pytest.mark.parametrize("text", ["%", "g_sket", "ga*t", "gasket OR lamp", "NOT lamp", '"', "x') --", "\udcff", "?1"])
def test_search_text_is_never_syntax(text, shelf):
    shelf.put(1, Fix("Fit a gas ket, or two"))
    done = shelf.project.epl("search", "--", text)
    assert (done.returncode, done.stderr) == (1, "")


def test_punctuation_counts_within_a_word_and_not_around_it(shelf):
    shelf.put(1, Fix("Compile as c++ in the café, 数据库连接"))
    shelf.put(2, Fix("Compile main.c", diff="+a => b\n"))
    assert shelf.found("C++") == shelf.found("'CAFÉ',") == shelf.found("连接") == ["err-001.1"]
    assert shelf.found("=>") == shelf.found("`main.c`") == ["err-002.1"]


def test_a_short_part_with_a_digit_is_found(shelf):
    shelf.put(1, Fix("Rename aws_s3_bucket"))
    assert shelf.found("s3") == ["err-001.1"]


def marked_in(output):
    """Return what stands above each row of marks."""
    pairs = pairwise(output.splitlines())
    return [above[slice(*marks.span())] for above, below in pairs for marks in re.finditer(r"\^+", below)]


def test_without_colour_the_word_is_marked_below_even_far_into_a_line(shelf):
    shelf.put(1, Fix("Mend it", diff=f"+\t{'padding ' * 60}\x1b[2J useTheme {'padding ' * 60}\n"))
    piped = shelf.text("theme", env={"COLUMNS": "60"})
    assert marked_in(piped) == ["Theme"]
    assert "useTheme" in piped
    assert "\x1b" not in piped
    terminal = shelf.project.terminal(EPL, "search", "theme", env={"NO_COLOR": "1"})
    terminal.finish()
    assert marked_in(terminal.screen) == ["Theme"]
    assert max(map(len, terminal.screen.splitlines())) <= 80


def test_in_colour_the_word_is_highlighted(shelf):
    shelf.put(1, FULL)
    terminal = shelf.project.terminal(EPL, "search", "theme")
    terminal.finish()
    assert "use\x1b[1;7mTheme\x1b[0m(" in terminal.screen
    assert "^" not in terminal.screen


def test_a_line_is_masked_before_it_is_shown(shelf):
    secret = fake_secret("ghp_")
    shelf.put(1, Fix("Mend it", diff=f"@@ -0,0 +1 @@\n+deploy({secret})\n", notes=(f"upload {secret}",)))
    assert "deploy([REDACTED])" in shelf.text("deploy")
    assert "upload [REDACTED]" in shelf.text("upload")
