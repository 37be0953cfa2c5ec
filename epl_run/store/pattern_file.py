"""One pattern as a TOML file."""

import os

from epl_run.model import Fix, Json, Pattern
from epl_run.problems import NewerFormat, Problem
from epl_run.project import short_key
from epl_run.records import toml_limits, toml_text
from epl_run.records.dates import plain_date
from epl_run.records.plain import Invalid, from_plain, plain_key, to_plain
from epl_run.store import hand_copies
from epl_run.system import files

VERSION = 1
MAX_BYTES = 10_000_000
MIN_UID_LENGTH, MAX_UID_LENGTH = 16, 64


class BrokenPattern(Problem):
    pass


def dumps(pattern: Pattern, previous: str = "") -> bytes:
    """Return the pattern's file, with the comments of `previous`, the file's text so far."""
    return toml_text.rewrite(previous, _to_document(pattern), _normalize)


def read(path: str, limit: int = MAX_BYTES) -> Pattern:
    """The file's name is the handle, so that copying or renaming a file does what it seems to."""
    return read_as_written(path, limit)._replace(id=stem_of(path))


def stem_of(path: str) -> str:
    return os.path.basename(path).removesuffix(".toml")


def read_as_written(path: str, limit: int = MAX_BYTES) -> Pattern:
    if os.path.exists(path) and not os.path.isfile(path):
        raise BrokenPattern(f"{path}: not a plain file")
    with open(path, "rb", opener=files.opener) as file:
        size = os.fstat(file.fileno()).st_size
        data = file.read(min(size, limit) + 1)
    return loads(data, path, limit)


def loads(data: bytes, path: str, limit: int = MAX_BYTES) -> Pattern:
    if len(data) > limit:
        raise BrokenPattern(f"{path}: larger than the limit of {limit:,} bytes")
    try:
        document = without_version(toml_text.loads(data), path)
        return from_document(document)
    except Invalid as error:
        raise BrokenPattern(f"{path}: {toml_text.with_line(error, data)}") from None


def without_version(document: Json, path: str, newest: int = VERSION) -> Json:
    """Return the document's other keys, or raise NewerFormat if its version is past `newest`."""
    versions = []
    rest = {}
    for key, value in document.items():
        if plain_key(key) == "version":
            versions.append(value)
        else:
            rest[key] = value
    if versions and from_plain(int, versions[0], "version") > newest:
        raise NewerFormat(path)
    return rest


def from_document(document: Json, day_first: bool | None = None) -> Pattern:
    """Return the pattern, filling in what one written by hand may lack."""
    toml_limits.check_depth({"patterns": [document]})  # as a backup will hold it
    pattern = from_plain(Pattern, document)
    message = pattern.error_raw_example or pattern.error_normalized
    if not message.strip():
        raise Invalid("", "error_raw_example is missing")
    uid = pattern.uid if is_uid(pattern.uid) else short_key(pattern.uid or message)
    fixes = tuple(_completed(fix, uid, day_first) for fix in _numbered(pattern.fixes))
    return pattern._replace(
        uid=uid,
        fixes=hand_copies.with_distinct_uids(fixes),
        first_seen=plain_date(pattern.first_seen, "first_seen", day_first),
        last_seen=plain_date(pattern.last_seen, "last_seen", day_first),
    )


def is_uid(text: str) -> bool:
    """A uid names a file in a project and on a remote, so it is only hex digits."""
    is_hex = not text.strip("0123456789abcdef")
    return is_hex and MIN_UID_LENGTH <= len(text) <= MAX_UID_LENGTH


def _to_document(pattern: Pattern) -> Json:
    document: Json = {"version": VERSION} | to_plain(pattern)
    document["category"] = pattern.category
    return document


def _normalize(document: Json) -> Json:
    return _to_document(from_document(without_version(document, "")))


def _numbered(fixes: tuple[Fix, ...]) -> list[Fix]:
    """Give the next free number to each fix that has none of its own."""
    highest = max((fix.number for fix in fixes), default=0)
    numbered = []
    taken = set()
    for fix in fixes:
        if fix.number < 1 or fix.number in taken:
            highest += 1
            fix = fix._replace(number=highest)
        numbered.append(fix)
        taken.add(fix.number)
    return numbered


def _completed(fix: Fix, pattern_uid: str, day_first: bool | None) -> Fix:
    if not is_uid(fix.uid):
        fix = fix._replace(uid=short_key(fix.uid or f"{pattern_uid} {fix.summary} {fix.diff}"))
    return fix._replace(learned_at=plain_date(fix.learned_at, "fixes.learned_at", day_first))
