"""Values without quotes, as in a shell, YAML or an INI file. The task is to tell them from code."""

import re

from epl_run.redact import names, values
from epl_run.redact.names import Telling
from epl_run.redact.passage import MAX_LOOK, Passage, Span
from epl_run.redact.randomness import is_scrambled, without_technical_words
from epl_run.syntax.regex_table import Entry, RegexTable

_MAX_LINE_LENGTH = 10_000
_MAX_BLOCK_LINES = 200

_WORD = re.compile(rf"[ \t]{{0,80}}(?P<word>\S{{1,{MAX_LOOK}}})")
_REST_OF_WORD = re.compile(r"[^\s'\"`]*")
# What ends a value: the next setting of a query, a list or a connection string, an escaped line end, other markup.
_NEXT_SETTING = "|".join((
    r"[;&,](?=[A-Za-z_][\w.-]{0,30}=(?!=|$))",
    r";(?=(?:User|Data|Initial|Integrated|Persist|Connect|Trust)\w*$)",
    r"\\[nr](?![a-z\d])",
    r"&&|\|\||</|``",
))  # fmt: skip
_CLOSERS = {")": "(", "]": "[", "}": "{"}
_NAME = r"[A-Za-z_$@][\w$]*"
_CODE = RegexTable(
    Entry("a member", rf"{_NAME}(?:[?!]?\.|->|::)[A-Za-z_#].*", "self.token", "winter.24"),
    Entry("a call, an index or a type", rf"{_NAME}[?!]?[(\[<{{].*", "next(tokens)", "winter24!"),
    Entry("an optional type", r"[A-Z][A-Za-z]*\?", "String?", "Winter24?"),
    Entry("a sum", rf"{_NAME}[-+*/]{{1,2}}\d?", "count+1", "winter+24"),
    Entry("an operator or a bracket first", r"(?:[-+*&!~(\[{<>|:./\\%=]|\d\*).*", "&token", "#winter"),
    whole=True,
)
_OPENS_A_LITERAL = r"[A-Za-z]{0,2}#?\\*[\"'`]"
# sha256( or db.Column
_STARTS_WITH_WORDS = r"\W*(?:[a-z_]{3,}\d*[(\[]|[a-z_]+\d*\.[A-Za-z_][a-z_]{2})"
_CALL = r"[a-z_.]{4,}[(\[].*"
# What follows a name in code, and never a value in a file of settings.
_GOES_ON_AS_CODE = r",(?!\w+=)|\)|;$|:| (?:[-+*/%|&?=<>{}]|(?:if|or|and|as)\b)"
_TYPE_NAME = r"(?:[A-Z][a-z]+)*(?:Str|String|Bytes|Type|Field|Value|Ref|Hash|Key)|Password|Secret|Buffer|[A-Z]"
# YAML's `|` or `>-`, or nothing, and then the line's end.
_BLOCK_START = re.compile(r"[ \t]*(?P<style>[|>][-+]?)?[ \t]*\r?\n")
_BLOCK_LINE = re.compile(rf"(?P<indent>[ \t]+)(?P<content>[^\r\n]{{1,{_MAX_LINE_LENGTH}}})\r?(?:\n|\Z)")


def after_sign(passage: Passage, name: str, telling: Telling, link: re.Match[str]) -> list[Span]:
    """Return the secret that follows a name and its sign."""
    sign = link["sign"]
    if sign not in ("=", ":", ":=", "?=", "=>"):
        return []
    if block_start := _BLOCK_START.match(passage.text, link.end()):
        return _block(passage, telling, block_start) if sign == ":" else []
    found = _WORD.match(passage.text, link.end())
    if not found:
        return []
    setting = _Setting(passage, name, telling, link, found)
    if telling is Telling.FAINTLY and setting.is_variable_of_a_shell():
        telling = Telling.LIKELY  # MAILGUN_KEY=x is no key of a dictionary
    if not values.is_secret(setting.value, telling, name) or not setting.is_text():
        return []
    return [setting.span()]


def trimmed(passage: Passage, start: int, word: str) -> str:
    """Return the word that starts there, without what belongs to the text around it."""
    for quote in "\"'`":
        if quote in word and passage.is_within(quote, start):
            word = word.partition(quote)[0].rstrip("\\")
    word = re.split(_NEXT_SETTING, word, maxsplit=1)[0]
    return _without_closing_punctuation(word)


def _without_closing_punctuation(word: str) -> str:
    """In `f(password=x):` the value ends before the bracket. In `password=a(b)` it does not."""
    core = word.rstrip(")]},;:")
    for position in range(len(core), len(word)):
        closer = word[position]
        if closer not in _CLOSERS or word.count(_CLOSERS[closer], 0, position) <= word.count(closer, 0, position):
            return word[:position]
    return word


class _Setting:
    """A name, a sign and a word that would be a secret if it were text."""

    def __init__(self, passage: Passage, name: str, telling: Telling, link: re.Match[str], word: re.Match[str]) -> None:
        self.passage = passage
        self.name = name
        self.telling = telling
        self.sign = link["sign"]
        self.start = word.start("word")
        self.has_blank_before_sign = " " in link.group()
        self.has_blank_after_sign = self.start > link.end()
        self.is_tight = not self.has_blank_before_sign and not self.has_blank_after_sign
        self.value = trimmed(passage, self.start, word["word"])
        self.rest = passage.line_after(self.start + len(self.value))

    def span(self) -> Span:
        """Only the start of a very long value is judged."""
        end = self.start + len(self.value)
        if len(self.value) == MAX_LOOK and (rest := _REST_OF_WORD.match(self.passage.text, end)):
            end = rest.end()
        return self.start, end

    def is_text(self) -> bool:
        if re.match(_OPENS_A_LITERAL, self.value):
            return self._is_unclosed_literal()
        if self.sign == ":":
            return self._is_text_after_colon()
        if self.sign == "=" and self.has_blank_after_sign and not self.has_blank_before_sign:
            return values.looks_like_a_password(self.value)  # `TOKEN= make` gives it no value
        if self.is_variable_of_a_shell():
            return not re.fullmatch(_CALL, self.value)
        return self._is_no_code()

    def _is_text_after_colon(self) -> bool:
        if self.name.lower().endswith("cookie"):
            return False  # a rule of `places` takes each cookie of the header
        if self.has_blank_before_sign and not self.has_blank_after_sign:
            return False  # the colon starts the next word, as in Vue's :error or Ruby's :symbol
        if self.name == "PASS":
            return is_scrambled(self.value)  # a test's verdict
        return self._is_packed_pair() if self.is_tight else self._is_no_code()

    def _is_no_code(self) -> bool:
        if _CODE.search(self.value):
            return self._is_scrambled_throughout()
        if is_scrambled(self.value) or not re.fullmatch(_NAME, self.value):
            return len(self.value) >= values.MIN_PASSWORD_LENGTH and not self._is_prose()
        return self._is_name_meant_as_text()

    def _is_unclosed_literal(self) -> bool:
        """A tool may cut a long line short, and a missing quote may be the very error."""
        has_one_quote = len(re.findall("[\"'`]", self.value + self.rest)) == 1
        return has_one_quote and values.looks_like_a_password(self.value[1:])

    def _is_packed_pair(self) -> bool:
        """With no blanks, it is more often a coordinate, a task or a place, as in acme:credentials:jar:1.2."""
        is_default_of_expansion = self.rest.startswith("}") and "${" in self.passage.line_before(self.start)
        is_one_value = ":" not in self.value and not is_default_of_expansion
        if not is_one_value or self.telling is Telling.FAINTLY:
            return False
        is_field_of_go = self.name.istitle() and values.looks_like_a_password(self.value)
        return is_field_of_go or self._is_scrambled_throughout()

    def is_variable_of_a_shell(self) -> bool:
        is_assigned = self.sign == "?=" or (self.sign == "=" and self.is_tight)
        return is_assigned and self.name.isupper() and not self.rest.startswith((",", ")"))

    def _is_scrambled_throughout(self) -> bool:
        """In sha256(data) and rsa.pkcs1v15 the other parts are words."""
        has_quote = re.search("[\"']", self.value) is not None
        starts_with_word = re.match(_STARTS_WITH_WORDS, self.value) is not None
        return not has_quote and not starts_with_word and is_scrambled(re.sub(r"[\W_]", "", self.value))

    def _is_prose(self) -> bool:
        is_followed_by_words = re.match(r" [^#]", self.rest) is not None
        return is_followed_by_words and not self.is_tight and not values.looks_like_a_password(self.value)

    def _is_name_meant_as_text(self) -> bool:
        """It may be `changeme` in a file of settings, or a variable or type in code."""
        is_in_code = re.match(_GOES_ON_AS_CODE, self.rest) is not None
        ends_in_a_number = re.search(r"[a-z]\d{2,}$", without_technical_words(self.value)) is not None
        if (is_in_code and not ends_in_a_number) or self._is_variable_for_a_secret():
            return False
        if values.looks_like_a_password(self.value):
            return True
        if self.sign == "=":
            return self.is_tight
        ends_the_line = re.fullmatch(r"| +#.*|[`\"'].*", self.rest) is not None
        return self.sign == ":" and ends_the_line and not re.fullmatch(_TYPE_NAME, self.value)

    def _is_variable_for_a_secret(self) -> bool:
        is_key_of_yaml = self.sign == ":" and self.name.isupper()
        is_variable = re.fullmatch(r"(?!my|super|top)[a-z_][A-Za-z_]*\d?", self.value) is not None
        return is_variable and not is_key_of_yaml and names.telling(self.value) > Telling.NOT


def _block(passage: Passage, telling: Telling, start: re.Match[str]) -> list[Span]:
    """Return the lines of a YAML value that stands below its key."""
    key_line = passage.line_before(start.start())
    if not re.fullmatch(r"[ \t]*(?:- )?[\w.\"'-]+:", key_line):
        return []
    key_indent = len(key_line) - len(key_line.lstrip(" \t-"))
    spans: list[Span] = []
    position = start.end()
    while (line := _BLOCK_LINE.match(passage.text, position)) and len(spans) < _MAX_BLOCK_LINES:
        content = line["content"].rstrip()
        if len(line["indent"]) <= key_indent:
            break
        # Without `|` or `>`, what follows may be a mapping, a list or code.
        is_one_word = " " not in content and not re.search(r"[:(,]$|\(.*\)", content)
        if not start["style"] and not is_one_word:
            break
        if values.is_secret(content, telling):
            spans.append((line.start("content"), line.start("content") + len(content)))
        position = line.end()
    return spans
