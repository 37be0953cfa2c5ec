import base64
import random
import re
import string
import sysconfig
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from epl_run.redact import MASK, mask, mask_words, places, providers, secret_files
from epl_run.redact.diffs import mask_diff
from epl_run.redact.passage import Passage
from support import fake_secret

PLAIN = fake_secret("", 14)
# One that only its place gives away, and one that is random.
PASSWORDS = ("hunter" + "22", PLAIN)
ARMOUR = "RSA PRIVATE" + " KEY-----"
ALPHABETS = {"": string.ascii_letters + string.digits, "x": "0123456789abcdef", "X": string.ascii_uppercase + "234567"}


def cases_in(name):
    lines = Path(__file__).with_name(name).read_text().splitlines()
    return [line.replace("\\n", "\n") for line in lines if not line.startswith("# ")]


def filled(template, seed=0):
    chance = random.Random(seed)
    return re.sub(r"\{(\d+)([xX]?)\}", lambda gap: "".join(chance.choices(ALPHABETS[gap[2]], k=int(gap[1]))), template)


SPELLINGS = cases_in("spellings.txt")
each_token = pytest.mark.parametrize("token", providers.TOKENS, ids=lambda token: token.provider)
each_place = pytest.mark.parametrize("place", places.PLACES, ids=lambda place: place.name)


@each_token
def test_a_token_is_found_by_its_own_rule_and_masked_whole(token):
    hit = filled(token.hit)
    assert list(providers.spans_in(hit, [token])) == [(0, len(hit))]
    assert mask(f"error: rejected {hit} by server") == f"error: rejected {MASK} by server"


@each_token
def test_a_token_s_near_miss_stays(token):
    assert mask(filled(token.near_miss)) == filled(token.near_miss)


@pytest.mark.parametrize("before", ["a\\n", "a%20", "a_", "a/"])
def test_a_token_after_an_escape(before):
    assert mask(before + filled("pul-{40x}")) == before + MASK


@each_place
@pytest.mark.parametrize("password", PASSWORDS)
def test_a_place_is_found_by_its_own_rule_and_masked(place, password):
    password = PLAIN if "R@" in place.hit else password
    text = re.sub(r"S(?![\w-])|R(?=@)", password, place.hit)
    assert [text[start:end] for start, end in places.spans_in(Passage(text), (place,))] == [password]
    assert mask(text) == text.replace(password, MASK)


@each_place
def test_a_place_s_near_miss_stays(place):
    assert mask(place.near_miss) == place.near_miss


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_value_is_known_by_its_place(spelling):
    for password in PASSWORDS:
        text = re.sub("«([^»]*)S»", rf"\g<1>{password}", spelling).replace("«", "").replace("»", "")
        expected = re.sub("«.*?»", MASK, spelling)
        assert mask(text) == expected
        assert mask(text.replace("\n", "\r\n")) == expected.replace("\n", "\r\n")
    assert mask(expected) == expected


@pytest.mark.parametrize("text", cases_in("ordinary.txt"))
def test_ordinary_text_stays(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    "template",
    [
        "DB_PASSWORD={}",
        "DB_PASSWORD={} make",
        "password: {}",
        'password = "{}"',
        "postgres://app:{}@db/shop",
        "--password {}",
    ],
)
@pytest.mark.parametrize(
    "pieces",
    [
        "aB3 , xYz91Qkd7",
        "Xk3 ( vq9Lm2pw",
        "% Tg7fk2Lq9z",
        "{ x8Kd93mfQ2 }",
        "p@ss / w0rd9Xq",
        "$ ecr3tPa55x",
        "a & b3Cd9;Ef",
        "Summer 2024 !",
        "Password 123",
        "my secret word",
        "# x8Kd93mfQ2",
    ],
)
def test_a_value_with_punctuation_goes_whole(template, pieces):
    assert mask(template.format(pieces.replace(" ", ""))) == template.format(MASK)


@pytest.mark.parametrize(
    "template",
    [
        "password={}",
        "password: {}",
        "DB_PASS: {}",
        "QUEUE_PASS={}",
        "a;Pwd={};b=1",
        "password:\n  {}",
        "POSTGRES_PASSWORD: {}",
        'ds.setPassword("{}")',
        "API_TOKEN={}",
    ],
)
def test_a_plain_word_after_a_sure_name(template):
    assert mask(template.format("sword" + "fish")) == template.format(MASK)


def test_words_with_capitals_that_name_no_type():
    assert mask("password: " + "SwordFish") == f"password: {MASK}"


def test_a_long_value_goes_whole():
    assert mask(f"API_TOKEN={filled('{900x}')} make") == f"API_TOKEN={MASK} make"


def test_a_phrase():
    assert mask('passphrase = "' + "correct horse battery" + '"') == f'passphrase = "{MASK}"'


@pytest.mark.parametrize(
    "template",
    [
        'KEY = "{}"',
        'API_KEYS = ["{}", "{}"]',
        'API_KEY = ("{}"\n    "{}")',
        'key = decrypt("{}")',
        "SECRET_FOR_BANK: {}",
    ],
)
def test_a_random_value_after_a_faint_name(template):
    assert mask(template.format(filled("{32x}"), filled("{32x}", 1))) == template.format(MASK, MASK)


def test_a_literal_that_was_cut_short():
    assert mask(f'password = "{PLAIN}') == f"password = {MASK}"


def test_random_strings_that_no_rule_knows():
    chance = random.Random(1)
    secrets = [filled(f"{{{length}}}", seed) for length in (32, 40, 64) for seed in range(100)]
    secrets += [encode(chance.randbytes(32)).decode() for encode in (base64.b64encode, base64.urlsafe_b64encode) * 100]
    whole = [secret for secret in secrets if mask(f"denied: {secret}.") == f"denied: {MASK}."]
    assert len(whole) >= 0.97 * len(secrets)


@pytest.mark.parametrize(
    "template",
    [
        "commit {40x}",
        "sha256:{64x}",
        '"integrity": "sha512-{86}=="',
        "example.com/a v1.2.3 h1:{43}=",
        "checksum: {44}",
        "{8x}-{4x}-{4x}-{4x}-{12x}",
        "x-request-id: {32}",
        "ssh-ed25519 AAAA{64}",
        'boundary="{32}"',
        "=?utf-8?B?{40}?=",
        "sha256-{43}=",
        "{30X}",
        "x7kq2zr9w4" * 3 + "/README",
        "InternationalizationConfiguration_{16}_DefaultImplementation",
        "data:image/png;base64,{200}",
        "_ZN{3}7{30}E",
        "https://host/shop/getPrototypeOf/commit/{40x}",
        "AbstractSingletonProxyFactoryBean2Test",
        string.ascii_letters + string.digits,
        "0x{20x}ABCDEF{14x}",
        "/nix/store/{32x}-hello/bin",
    ],
)
def test_digests_ids_and_names_are_not_random_secrets(template):
    assert mask(filled(template)) == filled(template)


def test_a_random_part_of_a_path_goes_alone():
    assert mask(filled("https://host.org/hooks/deploy/{32}")) == f"https://host.org/hooks/deploy/{MASK}"


@pytest.mark.parametrize(
    ("text", "is_secret"),
    [
        ("The quick brown fox jumps over it", False),
        ("deploy-robot:" + "sword" * 3, True),
        (filled("{32x}"), True),
        ('{"user": "app", "password": "it"}', True),
    ],
)
def test_base64_is_judged_by_what_it_holds(text, is_secret):
    encoded = base64.b64encode(text.encode()).decode()
    assert mask(encoded) == (MASK if is_secret else encoded)


@pytest.mark.parametrize("line", ["{}\n", '"{}\\n" +\n', "{}\\n", "web-1  | {}\r\n"])
@pytest.mark.parametrize("kept", [slice(None), slice(None, -1), slice(1, None), slice(-2, None)])
def test_a_private_key_or_either_end_of_one(line, kept):
    parts = [f"-----BEGIN {ARMOUR}", "Q" * 64, "R" * 64, PLAIN[:6] + "==", f"-----END {ARMOUR}"][kept]
    expected = [part if ARMOUR in part else MASK for part in parts]
    assert mask("".join(map(line.format, parts))) == "".join(map(line.format, expected))


def test_what_follows_a_private_key_stays():
    later = "\nprint(it)" * 30 + "\nAbstractSingletonProxyFactoryBeanTest"
    assert mask(f"-----BEGIN {ARMOUR}\n{'Q' * 64}{later}") == f"-----BEGIN {ARMOUR}\n{MASK}{later}"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["x", "--password", "two words", "-v", "a b"], ["x", "--password", MASK, "-v", "a b"]),
        (["env", "PASSWORD=it's here2", "make"], ["env", f"PASSWORD={MASK}", "make"]),
        (["curl", "-u", "app:two words"], ["curl", "-u", f"app:{MASK}"]),
        (["bash", "-lc", f"TOKEN={PLAIN} make all"], ["bash", "-lc", f"TOKEN={MASK} make all"]),
        (["abc", "PASSWORD=two words"], ["abc", f"PASSWORD={MASK}"]),
        (["curl", "-H", f"Authorization: token {PLAIN}"], ["curl", "-H", f"Authorization: token {MASK}"]),
        (["pytest", "-k", "password and not token"], ["pytest", "-k", "password and not token"]),
    ],
)
def test_words_of_a_command(words, expected):
    assert mask_words(words) == tuple(expected)


def test_a_secret_from_the_environment_is_known_anywhere(monkeypatch):
    monkeypatch.setenv("DEPLOY_TOKEN", PASSWORDS[0])
    monkeypatch.setenv("BANK_SECRET", "xkqzjwpfhtrlmnb")
    assert mask("denied xkqzjwpfhtrlmnb") == f"denied {MASK}"
    monkeypatch.setenv("PGPASSWORD", "postgres")
    monkeypatch.setenv("GIT_AUTHOR_NAME", "robot2000")
    assert mask(f"postgres denied {PASSWORDS[0]} of robot2000") == f"postgres denied {MASK} of robot2000"


def test_a_secret_that_may_be_a_name_is_masked_only_in_its_place():
    assert mask("password = 'shop_db2'\nuse shop_db2") == f"password = '{MASK}'\nuse shop_db2"


def test_a_diff_keeps_its_signs_and_headers():
    head = "diff --git a/a.yml b/a.yml\n--- a/a.yml\n+++ b/a.yml\n@@ -1,2 +1,3 @@\n password: |\n"
    diff = f"{head}-  old{PASSWORDS[0]}\n+  new{PASSWORDS[0]}\n+{filled('{64}')}\n"
    assert mask_diff(diff) == f"{head}-  {MASK}\n+  {MASK}\n+{MASK}\n"


@pytest.mark.parametrize(("path", "is_env"), [("a/.env.local", True), (".env.example", False), (".env-sample", False)])
def test_an_example_of_an_env_file_holds_no_secret(path, is_env):
    assert secret_files.is_env_file(path) == is_env


PIECES = [
    fake_secret("ghp_"),
    *PASSWORDS,
    "password",
    "=",
    ": ",
    '"',
    '"""',
    "\n",
    " ",
    "--token",
    "://",
    "@",
    "|",
    "(",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5)))
def test_masking_keeps_lines_and_words(pieces):
    assert mask("".join(pieces)).count("\n") == "".join(pieces).count("\n")
    assert len(mask_words(pieces)) == len(pieces)


def test_at_most_one_line_in_ten_thousand_of_the_standard_library_changes():
    library = Path(sysconfig.get_path("stdlib"))
    lines = changed = 0
    for path in library.rglob("*.py"):
        if {"site-packages", "dist-packages", "test", "tests"}.isdisjoint(path.relative_to(library).parts):
            text = path.read_text(errors="replace")
            lines += text.count("\n")
            changed += sum(old != new for old, new in zip(text.split("\n"), mask(text).split("\n"), strict=True))
    assert lines > 100_000 and changed <= lines / 10_000


@pytest.mark.parametrize(
    "value", ["ADexvtUajBGmoBII", "xKqZwRtLpa", "4b1" + "9b3092b6698c1c484", "Winter" + ".522", "$summer" + "24"]
)
def test_a_value_that_is_more_than_words_after_a_likely_name(value):
    assert mask(f"token: {value}") == f"token: {MASK}"


@pytest.mark.parametrize("word", ["1234", "line", "a1b2c", "readLine"])
def test_code_between_the_ends_of_a_key_stays(word):
    text = f"-----BEGIN {ARMOUR}\n{word}\n-----END {ARMOUR}"
    assert mask(text) == text


def test_a_line_of_a_key_that_was_cut_short():
    assert mask(f"-----BEGIN {ARMOUR}\n{PLAIN}") == f"-----BEGIN {ARMOUR}\n{MASK}"
