"""Finds numbers that are far off their scale, such as a slip of the keyboard or a code for "no answer"."""

import numpy as np

from kappawatch.domain.values import CODES_FOR_MISSING
from kappawatch.scoring.labels.selection import Selection
from kappawatch.scoring.messages import wording

_USUAL = (0.05, 0.95)
_FAR, _STILL_FAR = 3, 2  # times the width of the usual range, beyond its ends
_OF_VARIANCE = 0.25  # fewer or nearer ones do little harm


def describe(labels: Selection, *, standing: bool = False) -> str | None:
    """Names the worst, if they distort the scores. Distances count squared, so one label can outweigh all others.

    Those that are `standing` as an alert are not forgotten as labels pile up.
    """
    coding = labels.coding
    scores, items = coding.scale.scores, labels.ratings.by_item()
    if scores is None or coding.declaration.names or items.n < labels.sheet.policy.min_overlap:
        return None
    is_code = np.isin(np.abs(scores), CODES_FOR_MISSING)
    # A value is no slip where all the raters of an item go as far.
    given, starts = np.where(is_code, np.nan, scores)[items.cell_category], items.cell_bounds[:-1]
    if np.isnan(given).all():
        return None
    low, high = np.quantile(scores, _USUAL, weights=items.totals * ~is_code, method="inverted_cdf")
    low = min(low, np.nanmin(np.fmax.reduceat(given, starts)))
    high = max(high, np.nanmax(np.fmin.reduceat(given, starts)))
    beyond = np.maximum(low - scores, scores - high)
    far = beyond > (_STILL_FAR if standing else _FAR) * (high - low)
    squares = items.totals * (scores - np.average(scores, weights=items.totals)) ** 2
    if low == high or not far.any() or not (standing or squares[far].sum() >= _OF_VARIANCE * squares.sum()):
        return None
    worst, n_others = int(np.argmax(beyond)), int(items.totals[far].sum()) - 1
    others = f", like {wording.counted(n_others, 'other label')}," if n_others else ""
    return (
        f"The label {coding.name(worst)}{others} is far outside the usual {low:g} to "
        f"{high:g}. That distorts every score and interval, and can hide a poor rater. Correct or retract such labels, "
        "which head the disputed items unless all raters gave them, or declare the scale's categories."
    )
