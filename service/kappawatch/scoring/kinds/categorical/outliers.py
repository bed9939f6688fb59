"""Finds numbers that are far off their scale, such as a slip of the keyboard or a code for "no answer"."""

import numpy as np

from kappawatch import stats
from kappawatch.domain.values import CODES_FOR_MISSING
from kappawatch.scoring.kinds.categorical.coding import Coding
from kappawatch.scoring.messages.facts import Outliers

_USUAL = (0.05, 0.95)
# How far beyond the usual range's ends, in multiples of its width.
_FAR = 3
_STILL_FAR = 2
_OF_VARIANCE = 0.25  # fewer or nearer ones do little harm


def find(ratings: stats.Ratings, coding: Coding, *, known: bool) -> Outliers | None:
    """Return the outliers, if they distort the scores. Distances count squared, so one can outweigh all other labels.

    Those that are `known`, as an open alert, are not forgotten as labels pile up.
    """
    scores = coding.scale.scores
    if scores is None or coding.declaration.names:
        return None
    items = ratings.by_item()
    is_code = np.isin(np.abs(scores), CODES_FOR_MISSING)
    given = np.where(is_code, np.nan, scores)[items.cell_category]
    if np.isnan(given).all():
        return None
    low, high = np.quantile(scores, _USUAL, weights=np.where(is_code, 0, items.totals), method="inverted_cdf")
    # A value is no slip where all the raters of an item go as far.
    starts = items.cell_bounds[:-1]
    low = min(low, np.nanmin(np.fmax.reduceat(given, starts)))
    high = max(high, np.nanmax(np.fmin.reduceat(given, starts)))
    beyond = np.maximum(low - scores, scores - high)
    far = beyond > (_STILL_FAR if known else _FAR) * (high - low)
    if low == high or not far.any():
        return None
    squares = items.totals * (scores - np.average(scores, weights=items.totals)) ** 2
    if not known and squares[far].sum() < _OF_VARIANCE * squares.sum():
        return None
    return Outliers(coding.name(int(np.argmax(beyond))), int(items.totals[far].sum()), low, high)
