"""Whether the raters disagree more on some items than on others."""

import math
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from kappawatch.stats.arrays import Floats, Ints, compact, sums
from kappawatch.stats.estimates import Estimates

MARGIN = 1.1  # with enough items any difference is certain, and one of under a tenth is not worth anyone's time
HINT = 1.64  # standard errors: a one-sided test at 5%
_LEAST_VARIANCE = 1e-18  # where all items are alike, any excess is certain


class Moments(NamedTuple):
    """The number, sum and sum of squares of some items' disagreements."""

    n: float
    total: float
    squares: float

    @classmethod
    def of(cls, values: Floats) -> Self:
        return cls(len(values), float(values.sum()), float(np.square(values).sum()))

    def without(self, part: Self) -> Self:
        """Return the moments of the items that are not in this part of them."""
        return type(self)(self.n - part.n, self.total - part.total, self.squares - part.squares)

    @property
    def mean(self) -> float:
        return self.total / self.n if self.n else math.nan

    @property
    def variance(self) -> float:
        return max(self.squares - self.total * self.mean, 0) / (self.n - 1) if self.n > 1 else 0.0


class Yardstick(NamedTuple):
    """What some items' disagreement is compared with."""

    others: Moments
    level: float  # the disagreement to expect of them, which is at least the others' mean
    n: float  # the number of items that the level is as sure as

    def excess(self, own: Moments, n_items: int) -> float:
        """Return by how many standard errors the mean of `own` lies above the level, with its margin.

        This is Welch's test, except that a small sample is taken to vary at least as much as the others do.
        `n_items` is the number of independent items behind `own`. Without two items on each side the result is NaN.

        >>> others = Moments.of(np.array([0.0, 0, 0, 1] * 100))
        >>> round(Yardstick(others, others.mean, others.n).excess(Moments.of(np.array([0.0, 1] * 50)), 100), 1)
        3.9
        """
        if min(n_items, self.others.n) < 2:
            return math.nan
        variance = max(own.variance, self.others.variance) / n_items + MARGIN**2 * self.others.variance / self.n
        t = (own.mean - MARGIN * self.level) / math.sqrt(max(variance, _LEAST_VARIANCE))
        return _as_normal(t, n_items - 1)


def _as_normal(t: float, df: int) -> float:
    """Return the normal deviate that is as rare as Student's t, by an approximation that holds far into the tail.

    >>> round(_as_normal(3.725, 25), 2)  # both are the tables' points for 0.05%
    3.29
    """
    return math.copysign(math.sqrt((df - 0.5) * math.log1p(t * t / df)), t)


def one_way_strength(lead: Floats, item: Ints) -> float:
    """Return by how many standard errors the leads add up to more than 0, if each item's could as well be reversed.

    With one lead of 1 or -1 an item, this is McNemar's test.

    >>> one_way_strength(np.array([1.0] * 12 + [-1.0] * 4), np.arange(16))
    2.0
    """
    by_item = sums(compact(item)[1], lead)
    spread = math.sqrt(np.square(by_item).sum())
    return float(by_item.sum() / spread) if spread else 0.0


def on_independent_items(scores: Estimates, n_items: Ints) -> Estimates:
    """Return the scores with the standard errors of so many items, where each was measured as several.

    Those several are taken to tell no more than one of them, which errs towards wider intervals.
    """
    widening = np.sqrt(np.maximum(scores.n, 1) / np.maximum(n_items, 1))
    return replace(scores, se=scores.se * widening, padded_se=scores.padded_se * widening, n=n_items)
