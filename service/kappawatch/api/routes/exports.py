"""The finished data set."""

from typing import Annotated, Any

from fastapi import Depends, Response

from kappawatch.api.access import CurrentRuntime, ProjectToRead, project_router
from kappawatch.api.exports import final_labels_reply
from kappawatch.consensus.exports.options import FORMATS, ExportOptions

router = project_router("items")

_FILE = {"schema": {"type": "string", "description": "The file, in the format that was asked for."}}
_CONTENT: dict[str, Any] = {each.media_type: _FILE for each in FORMATS.values()}
_CONTENT["text/csv"] = _FILE | {
    "example": "item,value,decided_by,confidence,n_labels\nreview-17,neutral,consensus,0.79,3\n"
}


@router.get("/final/export", response_class=Response, responses={200: {"content": _CONTENT}})
def export_final_labels(
    runtime: CurrentRuntime, project: ProjectToRead, options: Annotated[ExportOptions, Depends()]
) -> Response:
    """The final labels as a file, with a row for each item and a column for each question. It is never stale."""
    return final_labels_reply(runtime, project, options)
