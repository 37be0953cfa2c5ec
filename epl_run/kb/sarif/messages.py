"""The text of a message: looked up, with its arguments filled in and its links reduced to their text."""

import re
from typing import Any

from epl_run.kb.sarif import values
from epl_run.kb.sarif.rules import Rule
from epl_run.kb.sarif.values import unmasked

# "{0}", or one of "{{" and "}}", which each stand for a brace
_PLACEHOLDER_OR_BRACE = r"\{(?P<index>[0-9]{1,4})\}|\{\{|\}\}"
_LINK_TEXT = r"(?:\\[\\\[\]]|[^\[\]]){0,500}+"
_URL = r"[a-z]+:/(?:[^\s()]|\([^\s()]*\)){0,500}+"
# "[the query](1)" or "[the rule](https://example.com/r1)", but not the code "handlers[name](event)" or "table[i](1)"
_LINK = rf"(?<![\w\])])\[(?P<text>{_LINK_TEXT})\]\((?:[0-9]+|{_URL})\)"
_ESCAPED_IN_LINK = r"\\(?P<character>[\\\[\]])"


def text_of(message: Any, rule: Rule) -> str:
    """Return the message as one masked line, or "" if it has no text."""
    message_id = unmasked(message, "id")
    template = (
        unmasked(message, "text")
        or unmasked(rule.descriptor, "messageStrings", message_id, "text")
        or unmasked(rule.component, "globalMessageStrings", message_id, "text")
    )
    filled = _filled(template, message)
    # Masking comes last, since it may take the template's words to tell that an argument is a secret.
    return values.text(re.sub(_LINK, _text_of_link, filled))


def _filled(template: str, message: Any) -> str:
    """A placeholder with no argument stays, as many tools do not double the braces of the code that they quote."""
    room = values.MAX_LENGTH_MASKED  # or a long argument, used many times, would fill the memory

    def replacement(found: re.Match[str]) -> str:
        nonlocal room
        if found["index"] is None:
            return found.group()[0]
        index = int(found["index"])
        if room <= 0 or index >= len(values.items(message, "arguments")):
            return found.group()
        argument = unmasked(message, "arguments", index)
        room -= len(argument)
        return argument

    return re.sub(_PLACEHOLDER_OR_BRACE, replacement, template)


def _text_of_link(link: re.Match[str]) -> str:
    return re.sub(_ESCAPED_IN_LINK, r"\g<character>", link["text"])
