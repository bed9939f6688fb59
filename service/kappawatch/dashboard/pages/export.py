"""The download of final labels."""

from fastapi import Response

from kappawatch.api.access import PROJECT
from kappawatch.api.exports import final_labels_reply
from kappawatch.api.lanes import DOWNLOAD_TURN
from kappawatch.consensus.exports.options import FORMATS, ExportOptions
from kappawatch.dashboard import forms
from kappawatch.dashboard.access import page_router
from kappawatch.dashboard.visits import InProject, OnQuestion, ProjectVisit
from kappawatch.domain.errors import BusyError, InvalidInputError, NotFoundError, TooLargeError
from kappawatch.store.labels import item_attributes

router = page_router()


@router.get(f"{PROJECT}/export")
def export_page(visit: OnQuestion) -> Response:
    return _form(visit, {"where": visit.request.query_params.get("where", "")}, None)


@router.get(f"{PROJECT}/final/export", dependencies=[DOWNLOAD_TURN])
def download_final_labels(visit: InProject) -> Response:
    given = {name: value for name, value in visit.request.query_params.items() if value}
    try:
        options = forms.parse(ExportOptions, given, {"where": "only this slice", "unit": "the regions count in"})
        return final_labels_reply(visit.runtime, visit.project, options)
    except (InvalidInputError, NotFoundError, TooLargeError, BusyError) as error:
        return _form(visit, given, str(error))


def _form(visit: ProjectVisit, given: dict[str, str], refusal: str | None) -> Response:
    with visit.runtime.database.read() as connection:
        attributes = item_attributes.names(connection, visit.project.id)
    names = [question.name for question in visit.health.questions.values() if not question.unsupported]
    return visit.page(
        "export.html",
        given=dict.fromkeys(ExportOptions.model_fields, "") | given,
        refusal=refusal,
        format_choices=[(name, each.title) for name, each in FORMATS.items()],
        question_choices=[("", "All"), *zip(names, names, strict=True)],
        question_names=names,
        attributes=attributes,
    )
