"""Judging a rater on items that have only two labels.

There the others cannot be compared among themselves. The yardstick is how well the rater's own partners agree with
third raters, on other two-label items from the same stretch of item codes. So neither a bad partner, nor a harder
queue that several raters share, nor a harder period counts against the rater.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kappawatch.stats.arrays import (
    Bools,
    Floats,
    Ints,
    bounds_of,
    compact,
    keys_of,
    owners,
    ratio,
    run_bounds,
    sort_with_order,
    spans,
    sums,
)
from kappawatch.stats.coefficients.distances import Distance
from kappawatch.stats.coefficients.kappa import Fit, Fitted, Kappa, Sample
from kappawatch.stats.coefficients.tables import Tables
from kappawatch.stats.estimates import Estimates
from kappawatch.stats.raters.rater_vs_others import RaterVsOthers
from kappawatch.stats.ratings import Ratings
from kappawatch.stats.undefined import Undefined

_CONTROLS_PER_ITEM = 4  # more would add little precision
_CONTROLS_PER_PARTNER = 100_000


class TwoLabelItems(NamedTuple):
    """Some subjects' two-label items, each with its two categories and its weight."""

    n_subjects: int
    subject: Ints
    first: Ints
    second: Ints
    weight: Floats


Fitter = Callable[[TwoLabelItems], Fitted[Sample]]


class Partners:
    """The two-label items, as each rater's sequence of them in the order of the item codes."""

    def __init__(self, ratings: Ratings) -> None:
        items = ratings.by_item()
        self.n_raters = ratings.n_raters
        self.n_categories = ratings.n_categories
        has_two_labels = items.size == 2
        # The k-th two-label item has the labels 2k and 2k + 1 here, so that j ^ 1 is the partner of label j.
        self.rank = (np.cumsum(has_two_labels) - 1).astype(items.label.dtype)
        label = items.label[np.repeat(has_two_labels, items.size)]
        self.rater, self.category = ratings.rater[label], ratings.category[label]
        self.bounds = bounds_of(np.bincount(self.rater, minlength=ratings.n_raters))
        self.sequence = sort_with_order(self.rater)[1].astype(label.dtype)
        self.place = np.empty_like(self.sequence)
        self.place[self.sequence] = np.arange(len(label), dtype=label.dtype)

    def compare(self, versus: RaterVsOthers, distance: Distance) -> tuple[Estimates, Estimates]:
        """Return the partners' kappa without each rater of the block, and the rater's own kappa minus that."""

        def tables_of(items: TwoLabelItems) -> Tables:
            return Tables(items.n_subjects, self.n_categories, items.subject, items.first, items.second, items.weight)

        def fit_others(items: TwoLabelItems) -> Kappa:
            units = tables_of(items).units
            typical_weight = ratio(units.total(units.weight**2), units.total(units.weight))
            units = replace(units, repeated=False, pseudo_weight=typical_weight)
            return Kappa.fit(units, distance.between(items.first, items.second), distance, pooled=True)

        return self.compare_by(versus, lambda items: tables_of(items).cohen(distance), fit_others)

    def compare_by(self, versus: RaterVsOthers, fit_own: Fitter, fit_others: Fitter) -> tuple[Estimates, Estimates]:
        """Return `compare` for any coefficient, given how to fit it to the raters' items and to their partners'."""
        unit = np.flatnonzero(versus.n_others == 1)
        theirs = 2 * self.rank[versus.item[unit]].astype(np.int64)
        first_is_own = self.rater[theirs] == versus.subject[unit] + versus.first
        theirs[first_is_own] += 1
        keys, order = sort_with_order(keys_of(versus.subject[unit], self.rater[theirs], self.n_raters))
        theirs = theirs[order]
        runs = run_bounds(keys)
        subject, partner = np.divmod(keys[runs[:-1]], self.n_raters)
        shared = np.diff(runs)

        first_shared = self.place[theirs[runs[:-1]]]
        last_shared = self.place[theirs[runs[1:] - 1]]
        pair, control = self._controls(partner, shared, first_shared, last_shared)
        with_third_rater = self.rater[control ^ 1] != subject[pair] + versus.first
        pair, control = pair[with_third_rater], control[with_third_rater]
        n_controls = np.bincount(pair, minlength=len(shared))
        # Each partner weighs as much in the yardstick as in the rater's own score. One without controls is left out.
        weight = shared[pair] / n_controls[pair]
        theirs = theirs[np.repeat(n_controls > 0, shared)]
        shared = np.where(n_controls > 0, shared, 0)
        own_pair = owners(shared)

        n = versus.n_subjects
        n_items = max(len(self.rater) // 2, 1)
        sides = self.category[theirs ^ 1], self.category[theirs]
        own = fit_own(TwoLabelItems(n, subject[own_pair], *sides, np.ones(len(theirs))))
        distinct, merged = compact(keys_of(subject[pair], control // 2, n_items))
        table, item = np.divmod(distinct, n_items)
        sides = self.category[2 * item], self.category[2 * item + 1]
        others = fit_others(TwoLabelItems(n, table, *sides, sums(merged, weight)))

        n_partners = sums(subject, shared > 0, n)
        remaining = 1 - ratio(shared, own.units.n[subject])

        def se_over_partners(mine: Fit, yardstick: Fit) -> Floats:
            # A jackknife over partners. Someone at fault is worse with every partner; one hard batch is not.
            partner_influence = sums(own_pair, mine.influence, len(shared))
            partner_influence -= sums(pair, weight * yardstick.influence[merged], len(shared))
            squares = sums(subject, ratio(partner_influence, remaining) ** 2, n)
            return np.sqrt(ratio(n_partners - 1, n_partners) * squares)

        difference = own.minus(others, paired=False)
        difference = replace(
            difference,
            se=np.maximum(difference.se, se_over_partners(own.plain, others.plain)),
            padded_se=np.maximum(difference.padded_se, se_over_partners(own.padded, others.padded)),
        )
        too_few_partners = n_partners < 2
        return (
            others.estimates().undefined_where(too_few_partners, Undefined.NO_YARDSTICK),
            difference.undefined_where(too_few_partners, Undefined.NO_YARDSTICK),
        )

    def _controls(self, partner: Ints, shared: Ints, first: Ints, last: Ints) -> tuple[Ints, Ints]:
        """Return the control labels of each (rater, partner) pair, as arrays of the pair's index and the label's.

        They are the partner's labels from between the shared items. The range is widened if too few lie there.
        """
        between = last - first + 1 - shared
        widening = np.maximum(shared + 1 - 2 * between, 0)
        start = np.maximum(first - widening, self.bounds[partner])
        length = np.minimum(last + 1 + widening, self.bounds[partner + 1]) - start
        taken = np.minimum(length, np.minimum((_CONTROLS_PER_ITEM + 1) * shared, _CONTROLS_PER_PARTNER))
        pair = owners(taken)
        step = spans(np.zeros_like(taken), taken)
        return pair, self.sequence[start[pair] + (2 * step + 1) * length[pair] // (2 * taken[pair])]


def yardstick_items(ratings: Ratings, focus: Bools) -> Ints:
    """Return the codes of the two-label items that the yardsticks of the labels in focus can draw on."""
    items = ratings.by_item()
    has_two_labels = items.size == 2
    own = np.flatnonzero(focus[items.label[np.repeat(has_two_labels, items.size)]])
    if not len(own):
        return own
    partners = Partners(ratings)
    keys, order = sort_with_order(keys_of(partners.rater[own], partners.rater[own ^ 1], ratings.n_raters))
    theirs, runs = own[order] ^ 1, run_bounds(keys)
    first, last = theirs[runs[:-1]], theirs[runs[1:] - 1]
    # The widest range that `_controls` can take.
    shared, first_place = np.diff(runs), partners.place[first]
    start = np.maximum(first_place - shared - 1, partners.bounds[partners.rater[first]])
    end = np.minimum(partners.place[last] + shared + 2, partners.bounds[partners.rater[first] + 1])
    size = len(partners.sequence) + 1
    is_in_a_range = np.cumsum(np.bincount(start, minlength=size) - np.bincount(end, minlength=size))[:-1] > 0
    codes: Ints = items.code[has_two_labels][partners.sequence[is_in_a_range] // 2]
    return codes
