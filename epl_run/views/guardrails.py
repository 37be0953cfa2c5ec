"""Guardrails as text for people, and as JSON."""

from collections.abc import Sequence

from epl_run.guardrails import guards
from epl_run.model import Json
from epl_run.store import guardrail_state
from epl_run.store.guardrail_file import Guardrail
from epl_run.views.text import one_line, plural

HOW_TO_BEGIN = "No guardrails yet. The third cycle of one error creates one, and `epl guard add` does too."
_PAST_TENSES = {"add": "Added", "mute": "Muted", "unmute": "Unmuted", "remove": "Removed"}


def to_json(guardrail: Guardrail) -> Json:
    record = guardrail_state.record_of(guardrail.id)
    return {
        "id": guardrail.id,
        "triggered_by": guardrail.triggered_by,
        "checks": [guards.text_of(check) for check in guardrail.checks],
        "added_because": guardrail.added_because,
        "added_at": guardrail.added_at or None,
        "projects": _projects_of(guardrail),
        "warned": record.warned,
        "followed": record.followed,
        "muted": guards.is_muted(guardrail),
    }


def confirmation(action: str, guardrails: Sequence[Guardrail]) -> str:
    """Return a line such as "Muted guard-001, guard-002."."""
    ids = ", ".join(guardrail.id for guardrail in guardrails)
    return f"{_PAST_TENSES[action]} {one_line(ids)}."


def show_list(guardrails: Sequence[Guardrail]) -> None:
    from epl_run.views.screen import fields, say, text  # rich is slow to import

    if not guardrails:
        say(HOW_TO_BEGIN)
    for position, guardrail in enumerate(guardrails):
        heading = guardrail.id
        if guards.is_muted(guardrail):
            heading += " (muted)"
        if position > 0:
            heading = f"\n{heading}"
        say(text(heading, "bold cyan"))
        say(fields(_details(guardrail)), indent=2)


def _details(guardrail: Guardrail) -> dict[str, str | None]:
    record = guardrail_state.record_of(guardrail.id)
    return {
        "Before": guardrail.triggered_by,
        "In": "\n".join(_projects_of(guardrail)),
        "Checks": "\n".join(guards.text_of(check) for check in guardrail.checks),
        "Because of": guardrail.added_because,
        "Warned": f"{plural(record.warned, 'time')}; the error followed {plural(record.followed, 'time')}",
    }


def _projects_of(guardrail: Guardrail) -> list[str]:
    return sorted({check.project for check in guardrail.checks if check.project})
