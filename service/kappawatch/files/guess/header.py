"""Finds where a table starts, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import islice, pairwise, zip_longest

from kappawatch.files.choices import choice
from kappawatch.files.codebook import Context
from kappawatch.files.guess import platforms, tallies, vocabulary
from kappawatch.files.guess.draft import Draft
from kappawatch.files.guess.layouts.nested import unfold_draft
from kappawatch.files.mapping import TableMapping
from kappawatch.files.read.table import cut_table
from kappawatch.files.tables import RawTable, Records, name_key, quote_all, value_key

_TITLE_ROWS = 30
_SAMPLE_ROWS = 1_000
_MOST_MARGINS = 4  # rows or columns of names, totals and remarks, around a square of counts
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?")
_COUNTING = ("0123456789", "123456789", "abcdefghij")

_Row = list[str]


def start_draft(raw: RawTable, mapping: TableMapping, context: Context, *, may_nest: bool = True) -> Draft:
    """Return a draft of the table, with its start and its header decided."""
    if isinstance(raw, Records):
        nested = unfold_draft(raw, mapping, context) if may_nest else None
        return nested or Draft(cut_table(raw, mapping), mapping)
    grid = raw
    filled = (index for index, row in enumerate(grid.rows) if "".join(row).strip())
    indexes = list(islice(filled, _SAMPLE_ROWS))
    if grid.names is not None or not indexes:
        return Draft(cut_table(grid, mapping), mapping)
    sample = [[cell.strip() for cell in grid.rows[index]] for index in indexes]
    start, has_known_names = _find_start(sample, _mentioned_keys(context))
    if (top := platforms.find_qualtrics_header(sample[:_TITLE_ROWS])) is not None:
        start, has_known_names = top, True
    line = grid.lines[indexes[start]]
    header = context.options.header
    if header is None:
        header = has_known_names or _heads_a_confusion_table(sample[start:]) or _is_header(sample[start:])
    if header is None:
        raise grid.source.ask(
            f"{quote_all(cell for cell in sample[start] if cell)} could be column names or labels. "
            "Say which with --header or --no-header.",
            choice("The first row names the columns", header=True),
            choice("The first row holds labels", header=False),
            line=line,
        )
    mapping = mapping.updated(skip_rows=indexes[start], header=header)
    notes = [f"{grid.source}: the table starts at {grid.source.unit} {line}."] if start else []
    return Draft(cut_table(grid, mapping), mapping, notes)


def _mentioned_keys(context: Context) -> set[str]:
    """Return the keys of the names that the user has mentioned, which mark a header as the usual names do."""
    options = context.options
    flagged = [*options.item, *options.label, options.rater or "", options.question_column or "", options.text or ""]
    keys = {name_key(name) for name in flagged if not name.isdigit()}
    keys.update(context.question_keys)
    keys.update(key for key in context.rater_keys if len(key) > 1 and not key.isdigit())
    return keys


def _find_start(rows: list[_Row], mentioned: Collection[str]) -> tuple[int, bool]:
    """Return the index of the table's first row, and whether known names show it to be a header."""
    sizes = [sum(map(bool, row)) for row in rows[:_TITLE_ROWS]]
    widest = max(sizes)
    candidates = range(sizes.index(widest) + 1)  # no title is as wide as the table
    if widest == 2:  # except for details such as "Coder: Ann" above a table of two columns
        candidates = range(len(sizes))
    rows_with = Counter(key for row in set(map(tuple, rows)) for key in set(map(value_key, row)))

    def count_known_names(index: int) -> int:
        cells = [cell for cell in rows[index] if cell and not cell.endswith(":")]
        known = [cell for cell in cells if _is_known(cell, mentioned)]
        ids = [cell for cell in known if name_key(cell) in vocabulary.IDS]
        if widest == 2 and index > 0 and len(known) < 2 and not ids:
            return 0
        # A category may well be called "question" or "comment", but then it recurs.
        return sum(rows_with[value_key(cell)] == 1 or cell in ids for cell in known)

    def may_start_table(index: int) -> bool:
        if sizes[index] == widest:
            return True
        above_numbers = any(row[0].isdecimal() for row in rows[index + 1 : index + 2])
        lacks_only_the_corner = sizes[index] == widest - 1 and not rows[index][0]
        if lacks_only_the_corner and (widest > 2 or above_numbers):
            return True
        cells = [cell for cell in rows[index] if cell]
        recurs = any(rows_with[value_key(cell)] > 1 for cell in cells)
        return recurs or bool(_NUMBER.fullmatch(cells[0]))

    best = max(candidates, key=lambda index: (count_known_names(index), sizes[index], -index))
    n_known = count_known_names(best)
    width_with_corner = sizes[best] if rows[best][0] else sizes[best] + 1
    if n_known > 1 or (n_known == 1 and width_with_corner > widest / 2):
        return best, True
    return next(filter(may_start_table, candidates), 0), False


def _is_known(cell: str, mentioned: Collection[str]) -> bool:
    key = name_key(cell)
    return key != "no" and (key in vocabulary.USUAL or key in mentioned)


def _heads_a_confusion_table(rows: list[_Row]) -> bool:
    """Say whether the first row names the categories that one of the columns does, beside columns of numbers."""
    if abs(len(rows) - len(rows[0])) > _MOST_MARGINS:
        return False
    columns = list(zip_longest(*rows, fillvalue=""))
    counts = [column for column in columns if _names_a_category(column[0]) and _mostly_holds_numbers(column[1:])]
    for margin in columns:
        corner, *down = margin
        if _NUMBER.fullmatch(corner) or (corner and corner in down):
            continue
        across = [column[0] for column in counts if column is not margin]
        if tallies.share_of_matching_margins(across, list(filter(_names_a_category, down))) == 1:
            return True
    return False


def _names_a_category(cell: str) -> bool:
    return bool(cell) and name_key(cell) not in vocabulary.TOTAL_ROW


def _mostly_holds_numbers(cells: Collection[str]) -> bool:
    return 2 * sum(not cell or bool(_NUMBER.fullmatch(cell)) for cell in cells) > len(cells)


def _is_header(rows: list[_Row]) -> bool | None:
    """Say whether the first row holds names, which differ from each other and from the values. None if in doubt."""
    top, *body = rows
    ids = {row[0] for row in rows if row}
    has_ids = len(ids) == len(rows)
    if has_ids and _has_empty_corner_above_names(rows):
        return True
    cells = [value_key(cell) for cell in top if cell]
    # A header recurs where files were joined end to end, but not twice running.
    may_recur = len(set(cells)) == len(cells) and (top, top) not in pairwise(rows)
    values = {value_key(cell) for row in body if not may_recur or row != top for cell in row if cell}
    names = cells[1:] if len(cells) > 2 and has_ids and top[0] else cells
    n_new = sum(name not in values for name in names)
    all_new = n_new == len(names)
    counts_up = any(series.startswith("".join(names)) for series in _COUNTING)
    if len(set(names)) < len(names):
        has_numbers = any(map(_NUMBER.fullmatch, names))
        return all_new and not has_numbers and max(len(rows), len(names) / 2) > 5 and len(set(names)) > 1
    if all(map(_NUMBER.fullmatch, names)):
        if all_new and not any(_NUMBER.fullmatch(cell) for row in body for cell in row[1:]):
            return bool(body)
        # 1, 2, 3 may number the raters, and so may 101, 102, 103 above a few small codes.
        numbers_the_raters = counts_up and len(names) > 2
        unlike_the_codes = all_new and len(values) < 20 and all(map(str.isdigit, names))
        doubtful = len(cells) > 2 and (numbers_the_raters or unlike_the_codes)
    elif all_new:
        return True
    else:
        doubtful = len(names) > 1 and (n_new >= len(names) / 2 or counts_up)
    return None if doubtful else False


def _has_empty_corner_above_names(rows: list[_Row]) -> bool:
    ids = [row[0] for row in rows]
    if ids[0] or len(rows) <= 2 or any(map(_NUMBER.fullmatch, ids)):
        return False
    names = set(map(value_key, ids))
    return not any(value_key(cell) in names for row in rows[1:] for cell in row[1:] if cell)
