"""The shell hook: a line that was typed at the prompt, and ran outside epl."""

import os

from epl_run.observers.handed_line import HandedLine
from epl_run.pipeline.process import process
from epl_run.pipeline.records import Observation
from epl_run.system import clock
from epl_run.views.text import tell


def observe_line(line: HandedLine, status: int) -> None:
    facts = line.facts()
    try:
        cwd = os.getcwd()
    except FileNotFoundError:  # the working folder has been deleted, perhaps by this line
        if facts.folder is None:
            return
        cwd = facts.folder
    observation = Observation(
        argv=(),
        cwd=cwd,
        environment=dict(os.environ),
        output=b"",
        status=status,
        started=clock.now(),
        typed_line=line.text,
        line_facts=facts,
    )
    report = process(observation)
    if report.advice:
        from epl_run.views.report import advice_lines

        os.dup2(1, 2)  # the hook hides stderr, in case epl is broken
        tell(*advice_lines(report.advice))
    if report.trouble:
        raise report.trouble
