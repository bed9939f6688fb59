"""Raters who leave out a category that the other raters of the same items choose.

If k of an item's r raters choose a category and the raters are alike, each is among them with the chance k/r, however
hard the item is. The *evidence* is the log likelihood ratio of a rater whose odds are `_ODDS` times that, summed over
items. For a rater who is like the others it ever reaches h with a chance below e⁻ʰ (Ville's inequality).
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from kappawatch.stats.arrays import (
    Bools,
    Floats,
    Ints,
    Numbers,
    blocks,
    keys_of,
    owners,
    run_bounds,
    sort_with_order,
    spans,
)
from kappawatch.stats.estimates import concatenate
from kappawatch.stats.ratings import Ratings

_ODDS = 0.05  # not 0, so that one pick does not wipe out all evidence
_DECIMALS = 6  # beyond these, a long running sum holds rounding noise
_RESUMED = -5.0  # the evidence at which the latest items show that a rater picks the category


@dataclass(frozen=True)
class Stretches:
    """One entry for each rater and category, sorted by both: a stretch of the rater's labels, up to their last.

    It holds `n_items` items on which anyone chose the category. The rater chose it on `n_picked` of them, and an
    average other rater on `expected`.
    """

    rater: Ints
    category: Ints
    start: Ints  # the place of its first label in `CategoryPicks.order`
    n_items: Ints
    n_picked: Ints
    expected: Floats
    evidence: Floats
    n_starts: Ints  # how many stretches it was chosen from

    @classmethod
    def none(cls) -> Self:
        ints, floats = np.zeros(0, dtype=np.int64), np.zeros(0)
        return cls(ints, ints, ints, ints, ints, floats, floats, ints)


def _evidence(picked: Bools, n_choosing: Ints, n_labels: Ints) -> Floats:
    """Return each item's log likelihood ratio."""
    return np.where(picked, np.log(_ODDS), 0.0) - np.log1p((_ODDS - 1) * n_choosing / n_labels)


def _others_share(picked: Bools, n_choosing: Ints, n_labels: Ints) -> Floats:
    """Return the share of each item's other labels that choose the category."""
    return np.divide(n_choosing - picked, np.maximum(n_labels - 1, 1))


class CategoryPicks:
    """Each rater's labels in order of time, beside how many raters of the same items chose each category.

    `chosen` is a sparse table of labels × categories, with 1 where a label chooses one. A `time` of 0 is unknown.
    """

    def __init__(self, ratings: Ratings, chosen: csr_array, time: Ints) -> None:
        self._ratings = ratings
        self._chosen = chosen
        self._items = items = ratings.by_item()
        by_time = np.argsort(time[items.label], kind="stable")
        self._rater, by_rater = sort_with_order(ratings.rater[items.label[by_time]])
        self.order: Ints = items.label[by_time[by_rater]]  # the pairable labels, by rater and then by time
        self._item = items.label_item[by_time[by_rater]]
        self._is_timed = time[self.order] != 0
        ones = np.ones(len(items.label), dtype=np.int32)
        self._n_choosing = csr_array((ones, items.label, items.label_bounds), (items.n, len(ratings))) @ chosen

    def stretches(self, most: float) -> tuple[Stretches, Stretches]:
        """Return the stretches that hold all labels, and the latest ones.

        The latest is that with the most evidence, of those in which the rater picks the category at `most` this many
        times as often as the others. It holds only labels with a time, and none from before the rater resumed it.
        """
        bounds = run_bounds(self._rater)
        costs = np.bincount(owners(np.diff(bounds)), np.diff(self._n_choosing.indptr)[self._item])
        parts = [self._stretches(slice(bounds[each.start], bounds[each.stop]), most) for each in blocks(costs)]
        return concatenate([whole for whole, _ in parts]), concatenate([latest for _, latest in parts])

    def _stretches(self, block: slice, most: float) -> tuple[Stretches, Stretches]:
        # One table holds both numbers, so that one transposition sorts them by category, rater and time.
        table = (2 * self._n_choosing[self._item[block]] + self._chosen[self.order[block]]).tocsc()
        place = table.indices + block.start
        category = owners(np.diff(table.indptr))
        picked = table.data & 1 == 1
        counts = picked, table.data >> 1, self._items.size[self._item[place]]
        bounds = run_bounds(keys_of(category, self._rater[place], self._ratings.n_raters))
        first, ends = bounds[:-1], bounds[1:]
        sizes = ends - first
        evidence, expected, n_picked = (
            _sums_to_end(values, bounds) for values in (_evidence(*counts), _others_share(*counts), picked)
        )

        entry = np.arange(len(place))
        is_past = (evidence < _RESUMED) | ~self._is_timed[place]
        earliest = np.maximum(np.maximum.reduceat(np.where(is_past, entry + 1, 0), first), first)
        may_start = (entry >= np.repeat(earliest, sizes)) & (n_picked <= most * expected)
        strength = np.where(may_start, evidence, -np.inf)
        is_best = may_start & (strength == np.repeat(np.maximum.reduceat(strength, first), sizes))
        best = np.maximum.reduceat(np.where(is_best, entry, -1), first)
        # Without such a stretch, it is the one that shows the rater to use the category.
        fallback = np.maximum(earliest - 1, first)
        latest = np.where(best >= 0, best, fallback)

        by_rater = np.argsort(self._rater[place[first]], kind="stable")

        def from_entries(start: Ints, n_starts: Ints) -> Stretches:
            start = start[by_rater]
            return Stretches(
                rater=self._rater[place[start]],
                category=category[start],
                start=place[start],
                n_items=ends[by_rater] - start,
                n_picked=n_picked[start],
                expected=expected[start],
                evidence=evidence[start],
                n_starts=n_starts[by_rater],
            )

        # The strongest stretch starts with the first label or after a pick.
        return from_entries(first, np.ones_like(first)), from_entries(latest, n_picked[first] + 1)

    def _places(self, found: Stretches, index: int) -> tuple[Ints, Ints]:
        """Return the places in `order` of a stretch's items on which anyone chose the category, and how many did."""
        places = np.arange(found.start[index], np.searchsorted(self._rater, found.rater[index], "right"))
        n_choosing = self._n_choosing[self._item[places]][:, [found.category[index]]].toarray().ravel()
        return places[n_choosing > 0], n_choosing[n_choosing > 0]

    def _chooses(self, labels: Ints, category: int) -> Bools:
        chooses: Bools = self._chosen[labels][:, [category]].toarray().ravel() > 0
        return chooses

    def missed_items(self, found: Stretches, index: int) -> Ints:
        """Return the codes of a stretch's items on which another rater chose the category, and its rater did not."""
        labels = self.order[self._places(found, index)[0]]
        missed: Ints = self._ratings.item[labels[~self._chooses(labels, found.category[index])]]
        return missed

    def without_keenest_partner(self, found: Stretches, index: int) -> tuple[float, float]:
        """Return a stretch's `evidence` and `expected`, without the other rater who chose the category most often."""
        items, category = self._items, found.category[index]
        places, n_choosing = self._places(found, index)
        item = self._item[places]
        sizes = items.size[item]
        labels = items.label[spans(items.label_bounds[item], sizes)]
        rater, chooses = self._ratings.rater[labels], self._chooses(labels, category)
        keenest = np.bincount(rater[chooses & (rater != found.rater[index])], minlength=1).argmax()
        owner = owners(sizes)
        n_choosing = n_choosing - np.bincount(owner[chooses & (rater == keenest)], minlength=len(item))
        n_labels = sizes - np.bincount(owner[rater == keenest], minlength=len(item))
        counts = self._chooses(self.order[places], category), n_choosing, n_labels
        return float(_evidence(*counts).sum()), float(_others_share(*counts).sum())


def _sums_to_end(values: Numbers, bounds: Ints) -> Numbers:
    """Return for each element the sum from it to the end of its run."""
    running = np.cumsum(values)
    to_end: Numbers = np.repeat(running[bounds[1:] - 1], np.diff(bounds)) - running + values
    return np.round(to_end, _DECIMALS)
