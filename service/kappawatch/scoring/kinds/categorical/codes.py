"""Finds stored labels that write the same categories differently, such as true for 1."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from kappawatch import stats
from kappawatch.domain import code_clash
from kappawatch.scoring.kinds.categorical.coding import Coding
from kappawatch.scoring.kinds.measurements import ClashingCodes
from kappawatch.stats.arrays import Bools, Ints, keys_of

_HUMANS = ""  # no rater has this name


def among_raters(ratings: stats.Ratings, coding: Coding, rater_names: Sequence[str]) -> ClashingCodes | None:
    """Return the raters whose codes clash with the other raters', if any."""
    if not coding.is_undeclared_nominal or len(coding.answers) > code_clash.FEW_VALUES:
        return None
    counts = _counts_by_rater(ratings, coding)
    clash = code_clash.find_clash({rater_names[code]: own for code, own in counts.items()})
    if clash is None:
        return None
    code_of = {rater_names[code]: code for code in counts}
    odd = [code_of[name] for name in clash.odd_raters]
    others = [code_of[name] for name in clash.other_raters]
    if not _share_items(ratings, np.isin(ratings.rater, odd), np.isin(ratings.rater, others)):
        return None
    return ClashingCodes(sorted(odd), clash.odd_codes, clash.other_codes)


def of_outsiders(
    ratings: stats.Ratings, coding: Coding, outsiders: Mapping[int, str], humans: Bools
) -> dict[int, ClashingCodes]:
    """Return, by rater code, those of the named raters whose codes clash with those of the masked labels."""
    if not outsiders or not coding.is_undeclared_nominal:
        return {}
    found = {}
    of_humans = _tally(ratings.category[humans], coding)
    for code, name in outsiders.items():
        own = ratings.rater == code
        clash = code_clash.find_clash({name: _tally(ratings.category[own], coding), _HUMANS: of_humans})
        if clash and _share_items(ratings, own, humans):  # of two equal groups, the first is the odd one
            found[code] = ClashingCodes([code], clash.odd_codes, clash.other_codes)
    return found


def _tally(category: Ints, coding: Coding) -> Counter[str]:
    return Counter({coding.name(code): n for code, n in enumerate(np.bincount(category).tolist()) if n})


def _counts_by_rater(ratings: stats.Ratings, coding: Coding) -> dict[int, Counter[str]]:
    size = len(coding.answers)
    cells = np.bincount(keys_of(ratings.rater, ratings.category, size))
    counts: dict[int, Counter[str]] = {}
    for cell in np.flatnonzero(cells).tolist():
        rater, answer = divmod(cell, size)
        counts.setdefault(rater, Counter())[coding.name(answer)] = int(cells[cell])
    return counts


def _share_items(ratings: stats.Ratings, odd: Bools, others: Bools) -> bool:
    return bool(np.isin(ratings.item[odd], ratings.item[others]).sum() >= code_clash.SHARED_LABELS)
