"""Text as one word for fish. Every run of a fish user comes by here, so this imports nothing."""

_SAFE_SIGNS = "_@+=:,./-"


def fish_quoted(text: str) -> str:
    if text and all(character.isalnum() or character in _SAFE_SIGNS for character in text):
        return text
    escaped = text.replace("\\", "\\\\").replace("'", "\\'")
    return f"'{escaped}'"
