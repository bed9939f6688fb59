"""Spotting raters whose regions are in another unit, such as pixels beside percent, so that none can match.

Another unit multiplies the places and the sizes of regions by one factor. Careless work does not: it moves or resizes
them, each in its own way. Only the horizontal axis is looked at, since spans have no other.
"""

from typing import NamedTuple

import numpy as np

from kappawatch.stats.arrays import Bools, Floats, Ints, find, sums
from kappawatch.stats.regions.ratings import RegionRatings

_LEAST_FACTOR = 1.5
_MOST_SKEW = 2  # between the factor of the places and that of the sizes
_FEWEST_ITEMS = 10
_SHARE_OF_ITEMS = 0.75
_FEWEST_LABELS = 5  # that show a rater's unit


class Stretch(NamedTuple):
    """Raters whose coordinates are typically `factor` times the others'."""

    raters: Ints
    factor: float


class Magnitudes:
    """How large the coordinates of each label are."""

    def __init__(self, ratings: RegionRatings) -> None:
        totals = ratings.regions.horizontal_totals[:, ratings.answer]
        self._ratings = ratings.ratings
        self._is_marked: Bools = np.all(totals > 0, axis=0)
        # Two rows: the logarithms of the mean far edge, and of the mean width.
        self._logs: Floats = np.log(np.where(self._is_marked, totals / np.maximum(ratings.size, 1), 1))

    def among_raters(self) -> Stretch | None:
        """Return the smaller of two groups of raters whose units differ, or None."""
        rater, n_raters = self._ratings.rater, self._ratings.n_raters
        n_labels = np.bincount(rater[self._is_marked], minlength=n_raters)
        known = np.flatnonzero(n_labels >= _FEWEST_LABELS)
        if len(known) < 2:
            return None
        level = sums(rater, self._logs.sum(axis=0), n_raters)[known] / n_labels[known]
        order = np.argsort(level)
        widest_gap = int(np.diff(level[order]).argmax())
        odd, others = sorted(np.split(known[order], [widest_gap + 1]), key=len)
        factor = self.factor_between(np.isin(rater, odd), np.isin(rater, others))
        return None if factor is None else Stretch(np.sort(odd), factor)

    def factor_between(self, own: Bools, others: Bools) -> float | None:
        """Return the typical factor between the units of two masks of labels, or None if they have one unit."""
        own_items, own_logs = self._by_item(own)
        other_items, other_logs = self._by_item(others)
        place, is_shared = find(other_items, own_items)
        if np.count_nonzero(is_shared) < _FEWEST_ITEMS:
            return None
        gaps = own_logs[:, is_shared] - other_logs[:, place[is_shared]]
        of_places, of_sizes = np.median(gaps, axis=1)
        is_stretched = np.all(gaps * np.sign(of_places) >= np.log(_LEAST_FACTOR), axis=0)
        if is_stretched.mean() < _SHARE_OF_ITEMS or abs(of_places - of_sizes) > np.log(_MOST_SKEW):
            return None
        return float(np.exp(of_places))

    def _by_item(self, labels: Bools) -> tuple[Ints, Floats]:
        """Return the items that these labels mark, and the mean logarithms on each."""
        marked = labels & self._is_marked
        items, place, counts = np.unique(self._ratings.item[marked], return_inverse=True, return_counts=True)
        return items, np.array([sums(place, row[marked], len(items)) for row in self._logs]) / counts
