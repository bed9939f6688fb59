"""What the project's alpha would be without each rater."""

import numpy as np

from kappawatch.stats.arrays import Floats, ratio, sums
from kappawatch.stats.distances import Distance, Quadratic
from kappawatch.stats.estimates import tidy
from kappawatch.stats.items import Margins
from kappawatch.stats.rater_vs_others import facing_rest
from kappawatch.stats.ratings import Ratings
from kappawatch.stats.scale import Scale, scale_for

_MOST_RANKED = 256


def alpha_without(ratings: Ratings, scale: Scale | None = None) -> Floats:
    """For each rater, alpha on everyone else's labels; NaN where that is undefined.

    Exact, except that an ordinal scale with more than 256 values keeps the ranks of the whole project.

    >>> alpha_without(Ratings.from_matrix([[0, 0, 1], [1, 1, 1], [0, 0, 0], [1, 1, 0]]))
    array([0.125, 0.125, 1.   ])
    """
    scale, items = scale_for(ratings, scale), ratings.by_item()
    if not items.n:
        return np.full(ratings.n_raters, np.nan)
    rater, category = ratings.rater[items.label], ratings.category[items.label]
    # With a rater go their labels, and the labels that they leave alone on an item.
    first = items.label_bounds[:-1][items.size == 2]
    gone = (rater, category), (rater[first], category[first + 1]), (rater[first + 1], category[first])
    margins = Margins(ratings.n_raters, items.n_categories, *gone)
    removed = np.sum([np.bincount(position, minlength=margins.size) for position in margins.positions], axis=0) * 1.0
    margins.positions.clear()

    if scale.alpha_distance is None and items.n_categories <= _MOST_RANKED:
        observed, expected = _with_own_ranks(ratings, margins, removed)
    else:
        distance = scale.alpha_distance or Quadratic(np.cumsum(items.totals) - items.totals / 2)
        observed, expected = _with_one_distance(ratings, margins, removed, distance)
    categories_left = np.count_nonzero(items.totals) - margins.total(np.floor(removed / items.totals[margins.category]))
    n_labels = len(rater) - margins.total(removed)
    return tidy(1 - ratio((n_labels - 1) * observed, np.where(categories_left > 1, expected, 0)))


def _with_one_distance(ratings: Ratings, margins: Margins, gone: Floats, distance: Distance) -> tuple[Floats, Floats]:
    """Σ o_kl d_kl and Σ n_k n_l d_kl without each rater."""
    items = ratings.by_item()
    whole = items.pair_distances(distance)
    before, weight = whole / (items.size - 1), (items.size > 2) / np.maximum(items.size - 2, 1)
    item = items.cell_item
    change = (whole[item] - 2 * items.cell_distances(distance)) * weight[item] - before[item]
    observed = before.sum() + sums(ratings.rater[items.label], np.repeat(change, items.cell_count), ratings.n_raters)
    to_all = distance.toward_all(items.totals)
    lost = margins.total(gone * (2 * to_all[margins.category] - margins.toward(distance, gone)))
    return observed, items.totals @ to_all - lost


def _with_own_ranks(ratings: Ratings, margins: Margins, gone: Floats) -> tuple[Floats, Floats]:
    """The same two sums on an ordinal scale, where each rater's leaving shifts the ranks."""
    items = ratings.by_item()
    counts = items.matrix(items.cell_count.astype(np.float64))
    coincidences = (counts.T @ items.matrix(items.cell_count / (items.size - 1)[items.cell_item])).toarray()
    gone_by_rater, observed, expected = margins.matrix(gone), [], []
    for facing in facing_rest(ratings):
        left = items.totals - gone_by_rater[facing.first : facing.first + facing.n_subjects].toarray()
        total = left.sum(axis=1)
        ranks = np.cumsum(left, axis=1) - left / 2 - total[:, None] / 2
        every_item = 2 * (ranks**2 @ coincidences.sum(axis=1) - np.sum(ranks @ coincidences * ranks, axis=1))
        others, n = ranks[facing.subject[facing.unit], facing.other], facing.n_others
        mean = facing.mean(others)
        variance = facing.mean((others - mean[facing.unit]) ** 2)
        lost = 2 * (ranks[facing.subject, facing.category] - mean) ** 2 - 2 * variance / np.maximum(n - 1, 1)
        observed.append(every_item - sums(facing.subject, lost, facing.n_subjects))
        expected.append(2 * total * np.sum(left * ranks**2, axis=1))
    return np.concatenate(observed), np.concatenate(expected)
