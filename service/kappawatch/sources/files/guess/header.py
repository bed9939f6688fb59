"""Finds where a table starts, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import pairwise, zip_longest

from kappawatch.sources.files.guess import vocabulary
from kappawatch.sources.files.tables import Column, Grid, Table, listed, name_key, value_key

_TITLE_ROWS = 30
_SAMPLE_ROWS = 1_000
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?")
_WHOLE_AS_FLOAT = re.compile(r"(?:0|[1-9]\d*)[.,]0")

Row = list[str]


def as_table(grid: Grid, *, header: bool | None, expected: Collection[str] = ()) -> Table:
    """`expected` holds the keys of names that the user has mentioned, which mark a header as the usual ones do."""
    used = [index for index, row in enumerate(grid.rows) if "".join(row).strip()]
    names, notes, first = grid.names, [], 0
    if names is None and used:
        sample = [[cell.strip() for cell in grid.rows[index]] for index in used[:_SAMPLE_ROWS]]
        start, named = _find_start(sample, expected)
        if header is None:
            header = named or _is_header(grid, sample[start:], grid.lines[used[start]])
        if start:
            notes.append(f"{grid.source}: the table starts at {grid.source.unit} {grid.lines[used[start]]}.")
        first = used[start] + header
        if header:
            names = sample[start]
            top = grid.rows[used[start]]
            used = [index for index in used[start + 1 :] if grid.rows[index] != top]  # files joined end to end
            _check_widths(grid, used, len(names))
        else:
            used = used[start:]
    columns = []
    by_column = zip_longest(*(grid.rows[index] for index in used), fillvalue="")
    for number, (name, cells) in enumerate(zip_longest(names or [], by_column), 1):
        name = " ".join((name or "").split())
        column = Column(name or f"column {number}", _tidied(cells or [""] * len(used)), bool(name))
        if column.named or column.filled:
            columns.append(column)
    lines = [grid.lines[index] for index in used]
    return Table(grid.source, columns, lines, [index - first + 1 for index in used], names is not None, notes)


def _tidied(cells: Iterable[str]) -> list[str]:
    """pandas writes a column of whole numbers with a gap in it as 12.0 or 12,0, which must still match the id 12."""
    stripped = list(map(str.strip, cells))
    if all(_WHOLE_AS_FLOAT.fullmatch(cell) for cell in stripped if cell):
        return [cell[:-2] for cell in stripped]
    return stripped


def _find_start(rows: list[Row], expected: Collection[str]) -> tuple[int, bool]:
    """The index of the table's first row, and whether known names show it to be a header."""
    sizes = [sum(map(bool, row)) for row in rows[:_TITLE_ROWS]]
    widest = max(sizes)
    candidates = range(sizes.index(widest) + 1)  # no title is as wide as the table
    if widest == 2:  # except for details such as "Coder: Ann" above a table of two columns
        candidates = range(len(sizes))
    rows_with = Counter(key for row in set(map(tuple, rows)) for key in set(map(value_key, row)))

    def known_names(index: int) -> int:
        # A category may well be called "question" or "comment", but then it recurs.
        cells = [cell for cell in rows[index] if cell and not cell.endswith(":")]
        known = [cell for cell in cells if _is_known(cell, expected)]
        if widest == 2 and index and len(known) < 2 and not any(name_key(cell) in vocabulary.IDS for cell in known):
            return 0
        return sum(rows_with[value_key(cell)] == 1 or name_key(cell) in vocabulary.IDS for cell in known)

    best = max(candidates, key=lambda index: (known_names(index), sizes[index], -index))
    if known_names(best) > 1 or (known_names(best) and sizes[best] + (not rows[best][0]) > widest / 2):
        return best, True
    for index in candidates:
        cells = [cell for cell in rows[index] if cell]
        above_numbers = any(row[0].isdecimal() for row in rows[index + 1 : index + 2])
        lacks_only_the_corner = sizes[index] == widest - 1 and not rows[index][0] and (widest > 2 or above_numbers)
        recurs = any(rows_with[value_key(cell)] > 1 for cell in cells)
        if sizes[index] == widest or lacks_only_the_corner or recurs or _NUMBER.fullmatch(cells[0]):
            return index, False
    return 0, False


def _is_known(cell: str, expected: Collection[str]) -> bool:
    key = name_key(cell)
    return key != "no" and (key in vocabulary.USUAL or key in expected)


def _is_header(grid: Grid, rows: list[Row], line: int) -> bool:
    """Names differ from one another and from the values below them."""
    first = [value_key(cell) for cell in rows[0] if cell]
    # A header recurs where files were joined end to end, but not twice running.
    joined = len(set(first)) == len(first) and (rows[0], rows[0]) not in pairwise(rows)
    below = {value_key(cell) for row in rows[1:] if not joined or row != rows[0] for cell in row if cell}
    ids = {row[0] for row in rows if row}
    rest = first[1:] if len(first) > 2 and len(ids) == len(rows) and rows[0][0] else first
    new = [cell for cell in rest if cell not in below]
    counting = any(series.startswith("".join(rest)) for series in ("0123456789", "123456789", "abcdefghij"))
    if not rows[0][0] and len(ids) == len(rows) > 2 and not any(_NUMBER.fullmatch(name) for name in ids):
        names = {value_key(name) for name in ids}
        if not any(value_key(cell) in names for row in rows[1:] for cell in row[1:] if cell):
            return True  # an empty corner above a column of names
    if len(set(rest)) < len(rest):
        return len(new) == len(rest) and not any(map(_NUMBER.fullmatch, rest)) and len(rows) > 5 and len(set(rest)) > 1
    if all(map(_NUMBER.fullmatch, rest)):
        if len(new) == len(rest) and not any(_NUMBER.fullmatch(cell) for row in rows[1:] for cell in row[1:]):
            return len(rows) > 1
        # 1, 2, 3 may number the raters, and so may 101, 102, 103 above a few small codes.
        unlike_the_codes = len(new) == len(rest) and len(below) < 20 and all(map(str.isdigit, rest))
        doubtful = len(first) > 2 and ((counting and len(rest) > 2) or unlike_the_codes)
    elif len(new) == len(rest):
        return True
    else:
        doubtful = len(rest) > 1 and (len(new) >= len(rest) / 2 or counting)
    if doubtful:
        raise grid.source.error(
            f"{listed(cell for cell in rows[0] if cell)} could be column names or labels. "
            "Say which with --header or --no-header.",
            line,
        )
    return False


def _check_widths(grid: Grid, used: list[int], width: int) -> None:
    for index in used:
        row = grid.rows[index]
        if len(row) > width and "".join(row[width:]).strip():
            raise grid.source.error(
                f"has {len(row)} cells, but the header has {width}. "
                f'Put quotes around a cell that holds a "{grid.source.delimiter or ","}".',
                grid.lines[index],
            )
