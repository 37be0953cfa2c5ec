"""One case's way through epl's public interface: pass, edit, fail and ask why."""

import json
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..faults.projects import Project
from .cases import Case
from .edits import edited_files

Json = dict[str, Any]

_SECONDS_BETWEEN_SAVES = 0.005
_LONGEST_WAIT_SECONDS = 60
# A fault can make a subset of the edits loop for ever, and epl would wait ten minutes for it.
_PROVE = ["--prove", "--timeout", "30s"]


@dataclass
class Trial:
    """What was seen of one case."""

    case: Case
    output: str = ""  # of the failing run
    answer: Json = field(default_factory=dict)
    proved_answer: Json | None = None
    why_seconds: float = 0
    troubles: list[str] = field(default_factory=list)  # where epl gave no answer, or never finished


def try_case(epl: str, project: Project, case: Case, prove: bool) -> Trial | None:
    """Return None if the command does not fail with all the edits together."""
    trial = Trial(case)
    run_command = [epl, "run", "--", *project.command]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        store = Path(folder)
        (store / "config.toml").write_text("monitor = false\n")
        passed = project.run(run_command, store)
        if passed is None or passed.returncode:
            sys.exit(f"{project.name}: fails under epl before any edit")
        _wait_for_the_copy(store, trial)
        _save_edits(project, case)
        failed = project.run(run_command, store, _LONGEST_WAIT_SECONDS)
        if failed is None or failed.returncode == 0:
            project.discard_changes()
            return None
        trial.output = failed.stdout + failed.stderr
        started = time.monotonic()
        trial.answer = _ask(project, [epl, "why", "--json"], store, trial)
        trial.why_seconds = time.monotonic() - started
        if prove:
            trial.proved_answer = _ask(project, [epl, "why", *_PROVE, "--json"], store, trial)
    project.discard_changes()
    return trial


def _wait_for_the_copy(store: Path, trial: Trial) -> None:
    """A process in the background copies the passing state, and removes its note when it is done."""
    deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
    while any(store.glob("passes/**/*.note")):
        if time.monotonic() > deadline:
            trial.troubles.append("the passing state was never copied")
            return
        time.sleep(0.02)


def _save_edits(project: Project, case: Case) -> None:
    for count, edit in enumerate(case.saves, 1):
        files = edited_files(case.saves[:count])
        project.write(edit.path, files[edit.path])
        time.sleep(_SECONDS_BETWEEN_SAVES)


def _ask(project: Project, argv: list[str], store: Path, trial: Trial) -> Json:
    question = " ".join(argv[1:])
    done = project.run(argv, store)
    if done is None:
        trial.troubles.append(f"`epl {question}` hung")
        return {}
    try:
        return json.loads(done.stdout) or {}
    except json.JSONDecodeError:
        trial.troubles.append(f"`epl {question}` printed no JSON: {done.stderr[-500:]}")
        return {}
