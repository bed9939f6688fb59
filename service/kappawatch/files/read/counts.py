"""Turns a table of counts into the rows that were counted."""

import re
from collections import Counter
from dataclasses import replace

from kappawatch.domain.errors import TooLargeError
from kappawatch.domain.quoting import quoted
from kappawatch.files import limits
from kappawatch.files.mapping import TableMapping
from kappawatch.files.tables import Column, Table, cell_number

CATEGORY = "counted category"  # the heading of the column in which a count stood
ROW_CATEGORY = "row category"  # of a confusion table whose rows have no names, or names such as "Ann: yes"

_NOTHING = ("", "-", "–", ".")


def counted(table: Table, mapping: TableMapping) -> Table:
    """Return the table with each row as often as its count says, or the table itself if it has no counts."""
    if mapping.counts:
        columns = [table.column(reference) for reference in mapping.counts]
    elif mapping.frequency is not None:
        columns = [table.column(mapping.frequency)]
    else:
        return table
    if mapping.item and not mapping.anonymous:
        raise table.source.error("counts of items have no ids. In the mapping, remove `item` or say anonymous = true.")
    by_row = list(zip(*(_counts(table, column) for column in columns), strict=True))
    _check_size(table, mapping, list(map(sum, by_row)))
    rows = [row for row, counts in enumerate(by_row) for _ in range(sum(counts))]
    result = table.take(rows)
    if mapping.counts:
        names = [column.name for column in columns]
        row_names = names
        if has_row_category := any(label.column == ROW_CATEGORY for label in mapping.labels):
            names = _without_prefix(names)
            row_names = names if table.columns[0] in columns else _without_prefix(table.columns[0].cells)
        categories = [name for counts in by_row for name, n in zip(names, counts, strict=True) for _ in range(n)]
        added = [Column(CATEGORY, categories)]
        if has_row_category and len(by_row) == len(row_names):
            added.append(Column(ROW_CATEGORY, [row_names[row] for row in rows]))
        result = replace(result, columns=[*result.columns, *added])
    return result if mapping.anonymous else replace(result, positions=list(range(1, len(rows) + 1)))


def shared_prefix(names: list[str]) -> str:
    """Return a start such as "Ann: " that all the names have."""
    start = re.match(r".*[\s_:=]", names[0]) if len(names) > 1 else None
    return start[0] if start and all(name.startswith(start[0]) for name in names) else ""


def _without_prefix(names: list[str]) -> list[str]:
    prefix = shared_prefix(names)
    return [name.removeprefix(prefix) for name in names]


def as_count(cell: str) -> int | None:
    """Return the count in a cell, which is 0 if it is empty, or None if it holds something else."""
    if cell in _NOTHING:
        return 0
    if cell[-4:-3] in (",", "."):  # 1,000 may be one or a thousand
        return None
    number = cell_number(cell)
    return int(number) if number is not None and number >= 0 and number % 1 == 0 else None


def _counts(table: Table, column: Column) -> list[int]:
    counts = {}
    for cell in Counter(column.cells):
        count = as_count(cell)
        if count is None:
            raise table.cell_error(
                f"{quoted(cell)} is not a count. Write a whole number in plain digits.", column, cell
            )
        counts[cell] = count
    return [counts[cell] for cell in column.cells]


def _check_size(table: Table, mapping: TableMapping, totals: list[int]) -> None:
    limits.check_total(sum(totals) * len(mapping.labels), limits.LABELS, "labels")
    limits.check_cells(str(table.source), sum(totals), len(table.columns) // 4)  # the copies share their text
    if mapping.anonymous and max(totals, default=0) > limits.ANONYMOUS_LABELS:
        raise TooLargeError(f"{table.source}: an item has more than the limit of {limits.ANONYMOUS_LABELS:,} labels.")
