"""What `epl search` found, as JSON."""

from epl_run.model import Json, Run
from epl_run.recall.search_results import Result, Results
from epl_run.views import as_json


def as_document(run: Run, results: Results) -> Json:
    document = as_json.report(run, [result.suggestion for result in results.shown])
    for suggestion, result in zip(document["suggestions"], results.shown, strict=True):
        suggestion["found_in"] = _lines_as_data(result)
    return document | {"total": results.total, "typos": results.typos}


def _lines_as_data(result: Result) -> list[Json]:
    lines = []
    for line in result.lines:
        spans = [[span.start, span.end] for span in line.spans]
        lines.append({"field": line.field, "text": line.text, "spans": spans})
    return lines
