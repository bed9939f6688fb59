"""Finds the rows that hold no labels. Read as an item, one row of totals would make any raters agree."""

import math
import re

from kappawatch.domain.quoting import quoted
from kappawatch.files.guess import platforms, vocabulary
from kappawatch.files.guess.draft import Draft
from kappawatch.files.mapping import RowFilter
from kappawatch.files.options import ReadOptions
from kappawatch.files.read.table import matching_rows, without_other_rows
from kappawatch.files.tables import Column, Table, cell_number, name_key, value_key, words

_FIGURE = re.compile(r"[\d\s.,%+-]*")
_LONGEST_FOOTER = 10
_QUESTION_WORDS = 5
_ROWS_SUMMED = 5  # with fewer, an ordinary row may well be the sum of the others


def drop_other_rows(draft: Draft, options: ReadOptions) -> None:
    """Take a second header, a footer and unsubmitted rows out of the draft's table, and note each."""
    table = draft.table
    size = len(table.lines)
    last_rows = range(max(size - _LONGEST_FOOTER, 1), size)
    footer_start = next((row for row in last_rows if _starts_footer(table, row)), size)
    extra_header_rows = platforms.count_extra_headers(table) or (1 if _has_second_header(table) else 0)
    for row in (*range(extra_header_rows), *range(footer_start, size)):
        first_cell = quoted(_first_filled(table, row).cells[row])
        draft.notes.append(f"{table.source}: {table.source.unit} {table.lines[row]} ({first_cell}) was not read.")
    if extra_header_rows:
        draft.wording = {column.name: column.cells[0] for column in table.columns}
    draft.decide(extra_header_rows=extra_header_rows, footer_rows=size - footer_start)
    unsubmitted = platforms.omitted_rows(table) or _unsubmitted_filter(table, options)
    if unsubmitted and (rows := matching_rows(table, unsubmitted)):
        draft.notes.append(f"{table.source}: rows left out for a status such as skipped or rejected: {len(rows):,}.")
        draft.decide(omit_rows=unsubmitted)
    draft.table = without_other_rows(table, draft.mapping)


def _has_second_header(table: Table) -> bool:
    """Say whether the first row describes the columns in words that are nobody's answer, as survey tools' do."""
    # Counting a column's values is slow, so the first row alone must suggest it.
    n_wordy = sum(_repeats_name(column) or _starts_with_sentence(column) for column in table.columns)
    if not table.has_header or n_wordy < 2:
        return False
    recurring = [column for column in table.columns if column.cells[0] and len(column.counts) <= column.filled / 3]

    def is_described(column: Column) -> bool:
        key = value_key(column.cells[0])
        is_a_question = _starts_with_sentence(column) and key == max(column.counts, key=len)
        occurs_once = sum(other.counts[key] for other in recurring) == 1
        return (_repeats_name(column) or is_a_question) and occurs_once

    return len(recurring) > 1 and all(map(is_described, recurring))


def _repeats_name(column: Column) -> bool:
    """Say whether the column's first cell has all the words of its name, and more."""
    name = words(column.name)
    return bool(name) and name < words(column.cells[0])


def _starts_with_sentence(column: Column) -> bool:
    return len(column.cells[0].split()) >= _QUESTION_WORDS


def _unsubmitted_filter(table: Table, options: ReadOptions) -> RowFilter | None:
    """Return a filter for skipped rows and drafts, or None if no column gives the status of a rater's label."""
    status = next((column for column in table.columns if column.key == "status"), None)
    if status is None or status in map(table.find, options.label):
        return None
    if not status.counts.keys() & vocabulary.SUBMITTED:
        return None
    # Unless it stands beside a rater and their label, "status" may be the item's, or the label itself.
    keys = {column.key for column in table.columns}
    has_labels = keys & vocabulary.LABEL or options.label
    if not (keys & vocabulary.RATER and has_labels):
        return None
    return RowFilter(column=table.reference(status), values=sorted(vocabulary.NOT_SUBMITTED))


def _starts_footer(table: Table, start: int) -> bool:
    rows = range(start, len(table.lines))
    if not all(_holds_only_figures(table, row) for row in rows):
        return False
    follows_empty_row = table.positions[start] - table.positions[start - 1] > 1
    if follows_empty_row and _is_named_as_summary(table, start, start):
        return True
    if _holds_sums(table, start):
        return True
    if not words(_first_filled(table, start).cells[start]) & vocabulary.TOTAL_ROW:
        return False  # "Max" or "SD" alone may be a rater
    return all(_is_named_as_summary(table, row, start) for row in rows)


def _first_filled(table: Table, row: int) -> Column:
    return next(column for column in table.columns if column.cells[row])


def _holds_only_figures(table: Table, row: int) -> bool:
    """Say whether the row has only figures after its first cell."""
    first = _first_filled(table, row)
    return all(_FIGURE.fullmatch(column.cells[row]) for column in table.columns if column is not first)


def _is_named_as_summary(table: Table, row: int, footer_start: int) -> bool:
    """Say whether the row is called "Total" or the like, and is no item or category of that name."""
    first = _first_filled(table, row)
    name = first.cells[row]
    others = [column for column in table.columns if column is not first]
    is_total = name_key(name) in vocabulary.TOTAL_ROW
    if not (is_total or vocabulary.is_summary(name)):
        return False
    if first.cells.count(name) > 1:
        return False
    if len(first.counts) < first.filled and all(column.cells[row] for column in others):
        return False
    if is_total:
        return True
    return any(column.cells[row] and column.cells[row] not in column.cells[:footer_start] for column in others)


def _holds_sums(table: Table, row: int) -> bool:
    """Say whether two or more numbers, and all that the row has, are the sums of their columns."""
    figures = [(column, number) for column in table.columns if (number := cell_number(column.cells[row])) is not None]
    if row < _ROWS_SUMMED or len(figures) < 2:
        return False
    out_of_range = False
    for column, number in figures:
        above = _numbers(column.cells[:row])
        if not math.isclose(sum(above), number, abs_tol=0.005):
            return False
        if len(above) >= _ROWS_SUMMED and not min(above) <= number <= max(above) + 1:
            out_of_range = True
    return out_of_range


def _numbers(cells: list[str]) -> list[float]:
    spelled = {cell: cell_number(cell) for cell in set(cells)}
    return [number for cell in cells if (number := spelled[cell]) is not None]
