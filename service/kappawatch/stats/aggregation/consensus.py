"""One answer for each item, with raters weighed by what they get right."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from kappawatch.stats.aggregation import categories, measurements, sets
from kappawatch.stats.aggregation.categories import Learnt
from kappawatch.stats.aggregation.votes import UNKNOWN, Votes
from kappawatch.stats.arrays import Bools, Floats, Ints, compact, find, keys_of, sort_with_order
from kappawatch.stats.errors import RatingsError
from kappawatch.stats.ratings import Ratings, as_codes
from kappawatch.stats.scale import Scale, scale_for

_MOST_STEPS_OF_A_SCALE = 12  # longer ordered scales are treated as measurements
_MOST_CHANGE = 0.1  # in the number of labels, since the last fit from nothing, for a warm start


@dataclass(frozen=True)
class WarmStart:
    """What a fit has learnt about the raters. It holds while rater and category codes keep their meaning."""

    n_labels: int  # at the last fit from nothing
    scale: tuple[str, int]  # its kind and number of categories
    learnt: dict[int, Learnt] = field(repr=False)  # by member on a multi-label scale, and otherwise under 0


@dataclass(frozen=True)
class Consensus:
    """The consensus of each labelled item, in the order of the item codes."""

    item: Ints
    n_labels: Ints
    unanimous: Bools
    confidence: Floats  # from 0 to 1. It ranks items, and is not the chance of being right.
    category: Ints | None = None  # None on a multi-label scale
    value: Floats | None = None  # on an ordered scale; on a continuous one it may lie between the scores
    members: csr_array | None = None  # items × member categories, on a multi-label scale
    warm_start: WarmStart | None = None


def consensus(
    ratings: Ratings,
    scale: Scale | None = None,
    *,
    known: Mapping[int, int] | None = None,
    rater_groups: ArrayLike | None = None,
    start: WarmStart | None = None,
) -> Consensus:
    """Return one answer for each labelled item. Raters who are unanimous are never overruled.

    `known` gives the true category of some items, by their codes. It teaches the model about the raters, and does not
    replace those items' consensus.

    `rater_groups` gives each rater code a group's code, below the number of raters. A group is assessed as one rater,
    which suits labels whose authors are not known.

    `start` is the `warm_start` of an earlier result, which makes an update after a few more labels much faster. It is
    ignored once the number of labels has changed by a tenth.

    >>> ratings = Ratings.from_matrix([["cat", "cat", "dog"], ["dog", "dog", "dog"], ["cat", "cat", None]])
    >>> [ratings.category_names[code] for code in consensus(ratings).category]
    ['cat', 'dog', 'cat']
    """
    scale = scale_for(ratings, scale)
    items, votes = _votes(ratings, scale, known or {})
    if rater_groups is not None:
        groups = as_codes(rater_groups, "group", ratings.n_raters)
        if len(groups) != ratings.n_raters:
            raise RatingsError("rater_groups must have one code for each rater")
        votes = replace(votes, rater=groups[votes.rater].astype(np.int64))
    if not len(items):
        return _of_nothing(scale)
    lowest, highest = votes.range_of(votes.answer)
    result = partial(Consensus, items, votes.n_votes, lowest == highest)
    size = scale.n_categories if scale.members is None else scale.members.shape[1]
    fresh = WarmStart(len(ratings), (scale.kind, size), {})
    if start is None or start.scale != fresh.scale or abs(len(ratings) / start.n_labels - 1) > _MOST_CHANGE:
        start = fresh

    if scale.members is not None:
        members, confidence, learnt = sets.choose_sets(votes, scale.members, start.learnt)
        return result(confidence, members=members, warm_start=replace(start, learnt=learnt))
    if scale.scores is not None and not _is_short(scale):
        value, confidence = measurements.estimate(votes, scale.scores)
        category = _nearest(scale.scores, value)
        return result(confidence, category, value if scale.continuous else scale.scores[category])
    choose = categories.choose_ordered if scale.ordered else categories.choose_nominal
    choices = choose(votes, start.learnt.get(0))
    chosen_scores = None if scale.scores is None else scale.scores[choices.category]
    warm_start = replace(start, learnt={0: choices.learnt})
    return result(choices.confidence, choices.category, chosen_scores, warm_start=warm_start)


def _is_short(scale: Scale) -> bool:
    """Return whether an ordered scale has a few steps, which are about equal if their sizes matter."""
    if scale.continuous or scale.n_categories > _MOST_STEPS_OF_A_SCALE:
        return False
    if scale.kind == "ordinal" or scale.scores is None or scale.n_categories < 2:
        return True
    steps = np.diff(scale.scores)
    is_monotonic = np.all(steps > 0) or np.all(steps < 0)
    return bool(is_monotonic and np.ptp(scale.scores) < _MOST_STEPS_OF_A_SCALE * np.abs(steps).min())


def _votes(ratings: Ratings, scale: Scale, known: Mapping[int, int]) -> tuple[Ints, Votes]:
    """Return the items' codes and their votes, in an order that does not depend on that of the labels."""
    lowest = int(ratings.item.min()) if len(ratings) else 0
    items, item = compact(ratings.item.astype(np.int64) - lowest)
    items += lowest
    _, order = sort_with_order(keys_of(item, ratings.rater, ratings.n_raters))
    truth = np.full(len(items), UNKNOWN)
    place, is_labelled = find(items, as_codes(list(known), "known item"))
    truth[place[is_labelled]] = as_codes(list(known.values()), "known category", scale.n_categories)[is_labelled]
    rater, answer = ratings.rater[order].astype(np.int64), ratings.category[order].astype(np.int64)
    # A model needs a second category to err towards, even if nobody has used one.
    return items, Votes(rater, answer, np.bincount(item), truth, ratings.n_raters, max(scale.n_categories, 2))


def _of_nothing(scale: Scale) -> Consensus:
    codes, numbers = np.zeros(0, dtype=np.int64), np.zeros(0)
    nothing = partial(Consensus, codes, codes, np.zeros(0, dtype=bool), numbers)
    if scale.members is not None:
        return nothing(members=scale.members[:0])
    return nothing(codes, numbers if scale.ordered else None)


def _nearest(scores: Floats, values: Floats) -> Ints:
    """Return the code of the score that is nearest to each value."""
    order = np.argsort(scores)
    rising = scores[order]
    return order[np.searchsorted((rising[:-1] + rising[1:]) / 2, values)]
