"""The shape of files: what stays the same from one batch to the next, whatever their names and rows."""

from dataclasses import replace

from kappawatch.domain.errors import InvalidInputError
from kappawatch.files.choices import AmbiguousFileError
from kappawatch.files.codebook import Context
from kappawatch.files.formats.json_text import abridged
from kappawatch.files.formats.opener import OpenedFiles
from kappawatch.files.guess.header import start_draft
from kappawatch.files.guess.nesting import find_route
from kappawatch.files.mapping import TableMapping
from kappawatch.files.read.nested import ROOT
from kappawatch.files.read.table import cut_table
from kappawatch.files.tables import Grid, RawTable, Records

_SAMPLE_ROWS = 1_000


def shape_of(opened: OpenedFiles) -> str | None:
    """Return a text that is the same for files with the same columns or paths, or None if a table names none."""
    try:
        names = {tuple(_names(table)) for table in opened.tables}
    except InvalidInputError:
        return None
    return repr(sorted(names)) if all(names) else None


def _names(raw: RawTable) -> list[str]:
    if isinstance(raw, Records):
        return _paths(raw)
    if not isinstance(raw, Grid):
        return []
    start = replace(raw, rows=raw.rows[:_SAMPLE_ROWS])
    table = start_draft(start, TableMapping(file=raw.source.file), Context()).table
    return [column.name for column in table.columns] if table.has_header else []


def _paths(records: Records) -> list[str]:
    try:
        route = find_route(records, Context())
    except AmbiguousFileError as rivals:
        return sorted(path for choice in rivals.choices for path in choice.flags["label"])
    if route is None:
        table = cut_table(abridged(records), TableMapping(file=records.source.file))
        return sorted(column.name for column in table.columns)
    # Bare keys name nothing: rater → item and item → rater would have one shape.
    return sorted({*(level.path for level in route), *route[-1].fields} - {ROOT})
