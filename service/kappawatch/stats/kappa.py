"""The arithmetic that all coefficients share.

Each is 1 − Do/De: observed over expected disagreement. With c = Do/De, an item whose labels are d apart, and on average
f and g away from the labels of the other side, moves the coefficient in proportion to d − c(f + g) + Do. The variance
is the sum of these squares. Fleiss, Cohen and Everitt's formula and Gwet's are both this one.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from kappawatch.stats.arrays import Floats, Ints, Numbers, ratio, sums
from kappawatch.stats.caching import cached_property
from kappawatch.stats.distances import Distance
from kappawatch.stats.estimates import Estimates, tidy
from kappawatch.stats.items import Margins

PSEUDO_ITEMS = 4  # two that agree, spread over the diagonal, and two that disagree, spread over the other cells


def pseudo_disagreement(distance: Distance) -> float:
    """The summed distance of the four pseudo-items."""
    return 2 * distance.mean * distance.size / max(distance.size - 1, 1)


def unevenness(mean: Floats | float, mean_square: Floats | float, size: int) -> Floats:
    """mean(d²)/mean(d)² over the cells off the diagonal, from the means over all cells. It is 1 without weights.

    Pseudo-items count this many times in the variance. Where a few far misses make up most of the disagreement, a small
    sample often has none of them and looks more precise than it is.
    """
    return np.nan_to_num(ratio(mean_square * (size - 1), mean**2 * size), nan=1)


def pseudo_squares(distance: Distance, observed: Floats, c: Floats, f: Floats, g: Floats) -> Floats:
    """Σ (d − c(f + g) + Do)² over the pseudo-items. `f` and `g` have a row per subject, laid out as by `probe`."""
    x, y = observed[:, None] - c[:, None] * f, -c[:, None] * g
    even = np.full(x.shape[1], 1 / x.shape[1])
    rows, columns = distance.probe.mean(axis=0) * even, distance.transposed.probe.mean(axis=0) * even
    diagonal = (x + y) ** 2 @ even
    cells = distance.mean_square + (x**2 + y**2) @ even + 2 * ((x @ even) * (y @ even) + x @ rows + y @ columns)
    squares: Floats = 2 * diagonal + 2 * (distance.size * cells - diagonal) / max(distance.size - 1, 1)
    return squares * unevenness(distance.mean, distance.mean_square, distance.size)


def one_hot(position: Ints, size: int) -> csr_array:
    """A side of `Units` that has one label in each unit."""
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
        return left, left if self.right is self.left else self.right.T @ self.weight

    def total(self, values: Numbers) -> Floats:
        """The sum over each subject's units."""
        if self.margins.n_subjects == 1:
            return np.array([values.sum()], dtype=np.float64)
        return sums(self.subject, values, self.margins.n_subjects)

    def squares(self, influence: Floats) -> Floats:
        """The variance that follows from each unit's influence."""
        return self.total(self.weight * influence**2 if self.repeated else (self.weight * influence) ** 2)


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


@dataclass(frozen=True)
class Kappa:
    """A coefficient on the data as they are, and with the pseudo-items."""

    units: Units
    plain: Fit
    padded: Fit

    @classmethod
    def fit(
        cls, units: Units, apart: Floats, distance: Distance, *, chance: Distance | None = None, pooled: bool = False
    ) -> Self:
        """`apart` is each unit's disagreement. Chance uses each side's shares (Cohen), or `pooled` ones (Fleiss)."""
        chance = chance or distance
        margins, (a, b) = units.margins, units.counts
        symmetric = pooled or a is b
        if symmetric:
            a = b = (a + b) / 2
        f = margins.toward(chance, b)
        g = f if symmetric else margins.toward(chance.transposed, a)
        disagreement = units.total(units.weight * apart)

        def solve(total: Floats, observed: Floats, expected: Floats, f: Floats, g: Floats) -> tuple[Floats, Floats]:
            # Everything that depends only on the subject is folded into the margins, which are far fewer than units.
            c, scale = ratio(observed, expected), ratio(1, expected * total)
            slope, offset = (c * scale / total)[margins.subject], (observed * scale / 2)[margins.subject]
            influence = units.left @ (slope * f - offset)
            influence += influence if symmetric and units.left is units.right else units.right @ (slope * g - offset)
            influence -= apart * (scale if len(scale) == 1 else scale[units.subject])
            return influence, scale

        total = np.where(units.total_weight > 0, units.total_weight, np.nan)
        expected = margins.total(a * f)
        moments = disagreement / total, expected / total**2
        plain = Fit(*moments, solve(total, *moments, f, g)[0], np.zeros(len(total)))

        extra = np.broadcast_to(PSEUDO_ITEMS * units.pseudo_weight, total.shape)
        total = total + extra
        rows, columns = chance.row_mean[margins.category], chance.transposed.row_mean[margins.category]
        expected = (expected + extra * margins.total(a * rows + b * columns) + extra**2 * chance.mean) / total**2
        observed = (disagreement + units.pseudo_weight * pseudo_disagreement(distance)) / total
        f, g = f + extra[margins.subject] * rows, g + extra[margins.subject] * columns
        influence, scale = solve(total, observed, expected, f, g)

        def probed(counts: Floats, probe: Floats) -> Floats:
            padded: Floats = (margins.matrix(counts) @ probe + extra[:, None] * probe.mean(axis=0)) / total[:, None]
            return padded

        f = probed(b, chance.probe)
        g = f if symmetric else probed(a, chance.transposed.probe)
        squares = pseudo_squares(distance, observed, ratio(observed, expected), f, g)
        return cls(units, plain, Fit(observed, expected, influence, squares * (units.pseudo_weight * scale) ** 2))

    def estimates(self, *, gwet: bool = False) -> Estimates:
        """Variances divide by n², as for Cohen's kappa, or with `gwet` by n(n − 1)."""
        n = self.units.n
        variance = self.units.squares(self.plain.influence)
        padded_variance = self.units.squares(self.padded.influence) + self.padded.pseudo_variance
        if gwet:
            variance *= ratio(n, n - 1)
            padded_variance *= (n + PSEUDO_ITEMS) / (n + PSEUDO_ITEMS - 1)
        return Estimates.of(self.plain.value, variance, n, self.padded.value, padded_variance)

    def alpha(self, n_labels: Numbers) -> Estimates:
        """Krippendorff's alpha: pooled chance, drawn from the labels without replacement."""
        estimates = self.estimates(gwet=True)
        value = 1 - (1 - self.plain.value) * ratio(n_labels - 1, n_labels)
        padded = 1 - (1 - estimates.padded_value) * (1 - ratio(estimates.n, n_labels * (estimates.n + PSEUDO_ITEMS)))
        return replace(estimates, value=tidy(value), padded_value=padded)

    def minus(self, other: Self, *, paired: bool) -> Estimates:
        """The difference between two coefficients: on the same units if `paired`, otherwise on independent ones."""

        def variance(mine: Fit, theirs: Fit) -> Floats:
            if paired:
                real = self.units.squares(mine.influence - theirs.influence)
            else:
                real = self.units.squares(mine.influence) + other.units.squares(theirs.influence)
            return real + mine.pseudo_variance + theirs.pseudo_variance

        return Estimates.of(
            self.plain.value - other.plain.value,
            variance(self.plain, other.plain),
            self.units.n,
            self.padded.value - other.padded.value,
            variance(self.padded, other.padded),
            ceiling=np.inf,
        )
