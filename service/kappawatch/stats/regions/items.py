"""Item by item: how much the raters' regions differ, and whose answers match wholly."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from kappawatch.stats import disagreement
from kappawatch.stats.arrays import Floats, ratio
from kappawatch.stats.disagreement import ItemDisagreement
from kappawatch.stats.estimates import without_noise
from kappawatch.stats.ratings import Ratings
from kappawatch.stats.regions.ratings import RegionRatings
from kappawatch.stats.regions.scores import item_totals


def alike_answers(ratings: RegionRatings) -> Ratings:
    """Return the same labels, with one answer standing for all on an item that match wholly or through each other."""
    n = len(ratings)
    alike = ratings.distances[0] == 0
    ends = ratings.pairs.first[alike], ratings.pairs.second[alike]
    n_groups, group = connected_components(csr_array((np.ones(len(ends[0])), ends), shape=(n, n)), directed=False)
    rank = ratings.regions.rank[ratings.answer]
    first_rank = np.full(n_groups, ratings.regions.n_answers, dtype=rank.dtype)
    np.minimum.at(first_rank, group, rank)
    answer = np.zeros(n_groups, dtype=np.int64)
    leads = rank == first_rank[group]
    answer[group[leads]] = ratings.answer[leads]
    plain = ratings.ratings
    return Ratings(plain.item, plain.rater, answer[group], plain.n_raters, plain.n_categories)


def item_disagreement(ratings: RegionRatings) -> ItemDisagreement:
    """Return every item's disagreement, which is 1 − its F1 and 0 where nobody marks anything.

    Its majority is the number of an answer from the largest group that matches wholly.
    """
    found = disagreement.item_disagreement(alike_answers(ratings))
    share = np.full(len(found), np.nan)
    share[found.n_labels > 1] = share_unmatched(ratings)
    return replace(found, disagreement=share)


def share_unmatched(ratings: RegionRatings) -> Floats:
    """Return the disagreement of each pairable item."""
    size, (unmatched, _) = item_totals(ratings)
    return without_noise(np.nan_to_num(ratio(unmatched, size)))
