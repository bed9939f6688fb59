"""The consensus of categorical labels, with values as the API shows them."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from kappawatch import stats
from kappawatch.domain.values import category_name
from kappawatch.scoring.kinds.categorical.coding import Coding
from kappawatch.scoring.kinds.measurements import ItemConsensus
from kappawatch.scoring.results import AnswerValue
from kappawatch.stats.arrays import Floats, Ints

_WIDEST_RATING = 100
_DIGITS = 3  # an estimate is rounded to about this many digits of the spread of the answers
_MOST_DECIMALS = 100


def scale_of(coding: Coding) -> stats.Scale:
    """Return the scale to estimate on. Undeclared numbers are measurements, unless they are the points of a rating."""
    scale = coding.scale
    if scale.scores is None or coding.declaration.names:
        return scale
    if scale.kind == "ordinal" or len(scale.scores) < 2:
        return replace(scale, continuous=False)
    are_points = np.all(scale.scores % 1 == 0) and np.ptp(scale.scores) <= _WIDEST_RATING
    return replace(scale, continuous=not are_points)


def with_values(found: stats.Consensus, coding: Coding, scale: stats.Scale) -> ItemConsensus:
    values: list[AnswerValue]
    if found.members is not None:
        value, values = _sets(found.members, coding)
    elif found.value is not None and scale.scores is not None and scale.continuous:
        value, values = _numbers(found.value, scale.scores)
    else:
        assert found.category is not None
        value, values = found.category, [coding.value(code) for code in range(len(coding.answers))]
    return ItemConsensus(
        found.item, found.n_labels, ~found.unanimous, found.confidence, value, values, found.warm_start
    )


def _sets(members: csr_array, coding: Coding) -> tuple[Ints, list[AnswerValue]]:
    codes: dict[tuple[int, ...], int] = {}
    chosen = members.indices.tolist()
    value = [codes.setdefault(tuple(chosen[start:end]), len(codes)) for start, end in pairwise(members.indptr.tolist())]
    return np.array(value, dtype=np.int64), [sorted(coding.categories[index] for index in each) for each in codes]


def _numbers(estimates: Floats, answers: Floats) -> tuple[Ints, list[AnswerValue]]:
    """Return the estimates, rounded unless a rater gave that very number."""
    decimals = _DIGITS - int(np.ceil(np.log10(np.subtract(*np.percentile(answers, [75, 25])))))
    rounded = np.where(np.isin(estimates, answers), estimates, estimates.round(min(decimals, _MOST_DECIMALS)))
    distinct, value = np.unique(rounded, return_inverse=True)
    return value, [category_name(number) for number in distinct.tolist()]
