"""A rater's answer against the others' commonest answer to the same item.

Where several answers tie for commonest, a rater who chose any of them agrees. One who chose none differs from each.
"""

from dataclasses import dataclass

import numpy as np

from kappawatch.stats.arrays import Bools, Ints, Numbers, bounds_of, find, owners, spans
from kappawatch.stats.items import Items
from kappawatch.stats.ratings import Ratings


@dataclass(frozen=True)
class AgainstCommonest:
    """On `item` the rater chose `own`, and the others `commonest`. A tie that the rater is outside gives several."""

    item: Ints
    own: Ints
    commonest: Ints


def is_commonest(own: Ints, bounds: Ints, other: Ints, votes: Numbers) -> Bools:
    """Return a mask of the others' answers that count as commonest against each of the labels `own`.

    Label `i` faces the answers `other[bounds[i]:bounds[i + 1]]`, at least one, which have these `votes`.
    """
    label = owners(np.diff(bounds))
    most = np.zeros(len(own), dtype=votes.dtype)
    np.maximum.at(most, label, votes)
    is_mode = votes == most[label]
    is_own_mode = is_mode & (other == own[label])
    agrees = np.zeros(len(own), dtype=bool)
    agrees[label[np.flatnonzero(is_own_mode)]] = True
    counted: Bools = is_own_mode | (is_mode & ~agrees[label])
    return counted


def against_commonest(own: Ratings, others: Ratings) -> AgainstCommonest:
    """Return one rater's labels beside the others' commonest answers, on the items that both sides have labelled."""
    items = Items(others.item, others.category, others.n_categories, min_labels=1)
    position, is_shared = find(items.code, own.item)
    position = position[is_shared]
    own = own.where(is_shared)
    sizes = items.n_cells[position]
    cells = spans(items.cell_bounds[position], sizes)
    other = items.cell_category[cells]
    counted = is_commonest(own.category, bounds_of(sizes), other, items.cell_count[cells])
    label = owners(sizes)[counted]
    return AgainstCommonest(own.item[label], own.category[label], other[counted])
