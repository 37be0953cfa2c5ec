"""The checklist of `epl preflight`: what to look at before running a command in a project."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from epl_run.changes.listing import walk
from epl_run.guardrails import guards
from epl_run.insights import error_log, history, repeats
from epl_run.insights.groups import most_frequent
from epl_run.insights.history import History
from epl_run.insights.remedies import Remedies
from epl_run.insights.wording import antipattern_evidence, cycles_evidence
from epl_run.kb import habits
from epl_run.project import Project, is_too_wide
from epl_run.store import guardrail_file
from epl_run.store.guardrail_file import Guardrail
from epl_run.store.history_briefs import Brief
from epl_run.store.kb import book
from epl_run.store.kb.antipattern import plain_language
from epl_run.syntax import languages

MAX_FIXES_OF_A_CATEGORY = 3
MAX_SERIOUS_ERRORS = 5
MAX_FOLDERS_SEARCHED = 300


class Item(NamedTuple):
    """The fields are its keys in JSON."""

    check: str
    evidence: str
    tripped: bool | None = None  # None if only a person can check it


def checklist(project: Project, job: str) -> list[Item]:
    items: list[Item] = []
    for guardrail in guardrail_file.load():
        if _is_in_force(guardrail, project, job):
            items += _guardrail_items(guardrail, project)
    items += history.read(lambda reader: _items_of_earlier_cycles(History(reader), project, job))
    items += _antipattern_items(project)
    return items


def _is_in_force(guardrail: Guardrail, project: Project, job: str) -> bool:
    if guardrail.removed or not guards.applies_to(guardrail, job, project.root):
        return False
    return not guards.is_muted(guardrail)


def _guardrail_items(guardrail: Guardrail, project: Project) -> Iterator[Item]:
    """Yield the guardrail's tripwires, tested now, and then its reminders."""
    evidence = ", ".join(filter(None, (guardrail.id, guardrail.added_because)))
    for tripwire in guards.tripwires_of(guardrail):
        if tripwire.project != project.root:
            continue
        if tripwire.trips():
            yield Item(tripwire.says, evidence, tripped=True)
        else:
            yield Item(f"{tripwire.file} is as it should be", evidence, tripped=False)
    for check in guardrail.checks:
        applies_here = check.project in ("", project.root)
        if check.kind == "reminder" and applies_here:
            yield Item(guards.text_of(check), evidence)


def _items_of_earlier_cycles(earlier: History, project: Project, job: str) -> list[Item]:
    severities = earlier.reader.severities_in_job(project.root, job)
    cycles = [cycle for cycle in earlier.cycles if cycle.id in severities and cycle.ending != "discarded"]
    serious = [cycle for cycle in cycles if severities[cycle.id] in error_log.SERIOUS]
    return [*_category_items(earlier, cycles), *_serious_error_items(earlier, serious)]


def _category_items(earlier: History, cycles: list[Brief]) -> Iterator[Item]:
    """Yield the fixes that were needed most often, for each category of error that keeps coming."""
    remedies = Remedies(earlier)
    for category, of_category in repeats.frequent_categories(cycles).items():
        for remedy in islice(remedies.for_cycles(of_category), MAX_FIXES_OF_A_CATEGORY):
            yield Item(f"{category} errors: {remedy.with_its_error}", cycles_evidence(earlier, remedy.cycles))


def _serious_error_items(earlier: History, serious: list[Brief]) -> Iterator[Item]:
    for record in error_log.records_of(earlier, serious[-MAX_SERIOUS_ERRORS:]):
        if record["prevention"] and record["severity"] in error_log.SERIOUS:
            yield Item(record["prevention"], f"{record['id']}, {record['severity']}")


def _antipattern_items(project: Project) -> Iterator[Item]:
    """Yield the frequent antipatterns in the project's languages."""
    antipatterns = book.readable()
    if not antipatterns:
        return  # without searching the project
    families = {"any", *map(languages.family, _languages_in(project))}
    relevant = []
    for antipattern in antipatterns:
        if languages.family(plain_language(antipattern.language)) in families:
            relevant.append(antipattern)
    for antipattern in most_frequent(relevant, habits.MIN_OCCURRENCES):
        advice = repeats.action_against(antipattern) or ""
        yield Item(f"Avoid: {antipattern.title}. {advice}".rstrip(), antipattern_evidence(antipattern))


def _languages_in(project: Project) -> set[str | None]:
    found = {languages.of_project(project)}
    if not is_too_wide(project.root):
        for _, file_names in islice(walk(project), MAX_FOLDERS_SEARCHED):
            found.update(map(languages.of_file, file_names))
    return found
