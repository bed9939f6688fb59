"""Ordinal alpha, whose distance is the squared difference of mid-ranks and so differs from subject to subject."""

import numpy as np

from kappawatch.stats.arrays import Floats, ratio, sums_before
from kappawatch.stats.coefficients.distances import FEW_CATEGORIES
from kappawatch.stats.coefficients.kappa import PSEUDO_ITEMS, Fit, Kappa, Units, unevenness


def fit_by_ranks(units: Units, n_labels: Floats | float) -> Kappa:
    """Return the pooled fit of ordinal alpha, for units that have `n_labels` labels each.

    The textbook variance holds the ranks fixed. The padded one also allows for their being estimated, without which
    the interval is too short on skewed scales.
    """
    return Kappa(units, _fit(units, n_labels, padded=False), _fit(units, n_labels, padded=True))


def _fit(units: Units, n_labels: Floats | float, *, padded: bool) -> Fit:
    margins = units.margins
    subject = units.margins.subject
    q = margins.n_categories
    counts = (units.counts[0] + units.counts[1]) / 2
    pseudo = np.broadcast_to(units.pseudo_weight if padded else 0.0, margins.n_subjects)
    total = units.total_weight + PSEUDO_ITEMS * pseudo
    step = PSEUDO_ITEMS * pseudo / q
    per_total = ratio(1, total)

    # Mid-ranks as shares of the labels, centred. With many categories, evenly spaced anchors hold the pseudo-items.
    below = sums_before(subject, counts) + counts / 2
    x = (below + step[subject] * (margins.category + 0.5)) * per_total[subject] - 0.5
    points = min(q, FEW_CATEGORIES) if padded else 1
    anchors = ((np.arange(points) + 0.5) * q / points).astype(np.int64)
    below = margins.matrix(counts) @ ((np.sign(anchors - np.arange(q)[:, None]) + 1) / 2)
    at_anchors = (below + step[:, None] * (anchors + 0.5)) * per_total[:, None] - 0.5
    m1, m2, m3, m4 = (np.mean(at_anchors**power, axis=1) for power in (1, 2, 3, 4))
    off_diagonal = 2 / max(points - 1, 1)

    def mean(values: Floats) -> Floats:
        both: Floats = (units.left @ values + units.right @ values) / 2
        return both

    centre = mean(x)
    square = mean(x * x)
    to_pairs = 2 * n_labels / (n_labels - 1)
    disagreement = to_pairs * (square - centre**2)
    pseudo_disagreement = pseudo * off_diagonal * points * 2 * (m2 - m1**2)
    observed = (units.total(units.weight * disagreement) + pseudo_disagreement) * per_total
    expected = 2 * (margins.total(counts * x * x) + PSEUDO_ITEMS * pseudo * m2) * per_total
    min_categories = 1 if padded else 2  # the pseudo-items vary by themselves
    expected[margins.total(counts > 0) < min_categories] = 0  # rounding must not pass for variation
    c = ratio(observed, expected)
    scale = ratio(per_total, expected)
    influence = 2 * c[units.subject] * square - disagreement
    if padded:
        # The slope of Do − c·De in each rank. A label raises the ranks of all higher categories, and half its own.
        weight = units.weight * to_pairs
        slope = x * (units.left.T @ weight + units.right.T @ weight) - 4 * c[subject] * counts * x
        slope -= units.left.T @ (weight * centre) + units.right.T @ (weight * centre)
        slope = np.nan_to_num(slope * per_total[subject])
        rank_influence = sums_before(subject, slope) + slope / 2
        mean_rank_influence = ratio(margins.total(counts * rank_influence), units.total_weight)
        influence += mean(rank_influence - mean_rank_influence[subject])
    diagonal = 4 * c**2 * m4
    cells = 2 * (1 - c) ** 2 * (m4 + m2**2) - 8 * (1 - c) * m3 * m1 + 4 * m2**2
    squares = 2 * diagonal + off_diagonal * (points * cells - diagonal)
    squares *= unevenness(2 * (m2 - m1**2), 2 * m4 - 8 * m3 * m1 + 6 * m2**2, points)
    return Fit(observed, expected, influence * scale[units.subject], squares * (pseudo * scale) ** 2)
