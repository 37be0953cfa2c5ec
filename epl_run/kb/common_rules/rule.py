"""A row of the tables of common rules."""

from typing import NamedTuple

from epl_run.store.kb.classes import Class


class Rule(NamedTuple):
    names: str  # what the tools call it, with spaces between. Findings are counted under the first.
    class_: Class
    title: str
    advice: str

    @property
    def name(self) -> str:
        return self.names.split()[0]
