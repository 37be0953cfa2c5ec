"""The verdicts of `epl doctor`, as JSON or text. Only the text needs rich."""

from epl_run.health.checks import Checkup
from epl_run.health.hooked_names import HookedName
from epl_run.health.secrets import Exposure
from epl_run.health.verdict import Verdict
from epl_run.model import Json
from epl_run.views.text import one_line, output, plural, remark, safe

_NAME_WIDTH = 300
_LINE_WIDTH = 100
_MAX_EXCERPTS = 5


def as_document(checkup: Checkup) -> Json:
    checks = []
    for name, verdicts in checkup.verdicts.items():
        for verdict in verdicts:
            checks.append({"name": name, **verdict._asdict()})
    return {"ok": checkup.ok, "checks": checks}


def show(checkup: Checkup) -> None:
    from epl_run.views.screen import say, table, text

    rows = table("", "", "")
    for name, verdicts in checkup.verdicts.items():
        for verdict in verdicts:
            label, style = _label_and_style(verdict)
            detail = verdict.detail
            if verdict.mend:
                detail += f"\nMend: {verdict.mend}"
            rows.add_row(text(label, style), text(name, "bold"), text(detail))
    say(rows)


def show_hooked_names(hooked: list[HookedName], asked: list[str]) -> None:
    """List the names that are recorded, unless some were asked about. Say what stands in the way of any."""
    if not asked:
        output(safe(" ".join(each.name for each in hooked if each.is_recorded)))
    for each in hooked:
        if each.obstacle and (each.name in asked or not asked):
            remark(each.obstacle)


def show_exposure(exposure: Exposure) -> None:
    if not exposure.holders:
        output("Nothing in the store looks like a secret.")
    for holder in exposure.holders:
        output(one_line(holder.name, _NAME_WIDTH))
        for excerpt in holder.excerpts[:_MAX_EXCERPTS]:
            output(f"  {one_line(excerpt, _LINE_WIDTH)}")
        if len(holder.excerpts) > _MAX_EXCERPTS:
            output(f"  and {plural(len(holder.excerpts) - _MAX_EXCERPTS, 'more line')}")
    for warning, mend in exposure.copies:
        remark(f"warning: {warning}; {mend}")


def show_scrubbed(exposure: Exposure) -> None:
    output(f"Masked the secrets in {plural(len(exposure.holders), 'place')}. Earlier exports and backups keep theirs.")


def scrubbed_as_document(exposure: Exposure) -> Json:
    names = [holder.name for holder in exposure.holders]
    return {"scrubbed": names, "shared_copies": exposure.shared_paths, "synced_to": exposure.remote}


def _label_and_style(verdict: Verdict) -> tuple[str, str]:
    if not verdict.ok:
        return "FAULT", "bold red"
    if verdict.mend:
        return "note", "yellow"
    return "ok", "green"
