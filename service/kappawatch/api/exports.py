"""The download of final labels, which the API and the dashboard both offer."""

from functools import partial

from fastapi import Response

from kappawatch.api.spreadsheet import file_reply
from kappawatch.consensus.exports import download
from kappawatch.consensus.exports.options import FORMATS, ExportOptions
from kappawatch.runtime import Runtime
from kappawatch.store.projects.projects import Project


def final_labels_reply(runtime: Runtime, project: Project, options: ExportOptions) -> Response:
    file_format = FORMATS[options.format]
    name = f"{project.slug}-final{file_format.suffix}"
    return file_reply(name, file_format.media_type, partial(download.write, runtime, project, options))
