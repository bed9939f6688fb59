"""Measures labels of any kind in other groupings than their own."""

from dataclasses import replace

import numpy as np

from kappawatch import stats
from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.kinds.groups import GroupMeasurements
from kappawatch.stats.arrays import Ints, run_bounds, sort_with_order
from kappawatch.stats.estimates import concatenate


def rearranged(source: LabelSet, labels: Ints, item: Ints, rater: Ints) -> LabelSet:
    """Return the answers of the labels with these indices, as labels of these items and raters."""
    ratings = stats.Ratings(item, rater, source.answer[labels], max(source.n_raters, 2), source.ratings.n_categories)
    return replace(source, ratings=ratings)


def measure_groups(source: LabelSet, group: Ints) -> GroupMeasurements:
    """Return `measure_project` for each group of items, given each label's. Groups count from 0, with no gap."""
    ordered, labels = sort_with_order(group)
    members = np.split(labels, run_bounds(ordered)[1:-1])
    groups = (rearranged(source, own, source.item[own], source.rater[own]) for own in members)
    return concatenate([GroupMeasurements.of_one(each.measure_project()) for each in groups])
