"""How each rater's choices differ from the others' on the same items."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from kappawatch.stats.arrays import Floats, Ints, compact, keys_of, places, sums
from kappawatch.stats.coefficients.kappa import one_hot
from kappawatch.stats.commonest import is_commonest
from kappawatch.stats.estimates import concatenate
from kappawatch.stats.items import Margins
from kappawatch.stats.raters.rater_vs_others import RaterVsOthers, raters_vs_panel, raters_vs_rest
from kappawatch.stats.ratings import Ratings
from kappawatch.stats.scale import Scale, scale_for


@dataclass(frozen=True)
class CategoryUse:
    """One entry for each rater and category that they or the others chose on their `n` items, sorted by both.

    The rater chose it `count` times, and an average other rater of those items `expected` times. `z` is the difference
    in standard errors (McNemar's, with two raters): above 0 is over-use. On a multi-label scale these are members.
    """

    rater: Ints
    category: Ints
    n: Ints
    count: Ints
    expected: Floats
    z: Floats


@dataclass(frozen=True)
class RaterConfusions:
    """Sorted by rater, most frequent first: on `n_items` items the rater chose `category`, and the others `instead`.

    An item counts if `instead` is the others' most common label there (or one of them), and `category` is not.
    """

    rater: Ints
    category: Ints
    instead: Ints
    n_items: Ints


@dataclass(frozen=True)
class RaterHabits:
    use: CategoryUse
    confusions: RaterConfusions


def rater_habits(
    ratings: Ratings,
    scale: Scale | None = None,
    *,
    focus: ArrayLike | None = None,
    panel: Ratings | None = None,
    top: int = 3,
) -> RaterHabits:
    """Return every rater's category use and `top` confusions, against the other raters or else against a `panel`.

    `focus` is as in `rater_agreement`.

    >>> use = rater_habits(Ratings.from_table([[25, 35], [5, 35]])).use
    >>> use.count[use.rater == 0], use.expected[use.rater == 0]
    (array([60, 40]), array([30., 70.]))
    """
    members = scale_for(ratings, scale).members
    blocks = raters_vs_rest(ratings, focus) if panel is None else raters_vs_panel(ratings, panel, focus, min_labels=1)
    return concatenate([RaterHabits(_use(versus, members), _confusions(versus, top)) for versus in blocks])


def _use(versus: RaterVsOthers, members: csr_array | None) -> CategoryUse:
    """Return how often each rater of the block chose each category, beside how often the others did."""
    own = one_hot(versus.category, versus.items.n_categories)
    others = csr_array((versus.share, versus.other, versus.bounds), shape=own.shape)
    if members is not None:
        own = own @ members
        others = others @ members
    parts = own, others, (own - others).power(2)
    lists = [(np.repeat(versus.subject, np.diff(part.indptr)), part.indices) for part in parts]
    margins = Margins(versus.n_subjects, max(own.shape[1], 1), *lists)
    count, expected, squares = (
        sums(position, part.data, margins.size) for position, part in zip(margins.positions, parts, strict=True)
    )
    n = np.bincount(versus.subject, minlength=versus.n_subjects)[margins.subject]
    z = (count - expected) / np.sqrt(np.where(squares > 1e-18, squares, np.inf))
    return CategoryUse(margins.subject + versus.first, margins.category, n, count.astype(np.int64), expected, z)


def _confusions(versus: RaterVsOthers, top: int) -> RaterConfusions:
    """Return each rater's `top` most frequent departures from the others' most common label."""
    q = versus.items.n_categories
    unit = versus.unit
    commonest = is_commonest(versus.category, versus.bounds, versus.other, versus.share)
    against = np.flatnonzero(commonest & (versus.other != versus.category[unit]))
    chose = keys_of(versus.subject[unit[against]], versus.category[unit[against]], q)
    distinct, position = compact(keys_of(chose, versus.other[against], q))
    n_items = np.bincount(position)
    subject = distinct // (q * q)
    order = np.lexsort((-n_items, subject))
    best = order[places(subject) < top]
    return RaterConfusions(subject[best] + versus.first, distinct[best] // q % q, distinct[best] % q, n_items[best])
