"""The form that asks for a report, and the report itself."""

from fastapi import Response

from kappawatch.api.access import PROJECT
from kappawatch.dashboard import forms, report
from kappawatch.dashboard.access import page_router
from kappawatch.dashboard.visits import InProject, OnQuestion, ProjectVisit
from kappawatch.domain.errors import BusyError, InvalidInputError, NotFoundError
from kappawatch.reporting.options import MOST_EXAMPLES, ReportOptions
from kappawatch.store.labels import item_attributes
from kappawatch.store.projects import markers

router = page_router()

_LABELS = {
    "where": "only this slice",
    "marker": "since a marker",
    "since": "from",
    "until": "before",
    "examples": "example items",
}


@router.get(f"{PROJECT}/report")
def report_page(visit: OnQuestion) -> Response:
    return _form(visit, {}, None)


@router.get(f"{PROJECT}/report/file")
def report_file(visit: InProject) -> Response:
    given = {name: value for name, value in visit.request.query_params.items() if value}
    try:
        options = forms.parse(ReportOptions, given, _LABELS)
        return report.reply(visit.runtime, visit.project, options, as_download="download" in given)
    except (InvalidInputError, NotFoundError, BusyError) as error:
        return _form(visit, given, str(error))


def _form(visit: ProjectVisit, given: dict[str, str], refusal: str | None) -> Response:
    with visit.runtime.database.read() as connection:
        attributes = item_attributes.names(connection, visit.project.id)
        latest_first = markers.of_project(connection, visit.project.id)[::-1]
    names = list(visit.health.questions)
    return visit.page(
        "report_form.html",
        given=dict.fromkeys(ReportOptions.model_fields, "") | given,
        refusal=refusal,
        question_choices=[("", "All"), *zip(names, names, strict=True)],
        marker_choices=[("", "None"), *((str(each.id), f"{each.note} ({each.at:%Y-%m-%d})") for each in latest_first)],
        attributes=attributes,
        most_examples=MOST_EXAMPLES,
    )
