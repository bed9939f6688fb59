"""Sets each retest beside its rater's first answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from kappawatch.stats.arrays import Bools, Ints, find, keys_of
from kappawatch.store.labels.label_arrays import LabelArrays


@dataclass(frozen=True)
class Retests:
    """One entry for each retest that has a first answer, oldest first. Raters and raw values are their ids."""

    rater: Ints
    first: Ints
    second: Ints
    is_timed: Bools
    values: Mapping[int, Any] = field(repr=False)  # by raw value

    @classmethod
    def of(cls, retests: LabelArrays, firsts: LabelArrays) -> Self | None:
        """Return the retests of these first answers, or None if there are none."""
        if not len(retests.item) or not len(firsts.item):
            return None
        size = int(max(retests.rater.max(), firsts.rater.max())) + 1
        retested = np.flatnonzero(np.isin(firsts.item, retests.item))
        keys = keys_of(firsts.item[retested], firsts.rater[retested], size)
        by_key = np.argsort(keys)
        place, has_first = find(keys[by_key], keys_of(retests.item, retests.rater, size))
        order = np.lexsort((retests.item, retests.time))
        order = order[has_first[order]]
        if not len(order):
            return None
        first = firsts.raw_value[retested[by_key[place[order]]]]
        is_timed = np.ones(len(order), dtype=bool) if retests.in_bulk is None else ~retests.in_bulk[order]
        return cls(retests.rater[order], first, retests.raw_value[order], is_timed, firsts.values)
