"""What must be said wherever a stored command is shown: its folder, and what it may destroy.

A folder is a path within the project, which is "" for its root and None if it is not known.
"""

from collections.abc import Iterable, Sequence

from epl_run.model import PlacedCommand
from epl_run.toolchains.danger import harms_of
from epl_run.toolchains.harms import Harm

WARNING = "warning: "
MAX_TOLD = 3  # verbs, and paths for each
MAX_HARM_LENGTH = 60


def folder_name(folder: str) -> str:
    if not folder:
        return "the project's root"
    return f"{folder}/"


def deeds(harms: Sequence[Harm]) -> str:
    """Return text such as "deletes dist and uses sudo", which is empty for no harm."""
    texts = _texts([harm for harm in harms if harm.kind != "privilege"])
    texts += [harm.text for harm in harms if harm.kind == "privilege"]
    return " and ".join(texts)


def _texts(harms: Sequence[Harm]) -> list[str]:
    """Return a text for each verb, such as "deletes a, b and 2 more"."""
    paths_by_verb: dict[str, list[str]] = {}
    for harm in harms:
        paths_by_verb.setdefault(harm.verb, []).append(_cut(harm.path))
    texts = [f"{_cut(verb)} {_listed(paths)}".rstrip() for verb, paths in paths_by_verb.items()]
    if len(texts) > MAX_TOLD:
        return [*texts[:MAX_TOLD], "destroys more"]
    return texts


def _listed(paths: list[str]) -> str:
    if len(paths) > MAX_TOLD:
        paths = [*paths[: MAX_TOLD - 1], f"{len(paths) - MAX_TOLD + 1} more"]
    *others, last = paths
    if not others:
        return last
    return f"{', '.join(others)} and {last}"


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
        notes.append(WARNING + warning)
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
