"""How far apart two categories are. Agreement weights are 1 minus a distance.

Every coefficient needs sums of distances over many labels. Each distance has a way to get them without a
categories × categories array, which continuous values would not fit in.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from math import comb

import numpy as np
from scipy.sparse import csr_array

from kappawatch.stats.arrays import (
    BLOCK,
    Floats,
    Ints,
    blocks,
    bounds_of,
    keys_of,
    owners,
    run_bounds,
    sort_with_order,
    spans,
    sums,
    sums_before,
)
from kappawatch.stats.caching import cached_property

FEW_CATEGORIES = 24  # up to here, padding is worked out category by category
PAIR_COST = 30  # rough nanoseconds for one distance in a sum


class Distance(ABC):
    """A distance d between `size` categories."""

    size: int

    @abstractmethod
    def between(self, first: Ints, second: Ints) -> Floats:
        """Return d(first, second), element by element."""

    def weighted_distance_sums(self, group: Ints, category: Ints, weight: Floats) -> Floats:
        """Return for each entry Σ weight · d(its category, theirs) over the entries of its group.

        Entries are distinct, and sorted by group and then category.
        """
        sizes = np.bincount(group)
        pair_by_pair, column_by_column = self._costs(sizes)
        if pair_by_pair < column_by_column:
            return self._sums_by_pairs(group, category, weight, sizes)
        return self._sums_by_columns(category, weight, sizes)

    def sums_both_ways(self, group: Ints, category: Ints, left: Floats, right: Floats) -> tuple[Floats, Floats]:
        """Return `weighted_distance_sums` with the `right` weights, and those of the transpose with the `left`."""
        to_right = self.weighted_distance_sums(group, category, right)
        return to_right, self.transposed.weighted_distance_sums(group, category, left)

    def weighted_row_sums(self, weight: Floats) -> Floats:
        """Return Σ_l d(k, l) · weight[l] for each category k: the distance matrix times the weights."""
        return self.weighted_distance_sums(np.zeros(self.size, dtype=np.int64), np.arange(self.size), weight)

    @property
    def transposed(self) -> "Distance":
        return self

    @cached_property
    def row_mean(self) -> Floats:
        """Each category's mean distance to all categories."""
        return self.weighted_row_sums(np.ones(self.size)) / self.size

    @cached_property
    def mean(self) -> float:
        return float(self.row_mean.mean())

    @cached_property
    def mean_square(self) -> float:
        even = np.full(self.size, 1 / self.size)
        return self.expected_square(even, even)

    def expected_square(self, first: Floats, second: Floats) -> float:
        """Return the mean of d² between two independent labels with these category shares."""
        used = np.flatnonzero(first)
        return sum(float(second @ part**2 @ first[used[block]]) for block, part in self._column_blocks(used))

    @cached_property
    def distance_columns(self) -> Floats:
        """The distances that the pseudo-items' variance needs, with a row for each category.

        Up to `FEW_CATEGORIES` this is the whole q × q matrix. With more it is one column of mean distances, to save
        memory. So `shares @ distance_columns` is each category's mean distance to the shares, or the mean of those.
        """
        if self.size <= FEW_CATEGORIES:
            return self._columns(np.arange(self.size))
        return self.transposed.row_mean[:, None]

    def _costs(self, sizes: Ints) -> tuple[float, float]:
        """Return the rough nanoseconds that summing groups of these sizes takes pair by pair, and column by column."""
        n = int(sizes.sum())
        return PAIR_COST * float(sizes @ sizes), self.size * (10.0 * min(self.size, n) + n + len(sizes))

    def _columns(self, categories: Ints) -> Floats:
        """Return d(given, every category), with a column for each given category."""
        return self.between(categories[None, :], np.arange(self.size)[:, None])

    def _column_blocks(self, categories: Ints, height: int = 0) -> Iterator[tuple[slice, Floats]]:
        for block in blocks(np.full(len(categories), max(self.size, height))):
            yield block, self._columns(categories[block])

    def _sums_by_pairs(self, group: Ints, category: Ints, weight: Floats, sizes: Ints) -> Floats:
        starts = bounds_of(sizes)
        result = np.empty(len(group))
        for block in blocks(sizes[group]):
            size = sizes[group[block]]
            own = owners(size)
            other = spans(starts[group[block]], size)
            result[block] = sums(own, weight[other] * self.between(category[block][own], category[other]))
        return result

    def _sums_by_columns(self, category: Ints, weight: Floats, sizes: Ints) -> Floats:
        weights = csr_array((weight, category, bounds_of(sizes)), shape=(len(sizes), self.size))
        ordered, order = sort_with_order(category)
        bounds = run_bounds(ordered)
        group = owners(sizes)
        result = np.empty(len(category))
        for block, columns in self._column_blocks(ordered[bounds[:-1]], len(sizes)):
            runs = bounds[block.start : block.stop + 1]
            entries = order[runs[0] : runs[-1]]
            result[entries] = np.asarray(weights @ columns)[group[entries], owners(np.diff(runs))]
        return result


class Nominal(Distance):
    """0 between equal categories, otherwise 1."""

    def __init__(self, size: int) -> None:
        self.size = size

    def between(self, first: Ints, second: Ints) -> Floats:
        return np.not_equal(first, second).astype(np.float64)

    def weighted_distance_sums(self, group: Ints, category: Ints, weight: Floats) -> Floats:
        return sums(group, weight)[group] - weight

    def expected_square(self, first: Floats, second: Floats) -> float:
        return float(first @ self.weighted_row_sums(second))


class GwetChance(Nominal):
    """What takes the place of the distance in the chance term of AC1 and AC2: 1 − T/[q(q − 1)] · [k ≠ l]."""

    def __init__(self, distance: Distance) -> None:
        self.size = distance.size
        self.factor = (1 - distance.mean) * self.size / (self.size - 1)

    def between(self, first: Ints, second: Ints) -> Floats:
        return 1 - self.factor * super().between(first, second)

    def weighted_distance_sums(self, group: Ints, category: Ints, weight: Floats) -> Floats:
        return (1 - self.factor) * super().weighted_distance_sums(group, category, weight) + weight


class UniformChance(Distance):
    """The chance term of Brennan and Prediger, which is the same whatever the labels: 1 − T/q²."""

    def __init__(self, distance: Distance) -> None:
        self.size = distance.size
        self.constant = distance.mean

    def between(self, first: Ints, second: Ints) -> Floats:
        return np.full(np.broadcast_shapes(first.shape, second.shape), self.constant)

    def weighted_distance_sums(self, group: Ints, category: Ints, weight: Floats) -> Floats:
        return self.constant * sums(group, weight)[group]


class Matrix(Distance):
    """Distances given one by one. They need not be symmetric."""

    def __init__(self, matrix: Floats) -> None:
        self.size = len(matrix)
        self.matrix = matrix

    def between(self, first: Ints, second: Ints) -> Floats:
        return self.matrix[first, second]

    @cached_property
    def transposed(self) -> Distance:
        return self if np.array_equal(self.matrix, self.matrix.T) else Matrix(self.matrix.T)


class _ScoreDistance(Distance):
    def __init__(self, scores: Floats) -> None:
        self.size = len(scores)
        self.scores: Floats = (scores - scores.min()) / (np.ptp(scores) or 1)

    def _moment(self, first: Floats, second: Floats, power: int) -> float:
        """Return the mean of (x − y)^power for independent x and y, by the binomial theorem."""
        powers = np.vander(self.scores - first @ self.scores, power + 1, increasing=True)
        of_x, of_y = first @ powers, second @ powers
        return sum(comb(power, k) * (-1) ** k * float(of_x[power - k] * of_y[k]) for k in range(power + 1))


class Linear(_ScoreDistance):
    """|x − y| / range."""

    def between(self, first: Ints, second: Ints) -> Floats:
        return abs(self.scores[first] - self.scores[second])

    def weighted_distance_sums(self, group: Ints, category: Ints, weight: Floats) -> Floats:
        rank = np.argsort(np.argsort(self.scores))
        _, order = sort_with_order(keys_of(group, rank[category], self.size))
        x = self.scores[category[order]]
        weight = weight[order]
        x -= x[bounds_of(np.bincount(group))[group]]
        moment = weight * x
        result = np.empty(len(x))
        below_less_above = 2 * sums_before(group, weight) - sums(group, weight)[group]
        result[order] = x * below_less_above + sums(group, moment)[group] - 2 * sums_before(group, moment)
        return result

    def expected_square(self, first: Floats, second: Floats) -> float:
        return self._moment(first, second, 2)


def _squared_difference_sums(group: Ints, x: Floats, weight: Floats) -> Floats:
    """Return for each entry Σ weight · (its x − theirs)² over the entries of its group."""
    bounds = run_bounds(group)
    starts, sizes = bounds[:-1], np.diff(bounds)
    total = np.add.reduceat(weight, starts)
    # Measuring from a weighted member of the group keeps a group of equal values at exactly 0. No x is negative.
    x = x - np.repeat(np.maximum.reduceat(np.where(weight > 0, x, 0), starts), sizes)
    x -= np.repeat(np.add.reduceat(weight * x, starts) / np.where(total > 0, total, 1), sizes)
    x *= x
    squares: Floats = np.repeat(total, sizes) * x + np.repeat(np.add.reduceat(weight * x, starts), sizes)
    return squares


class Quadratic(_ScoreDistance):
    """(x − y)² / range²."""

    def between(self, first: Ints, second: Ints) -> Floats:
        return (self.scores[first] - self.scores[second]) ** 2

    def weighted_distance_sums(self, group: Ints, category: Ints, weight: Floats) -> Floats:
        return _squared_difference_sums(group, self.scores[category], weight)

    def expected_square(self, first: Floats, second: Floats) -> float:
        return self._moment(first, second, 4)


class Ratio(Distance):
    """[(x − y)/(x + y)]², and 0 between two zeros."""

    _STEP = 0.25  # of the trapezoid rule in log t, which is then exact to about 1e-13

    def __init__(self, scores: Floats) -> None:
        self.size = len(scores)
        self.scores: Floats = scores / (scores.max() or 1)

    def between(self, first: Ints, second: Ints) -> Floats:
        x = self.scores[first]
        y = self.scores[second]
        total = x + y
        return ((x - y) / np.where(total > 0, total, 1)) ** 2

    def weighted_distance_sums(self, group: Ints, category: Ints, weight: Floats) -> Floats:
        # 1/(x + y)² = ∫ t·exp(−tx)·exp(−ty) dt turns the sum over pairs into some 150 sums of squares.
        smallest = self.scores[self.scores > 0].min(initial=1)
        nodes = np.arange(-17, 3.7 - np.log(smallest), self._STEP)
        sizes = np.bincount(group)
        if smallest < 1e-30 or float(sizes @ sizes) < len(nodes) * len(group):
            return super().weighted_distance_sums(group, category, weight)
        x = self.scores[category]
        result = np.zeros(len(group))
        for t in np.exp(nodes):
            decay = np.exp(-np.minimum(t * self.scores, 200))[category]
            result += t * t * decay * _squared_difference_sums(group, x, weight * decay)
        return self._STEP * result

    @cached_property
    def mean_square(self) -> float:
        # Only padding reads this, and for that evenly spaced quantiles are as good as all the values.
        count = min(self.size, int(BLOCK**0.5))
        some = np.argsort(self.scores)[((np.arange(count) + 0.5) * self.size / count).astype(np.int64)]
        return float(np.mean(self.between(some[:, None], some[None, :]) ** 2))
