"""What two teams do differently on the items that they share: a difference that runs one way, unlike noise."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.messages import subsets as messages
from kappawatch.scoring.verdicts import evidence
from kappawatch.stats.arrays import Bools, Floats, Ints, keys_of
from kappawatch.stats.contrasts import one_way_strength


class TeamDifference(NamedTuple):
    strength: float  # in standard errors
    n_compared: int  # the differences of which it is the largest
    worded: Callable[[str, str], str]  # given the two teams' names
    answers: tuple[str, str] | None = None  # of the first team and of the second, if it is a swap


def clearest(pairs: LabelSet, item: Ints) -> TeamDifference | None:
    """Return the most telling difference that chance does not explain, or None.

    Each item of `pairs` holds one label of the raters 0 and 1. They are numbered from 0, and `item` gives the real item
    of each, which may have several.
    """
    found = filter(None, (look(pairs, item) for look in (_swap, _shift, _use)))
    return next((each for each in found if each.strength > evidence.z_for(each.n_compared, 1)), None)


def _answers(pairs: LabelSet) -> tuple[Ints, Ints]:
    """Return the first and the second team's answer in each pair."""
    answers = np.empty((2, len(pairs) // 2), dtype=np.int64)
    answers[pairs.rater, pairs.item] = pairs.answer
    return answers[0], answers[1]


def answering(pairs: LabelSet, first: str, second: str) -> Bools:
    """Return a mask of the pairs in which the first team gives one answer, and the second the other."""
    a, b = _answers(pairs)
    found: Bools = (a == pairs.find_answer(first)) & (b == pairs.find_answer(second))
    return found


def _swap(pairs: LabelSet, item: Ints) -> TeamDifference | None:
    """Return the two answers that go together one way far more often than the other."""
    a, b = _answers(pairs)
    if not pairs.diagnostics.answers_recur or pairs.categories.are_ordered or np.all(a == b):
        return None
    size = pairs.ratings.n_categories
    cells, counts = np.unique(keys_of(a, b, size)[a != b], return_counts=True)
    count_of = dict(zip(cells.tolist(), counts.tolist(), strict=True))
    reverse = np.array([count_of.get(cell % size * size + cell // size, 0) for cell in cells.tolist()])
    first, second = divmod(int(cells[np.argmax((counts - reverse) / np.sqrt(counts + reverse))]), size)
    this_way, that_way = (a == first) & (b == second), (a == second) & (b == first)
    n_items, n_reverse = len(np.unique(item[this_way])), len(np.unique(item[that_way]))
    answers = pairs.name_of(first), pairs.name_of(second)
    worded = partial(messages.swap, *answers, n_items, n_reverse)
    strength = one_way_strength(np.select([this_way, that_way], [1.0, -1.0]), item)
    return TeamDifference(strength, len(cells), worded, answers)


def _shift(pairs: LabelSet, item: Ints) -> TeamDifference | None:
    """Return by how much one team rates higher on an ordered scale, with the strength of a sign test."""
    shift = pairs.compare(0, 1).details.mean_difference if pairs.categories.are_ordered else None
    if not shift:
        return None
    a, b = _answers(pairs)
    strength = one_way_strength(np.sign((b - a) * shift), item)  # codes are in the scale's order
    return TeamDifference(strength, 2, partial(messages.shift, shift))


def _use(pairs: LabelSet, item: Ints) -> TeamDifference | None:
    """Return the category that one team chooses far more often than the other."""
    names = pairs.categories.names
    if not names or pairs.categories.are_continuous:
        return None
    is_second = pairs.rater == 1
    index, n_of_first, n_of_second = most_uneven_category(pairs, is_second)
    strength = abs(one_way_strength(lead_of_second(pairs, is_second, index), item[pairs.item]))
    return TeamDifference(strength, 2 * len(names), partial(messages.use, names[index], n_of_first, n_of_second))


def most_uneven_category(pairs: LabelSet, is_second: Bools) -> tuple[int, int, int]:
    """Return the category whose use differs most between two teams, and how often each picks it."""
    of_first, of_second = (pairs.where(side).categories.counts() for side in (~is_second, is_second))
    index = int(np.argmax(np.abs(of_first - of_second) / np.sqrt(np.maximum(of_first + of_second, 1))))
    return index, int(of_first[index]), int(of_second[index])


def lead_of_second(pairs: LabelSet, is_second: Bools, index: int) -> Floats:
    """Return for each label 1 if the second team picks the category with it, -1 if the first does, or else 0."""
    return np.where(pairs.categories.labels_choosing(index), np.where(is_second, 1.0, -1.0), 0.0)
