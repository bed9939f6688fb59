"""The intraclass correlations of one rating, in the two-way model: score = item + rater + error.

The mean squares are those of fitting constants (Henderson's method III): items, then raters after items, then error.
Where every rater rates every item, they are the usual ones.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import aslinearoperator, cg
from scipy.special import fdtri

from kappawatch.stats.arrays import Floats, Ints, compact, sums
from kappawatch.stats.estimates import without_noise
from kappawatch.stats.items import Items
from kappawatch.stats.raters.differences import scores_of
from kappawatch.stats.ratings import Ratings
from kappawatch.stats.scale import Scale
from kappawatch.stats.undefined import Undefined

_NOISE = 1e-12  # of the total sum of squares
_MOST_STEPS = 300  # of the least-squares fit; raters who are mixed at random take about ten


@dataclass(frozen=True)
class Correlation:
    """One intraclass correlation with its 95% interval. If it is undefined, `value` is None and `reason` says why."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    reason: Undefined | None = None

    @classmethod
    def of(cls, value: float, low: float, high: float) -> Self:
        """Build a correlation from its numbers. It gets no interval where they give none."""
        value, low, high = without_noise(np.array([value, low, high])).tolist()
        return cls(value, low, high) if low <= value <= high else cls(value)


@dataclass(frozen=True)
class Intraclass:
    """`agreement` is Shrout and Fleiss' ICC(2,1), and `consistency` their ICC(3,1), which forgives a constant offset.

    Unless the design is `complete`, with every rater on every item, the intervals are approximate.
    """

    agreement: Correlation
    consistency: Correlation
    complete: bool


class _Source(NamedTuple):
    """A row of the analysis of variance."""

    mean_square: float
    df: int
    n_labels: float = 1  # of each item or rater, in effect


def intraclass(ratings: Ratings, scale: Scale) -> Intraclass:
    """Return the intraclass correlations of the pairable items, with McGraw and Wong's (1996) intervals.

    >>> ratings = Ratings.from_matrix([[0, 1], [1, 2], [2, 3]], categories=[0, 1, 2, 3])
    >>> found = intraclass(ratings, Scale.interval([1, 2, 3, 4]))
    >>> round(found.agreement.value, 3), found.consistency.value
    (0.667, 1.0)
    """
    items = ratings.by_item()
    score = scores_of(ratings, scale)[ratings.category[items.label]]
    raters, rater = compact(ratings.rater[items.label])
    complete = len(score) == items.n * len(raters)
    analysis = _analyse(items, rater, len(raters), score)
    if isinstance(analysis, Undefined):
        return Intraclass(Correlation(reason=analysis), Correlation(reason=analysis), complete)
    of_items, of_raters, error = analysis
    return Intraclass(_agreement(of_items, of_raters, error), _consistency(of_items, error), complete)


def _analyse(items: Items, rater: Ints, n_raters: int, score: Floats) -> tuple[_Source, _Source, _Source] | Undefined:
    """Return the rows for items, raters and error, or why there are none."""
    if not items.n:
        return Undefined.NO_PAIRABLE_ITEM
    if np.ptp(score) == 0:
        return Undefined.NO_VARIATION
    df_raters = n_raters - _count_linked_groups(items, rater, n_raters)
    df_error = len(score) - items.n - df_raters
    if df_error < 1:
        return Undefined.RATERS_BARELY_LINKED

    score = (score - score.mean()) / np.ptp(score)
    within_items = _centred(score, items.label_item)
    effects = _rater_effects(items, rater, sums(rater, within_items))
    if effects is None:
        return Undefined.RATERS_BARELY_LINKED
    residual = _squares(within_items - _centred(effects[rater], items.label_item))
    error = _Source(residual / df_error if residual > _NOISE * _squares(score) else 0.0, df_error)
    between_raters = max(_squares(within_items) - residual, 0)
    of_raters = _Source(between_raters / df_raters, df_raters, (len(score) - items.n) / df_raters)

    # Where items have different raters, their means also differ by those raters' offsets.
    rater_variance = (of_raters.mean_square - error.mean_square) / of_raters.n_labels
    by_offsets = rater_variance * (items.n - _squares(np.bincount(rater)) / len(score))
    between_items = max(_squares(score - within_items) - by_offsets, 0)
    labels_an_item = (len(score) - _squares(items.size) / len(score)) / (items.n - 1)
    return _Source(between_items / (items.n - 1), items.n - 1, labels_an_item), of_raters, error


def _centred(values: Floats, group: Ints) -> Floats:
    centred: Floats = values - (sums(group, values) / np.bincount(group))[group]
    return centred


def _squares(values: Floats | Ints) -> float:
    return float(np.square(values).sum())


def _count_linked_groups(items: Items, rater: Ints, n_raters: int) -> int:
    """Return into how many groups the raters fall who share no item with any other group."""
    first_of_item = rater[items.label_bounds[:-1]][items.label_item]
    links = csr_array((np.ones(len(rater), dtype=np.int64), (first_of_item, rater)), shape=(n_raters, n_raters))
    return int(connected_components(links, directed=False)[0])


def _rater_effects(items: Items, rater: Ints, totals: Floats) -> Floats | None:
    """Return each rater's least-squares offset, given their total within items. None if the fit does not settle."""
    rates = csr_array((np.ones(len(rater)), rater, items.label_bounds), shape=(items.n, len(totals)))
    n_labels = np.bincount(rater).astype(np.float64)
    factors: list[Any] = [diags_array(n_labels), rates.T, diags_array(1 / items.size) @ rates]
    diagonal, to_raters, item_means = map(aslinearoperator, factors)
    normal: Any = diagonal - to_raters @ item_means
    effects, unsettled = cg(normal, totals, M=diags_array(1 / n_labels), rtol=1e-8, atol=1e-9, maxiter=_MOST_STEPS)
    return None if unsettled else np.asarray(effects, dtype=np.float64)


def _consistency(of_items: _Source, error: _Source) -> Correlation:
    if not of_items.mean_square + error.mean_square:
        return Correlation(reason=Undefined.NO_VARIATION)

    def at(factor: float) -> float:
        between = of_items.mean_square * factor
        return (between - error.mean_square) / (between + (of_items.n_labels - 1) * error.mean_square)

    return Correlation.of(at(1), *map(at, _factors(of_items.df, error.df)))


def _agreement(of_items: _Source, of_raters: _Source, error: _Source) -> Correlation:
    k, n = of_items.n_labels, of_raters.n_labels
    rest = (k - 1) * error.mean_square + k / n * (of_raters.mean_square - error.mean_square)
    if of_items.mean_square + rest <= 0:
        return Correlation(reason=Undefined.NO_VARIATION)

    def at(factor: float) -> float:
        between = of_items.mean_square * factor
        return (between - error.mean_square) / (between + rest)

    # Satterthwaite's degrees of freedom for the mix of the raters' and the error's mean squares.
    value = at(1)
    raters_part = k * value / n * of_raters.mean_square
    error_part = (1 - value + k * value * (n - 1) / n) * error.mean_square
    spread = raters_part**2 / of_raters.df + error_part**2 / error.df
    df = (raters_part + error_part) ** 2 / spread if spread else error.df
    return Correlation.of(value, *map(at, _factors(of_items.df, df)))


def _factors(df_items: float, df_rest: float) -> tuple[float, float]:
    """Return what the items' mean square is multiplied by for each end of the interval."""
    return 1 / float(fdtri(df_items, df_rest, 0.975)), float(fdtri(df_rest, df_items, 0.975))
