"""Tells a reviewer's ruling from a rater's own answer, among the labels that were made into gold.

A tool marks both alike. But a ruling is added to an item that has its labels already, while a starred answer is one of
them. Counting a ruling makes an extra opinion that is not independent, and dropping a starred answer hides a dispute.
"""

import numpy as np
from scipy.special import bdtrc

from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.stats.arrays import Bools, Ints, ratio, sums

_FEW_LABELS = 3  # too few to show a habit
_FEW_ITEMS = 10  # too few to show how many labels an item usually gets
_UNUSUAL = 0.02  # of the items
_NEARLY_ALL = 0.9
_OFTEN_EXTRA = 0.2
_BY_CHANCE = 1e-3


def rulings(labels: LabelSet, time: Ints, human: Bools, made_gold: Bools) -> Bools:
    """Return a mask of the rulings. `human` masks the labels that could count, and `made_gold` those that are gold."""
    found = np.zeros(len(labels), dtype=bool)
    if np.any(human & made_gold):
        found[human] = _rulings(labels.where(human), time[human], made_gold[human])
    return found


def _rulings(labels: LabelSet, time: Ints, gold: Bools) -> Bools:
    item, rater = labels.item, labels.rater
    size = np.bincount(item)
    gold_time = np.zeros(len(size), dtype=np.int64)
    gold_time[item[gold]] = time[gold]
    latest = np.zeros(len(size), dtype=np.int64)
    np.maximum.at(latest, item, time)
    last = time == latest[item]
    after_two = gold & (sums(item, ~gold & (time <= gold_time[item]))[item] >= 2)
    unusual = _unusual_sizes(size, has_gold=sums(item, gold) > 0)
    extra = after_two & last & unusual[size[item]]
    could_be_extra = after_two & last & ~unusual[size[item] - 1]

    def count(mask: Bools) -> Ints:
        return np.bincount(rater[mask], minlength=labels.n_raters)

    n_gold, n_own, n_last = count(gold), count(~gold), count(after_two & last)
    labels_little_else = n_gold >= _NEARLY_ALL * (n_gold + n_own)
    often_extra = count(extra) >= np.maximum(_OFTEN_EXTRA * n_gold, _FEW_LABELS)
    usually_last = ratio(count(~gold & last) + 1, n_own + 2)
    last_only_with_gold = (n_last >= _NEARLY_ALL * n_gold) & (bdtrc(n_last - 1, n_gold, usually_last) < _BY_CHANCE)
    also_reviews = often_extra | last_only_with_gold
    found: Bools = extra | (after_two & labels_little_else[rater]) | (could_be_extra & also_reviews[rater])
    return found


def _unusual_sizes(size: Ints, has_gold: Bools) -> Bools:
    """Return, for each number of labels, whether items without gold hardly ever have it."""
    usual = size[~has_gold & (size > 1)]
    if len(usual) < _FEW_ITEMS:
        return np.zeros(size.max() + 1, dtype=bool)
    unusual: Bools = np.bincount(usual, minlength=size.max() + 1) < _UNUSUAL * len(usual)
    return unusual
