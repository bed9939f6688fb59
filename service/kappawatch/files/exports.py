"""Recognises the tables that a program wrote. Connectors supply the formats of their tools."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from kappawatch.files.codebook import Context
from kappawatch.files.mapping import TableMapping
from kappawatch.files.read.exports import ExportReader
from kappawatch.files.tables import RawTable, Table

_Opened = TypeVar("_Opened", bound=RawTable | Table)


@dataclass(frozen=True)
class ExportFormat(ExportReader):
    """How to read one kind of export, and how to recognise it."""

    # Takes all the tables of its shape in an import. Returns those that are such exports, with their mappings.
    guess: Callable[[dict[Any, TableMapping], Context], dict[Any, TableMapping]]


def guess_exports(
    tables: dict[_Opened, TableMapping], context: Context, formats: Sequence[ExportFormat]
) -> dict[_Opened, TableMapping]:
    """Return the tables that are exports, in their order, each with its mapping. The first format to fit wins."""
    found: dict[_Opened, TableMapping] = {}
    for export in formats:
        candidates = {
            table: mapping.updated(layout=export.layout)
            for table, mapping in tables.items()
            if isinstance(table, export.shape) and table not in found
        }
        found |= export.guess(candidates, context)
    return {table: found[table] for table in tables if table in found}
