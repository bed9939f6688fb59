"""Cuts a table out of a file's rows, where its mapping says."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, zip_longest

from kappawatch.files.formats.json_text import as_grid
from kappawatch.files.mapping import RowFilter, TableMapping, Transposition
from kappawatch.files.read.counts import counted
from kappawatch.files.read.nested import unfolded
from kappawatch.files.tables import Column, Grid, RawTable, Records, Table

_WHOLE_AS_FLOAT = re.compile(r"(?:0|[1-9]\d*)[.,]0")


def select_table(raw: RawTable, mapping: TableMapping) -> Table:
    """Return the table whose columns the mapping names."""
    pad = mapping.rater is None
    if mapping.unfold and isinstance(raw, Records):
        table = without_other_rows(unfolded(raw, mapping.unfold, pad=pad), mapping)
    else:
        table = without_other_rows(cut_table(raw, mapping), mapping)
        table = unfolded(table, mapping.unfold, pad=pad) if mapping.unfold else table
    return counted(transposed(table, mapping.transpose) if mapping.transpose else table, mapping)


def cut_table(raw: RawTable, mapping: TableMapping) -> Table:
    """Return the rows from the mapping's start on as columns, without empty rows and repeats of the header."""
    grid = as_grid(raw) if isinstance(raw, Records) else raw
    used = [index for index in range(mapping.skip_rows, len(grid.rows)) if "".join(grid.rows[index]).strip()]
    names = grid.names
    first = 0  # the index of the row at position 1
    if names is None and used:
        first = used[0]
        if mapping.header:
            names = grid.rows[first]
            first += 1
            used = [index for index in used[1:] if grid.rows[index] != names]  # files joined end to end
            _check_widths(grid, used, len(names))
    lines = [grid.lines[index] for index in used]
    columns = []
    by_column = zip_longest(*(grid.rows[index] for index in used), fillvalue="")
    for number, (name, cells) in enumerate(zip_longest(names or [], by_column), 1):
        name = " ".join((name or "").split())
        column = Column(name or f"column {number}", _tidied(cells or [""] * len(used)), named=bool(name))
        if cells and tuple(column.cells) != cells:
            column.padded = {line: cell for line, cell in zip(lines, cells, strict=True) if cell != cell.strip()}
        if column.named or column.filled:
            columns.append(column)
    positions = [index - first + 1 for index in used]
    return Table(grid.source, columns, lines, positions, has_header=names is not None)


def without_other_rows(table: Table, mapping: TableMapping) -> Table:
    """Return the table without its extra header rows, its footer, and the rows that the mapping omits."""
    if not (mapping.extra_header_rows or mapping.footer_rows or mapping.omit_rows):
        return table
    omitted = set(matching_rows(table, mapping.omit_rows)) if mapping.omit_rows else set()
    body = range(mapping.extra_header_rows, len(table.lines) - mapping.footer_rows)
    return table.take([row for row in body if row not in omitted])


def matching_rows(table: Table, row_filter: RowFilter) -> list[int]:
    """Return the indexes of the rows that the filter matches."""
    values = {value.casefold() for value in row_filter.values}
    return [row for row, cell in enumerate(table.column(row_filter.column).cells) if cell.casefold() in values]


def transposed(table: Table, how: Transposition) -> Table:
    """Return a table with a row per rater as one with a column per rater."""
    columns = [table.column(reference) for reference in how.items]
    headings = [column.name for column in columns]
    stem = table.source.path.stem
    if how.headings_are_questions:
        turns: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(1))
        keys = [
            Column("position", [f"{stem} item {next(turns[name])}" for name in headings]),
            Column("header", headings),
        ]
    elif table.has_header:
        keys = [Column("header", headings)]
    else:
        keys = [Column("position", [f"{stem} {name}" for name in headings])]
    rows = zip(*(column.cells for column in columns), strict=True)
    raters = [Column(name, list(cells)) for name, cells in zip(_row_names(table, how), rows, strict=False)]
    places = [table.numbers[column] for column in columns]
    return Table(replace(table.source, unit="column"), [*keys, *raters], places, places)


def _row_names(table: Table, how: Transposition) -> list[str]:
    if how.rater is None:
        return [f"{table.source.unit} {line}" for line in table.lines]
    column = table.column(how.rater)
    if "" in column.cells:
        raise table.cell_error("the rater is empty.", column, "")
    return column.cells


def _tidied(cells: Iterable[str]) -> list[str]:
    """Return the cells without surrounding spaces, and a column of numbers like 12.0 as whole numbers."""
    stripped = list(map(str.strip, cells))
    # pandas writes whole numbers so if the column has a gap, and they must still match the id 12.
    if all(_WHOLE_AS_FLOAT.fullmatch(cell) for cell in stripped if cell):
        return [cell[:-2] for cell in stripped]
    return stripped


def _check_widths(grid: Grid, used: list[int], width: int) -> None:
    for index in used:
        row = grid.rows[index]
        if len(row) > width and "".join(row[width:]).strip():
            raise grid.source.error(
                f"has {len(row)} cells, but the header has {width}. "
                f'Put quotes around a cell that holds a "{grid.source.delimiter or ","}".',
                grid.lines[index],
            )
