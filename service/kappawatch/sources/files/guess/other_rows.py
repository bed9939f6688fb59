"""Rows that hold no labels. Read as an item, one row of totals would make any raters agree."""

import math
import re
from dataclasses import replace

from kappawatch.sources.files.guess import vocabulary
from kappawatch.sources.files.options import ReadOptions
from kappawatch.sources.files.tables import Column, Table, cell_number, name_key, quoted, value_key, words

_FIGURE = re.compile(r"[\d\s.,%+-]*")
_MOST_ROWS = 10
_QUESTION_WORDS = 5
_ROWS_SUMMED = 5  # with fewer, an ordinary row may well be the sum of the others


def without_other_rows(table: Table, options: ReadOptions) -> Table:
    size = len(table.lines)
    start = next((row for row in range(max(size - _MOST_ROWS, 1), size) if _starts_footer(table, row)), size)
    left_out = [0] * _has_second_header(table) + list(range(start, size))
    place = f"{table.source}: {table.source.unit}"
    notes = [f"{place} {table.lines[row]} ({quoted(_first(table, row).cells[row])}) was not read." for row in left_out]
    if skipped := _not_submitted(table, options):
        notes.append(f"{table.source}: rows left out for a status such as skipped or draft: {len(skipped):,}.")
    if not notes:
        return table
    kept = sorted(set(range(size)).difference(left_out, skipped))
    columns = [Column(column.name, [column.cells[row] for row in kept], column.named) for column in table.columns]
    lines, positions = ([numbers[row] for row in kept] for numbers in (table.lines, table.positions))
    return replace(table, columns=columns, lines=lines, positions=positions, notes=table.notes + notes)


def _has_second_header(table: Table) -> bool:
    """Survey tools describe each column under its name, in words that are nobody's answer."""
    recurring = [column for column in table.columns if column.cells[0] and len(column.counts) <= column.filled / 3]

    def describes(column: Column) -> bool:
        first, key = column.cells[0], value_key(column.cells[0])
        names_it = words(column.name) < words(first) and bool(words(column.name))
        is_a_question = len(first.split()) >= _QUESTION_WORDS and key == max(column.counts, key=len)
        return (names_it or is_a_question) and sum(other.counts[key] for other in recurring) == 1

    return table.has_header and len(recurring) > 1 and all(map(describes, recurring))


def _not_submitted(table: Table, options: ReadOptions) -> list[int]:
    """Only beside a rater and their label. Elsewhere "status" may be the item's, or the label itself."""
    status = next((column for column in table.columns if column.key == "status"), None)
    if status is None or status in map(table.find, options.label) or not status.counts.keys() & vocabulary.SUBMITTED:
        return []
    keys = {column.key for column in table.columns}
    if not (keys & vocabulary.RATER and (keys & vocabulary.LABEL or options.label)):
        return []
    return [row for row, cell in enumerate(status.cells) if cell.casefold() in vocabulary.NOT_SUBMITTED]


def _starts_footer(table: Table, start: int) -> bool:
    rows = range(start, len(table.lines))
    if not all(_FIGURE.fullmatch(c.cells[row]) for row in rows for c in table.columns if c is not _first(table, row)):
        return False
    set_off = table.positions[start] - table.positions[start - 1] > 1
    if set_off and _is_named(table, start, start):
        return True
    leads = words(_first(table, start).cells[start]) & vocabulary.TOTAL_ROW  # "Max" or "SD" alone may be a rater
    return _holds_sums(table, start) or (bool(leads) and all(_is_named(table, row, start) for row in rows))


def _first(table: Table, row: int) -> Column:
    return next(column for column in table.columns if column.cells[row])


def _is_named(table: Table, row: int, start: int) -> bool:
    """Whether the row is called "Total" or the like, and is no item or category of that name."""
    first = _first(table, row)
    name, others = first.cells[row], [column for column in table.columns if column is not first]
    usual = name_key(name) in vocabulary.TOTAL_ROW
    if not (usual or vocabulary.is_summary(name)) or first.cells.count(name) > 1:
        return False
    if len(first.counts) < first.filled and all(column.cells[row] for column in others):
        return False
    return usual or any(column.cells[row] and column.cells[row] not in column.cells[:start] for column in others)


def _holds_sums(table: Table, row: int) -> bool:
    """Whether two or more numbers, and all that the row has, are the sums of their columns."""
    figures = [(column, number) for column in table.columns if (number := cell_number(column.cells[row])) is not None]
    if row < _ROWS_SUMMED or len(figures) < 2:
        return False
    beyond = False
    for column, number in figures:
        above = [value for cell in column.cells[:row] if (value := cell_number(cell)) is not None]
        if not math.isclose(sum(above), number, abs_tol=0.005):
            return False
        beyond = beyond or (len(above) >= _ROWS_SUMMED and not min(above) <= number <= max(above) + 1)
    return beyond
