"""Which categories get mixed up."""

from dataclasses import dataclass

import numpy as np

from kappawatch.stats.arrays import Floats, Ints, blocks, ratio, sums
from kappawatch.stats.coefficients.distances import Nominal
from kappawatch.stats.estimates import concatenate, take, without_noise
from kappawatch.stats.ratings import Ratings


@dataclass(frozen=True)
class Confusions:
    """Pairs of categories `a` < `b` that were both given to the same `n_items` items, most items first.

    `share` is the pair's part of all disagreement. `alpha_if_merged` is nominal alpha if the two were one category,
    and NaN if no other would be left.
    """

    a: Ints
    b: Ints
    n_items: Ints
    share: Floats
    alpha_if_merged: Floats

    def __len__(self) -> int:
        return len(self.a)


def confusions(ratings: Ratings, *, top: int | None = 10, involving: int | None = None) -> Confusions:
    """Return the `top` most confused pairs of categories (None for all), or only those `involving` one category.

    >>> found = confusions(Ratings.from_table([[88, 14, 18], [10, 40, 10], [2, 6, 12]]), top=1)
    >>> found.a, found.b, found.n_items
    (array([0]), array([1]), array([24]))
    """
    items = ratings.by_item()
    totals = items.totals
    n_labels = items.totals.sum()
    observed = np.sum(items.disagreement(Nominal(items.n_categories)) * items.size)
    expected = totals @ (n_labels - totals)
    given = items.matrix(np.ones(len(items.cell_count)))
    counts = items.matrix(items.cell_count.astype(np.float64))
    given_by_category = given.T.tocsr()
    weighted = items.matrix(items.cell_count / np.repeat(items.size - 1, items.n_cells)).T.tocsr()
    most_cells = sums(items.cell_category, np.repeat(items.n_cells, items.n_cells), items.n_categories)

    def most_confused(found: Confusions) -> Confusions:
        return take(found, np.lexsort((found.b, found.a, -found.share, -found.n_items))[:top])

    parts = []
    for block in blocks(np.minimum(most_cells, items.n_categories)):
        # Both products have the same non-empty cells, in the same order once sorted.
        together = (given_by_category[block] @ given).sorted_indices()
        coincidences = (weighted[block] @ counts).sorted_indices().data
        a = np.repeat(np.arange(block.start, block.stop), np.diff(together.indptr))
        b = together.indices
        wanted = a < b
        if involving is not None:
            wanted &= (a == involving) | (b == involving)
        a = a[wanted]
        b = b[wanted].astype(np.int64)
        mixed = 2 * coincidences[wanted]
        alpha = 1 - ratio((n_labels - 1) * (observed - mixed), expected - 2 * totals[a] * totals[b])
        n_items = together.data[wanted].astype(np.int64)
        parts.append(
            most_confused(Confusions(a, b, n_items, without_noise(ratio(mixed, observed)), without_noise(alpha)))
        )
    return most_confused(concatenate(parts))
