"""A table's first rows with the role of each column, and the flags that give a column another role."""

from collections.abc import Mapping as ByColumn
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel

from kappawatch.domain.annotations import storable_name
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.quoting import shortened
from kappawatch.files.formats.opener import OpenedFiles
from kappawatch.files.mapping import TABLE_LAYOUTS, ColumnRef, LabelColumn, Mapping, TableMapping
from kappawatch.files.options import ReadOptions
from kappawatch.files.read.parts import named_tables
from kappawatch.files.read.table import select_table
from kappawatch.files.tables import Column, Table

# Each is the field of `ReadOptions` that gives a column this role.
FlaggedRole = Literal[
    "item", "rater", "label", "question_column", "time", "text", "url", "attribute", "team", "frequency", "ignore"
]
ColumnRole = FlaggedRole | Literal["adjudication", "retest", "role"]  # these are known by their names alone

_OF_ONE_COLUMN = ("rater", "question_column", "time", "text", "url", "team", "frequency")
_OF_SEVERAL_COLUMNS = ("item", "label", "attribute", "ignore")
_ROWS = 8
_COLUMNS = 200
_TABLES = 4
_CELL_LENGTH = 80


class SampleColumn(BaseModel):
    name: str
    reference: str  # what a flag calls it
    role: ColumnRole
    cells: list[str]
    rater: str | None = None  # whose labels it holds, if the column says so
    question: str | None = None


class FileSample(BaseModel):
    """The start of one table. It stands for all that have the same columns."""

    name: str
    n_rows: int
    n_alike: int = 0  # further tables with these columns
    is_nested: bool
    columns: list[SampleColumn]

    @property
    def shown(self) -> list[SampleColumn]:
        return self.columns[:_COLUMNS]

    def with_role(self, role: str) -> list[str]:
        return [column.reference for column in self.columns if column.role == role]

    def unheeded(self, options: ReadOptions) -> list[SampleColumn]:
        """Return the columns that flags give another role than they are read with, as the only ids in a file are."""
        flagged = {each: role for role in _OF_SEVERAL_COLUMNS for each in getattr(options, role)}
        flagged |= {getattr(options, role): role for role in _OF_ONE_COLUMN}
        return [column for column in self.columns if flagged.get(column.reference, column.role) != column.role]


def samples_of(opened: OpenedFiles, mapping: Mapping) -> list[FileSample]:
    """Return the start of each kind of table that the mapping reads. Tools' exports and files of regions have none."""
    try:
        tables = named_tables(opened.tables, mapping)
    except InvalidInputError:
        return []  # reading the files says why
    by_names: dict[tuple[str, ...], FileSample] = {}
    for raw, each in tables:
        if each.layout not in TABLE_LAYOUTS:
            continue
        try:
            # As the user knows it: neither turned nor counted out.
            table = select_table(raw, each.updated(transpose=None, counts=[], frequency=None))
        except InvalidInputError:
            continue
        names = tuple(column.name for column in table.columns)
        if names in by_names:
            by_names[names].n_alike += 1
        elif table.lines and len(by_names) < _TABLES:
            by_names[names] = _sample(table, each)
    return list(by_names.values())


def _sample(table: Table, mapping: TableMapping) -> FileSample:
    by_reference = {table.reference(column): column for column in table.columns} | dict(enumerate(table.columns, 1))

    def column_of(reference: ColumnRef | None) -> Column | None:
        return None if reference is None else by_reference.get(reference)

    roles = {column_of(each): role for role, references in _references(mapping).items() for each in references}
    labels = {} if mapping.transpose else {column_of(label.column): label for label in mapping.labels}
    columns = []
    for column in table.columns:
        label = labels.get(column) or LabelColumn(column=column.name)
        shown = SampleColumn(
            name=storable_name(column.name),
            reference=str(table.reference(column)),
            role=roles.get(column, "ignore"),
            cells=[storable_name(shortened(cell, _CELL_LENGTH)) for cell in column.cells[:_ROWS]],
            rater=label.rater,
            question=label.question,
        )
        columns.append(shown)
    return FileSample(name=str(table.source), n_rows=len(table.lines), is_nested=bool(mapping.unfold), columns=columns)


def _references(mapping: TableMapping) -> dict[ColumnRole, Sequence[ColumnRef | None]]:
    if mapping.transpose:
        return {"label": mapping.transpose.items, "rater": [mapping.transpose.rater]}
    return {
        "attribute": mapping.attributes,
        "team": [mapping.team],
        "text": [mapping.text],
        "url": [mapping.url],
        "time": [mapping.time],
        "adjudication": [mapping.adjudication],
        "retest": [mapping.retest],
        "role": [mapping.role],
        "frequency": [mapping.frequency],
        "question_column": [mapping.question],
        "item": mapping.item,
        "rater": [mapping.rater],
        "label": [*(label.column for label in mapping.labels), *mapping.counts],
    }


def with_roles(options: ReadOptions, sample: FileSample, roles: ByColumn[str, FlaggedRole]) -> ReadOptions:
    """Return the options with flags that give these columns their new roles. The rest is still left to the guess."""
    flags = options.model_dump()
    for reference in roles:
        _clear(flags, reference)
    for reference, role in roles.items():
        holders = [each for each in sample.with_role(role) if each not in roles]
        if role == "ignore":
            flags[role].append(reference)
        elif role in _OF_SEVERAL_COLUMNS:
            # Such a flag names all its columns, so the guessed ones must be named too.
            flags[role] = list(dict.fromkeys([*flags[role], *holders, reference]))
        else:
            flags[role] = reference
            if not sample.is_nested:  # where the former one is a level, and takes the role that is left
                flags["ignore"] += holders  # or the guess might take the former one for labels
    return ReadOptions.model_validate(flags)


def _clear(flags: dict[str, Any], reference: str) -> None:
    for role in _OF_SEVERAL_COLUMNS:
        flags[role] = [each for each in flags[role] if each != reference]
    for role in _OF_ONE_COLUMN:
        if flags[role] == reference:
            flags[role] = None
