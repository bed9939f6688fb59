"""Which raters are harsh or lenient: those who clearly rate lower or higher, by enough to matter."""

from collections.abc import Callable

import numpy as np

from kappawatch.scoring.kinds.extras import Offsets
from kappawatch.scoring.results import Leaning
from kappawatch.scoring.verdicts import evidence

_MATTERS = 0.25  # standard deviations of the labels


def find(offsets: Offsets | None, min_overlap: int, *, among_themselves: bool) -> dict[int, Leaning]:
    """Return by rater code which way the raters lean who do."""
    if offsets is None:
        return {}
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


def without_echoes(
    found: dict[int, Leaning], find_without: Callable[[list[int]], dict[int, Leaning]]
) -> dict[int, Leaning]:
    """Return the leanings but those that only echo a partner's, as when one mostly works beside a harsh rater.

    A leaning is firm if it holds without everyone who leans the other way. Only firm ones can explain another, so
    raters who meet nobody but each other keep theirs.
    """

    def holding(without: dict[int, Leaning]) -> dict[int, Leaning]:
        """Return the leanings that hold without those of these raters who lean the other way."""
        held: dict[int, Leaning] = {}
        for side in set(found.values()):
            opposed = [code for code, leaning in without.items() if leaning != side]
            left = find_without(opposed) if opposed else found
            held |= {code: side for code, leaning in found.items() if leaning == side == left.get(code)}
        return held

    firm = holding(without=found)
    return firm if firm == found else firm | holding(without=firm)
