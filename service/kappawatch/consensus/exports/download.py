"""Writes a project's final labels to a file."""

from typing import IO

from sqlalchemy import Connection

from kappawatch.consensus import job
from kappawatch.consensus.exports import coco, conll, tabular
from kappawatch.consensus.exports.items import FinalItems
from kappawatch.consensus.exports.options import FORMATS, ExportOptions
from kappawatch.consensus.exports.table import ExportTable
from kappawatch.domain.attributes import parse_slice
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.quoting import quoted
from kappawatch.runtime import Runtime
from kappawatch.store.projects import questions
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question

_TABLE_WRITERS = {"csv": tabular.write_csv, "jsonl": tabular.write_json_lines, "parquet": tabular.write_parquet}
_REGION_WRITERS = {"coco": coco.write, "conll": conll.write}


def write(runtime: Runtime, project: Project, options: ExportOptions, file: IO[bytes]) -> None:
    """Write the final labels, with every label that had arrived before. After an error the file is of no use."""
    job.prepare_download(runtime, project.id)
    where = parse_slice(options.where) if options.where else None
    with runtime.database.read() as snapshot:
        items = FinalItems(snapshot, project.id, _asked(snapshot, project, options), where)
        if options.format in _REGION_WRITERS:
            _REGION_WRITERS[options.format](file, items, options.unit)
        else:
            _TABLE_WRITERS[options.format](file, ExportTable(items, project, options))


def _asked(connection: Connection, project: Project, options: ExportOptions) -> list[Question]:
    is_table = options.format in _TABLE_WRITERS
    if not is_table and (options.answers or options.shares):
        raise InvalidInputError(f"{FORMATS[options.format].title} has no place for raters' answers or vote shares.")
    if is_table and options.question is None:
        return [each for each in questions.of_project(connection, project.id).values() if not each.unsupported]
    question = questions.choose(connection, project.id, options.question)
    if question is None:
        if is_table:
            return []
        raise InvalidInputError("This project has no labels yet.")
    if question.unsupported:
        raise InvalidInputError(f"The question {quoted(question.name)} is not scored, so it has no final labels.")
    return [question]
