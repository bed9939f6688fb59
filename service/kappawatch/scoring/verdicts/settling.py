"""How many more shared items would confirm a low score, if it stayed where it is."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from kappawatch.scoring.verdicts.evidence import Statuses, looks_at_all
from kappawatch.stats.arrays import Floats, ratio
from kappawatch.stats.estimates import Estimates

_MOST = 1_000_000  # a score that needs more lies on its threshold, for any purpose


def clearance(score: Estimates, limit: float | Floats) -> Floats:
    """Return by how many standard errors each score lies below a limit, as its upper bound counts them."""
    centre = np.where(score.padded_value < limit, np.maximum(score.padded_value, score.value), score.value)
    return ratio(limit - centre, score.padded_se)


def items_in_all(n: ArrayLike, clearance: Floats, z: ArrayLike, *, is_recent: bool) -> Floats:
    """Return the items on which a gap of `clearance` standard errors on `n` items would be `z` of them.

    A standard error shrinks with the root of the items, while `z` grows with the looks. It is NaN without a gap.
    """
    gap = np.where(clearance > 0, clearance, np.nan)
    needed: Floats = np.multiply(n, (z / gap) ** 2)
    if not is_recent:
        level = ndtr(np.negative(z)) * ratio(looks_at_all(n), looks_at_all(np.maximum(needed, n)))
        needed = np.multiply(n, (ndtri(level) / gap) ** 2)
    return needed


def more_items(
    statuses: Statuses, to_judge: Callable[[], Floats], to_confirm: Callable[[], Floats], most: float
) -> Floats:
    """Return the further items that each `insufficient` or `low` subject needs, and NaN for the others.

    The two functions give the items in all. It is NaN too where a window of `most` items cannot hold those.
    """
    n = statuses.score.n
    more = np.where((statuses.status == "insufficient") & (to_judge() > n), np.ceil(to_judge() - n), np.nan)
    is_low = statuses.status == "low"
    if not is_low.any():
        return more
    needed = to_confirm()
    # One that has its items already is `low` for a reason that no number of them would change.
    return np.where(is_low & (needed > n) & (needed <= min(most, _MOST)), _roughly(needed - n), more)


def _roughly(more: Floats) -> Floats:
    """Return numbers of items rounded up to two digits, and at least 1."""
    more = np.clip(more, 1, _MOST)  # keeps the logarithm finite
    step = 10 ** np.maximum(np.floor(np.log10(more)) - 1, 0)
    rounded: Floats = np.ceil(more / step) * step
    return rounded
