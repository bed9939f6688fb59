"""Spotting extra raters who are called in only when the first two disagree, which inflates every score."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr, gammaln, logsumexp

from kappawatch.stats.arrays import Bools, Floats, Ints, places, sort_with_order
from kappawatch.stats.errors import RatingsError
from kappawatch.stats.items import Items, item_keys
from kappawatch.stats.ratings import Ratings

_BY_CHANCE = 1e-4  # a pattern must be rarer than this in an ordinary design
_EXTRAS_ON_AGREEMENT = 0.2  # as a fraction of how often disagreements get an extra label
_UNANIMOUS = 0.05  # as a fraction of how often an ordinary design is unanimous
_MOST_LABELS = 5  # items with more are rarely unanimous in any design
_OUTSIDER_LABELS = 10
_ALWAYS_THREE, _ALWAYS_THREE_ITEMS = 0.8, 3  # of the items on which a rater and the other of the first two agree


def first_labels(ratings: Ratings, order: ArrayLike, n: int = 2) -> Bools:
    """Return a mask of each item's first `n` labels. `order` has a rank or time for each label; ties go by position.

    >>> first_labels(Ratings([4, 4, 4], [0, 1, 2], [0, 1, 1], 3, 2), [30, 10, 20])
    array([False,  True,  True])
    """
    by_time, place = _in_order(ratings, order)
    mask = np.zeros(len(ratings), dtype=bool)
    mask[by_time[place < n]] = True
    return mask


def tie_breaks_by_order(ratings: Ratings, order: ArrayLike, *, alike: Callable[[Ints, Ints], Bools] = np.equal) -> bool:
    """Return whether third labels come (almost) only after two that differ, beyond chance by Fisher's exact test.

    Disagreements that still wait for their third label do not hide the pattern. Raters whose items get one even when
    they agree, as newcomers' may, are left aside: their many disagreements would pass for the reason.

    `alike` is given the categories of all items' first and second labels, and returns which of them agree.

    >>> ratings = Ratings.from_matrix([[0, 0, None], [1, 1, None], [0, 1, 1]] * 10)
    >>> tie_breaks_by_order(ratings, ratings.rater)
    True
    """
    by_time, place = _in_order(ratings, order)
    second = np.flatnonzero(place == 1)
    agree = alike(ratings.category[by_time[second - 1]], ratings.category[by_time[second]])
    extra = np.append(place, 0)[second + 1] == 2
    raters = ratings.rater[by_time[[second - 1, second]]]
    n_agreed, n_both = (
        np.bincount(raters[:, some].ravel(), minlength=ratings.n_raters) for some in (agree, agree & extra)
    )
    always_three = (n_both >= _ALWAYS_THREE_ITEMS) & (n_both >= _ALWAYS_THREE * n_agreed)
    rest = ~always_three[raters].any(axis=0)
    return _follows_disagreement(agree[rest], extra[rest])


def _follows_disagreement(agree: Bools, extra: Bools) -> bool:
    """Return whether extra labels are rare after agreement, and significantly so by Fisher's exact test."""
    n = len(agree)
    n_agree = int(agree.sum())
    n_extra = int(extra.sum())
    n_both = int(np.sum(agree & extra))
    if not n_extra or n_both * (n - n_agree) > _EXTRAS_ON_AGREEMENT * (n_extra - n_both) * n_agree:
        return False
    k = np.arange(max(0, n_extra - (n - n_agree)), n_both + 1)
    ways = logsumexp(_log_choose(n_agree, k) + _log_choose(n - n_agree, n_extra - k))
    return bool(ways - _log_choose(n, np.array(n_extra)) < np.log(_BY_CHANCE))


def tie_breaks_by_pattern(ratings: Ratings) -> bool:
    """Return whether two-label items mostly agree, yet items with more labels are (almost) never unanimous.

    This needs no order of the labels.

    If two labels agree with probability p, then r labels of an ordinary design do with at least p^(r − 1). The pattern
    counts only if no p makes both sides of it likely.

    >>> tie_breaks_by_pattern(Ratings.from_matrix([[0, 0, None], [1, 1, None], [0, 1, 1]] * 10))
    True
    """
    items = ratings.by_item()
    two = items.size == 2
    more = (items.size > 2) & (items.size <= _MOST_LABELS)
    n_two = int(two.sum())
    n_agree = int(np.sum(two & (items.n_cells == 1)))
    if not more.any() or 2 * n_agree <= n_two:
        return False
    n_regulars, agree = _regulars(ratings, items)
    more &= n_regulars > 0  # a team of its own that always labels by three is no sign of anything
    n_more = int(more.sum())
    n_unanimous = int(np.sum(more & agree))
    if not n_more:
        return False
    others = items.size[more].mean() - 1
    if n_unanimous > _UNANIMOUS * n_more * (n_agree / n_two) ** others:
        return False
    p = np.linspace(0, 1, 501)
    return bool(np.max(bdtr(n_two - n_agree, n_two, 1 - p) * bdtr(n_unanimous, n_more, p**others)) < _BY_CHANCE)


def _regulars(ratings: Ratings, items: Items) -> tuple[Ints, Bools]:
    """Return each item's number of labels and whether it is unanimous, without raters who are never one of only two.

    Such a rater who contradicts everyone, say by swapping two categories, is a fault to report and no tie-breaker.
    """
    rater, category = ratings.rater[items.label], ratings.category[items.label]
    on_two = np.bincount(rater[np.repeat(items.size == 2, items.size)], minlength=ratings.n_raters)
    regular = ((on_two > 0) | (np.bincount(rater, minlength=ratings.n_raters) < _OUTSIDER_LABELS))[rater]
    starts = items.label_bounds[:-1]
    lowest = np.minimum.reduceat(np.where(regular, category, items.n_categories), starts)
    highest = np.maximum.reduceat(np.where(regular, category, -1), starts)
    n_regulars = np.add.reduceat(regular, starts, dtype=np.int64)
    return n_regulars, (items.n_cells == 1) | ((lowest == highest) & (n_regulars > 1))


def _in_order(ratings: Ratings, order: ArrayLike) -> tuple[Ints, Ints]:
    """Return the labels' indices sorted by item and time, and the position of each within its item."""
    times = np.asarray(order)
    if times.shape != ratings.item.shape or times.dtype.kind not in "iufM" or np.isnan(times).any():
        raise RatingsError(f"order needs a number or time for each of the {len(ratings)} labels")
    by_time = np.argsort(times, kind="stable")
    items, by_item = sort_with_order(item_keys(ratings.item[by_time], np.zeros(len(times), dtype=np.int32), 1))
    return by_time[by_item], places(items)


def _log_choose(n: int, k: Ints) -> Floats:
    ways: Floats = gammaln(n + 1.0) - gammaln(k + 1.0) - gammaln(n - k + 1.0)
    return ways
