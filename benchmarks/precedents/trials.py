"""One case's way through epl's public interface: fail, listen, ask why, and apply."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .cases import Case
from .checkout import Checkout
from .errors import ROOT

Json = dict[str, Any]

RUN = "run"
WHY = "why"


@dataclass
class Trial:
    """What epl did with a case."""

    case: Case
    offered_by: str = ""  # RUN or WHY
    source: str = ""  # where epl says that the fix is from
    patch: str = ""  # what `epl apply` changed
    apply_output: str = ""


def try_case(epl: str, case: Case, checkout: Checkout, folder: Path) -> Trial:
    """Leave the checkout as `epl apply` left it."""
    checkout.go_to(case.head)
    checkout.write(case.caller.path, case.caller.broken.encode())
    checkout.commit("Work in progress")

    store = folder / "store"
    store.mkdir()
    (store / "config.toml").write_text("monitor = false\n")
    error_file = folder / "errors.txt"
    error_file.write_text(case.error_text.replace(ROOT, str(checkout.root)))

    def call(*words: str) -> tuple[str, str]:
        done = checkout.run([epl, *words], store)
        if done is None or done.stderr.startswith("Traceback"):
            raise SystemExit(f"{case.name}: `epl {words[0]}` hangs or crashes\n{done.stderr if done else ''}")
        return done.stdout, done.stderr

    trial = Trial(case)
    _, said = call("run", "--", "sh", "-c", f"cat '{error_file}'; exit 1")
    if "Known error pattern found" in said:
        trial.offered_by = RUN
        trial.source = _source(_first_shown(_parsed(call("last", "--json")[0])))
    elif suggestion := _parsed(call("why", "--json")[0]).get("suggestion"):
        trial.offered_by = WHY
        trial.source = _source(suggestion)
    else:
        return trial

    trial.apply_output = "".join(call("apply", "--yes"))
    checkout.changed_files()
    trial.patch = checkout.git("diff", "--cached", "--unified=1")
    return trial


def _parsed(output: str) -> Json:
    return json.loads(output or "null") or {}


def _first_shown(report: Json) -> Json:
    shown = [suggestion for suggestion in report.get("suggestions", []) if suggestion.get("shown")]
    return shown[0] if shown else {}


def _source(suggestion: Json) -> str:
    return (suggestion.get("fix") or {}).get("source", "")
