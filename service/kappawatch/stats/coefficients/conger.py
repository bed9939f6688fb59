"""Cohen's kappa for more than two raters."""

import numpy as np

from kappawatch.stats.arrays import Floats, Ints, compact, keys_of, ratio, sums
from kappawatch.stats.coefficients.distances import Distance
from kappawatch.stats.coefficients.kappa import PSEUDO_ITEMS, Units, pseudo_disagreement, pseudo_squares
from kappawatch.stats.estimates import Estimates
from kappawatch.stats.items import Items, Margins


def conger_kappa(units: Units, items: Items, rater: Ints, category: Ints, distance: Distance) -> Estimates:
    """Return Conger's (1980) kappa, with raters weighted by their labels.

    Chance pairs a label with all labels of the other raters.

    `units` are the items, weighted by their labels. `rater` and `category` follow the labels of `items`, and no rater
    code occurs in two subjects.
    """
    pooled = units.margins
    q = items.n_categories
    n_subjects = units.margins.n_subjects
    margins = Margins(int(rater.max(initial=0)) + 1, q, (rater, category))
    (position,) = margins.positions
    subject = np.zeros(margins.size, dtype=np.int64)
    if n_subjects > 1:
        subject[position] = np.repeat(units.subject, items.size)
    # Both list every (subject, category) that occurs, in the same order.
    in_pool = compact(keys_of(subject, margins.category, q))[1]

    counts = np.bincount(position).astype(np.float64)
    n_labels = units.total_weight
    others = n_labels[subject] - margins.total(counts)[margins.subject]
    pairing = others / sums(subject, counts * others, n_subjects)[subject]  # each label's share of all chance pairs
    to_others = pooled.weighted_distance_sums(distance, sums(in_pool, counts))[
        in_pool
    ] - margins.weighted_distance_sums(distance, counts)
    chance = np.maximum(to_others, 0) / others
    chance_shares = pooled.matrix(sums(in_pool, counts * pairing))
    disagreement = items.disagreement(distance)

    def kappa_and_variance(*, padded: bool) -> tuple[Floats, Floats]:
        # The pseudo-labels are shared among the raters in proportion to their labels.
        pseudo = units.pseudo_weight if padded else 0.0
        total = n_labels + PSEUDO_ITEMS * pseudo
        real_share = ratio(n_labels, total)
        observed = ratio(units.total(units.weight * disagreement) + pseudo * pseudo_disagreement(distance), total)
        f = real_share[subject] * chance + (1 - real_share[subject]) * distance.row_mean[margins.category]
        to_pseudo = real_share * (chance_shares @ distance.row_mean) + (1 - real_share) * distance.mean
        expected = real_share * sums(subject, counts * pairing * f, n_subjects) + (1 - real_share) * to_pseudo
        c = ratio(observed, expected)
        by_label = (2 * (c * n_labels)[subject] * pairing * (f - expected[subject]))[position]
        chance_influence = np.add.reduceat(by_label, items.label_bounds[:-1])
        influence = items.size * (disagreement - observed[units.subject]) - chance_influence
        columns = distance.distance_columns
        pseudo_f = real_share[:, None] * (chance_shares @ columns) + (1 - real_share[:, None]) * columns.mean(axis=0)
        squares = units.total(influence**2) + pseudo**2 * pseudo_squares(distance, observed, c, pseudo_f, pseudo_f)
        n = units.n + PSEUDO_ITEMS if padded else units.n
        return 1 - c, ratio(squares * n, (n - 1) * (expected * total) ** 2)

    return Estimates.of(*kappa_and_variance(padded=False), units.n, *kappa_and_variance(padded=True))
