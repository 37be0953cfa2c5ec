"""What must be said wherever a stored command is shown: its folder, and what it may destroy.

A folder is a path within the project, which is "" for its root and None if it is not known.
"""

from collections.abc import Iterable, Sequence

from epl_run.model import PlacedCommand
from epl_run.toolchains.danger import harms_of
from epl_run.toolchains.harms import Harm

MAX_HARMS_TOLD = 3
MAX_HARM_LENGTH = 60


def folder_name(folder: str) -> str:
    if not folder:
        return "the project's root"
    return f"{folder}/"


def deeds(harms: Sequence[Harm]) -> str:
    """Return text such as "deletes dist and uses sudo", which is empty for no harm."""
    texts = [_cut(harm.text) for harm in harms if harm.kind != "privilege"]
    if len(texts) > MAX_HARMS_TOLD:
        texts = [*texts[: MAX_HARMS_TOLD - 1], f"does {len(texts) - MAX_HARMS_TOLD + 1} more such things"]
    texts += [harm.text for harm in harms if harm.kind == "privilege"]
    return " and ".join(texts)


def warning_for(harms: Sequence[Harm], folder: str | None) -> str | None:
    """Return a sentence such as "it deletes files by wildcard, in build/" for one command."""
    if not harms:
        return None
    warning = f"it {deeds(harms)}"
    if all(harm.kind == "privilege" for harm in harms):
        return warning
    if folder is None:
        return f"{warning}, and its folder is not known"
    return f"{warning}, in {folder_name(folder)}"


def warning_of(commands: Iterable[PlacedCommand]) -> str | None:
    return as_one(warning_for(harms_of(command.line), command.folder) for command in commands)


def as_one(warnings: Iterable[str | None]) -> str | None:
    distinct = dict.fromkeys(warning for warning in warnings if warning)
    return "; ".join(distinct) or None


def with_caution(text: str, commands: Sequence[PlacedCommand]) -> str:
    """Return a text that tells of these commands, with their folders and their warning."""
    notes = []
    if folders := _folders_of_the_harmless(commands):
        notes.append(f"in {' and '.join(map(folder_name, folders))}")
    if warning := warning_of(commands):
        notes.append(f"warning: {warning}")
    if not notes:
        return text
    return f"{text} ({'; '.join(notes)})"


def _folders_of_the_harmless(commands: Sequence[PlacedCommand]) -> list[str]:
    """A warning names its own command's folder, and the root goes without saying unless another is named."""
    if not any(command.folder for command in commands):
        return []
    folders = []
    for line, folder in commands:
        is_in_warning = any(harm.kind != "privilege" for harm in harms_of(line))
        if folder is not None and not is_in_warning:
            folders.append(folder)
    return list(dict.fromkeys(folders))


def _cut(text: str) -> str:
    if len(text) <= MAX_HARM_LENGTH:
        return text
    return text[: MAX_HARM_LENGTH - 1] + "…"
