"""The API's route for a report. It stands here, since a report is made of the dashboard's templates."""

from typing import Annotated, Any

from fastapi import Depends, Response

from kappawatch.api.access import CurrentRuntime, ProjectToRead, project_router
from kappawatch.dashboard import report
from kappawatch.reporting.options import ReportOptions

router = project_router("scores")

_CONTENT: dict[str, Any] = {"text/html": {"schema": {"type": "string"}, "example": "<!doctype html>…"}}


@router.get("/report", response_class=Response, responses={200: {"content": _CONTENT}})
def get_report(
    runtime: CurrentRuntime, project: ProjectToRead, options: Annotated[ReportOptions, Depends()]
) -> Response:
    """The dashboard's figures as one web page, to send or print. A period, a slice or `anonymise` scores it now."""
    return report.reply(runtime, project, options)
