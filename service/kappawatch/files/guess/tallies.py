"""Tells counts of votes from raters' labels: votes for one category leave fewer for the others, and raters agree."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from kappawatch.files.read.counts import shared_prefix
from kappawatch.files.tables import value_key

_FEWEST_ROWS = 5
_ROWS_FOR_A_TREND = 15
_STEADY = (
    0.4  # the total's variance over the sum of the columns'; it is 1 for raters who only guess, and more otherwise
)

Rows = Sequence[Sequence[int]]


def have_one_total(rows: Rows) -> bool:
    """Say whether nearly all the rows add up to one number of votes, however those are spread."""
    if len(rows) < _FEWEST_ROWS or len(rows[0]) < 2:
        return False
    [(total, n_rows)] = Counter(map(sum, rows)).most_common(1)
    needed = len(rows) if len(rows) < _ROWS_FOR_A_TREND else 0.85 * len(rows)
    has_zero = any(0 in row for row in rows)
    return total > 1 and has_zero and n_rows >= needed and _total_is_steady(rows)


def may_have_one_total(rows: Rows) -> bool:
    """Say whether a few rows, too few to be sure, differ and yet all add up to one number."""
    totals = set(map(sum, rows))
    return len(set(map(tuple, rows))) > 2 and len(totals) == 1 and min(totals) > 1


def compete(rows: Rows) -> bool:
    """Say whether a high number in one column clearly goes with low ones in the others."""
    return len(rows) >= _ROWS_FOR_A_TREND and max(map(max, rows)) > 1 and _total_is_steady(rows)


def _total_is_steady(rows: Rows) -> bool:
    counts = np.array(rows, dtype=float)
    return bool(counts.sum(axis=1).var() < _STEADY * counts.var(axis=0).sum())


def share_of_matching_margins(columns: list[str], rows: list[str]) -> float:
    """Return the share of the rows that are named for a column's category. One unused category costs nothing."""
    above, beside = shared_prefix(columns), shared_prefix(rows)
    across = {value_key(name.removeprefix(above)) for name in columns}
    down = {value_key(name.removeprefix(beside)) for name in rows}
    if len(down) < len(rows) or len(across & down) < 2:
        return 0
    if all(map(str.isdecimal, across & down)):  # items and raters may both be numbered
        return 1 if across == down and above == beside else 0
    return 1 if len(across ^ down) <= 1 else len(across & down) / len(across | down)
