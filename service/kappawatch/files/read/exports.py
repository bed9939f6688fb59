"""Reads the tables that a program wrote, each with the reader that its mapping names."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from kappawatch.domain.annotations import RecordKey, creation_times, ids_of_another_installation
from kappawatch.domain.errors import InvalidInputError
from kappawatch.files.entries import Part
from kappawatch.files.mapping import TableMapping
from kappawatch.files.read.table import without_other_rows
from kappawatch.files.tables import Grid, RawTable, Records, Table


@dataclass(frozen=True)
class ExportReader:
    """How to read one kind of export."""

    layout: str  # its name in a mapping
    shape: type[Records | Grid | Table]  # what the functions take: a file as opened, or a table below its header
    read: Callable[[list[tuple[Any, TableMapping]]], list[Part]]  # takes all such tables of an import; a part for each


def read_exports(
    tables: Sequence[tuple[RawTable | Table, TableMapping]], readers: Sequence[ExportReader]
) -> list[Part]:
    """Return a part for each table, in their order."""
    by_layout = {}
    for reader in readers:
        own = [(_as_shape(table, each, reader), each) for table, each in tables if each.layout == reader.layout]
        by_layout[reader.layout] = iter(reader.read(own))
    parts = [next(by_layout[mapping.layout]) for _, mapping in tables]
    _check_one_installation(parts)
    return parts


def _as_shape(table: RawTable | Table, mapping: TableMapping, reader: ExportReader) -> RawTable | Table:
    if not isinstance(table, reader.shape):
        raise table.source.error(f'cannot be read with the layout "{mapping.layout}", which is for another format.')
    return without_other_rows(table, mapping) if isinstance(table, Table) else table


def _check_one_installation(parts: list[Part]) -> None:
    """Refuse the exports of two installations. Each numbers its records from 1, so one would replace the other."""
    known: dict[RecordKey, list[datetime]] = {}
    part_with: dict[RecordKey, Part] = {}
    for part in parts:
        times = creation_times(part.annotations.tasks) if part.annotations else {}
        if clashing := ids_of_another_installation(times, known):
            raise InvalidInputError(
                f"{part.description} and {part_with[clashing[0]].description} give the same ids to different tasks or "
                "annotations, so they seem to come from two installations of the tool. If each is one person's work, "
                "export them as CSV and say --layout per-coder, with --item for a field that identifies the tasks."
            )
        known |= {key: [time] for key, time in times.items()}
        part_with |= dict.fromkeys(times, part)
