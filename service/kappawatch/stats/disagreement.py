"""Item by item: how much the raters disagree, and what most of them chose."""

from dataclasses import dataclass

import numpy as np

from kappawatch.stats.arrays import Bools, Floats, Ints
from kappawatch.stats.estimates import without_noise
from kappawatch.stats.ratings import Ratings
from kappawatch.stats.scale import Scale, scale_for


@dataclass(frozen=True)
class ItemDisagreement:
    """One entry for each labelled item, in the order of the item codes.

    `disagreement` is the mean distance between two of its labels, from 0 to 1, and NaN if it has only one. `support`
    labels chose its most common category. That is `majority`, or -1 if several are `tied`.
    """

    item: Ints
    n_labels: Ints
    disagreement: Floats
    majority: Ints
    support: Ints
    tied: Bools

    def __len__(self) -> int:
        return len(self.item)


def item_disagreement(ratings: Ratings, scale: Scale | None = None) -> ItemDisagreement:
    """Return every item's disagreement, by the scale's weights or MASI, and its majority label.

    >>> found = item_disagreement(Ratings.from_matrix([[0, 0, 1], [0, 1, None]]))
    >>> found.disagreement.round(2), found.majority
    (array([0.67, 1.  ]), array([ 0, -1]))
    """
    distance = scale_for(ratings, scale).distance
    items = ratings.by_item(min_labels=1)
    starts = items.cell_bounds[:-1]
    support = np.maximum.reduceat(items.cell_count, starts)
    leading = items.cell_count == np.repeat(support, items.n_cells)
    tied = np.add.reduceat(leading, starts, dtype=np.int64) > 1
    majority = np.maximum.reduceat(np.where(leading, items.cell_category, -1), starts).astype(np.int64)
    disagreement = np.where(items.size > 1, without_noise(items.disagreement(distance)), np.nan)
    return ItemDisagreement(items.code, items.size, disagreement, np.where(tied, -1, majority), support, tied)
