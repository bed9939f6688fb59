"""How much higher or lower each rater rates than the others, on an ordered scale."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from kappawatch.stats.arrays import Floats, Ints, find, ratio, sums
from kappawatch.stats.errors import ScaleError
from kappawatch.stats.estimates import Z95, Estimates
from kappawatch.stats.items import Items
from kappawatch.stats.raters.rater_vs_others import check_same_codes
from kappawatch.stats.ratings import Ratings
from kappawatch.stats.scale import Scale, scale_for
from kappawatch.stats.undefined import Undefined


def mean_differences(
    ratings: Ratings, scale: Scale, *, focus: ArrayLike | None = None, panel: Ratings | None = None
) -> Estimates:
    """Return each rater's mean of their score minus the mean of the item's other labels, or of the `panel`'s.

    It is in the units of the scale's scores, with Student's t interval over items. `focus` is as in `rater_agreement`.

    >>> ratings = Ratings.from_matrix([[0, 1, 2], [1, 2, 2], [0, 2, 2]], categories=[0, 1, 2])
    >>> mean_differences(ratings, Scale.interval([1, 2, 3])).value
    array([-1.5,  0.5,  1. ])
    """
    scores = scores_of(ratings, scale)
    own = scores[ratings.category]
    if panel is None:
        items = ratings.by_item()
        in_focus = ratings.mask(focus)[items.label]
        label, item = items.label[in_focus], items.label_item[in_focus]
        others = (_totals(items, scores)[item] - own[label]) / (items.size[item] - 1)
    else:
        check_same_codes(ratings, panel)
        items = panel.by_item(1)
        place, shared = find(items.code, ratings.item)
        label = np.flatnonzero(shared & ratings.mask(focus))
        others = _totals(items, scores)[place[label]] / items.size[place[label]]
    return _means(ratings.rater[label], own[label] - others, ratings.n_raters)


def scores_of(ratings: Ratings, scale: Scale) -> Floats:
    """Return the number that each category code stands for. Raises `ScaleError` if the scale has no order."""
    scores = scale_for(ratings, scale).scores
    if scores is None:
        raise ScaleError("this needs an ordinal, interval or ratio scale")
    return scores


def _totals(items: Items, scores: Floats) -> Floats:
    return sums(items.cell_item, items.cell_count * scores[items.cell_category], items.n)


def _means(rater: Ints, differences: Floats, n_raters: int) -> Estimates:
    n = np.bincount(rater, minlength=n_raters)
    mean = ratio(sums(rater, differences, n_raters), n)
    variance = ratio(sums(rater, (differences - mean[rater]) ** 2, n_raters), n * (n - 1))
    widening = stdtrit(np.maximum(n - 1, 1), 0.975) / Z95
    found = Estimates.of(mean, variance, n, mean, variance * widening**2)
    return replace(found, ceiling=np.inf).undefined_where(n == 0, Undefined.NO_SHARED_ITEM)
