"""Confusion matrices as pages show them: each cell with its shade and the filter that lists its items."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from kappawatch.domain.policy import Window
from kappawatch.scoring.queries import matrices
from kappawatch.scoring.queries.item_labels import ItemLabels
from kappawatch.scoring.queries.matrices import ConfusionCounts
from kappawatch.scoring.results import RaterComparison

_SHADES = 4


@dataclass(frozen=True)
class Cell:
    count: int
    agrees: bool
    shade: int  # from 0 for none to `_SHADES` for the darkest
    only: dict[str, str] | None  # the filter that lists its items


@dataclass(frozen=True)
class ShadedMatrix:
    names: list[str]
    rows: list[list[Cell]]
    n_left_out: int


def of_pair(labels: ItemLabels, comparison: RaterComparison) -> ShadedMatrix | None:
    """Return the matrix of one rater's answers against the other's."""

    def filter_of(row: str, column: str) -> dict[str, str]:
        return {"a": comparison.a, "b": comparison.b, "a_value": row, "b_value": column}

    return _shaded(matrices.of_pair(labels, comparison), filter_of)


def of_rater(labels: ItemLabels, window: Window, name: str, *, against_gold: bool = False) -> ShadedMatrix | None:
    """Return the matrix of a rater's answers against the others' commonest."""
    whose = {"rater": name}
    if against_gold:
        whose["against_gold"] = "true"

    def filter_of(row: str, column: str) -> dict[str, str] | None:
        return None if row == column else whose | {"picks": row, "others_pick": column}

    return _shaded(matrices.of_rater(labels, window, name, against_gold=against_gold), filter_of)


def of_category(labels: ItemLabels, window: Window, category: str) -> ShadedMatrix | None:
    """Return the matrix of a category and those that it is most confused with."""

    def filter_of(row: str, column: str) -> dict[str, str] | None:
        return None if row == column else {"category": row, "confused_with": column}

    return _shaded(matrices.of_category(labels, window, category), filter_of)


def _shaded(
    table: ConfusionCounts | None, filter_of: Callable[[str, str], dict[str, str] | None]
) -> ShadedMatrix | None:
    """Return the table with agreements and disagreements each shaded up to their own largest count."""
    if table is None:
        return None
    names, counts = table.names, table.counts
    indices = range(len(names))
    most_agreed = max([1, *(counts[i][i] for i in indices)])
    disagreed = [counts[i][j] for i in indices for j in indices if i != j]
    # A few slips among many agreements must not look as grave as a real confusion.
    most_disagreed = max([1, most_agreed / _SHADES, *disagreed])

    def cell(row: int, column: int) -> Cell:
        count = counts[row][column]
        agrees = row == column
        darkest = most_agreed if agrees else most_disagreed
        only = filter_of(names[row], names[column]) if count else None
        return Cell(count, agrees, math.ceil(_SHADES * count / darkest), only)

    return ShadedMatrix(names, [[cell(row, column) for column in indices] for row in indices], table.n_left_out)
