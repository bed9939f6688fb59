"""What the project's alpha would be without each rater."""

import numpy as np

from kappawatch.stats.arrays import Floats, ratio, sums
from kappawatch.stats.coefficients.distances import Distance, Quadratic
from kappawatch.stats.estimates import without_noise
from kappawatch.stats.items import Margins
from kappawatch.stats.raters.rater_vs_others import raters_vs_rest
from kappawatch.stats.ratings import Ratings
from kappawatch.stats.scale import Scale, scale_for

_MOST_RANKED = 256


def alpha_without(ratings: Ratings, scale: Scale | None = None) -> Floats:
    """Return for each rater Krippendorff's alpha on everyone else's labels, or NaN where that is undefined.

    Exact, except that an ordinal scale with more than 256 values keeps the ranks of the whole project.

    >>> alpha_without(Ratings.from_matrix([[0, 0, 1], [1, 1, 1], [0, 0, 0], [1, 1, 0]]))
    array([0.125, 0.125, 1.   ])
    """
    scale = scale_for(ratings, scale)
    items = ratings.by_item()
    if not items.n:
        return np.full(ratings.n_raters, np.nan)
    margins, removed = _removed_with_each(ratings)
    if scale.alpha_distance is None and items.n_categories <= _MOST_RANKED:
        observed, expected = _with_own_ranks(ratings, margins, removed)
    else:
        distance = scale.alpha_distance or Quadratic(np.cumsum(items.totals) - items.totals / 2)
        observed, expected = _with_one_distance(ratings, margins, removed, distance)
    categories_left = np.count_nonzero(items.totals) - margins.total(np.floor(removed / items.totals[margins.category]))
    n_labels = len(items.label) - margins.total(removed)
    return without_noise(1 - ratio((n_labels - 1) * observed, np.where(categories_left > 1, expected, 0)))


def _removed_with_each(ratings: Ratings) -> tuple[Margins, Floats]:
    """Return each rater's categories, and how many labels of each go with them: theirs, and those left alone."""
    items = ratings.by_item()
    rater, category = ratings.rater[items.label], ratings.category[items.label]
    first = items.label_bounds[:-1][items.size == 2]
    leaving = (rater, category), (rater[first], category[first + 1]), (rater[first + 1], category[first])
    margins = Margins(ratings.n_raters, items.n_categories, *leaving)
    counts = [np.bincount(position, minlength=margins.size) for position in margins.positions]
    margins.positions.clear()
    return margins, np.sum(counts, axis=0).astype(np.float64)


def _with_one_distance(
    ratings: Ratings, margins: Margins, removed: Floats, distance: Distance
) -> tuple[Floats, Floats]:
    """Return the observed and expected disagreement without each rater: Σ o_kl d_kl and Σ n_k n_l d_kl."""
    items = ratings.by_item()
    whole = items.pair_distances(distance)
    before = whole / (items.size - 1)
    weight = np.where(items.size > 2, 1 / np.maximum(items.size - 2, 1), 0)
    item = items.cell_item
    change = (whole[item] - 2 * items.cell_distances(distance)) * weight[item] - before[item]
    observed = before.sum() + sums(ratings.rater[items.label], np.repeat(change, items.cell_count), ratings.n_raters)
    to_all = distance.weighted_row_sums(items.totals)
    lost = margins.total(removed * (2 * to_all[margins.category] - margins.weighted_distance_sums(distance, removed)))
    return observed, items.totals @ to_all - lost


def _with_own_ranks(ratings: Ratings, margins: Margins, removed: Floats) -> tuple[Floats, Floats]:
    """Return the sums of `_with_one_distance` on an ordinal scale, where each rater's leaving shifts the ranks."""
    items = ratings.by_item()
    counts = items.matrix(items.cell_count.astype(np.float64))
    coincidences = (counts.T @ items.matrix(items.cell_count / (items.size - 1)[items.cell_item])).toarray()
    removed_by_rater = margins.matrix(removed)
    observed = []
    expected = []
    for versus in raters_vs_rest(ratings):
        remaining = items.totals - removed_by_rater[versus.first : versus.first + versus.n_subjects].toarray()
        total = remaining.sum(axis=1)
        ranks = np.cumsum(remaining, axis=1) - remaining / 2 - total[:, None] / 2
        every_item = 2 * (ranks**2 @ coincidences.sum(axis=1) - np.sum(ranks @ coincidences * ranks, axis=1))
        others = ranks[versus.subject[versus.unit], versus.other]
        n = versus.n_others
        mean = versus.mean(others)
        variance = versus.mean((others - mean[versus.unit]) ** 2)
        lost = 2 * (ranks[versus.subject, versus.category] - mean) ** 2 - 2 * variance / np.maximum(n - 1, 1)
        observed.append(every_item - sums(versus.subject, lost, versus.n_subjects))
        expected.append(2 * total * np.sum(remaining * ranks**2, axis=1))
    return np.concatenate(observed), np.concatenate(expected)
