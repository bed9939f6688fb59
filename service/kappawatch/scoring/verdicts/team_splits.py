"""Finds the category on which two teams part, which their score over all categories can hide."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from kappawatch import stats
from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.labels.subsets import Subsets
from kappawatch.scoring.results import CoefficientName
from kappawatch.scoring.verdicts import evidence
from kappawatch.scoring.verdicts.team_differences import lead_of_second, most_uneven_category
from kappawatch.stats.arrays import Bools, Ints, sums
from kappawatch.stats.contrasts import HINT, on_independent_items, one_way_strength


class CategorySplit(NamedTuple):
    """One team picks a category far more often than the other, and they agree on it worse than other pairings do."""

    name: str
    score: stats.Estimate  # on that category, between the two teams
    judged_by: CoefficientName
    threshold: float
    is_confirmed: bool


def find(subsets: Subsets, units: Ints, needed: float) -> CategorySplit | None:
    """Return the split between two teams on these units, or None. `needed` standard errors confirm one subject."""
    pairs = subsets.label_set(units)
    names = pairs.categories.names
    if len(names) < 2 or pairs.categories.are_ordered or pairs.categories.are_continuous:
        return None
    is_second = subsets.units.rater[subsets.labels_on(units)] == 1
    index, _, _ = most_uneven_category(pairs, is_second)
    strength = abs(one_way_strength(lead_of_second(pairs, is_second, index), subsets.item[pairs.item]))
    if strength < evidence.z_for(len(names), 1):
        return None

    policy = subsets.scored.source.policy
    (threshold,) = policy.thresholds_of_categories([names[index]])
    score = _score(subsets, pairs, index)
    other_units = np.setdiff1d(np.arange(units[0], len(subsets.item)), units, assume_unique=True)
    elsewhere = _score(subsets, subsets.label_set(other_units), index)
    bar = (
        min(threshold, elsewhere.value)
        if elsewhere.value is not None and elsewhere.n >= policy.min_overlap
        else threshold
    )
    if not _is_below(score, bar, HINT) or _rests_on_one_rater(subsets, pairs, is_second, index, threshold):
        return None
    needed = -float(ndtri(ndtr(-needed) / len(names)))  # each category gives chance another try
    is_confirmed = strength > needed and _is_below(score, bar, needed)
    return CategorySplit(names[index], score, pairs.categories.measure(None).judged_by, threshold, is_confirmed)


def _score(subsets: Subsets, labels: LabelSet, index: int) -> stats.Estimate:
    """Return the agreement on a category, with the standard errors of the items behind these units."""
    n_items = np.array([subsets.count_items(labels.pairable_items)])
    return on_independent_items(stats.take(labels.categories.measure(None).score, np.array([index])), n_items)[0]


def _is_below(score: stats.Estimate, bar: float, z: float) -> bool:
    _, upper_bound = score.interval(z)
    return upper_bound is not None and upper_bound < bar


def _rests_on_one_rater(subsets: Subsets, pairs: LabelSet, is_second: Bools, index: int, threshold: float) -> bool:
    """Return whether the teams would not part on the category without the rater who adds most to that."""
    lead = lead_of_second(pairs, is_second, index)
    lead *= np.sign(lead.sum())
    lead_in_unit = sums(pairs.item, lead)[pairs.item]
    by_rater = sums(pairs.rater, lead_in_unit)
    # A rater of either team may be the one: by missing the category, or by seeing it everywhere.
    for side in (~is_second, is_second):
        raters = np.unique(pairs.rater[side])
        is_left = ~np.isin(pairs.item, pairs.item[pairs.rater == raters[np.argmax(by_rater[raters])]])
        if not is_left.any() or one_way_strength(lead[is_left], subsets.item[pairs.item[is_left]]) < HINT:
            return True
        rest = _score(subsets, pairs.where(is_left), index)
        if rest.value is None or rest.value >= threshold:
            return True
    return False
