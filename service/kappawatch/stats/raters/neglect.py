"""Raters who leave out a category that the other raters of the same items choose.

If k of an item's r raters choose a category and the raters are alike, each is among them with the chance k/r, however
hard the item is. The *evidence* is the log likelihood ratio of a rater whose odds are `_ODDS` times that, summed over
items. For a rater who is like the others it ever reaches h with a chance below e⁻ʰ (Ville's inequality).
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from kappawatch.stats.arrays import (
    Bools,
    Floats,
    Ints,
    Numbers,
    blocks,
    bounds_of,
    owners,
    run_bounds,
    sort_by_group,
    spans,
)
from kappawatch.stats.estimates import concatenate
from kappawatch.stats.ratings import Ratings

_ODDS = 0.05  # not 0, so that one pick does not wipe out all evidence
_DECIMALS = 6  # beyond these, a long running sum holds rounding noise
_RESUMED = -5.0  # the evidence at which the latest items show that a rater picks the category


@dataclass(frozen=True)
class Stretches:
    """One entry for each rater and category: a stretch of the rater's labels, up to their last.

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


class _Terms(NamedTuple):
    """The fields of `Stretches` that are sums over items."""

    evidence: Numbers
    expected: Numbers
    n_picked: Numbers


def by_rater_and_time(ratings: Ratings, time: Ints, labels: Ints) -> Ints:
    """Return these indices of labels, sorted by rater and then by time."""
    order = labels[np.argsort(time[labels], kind="stable")]
    return sort_by_group(order, ratings.rater[order], ratings.n_raters)[0]


def _evidence(picked: Bools, n_choosing: Ints, n_labels: Ints) -> Floats:
    """Return each item's log likelihood ratio."""
    evidence: Floats = np.log(np.where(picked, _ODDS, 1.0) / (1 + (_ODDS - 1) * n_choosing / n_labels))
    return evidence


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
        ones = np.ones(len(items.label), dtype=np.int32)
        self._n_choosing = csr_array((ones, items.label, items.label_bounds), (items.n, len(ratings))) @ chosen
        self._n_chosen = np.diff(self._n_choosing.indptr)  # categories, by item
        item_of = np.full(len(ratings), -1, dtype=items.label.dtype)
        item_of[items.label] = np.where(self._n_chosen[items.label_item] > 0, items.label_item, -1)
        # The labels on items with any of the categories, by rater and then by time.
        self.order = by_rater_and_time(ratings, time, np.flatnonzero(item_of >= 0).astype(item_of.dtype))
        self._rater = ratings.rater[self.order]
        self._item = item_of[self.order]
        self._time = time

    def stretches(self, most: float, size: int) -> tuple[Stretches, Stretches]:
        """Return the stretches that hold all labels, and the latest ones, of up to `size` items.

        The latest is that with the most evidence, of those in which the rater picks the category at `most` this many
        times as often as the others. It holds only labels with a time, and none from before the rater resumed it.
        """
        bounds = run_bounds(self._rater)
        costs = np.add.reduceat(self._n_chosen[self._item], bounds[:-1])
        parts = [self._stretches(slice(bounds[each.start], bounds[each.stop]), most, size) for each in blocks(costs)]
        return concatenate([whole for whole, _ in parts]), concatenate([latest for _, latest in parts])

    def _stretches(self, block: slice, most: float, size: int) -> tuple[Stretches, Stretches]:
        # One table holds both numbers, so that one transposition sorts them by category, rater and time.
        item = self._item[block]
        table = (2 * self._n_choosing[item] + self._chosen[self.order[block]]).tocsc()
        picked = table.data & 1 == 1
        counts = picked, table.data >> 1, self._items.size[item][table.indices]
        terms = _Terms(_evidence(*counts), _others_share(*counts), picked.astype(np.int32))

        rater = self._rater[block][table.indices]
        bounds = np.union1d(run_bounds(rater), table.indptr)
        first, ends = bounds[:-1], bounds[1:]
        totals = _Terms(*(np.round(np.add.reduceat(values, first), _DECIMALS) for values in terms))
        whole = Stretches(
            rater=rater[first],
            category=np.searchsorted(table.indptr, first, "right") - 1,
            start=table.indices[first] + block.start,
            n_items=ends - first,
            n_starts=np.ones_like(first),
            **totals._asdict(),
        )

        sizes = np.minimum(whole.n_items, size)
        entry, last_bounds = spans(ends - sizes, sizes), bounds_of(sizes)
        place = table.indices[entry] + block.start
        to_end = _Terms(*(_sums_to_end(values[entry], last_bounds) for values in terms))
        start = _best_starts(to_end, self._time[self.order[place]] != 0, last_bounds, most)
        latest = replace(
            whole,
            start=place[start],
            n_items=last_bounds[1:] - start,
            n_starts=whole.n_picked + 1,  # the strongest stretch starts with the first label or after a pick
            **{name: values[start] for name, values in to_end._asdict().items()},
        )
        return whole, latest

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


def _best_starts(to_end: _Terms, is_timed: Bools, bounds: Ints, most: float) -> Ints:
    """Return for each run of items where its latest stretch starts, given the sums from each item to its end."""
    first, sizes = bounds[:-1], np.diff(bounds)
    index = np.arange(len(is_timed))
    is_past = (to_end.evidence < _RESUMED) | ~is_timed
    earliest = np.maximum(np.maximum.reduceat(np.where(is_past, index + 1, 0), first), first)
    may_start = (index >= np.repeat(earliest, sizes)) & (to_end.n_picked <= most * to_end.expected)
    strength = np.where(may_start, to_end.evidence, -np.inf)
    is_best = may_start & (strength == np.repeat(np.maximum.reduceat(strength, first), sizes))
    best = np.maximum.reduceat(np.where(is_best, index, -1), first)
    # Without a stretch of neglect, it is the one that shows the rater to use the category, as far as times are known.
    shows_use = np.maximum(earliest - 1, first)
    shows_use = np.where(is_timed[shows_use], shows_use, np.minimum(earliest, bounds[1:] - 1))
    return np.where(best >= 0, best, shows_use)


def _sums_to_end(values: Numbers, bounds: Ints) -> Numbers:
    """Return for each element the sum from it to the end of its run."""
    running = np.cumsum(values)
    to_end: Numbers = np.repeat(running[bounds[1:] - 1], np.diff(bounds)) - running + values
    return np.round(to_end, _DECIMALS)
