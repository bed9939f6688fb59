"""Which raters are harsh or lenient: those who clearly rate lower or higher, by enough to matter."""

import numpy as np

from kappawatch.scoring.kinds.extras import Offsets
from kappawatch.scoring.results import Leaning
from kappawatch.scoring.verdicts import evidence

_MATTERS = 0.25  # standard deviations of the labels


def find(offsets: Offsets, min_overlap: int, *, among_themselves: bool) -> dict[int, Leaning]:
    """Return by rater code which way the raters lean who do."""
    found = offsets.mean_difference
    is_judged = found.defined & (found.n >= min_overlap)
    if not is_judged.any():
        return {}
    low, high = found.interval(evidence.z_for(2 * int(is_judged.sum()), 1))
    # In a small team one harsh rater makes all the others look lenient, so it takes standing out from them too.
    usual = np.median(found.value[is_judged]) if among_themselves and is_judged.sum() > 2 else 0.0
    least = _MATTERS * offsets.spread
    is_lower = is_judged & (high < 0) & (found.value <= min(usual, 0) - least)
    is_higher = is_judged & (low > 0) & (found.value >= max(usual, 0) + least)
    sides: dict[Leaning, list[int]] = {
        "lower": np.flatnonzero(is_lower).tolist(),
        "higher": np.flatnonzero(is_higher).tolist(),
    }
    return {code: leaning for leaning, codes in sides.items() for code in codes}
