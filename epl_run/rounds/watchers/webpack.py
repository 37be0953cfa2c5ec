"""webpack --watch, and its server. A round's report comes whole, at its end."""

from epl_run.rounds.watcher import Watcher

_SUMMARY = r"\bwebpack (?:\S+ )?compiled "

WATCHER = Watcher(
    "webpack",
    sign=_SUMMARY,
    ends=_SUMMARY,
    all_clear=rf"{_SUMMARY}(?:successfully|with \d+ warnings?\b)",
    still_failing=rf"{_SUMMARY}with \d+ errors?\b",
    also_runs_once=True,
)
