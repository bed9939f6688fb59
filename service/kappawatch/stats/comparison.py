"""Everything about two raters."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.special import chdtrc, ndtr

from kappawatch.stats.arrays import Floats, Ints, compact, keys_of, ratio, sums
from kappawatch.stats.coefficients.distances import Distance
from kappawatch.stats.coefficients.tables import Tables
from kappawatch.stats.errors import RatingsError
from kappawatch.stats.estimates import Estimate, float_or_none, without_noise
from kappawatch.stats.ratings import Ratings
from kappawatch.stats.scale import Scale, scale_for


@dataclass(frozen=True)
class SignificanceTest:
    """A z test (two-sided), or a chi-squared test with `df` degrees of freedom."""

    statistic: float
    p_value: float
    df: int | None = None


@dataclass(frozen=True)
class Comparison:
    """Rater a against rater b on their `overlap` shared items, with a as the truth. None or NaN is undefined.

    `confusion` is sparse, with a in the rows. `support`, `precision`, `recall` and `f1` have an entry per category, or
    per member on a multi-label scale. `accuracy` and `kappa_max` are unweighted. `z_test` tests Cohen's kappa against 0
    with `se_null`, and `chi_squared` tests the table for independence. The two indices need exactly two categories.
    `mean_difference` (b minus a) and `spearman` need an ordered scale.
    """

    overlap: int
    observed_agreement: float | None
    expected_agreement: float | None
    cohen_kappa: Estimate
    fleiss_kappa: Estimate
    krippendorff_alpha: Estimate
    gwet_ac1: Estimate
    confusion: coo_array
    accuracy: float | None
    support: Ints
    precision: Floats
    recall: Floats
    f1: Floats
    kappa_max: float | None
    se_null: float | None
    z_test: SignificanceTest | None
    chi_squared: SignificanceTest | None
    prevalence_index: float | None
    bias_index: float | None
    mean_difference: float | None
    spearman: float | None


def compare(ratings: Ratings, a: int, b: int, scale: Scale | None = None) -> Comparison:
    """Return the confusion matrix, coefficients and tests for the raters with codes `a` and `b`.

    >>> found = compare(Ratings.from_table([[80, 10], [5, 5]]), 0, 1)
    >>> found.accuracy, found.recall.round(2), found.prevalence_index
    (0.85, array([0.89, 0.5 ]), 0.75)
    """
    scale = scale_for(ratings, scale)
    q = scale.n_categories
    row, column, count = _cells(ratings, a, b)
    tables = Tables(1, q, np.zeros(len(row), dtype=np.int64), row, column, count)
    pair = tables.agreement(np.array([a]), np.array([b]), scale, directed=True)
    kappa = pair.cohen_kappa[0]
    n = int(count.sum())
    rows = sums(row, count, q)
    columns = sums(column, count, q)
    diagonal = sums(row, np.where(row == column, count, 0), q)

    truth, chosen, both = rows, columns, diagonal
    if (members := scale.members) is not None and q:
        truth = rows @ members
        chosen = columns @ members
        both = count @ members[row].multiply(members[column])
    categorical = n > 0 and members is None and not scale.continuous
    two_by_two = categorical and q == 2
    se_null = z_test = None
    if kappa.value is not None:
        se_null = _se_null(scale.directed_distance, rows / n, columns / n, n)
        if se_null:
            z = kappa.value / se_null
            z_test = SignificanceTest(z, float(2 * ndtr(-abs(z))))
    chance = float(rows @ columns)
    scores = scale.scores
    return Comparison(
        overlap=n,
        observed_agreement=float_or_none(pair.observed_agreement[0]),
        expected_agreement=float_or_none(pair.expected_agreement[0]),
        cohen_kappa=kappa,
        fleiss_kappa=pair.fleiss_kappa[0],
        krippendorff_alpha=pair.krippendorff_alpha[0],
        gwet_ac1=pair.gwet_ac1[0],
        confusion=coo_array((count.astype(np.int64), (row, column)), shape=(q, q)),
        accuracy=_quotient(diagonal.sum(), n),
        support=truth.astype(np.int64),
        precision=ratio(both, chosen),
        recall=ratio(both, truth),
        f1=ratio(2 * both, truth + chosen),
        kappa_max=_quotient(n * np.minimum(rows, columns).sum() - chance, n * n - chance) if categorical else None,
        se_null=se_null,
        z_test=z_test,
        chi_squared=_chi_squared(row, column, count, rows, columns) if categorical else None,
        prevalence_index=_quotient(diagonal[0] - diagonal[1], n) if two_by_two else None,
        bias_index=_quotient(rows[0] - columns[0], n) if two_by_two else None,
        mean_difference=None if scores is None else _quotient(np.sum(count * (scores[column] - scores[row])), n),
        spearman=_spearman(row, column, count, rows, columns, scale) if scale.ordered else None,
    )


def _cells(ratings: Ratings, a: int, b: int) -> tuple[Ints, Ints, Floats]:
    """Return the row, column and count of each non-empty cell of the two raters' confusion matrix."""
    if a == b or not (0 <= a < ratings.n_raters and 0 <= b < ratings.n_raters):
        raise RatingsError(f"a comparison needs two different rater codes from 0 to {ratings.n_raters - 1}")
    first = np.flatnonzero(ratings.rater == a)
    second = np.flatnonzero(ratings.rater == b)
    _, left, right = np.intersect1d(ratings.item[first], ratings.item[second], assume_unique=True, return_indices=True)
    q = max(ratings.n_categories, 1)
    cells, position = compact(keys_of(ratings.category[first[left]], ratings.category[second[right]], q))
    return cells // q, cells % q, np.bincount(position).astype(np.float64)


def _quotient(top: float, bottom: float) -> float | None:
    return float(top / bottom) if bottom else None


def _se_null(distance: Distance, rows: Floats, columns: Floats, n: int) -> float:
    """Return Fleiss, Cohen and Everitt's standard error of kappa if the raters are independent."""
    f = distance.weighted_row_sums(columns)
    g = distance.transposed.weighted_row_sums(rows)
    expected = float(rows @ f)
    squares = distance.expected_square(rows, columns)
    variance = squares - float(rows @ f**2) - float(columns @ g**2) + expected**2
    return math.sqrt(variance / n) / expected if variance > 1e-12 * squares else 0.0


def _chi_squared(row: Ints, column: Ints, count: Floats, rows: Floats, columns: Floats) -> SignificanceTest | None:
    """Return Pearson's test of independence, or None if a rater used only one category."""
    df = int((np.count_nonzero(rows) - 1) * (np.count_nonzero(columns) - 1))
    statistic = max(float(count.sum() * (np.sum(count**2 / (rows[row] * columns[column])) - 1)), 0.0)
    return SignificanceTest(statistic, float(chdtrc(df, statistic)), df) if df else None


def _spearman(row: Ints, column: Ints, count: Floats, rows: Floats, columns: Floats, scale: Scale) -> float | None:
    """Return Spearman's rank correlation, with mid-ranks for ties, or None if a rater's labels do not vary."""
    order = np.arange(len(rows)) if scale.kind == "ordinal" or scale.scores is None else np.argsort(scale.scores)
    x, y = np.empty((2, len(rows)))
    x[order], y[order] = (np.cumsum(side[order]) - (side[order] + side.sum()) / 2 for side in (rows, columns))
    correlation = ratio(count @ (x[row] * y[column]), np.sqrt((rows @ x**2) * (columns @ y**2)))
    return float_or_none(float(without_noise(correlation)))
