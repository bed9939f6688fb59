"""Which categories were chosen on which items, and whether by all of an item's raters or only by some."""

from typing import Any

import numpy as np
from scipy import sparse

from kappawatch.scoring.kinds.measurements import MistakePattern
from kappawatch.scoring.labels.selection import ScoredLabels
from kappawatch.stats.arrays import Bools, Ints, bounds_of

BY_SOME, BY_ALL = 1, 2


def of_items(scored: ScoredLabels, first_item: Ints | None = None) -> Any:
    """Return a sparse table of item codes × categories that holds `BY_SOME` or `BY_ALL`.

    With `first_item`, each category's column starts at the item with that code.
    """
    labels = scored.pairable
    shape = scored.source.n_items, len(labels.categories.names)
    if not len(labels) or not labels.categories.names:
        return sparse.csr_array(shape, dtype=np.int8)
    chosen = sparse.coo_array(labels.categories.counts_by_item())
    item = labels.pairable_items[chosen.row]
    by_whom = np.where(chosen.data < labels.labels_per_pairable_item[chosen.row], BY_SOME, BY_ALL).astype(np.int8)
    kept: Bools = chosen.data > 0
    if first_item is not None:
        kept &= item >= first_item[chosen.col]
    return sparse.csr_array((by_whom[kept], (item[kept], chosen.col[kept])), shape)


def unmatched(scored: ScoredLabels) -> Any:
    """Return a table like that of `of_items`, with `BY_SOME` where a region of the category has no match."""
    labels = scored.pairable
    found = (labels.diagnostics.items_showing(MistakePattern(picks=name)) for name in labels.categories.names)
    columns = [each for each in found if each is not None]
    items = np.concatenate([np.zeros(0, dtype=np.int64), *columns])
    cells = np.full(len(items), BY_SOME, dtype=np.int8), items, bounds_of(np.array(list(map(len, columns))))
    return sparse.csc_array(cells, (scored.source.n_items, len(columns))).tocsr()


def split_over(choices: Any, category: int, confused_with: int | None = None) -> Ints:
    """Return the rows on which only some chose a category and, if one is given, someone chose the other."""
    by_category = choices.tocsc()

    def column(index: int) -> tuple[Ints, Ints]:
        cells = slice(*by_category.indptr[index : index + 2])
        return by_category.indices[cells], by_category.data[cells]

    rows, by_whom = column(category)
    rows = rows[by_whom == BY_SOME]
    return rows if confused_with is None else np.intersect1d(rows, column(confused_with)[0], assume_unique=True)


def count_splits(in_windows: Any, choices: Any) -> Any:
    """Return the counts of rows that `split_over` gives for each two categories, in the first one's window.

    The diagonal counts those on which all chose the category.
    """
    counts = (in_windows == BY_SOME).astype(np.int64).T @ (choices > 0).astype(np.int64)
    unanimous = (in_windows == BY_ALL).sum(axis=0)
    return sparse.csr_array(counts + sparse.diags_array(unanimous - counts.diagonal(), dtype=np.int64))
