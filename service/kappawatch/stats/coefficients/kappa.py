"""The arithmetic that all coefficients share.

Each is 1 − Do/De: observed over expected disagreement. Its variance comes from its influence function (the delta
method). Take an item whose labels are d apart, and on average f and g away from the labels of the other side. With
c = Do/De, its influence is proportional to d − c(f + g) + Do, and the variance is the sum of the squared influences.
Fleiss, Cohen and Everitt's formula and Gwet's are both this one.
"""

from dataclasses import dataclass, replace
from typing import Generic, Protocol, Self, TypeVar

import numpy as np
from scipy.sparse import csr_array

from kappawatch.stats.arrays import Floats, Grouping, Ints, Numbers, ratio
from kappawatch.stats.caching import cached_property
from kappawatch.stats.coefficients.distances import Distance
from kappawatch.stats.estimates import Estimates, without_noise
from kappawatch.stats.items import Margins

PSEUDO_ITEMS = 4  # two that agree, spread over the diagonal, and two that disagree, spread over the other cells


def pseudo_disagreement(distance: Distance) -> float:
    """Return the summed distance of the four pseudo-items."""
    return 2 * distance.mean * distance.size / max(distance.size - 1, 1)


def unevenness(mean: Floats | float, mean_square: Floats | float, size: int) -> Floats:
    """Return mean(d²)/mean(d)² off the diagonal, given the means over all cells. It is 1 without weights.

    Pseudo-items count this many times in the variance. Where a few far misses make up most of the disagreement, a small
    sample often has none of them and looks more precise than it is.
    """
    return np.nan_to_num(ratio(mean_square * (size - 1), mean**2 * size), nan=1)


def pseudo_squares(distance: Distance, observed: Floats, c: Floats, f: Floats, g: Floats) -> Floats:
    """Return the pseudo-items' summed squared influence, Σ (d − c(f + g) + Do)².

    `f` and `g` have a row for each subject, and the columns of `Distance.distance_columns`.
    """
    x = observed[:, None] - c[:, None] * f
    y = -c[:, None] * g
    even = np.full(x.shape[1], 1 / x.shape[1])
    rows = distance.distance_columns.mean(axis=0) * even
    columns = distance.transposed.distance_columns.mean(axis=0) * even
    diagonal = (x + y) ** 2 @ even
    cells = distance.mean_square + (x**2 + y**2) @ even + 2 * ((x @ even) * (y @ even) + x @ rows + y @ columns)
    squares: Floats = 2 * diagonal + 2 * (distance.size * cells - diagonal) / max(distance.size - 1, 1)
    return squares * unevenness(distance.mean, distance.mean_square, distance.size)


def one_hot(position: Ints, size: int) -> csr_array:
    """Return a sparse matrix with one 1 in each row, at the given position: a side of `Units` with single labels."""
    return csr_array((np.ones(len(position)), position, np.arange(len(position) + 1)), shape=(len(position), size))


@dataclass(frozen=True)
class Units:
    """What many subjects are scored on. A unit is an item, or several items with the same labels.

    `left` and `right` are units × margins: the share of each category on the two sides that are compared. A unit counts
    `weight` times. That is its number of items if `repeated`, and otherwise the weight of its single item.
    """

    margins: Margins
    subject: Ints
    left: csr_array
    right: csr_array
    weight: Floats
    repeated: bool = False
    pseudo_weight: float | Floats = 1.0

    @cached_property
    def n(self) -> Ints:
        return self.total(self.weight if self.repeated else self.weight > 0).astype(np.int64)

    @cached_property
    def total_weight(self) -> Floats:
        return self.total(self.weight)

    @cached_property
    def counts(self) -> tuple[Floats, Floats]:
        """The weight of each margin on the left and on the right."""
        left: Floats = self.left.T @ self.weight
        if self.right is self.left:
            return left, left
        return left, self.right.T @ self.weight

    def total(self, values: Numbers) -> Floats:
        """Return the sum over each subject's units."""
        return self._by_subject.sums(values)

    @cached_property
    def _by_subject(self) -> Grouping:
        return Grouping(self.subject, self.margins.n_subjects)

    def variance(self, influence: Floats) -> Floats:
        """Return each subject's variance, given each unit's influence."""
        if self.repeated:
            return self.total(self.weight * influence**2)
        return self.total((self.weight * influence) ** 2)


@dataclass(frozen=True)
class Fit:
    """A coefficient for each subject, with each unit's influence on it and the variance that pseudo-items add."""

    observed: Floats
    expected: Floats
    influence: Floats
    pseudo_variance: Floats

    @property
    def value(self) -> Floats:
        return 1 - ratio(self.observed, self.expected)


class Sample(Protocol):
    """Units of any sort, as far as a standard error needs them."""

    @property
    def n(self) -> Ints: ...

    def variance(self, influence: Floats) -> Floats: ...


_Sample = TypeVar("_Sample", bound=Sample, covariant=True)


@dataclass(frozen=True)
class Fitted(Generic[_Sample]):
    """A coefficient on the data as they are, and with the pseudo-items."""

    units: _Sample
    plain: Fit
    padded: Fit

    def estimates(self, *, gwet: bool = False) -> Estimates:
        """Return the coefficient with its standard errors.

        Variances divide by n², as for Cohen's kappa. With `gwet` they divide by n(n − 1).
        """
        n = self.units.n
        variance = self.units.variance(self.plain.influence)
        padded_variance = self.units.variance(self.padded.influence) + self.padded.pseudo_variance
        if gwet:
            variance *= ratio(n, n - 1)
            padded_variance *= (n + PSEUDO_ITEMS) / (n + PSEUDO_ITEMS - 1)
        return Estimates.of(self.plain.value, variance, n, self.padded.value, padded_variance)

    def minus(self, other: "Fitted[Sample]", *, paired: bool) -> Estimates:
        """Return the difference of two coefficients: on the same units if `paired`, otherwise on independent ones."""

        def variance(mine: Fit, theirs: Fit) -> Floats:
            if paired:
                real = self.units.variance(mine.influence - theirs.influence)
            else:
                real = self.units.variance(mine.influence) + other.units.variance(theirs.influence)
            return real + mine.pseudo_variance + theirs.pseudo_variance

        return Estimates.of(
            self.plain.value - other.plain.value,
            variance(self.plain, other.plain),
            self.units.n,
            self.padded.value - other.padded.value,
            variance(self.padded, other.padded),
            ceiling=np.inf,
        )


class Kappa(Fitted[Units]):
    """A coefficient of categories."""

    @classmethod
    def fit(
        cls,
        units: Units,
        disagreement: Floats,
        distance: Distance,
        *,
        chance: Distance | None = None,
        pooled: bool = False,
    ) -> Self:
        """Fit the coefficient of every subject, given each unit's disagreement.

        Expected disagreement uses each side's own category shares (Cohen), or with `pooled` their mean (Fleiss).
        `chance` replaces the distance in it, as for Gwet's AC. f, g and c are those of the module's docstring.
        """
        chance = chance or distance
        margins = units.margins
        left_counts, right_counts = units.counts
        symmetric = pooled or left_counts is right_counts
        if symmetric:
            left_counts = right_counts = (left_counts + right_counts) / 2
            f = g = margins.weighted_distance_sums(chance, right_counts)
        else:
            f, g = margins.sums_both_ways(chance, left_counts, right_counts)

        def influence_function(
            total: Floats, observed: Floats, expected: Floats, f: Floats, g: Floats
        ) -> tuple[Floats, Floats]:
            """Return each unit's influence, and the factor 1/(De · total) that it has been scaled by."""
            # Everything that depends only on the subject is folded into the margins, which are far fewer than units.
            c = ratio(observed, expected)
            scale = ratio(1, expected * total)
            slope = (c * scale / total)[margins.subject]
            offset = (observed * scale / 2)[margins.subject]
            by_chance = slope * f - offset
            influence = units.left @ by_chance
            if not symmetric:
                influence += units.right @ (slope * g - offset)
            elif units.left is units.right:
                influence *= 2
            else:
                influence += units.right @ by_chance
            unit_scale = scale if len(scale) == 1 else scale[units.subject]
            influence -= disagreement * unit_scale
            return influence, scale

        total = np.where(units.total_weight > 0, units.total_weight, np.nan)
        observed_sum = units.total(units.weight * disagreement)
        expected_sum = margins.total(left_counts * f)
        observed = observed_sum / total
        expected = expected_sum / total**2
        influence, _ = influence_function(total, observed, expected, f, g)
        plain = Fit(observed, expected, influence, np.zeros(len(total)))

        # The same again, with the pseudo-items added.
        extra = np.broadcast_to(PSEUDO_ITEMS * units.pseudo_weight, total.shape)
        total = total + extra
        row_means = chance.row_mean[margins.category]
        column_means = chance.transposed.row_mean[margins.category]
        real_to_pseudo = margins.total(left_counts * row_means + right_counts * column_means)
        expected = (expected_sum + extra * real_to_pseudo + extra**2 * chance.mean) / total**2
        observed = (observed_sum + units.pseudo_weight * pseudo_disagreement(distance)) / total
        f = f + extra[margins.subject] * row_means
        g = f if symmetric else g + extra[margins.subject] * column_means
        influence, scale = influence_function(total, observed, expected, f, g)

        def mean_distances(counts: Floats, columns: Floats) -> Floats:
            """Return each subject's mean distance to every column, over its real and pseudo-labels."""
            summed = margins.matrix(counts) @ columns + extra[:, None] * columns.mean(axis=0)
            means: Floats = summed / total[:, None]
            return means

        pseudo_f = mean_distances(right_counts, chance.distance_columns)
        pseudo_g = pseudo_f if symmetric else mean_distances(left_counts, chance.transposed.distance_columns)
        squares = pseudo_squares(distance, observed, ratio(observed, expected), pseudo_f, pseudo_g)
        padded = Fit(observed, expected, influence, squares * (units.pseudo_weight * scale) ** 2)
        return cls(units, plain, padded)

    def alpha(self, n_labels: Numbers) -> Estimates:
        """Return Krippendorff's alpha: a pooled fit whose chance pairs are drawn without replacement."""
        estimates = self.estimates(gwet=True)
        value = 1 - (1 - self.plain.value) * ratio(n_labels - 1, n_labels)
        padded = 1 - (1 - estimates.padded_value) * (1 - ratio(estimates.n, n_labels * (estimates.n + PSEUDO_ITEMS)))
        return replace(estimates, value=without_noise(value), padded_value=padded)
