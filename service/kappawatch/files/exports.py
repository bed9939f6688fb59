"""The exports of labeling tools, and kappawatch's own. This is the only place where the reader names a tool."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from kappawatch.connectors import doccano, mturk, prodigy
from kappawatch.connectors.label_studio import export_files
from kappawatch.files import own_export
from kappawatch.files.codebook import Context
from kappawatch.files.entries import Part
from kappawatch.files.mapping import TableMapping
from kappawatch.files.read.table import without_other_rows
from kappawatch.files.tables import Grid, RawTable, Records, Table

_Opened = TypeVar("_Opened", bound=RawTable | Table)


class ExportFormat(NamedTuple):
    """How to recognise and read one tool's export. Both functions see all the tables of an import together."""

    shape: type[Records | Grid | Table]  # what the functions take: a file as opened, or a table below its header
    guess: Callable[[dict[Any, TableMapping], Context], dict[Any, TableMapping]]  # returns only this tool's tables
    read: Callable[[list[tuple[Any, TableMapping]]], list[Part]]


# By the `layout` in a mapping, in the order in which they are tried.
BY_LAYOUT = {
    "prodigy": ExportFormat(Records, prodigy.guess_exports, prodigy.read_exports),
    "label-studio-json": ExportFormat(Records, export_files.guess_exports, export_files.read_exports),
    "kappawatch": ExportFormat(Grid, own_export.guess_exports, own_export.read_exports),
    "label-studio-table": ExportFormat(Table, export_files.guess_exports, export_files.read_exports),
    "mturk": ExportFormat(Table, mturk.guess_exports, mturk.read_exports),
    "doccano": ExportFormat(Table, doccano.guess_exports, doccano.read_exports),
}


def guess_exports(tables: dict[_Opened, TableMapping], context: Context) -> dict[_Opened, TableMapping]:
    """Return the tables that a tool wrote, in their order, each with its mapping completed."""
    found: dict[_Opened, TableMapping] = {}
    for layout, export in BY_LAYOUT.items():
        candidates = {
            table: mapping.updated(layout=layout)
            for table, mapping in tables.items()
            if isinstance(table, export.shape) and table not in found
        }
        found |= export.guess(candidates, context)
    return {table: found[table] for table in tables if table in found}


def read_exports(tables: Sequence[tuple[RawTable | Table, TableMapping]]) -> list[Part]:
    """Return a part for each table, read by the tool that its mapping names."""
    by_layout = {}
    for layout, export in BY_LAYOUT.items():
        own = [(_as_shape(table, mapping, export), mapping) for table, mapping in tables if mapping.layout == layout]
        by_layout[layout] = iter(export.read(own))
    parts = [next(by_layout[mapping.layout]) for _, mapping in tables]
    export_files.check_one_installation(parts)
    return parts


def _as_shape(table: RawTable | Table, mapping: TableMapping, export: ExportFormat) -> RawTable | Table:
    if not isinstance(table, export.shape):
        raise table.source.error(f'cannot be read with the layout "{mapping.layout}", which is for another format.')
    return without_other_rows(table, mapping) if isinstance(table, Table) else table
