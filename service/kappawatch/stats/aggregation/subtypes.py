"""EBCC (Li, Rubinstein and Cohn 2019): each category has subtypes, and each rater a confusion matrix for each.

Subtypes let raters err together, as on hard items, which Dawid and Skene's model takes for independent evidence. The
fit is mean-field variational inference. It is not told the known items: they would become a subtype of their own.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma

from kappawatch.stats.aggregation.votes import Candidates
from kappawatch.stats.arrays import Floats, Ints, Numbers

STEPS = 30
MOST_CELLS = 500_000  # with more, most rest on one label, and the model costs much memory for no gain
_SUBTYPES = 10
_SUBTYPE_PRIOR = 0.1 / _SUBTYPES
_HIT_PRIOR, _MISS_PRIOR = 4.0, 1.0  # Dirichlet parameters of a row of a confusion matrix
_LEAST_ODDS = 0.4  # of a hit in that prior, however many categories there are
_LOWEST_EXPONENT = -40.0  # smaller weights change nothing, and subnormal numbers are slow


class SubtypeCounts(NamedTuple):
    """All that a fit has learnt: the expected counts of each cell and each true category, by subtype."""

    cell_keys: Ints
    cells: Numbers
    categories: Numbers


class Subtypes:
    def __init__(self, candidates: Candidates) -> None:
        self._candidates = candidates
        size = candidates.votes.n_categories
        hit_prior = max(_HIT_PRIOR, _LEAST_ODDS * _MISS_PRIOR * (size - 1))
        is_hit = candidates.cell_category == candidates.cell_answer
        self._cell_prior = np.where(is_hit, hit_prior, _MISS_PRIOR).astype(np.float32)[:, None]
        self._row_prior = hit_prior + _MISS_PRIOR * (size - 1)
        self._rows = _summing(candidates.cell_row, candidates.cell_row.max() + 1)
        self._categories = _summing(candidates.category, size)
        self._by_vote = candidates.count_categories(np.where(candidates.is_pairable, candidates.share, 0))

    def fit(self, steps: int, start: SubtypeCounts | None = None) -> tuple[Floats, SubtypeCounts]:
        """Return each candidate's probability after some steps, and the counts."""
        candidates = self._candidates
        if start is None:
            counts = self._count(candidates.share, self._first_subtypes())
        else:
            counts = start._replace(cells=candidates.carry_over(start.cell_keys, start.cells))
        for _ in range(steps):
            probability, subtypes = self._probability(counts)
            counts = self._count(probability, subtypes)
        return probability, counts

    def _first_subtypes(self) -> Numbers:
        """Return weights that tilt the subtypes from disputed items to clear ones.

        The paper starts at random. This start depends on neither a seed nor the order or names of anything.
        """
        centres = (np.arange(_SUBTYPES, dtype=np.float32) + 0.5) / _SUBTYPES
        weights: Numbers = np.exp(-0.5 * (self._candidates.share.astype(np.float32)[:, None] - centres) ** 2)
        return weights

    def _count(self, probability: Floats, subtypes: Numbers) -> SubtypeCounts:
        """Return the counts, given each candidate's weights of the subtypes in any unit. They are overwritten."""
        candidates = self._candidates
        subtypes *= np.where(candidates.is_pairable, probability / _row_sums(subtypes), 0).astype(np.float32)[:, None]
        return SubtypeCounts(candidates.cell_keys, candidates.count_cells(subtypes), self._categories @ subtypes)

    def _probability(self, counts: SubtypeCounts) -> tuple[Floats, Numbers]:
        """Return each candidate's probability, and the weights of its subtypes."""
        candidates = self._candidates
        log_confusions = digamma(counts.cells + self._cell_prior)
        log_confusions -= digamma(self._rows @ counts.cells + self._row_prior)[candidates.cell_row]
        in_category = counts.categories.sum(axis=1, keepdims=True)
        log_prior = digamma(counts.categories + _SUBTYPE_PRIOR) - digamma(in_category + _SUBTYPES * _SUBTYPE_PRIOR)
        log_prior += digamma(in_category + self._by_vote[:, None] + 1)

        weights = candidates.sum_cells(log_confusions)
        weights += log_prior.take(candidates.category, axis=0)
        highest = np.asfortranarray(weights).max(axis=1)
        weights -= highest[:, None]
        np.exp(np.maximum(weights, _LOWEST_EXPONENT, out=weights), out=weights)
        probability = candidates.softmax(highest + np.log(_row_sums(weights)))
        return np.maximum(probability, np.exp(_LOWEST_EXPONENT)), weights


def _summing(group: Ints, size: int) -> csr_array:
    """Return the matrix that sums rows by their group."""
    ones = np.ones(len(group), dtype=np.float32)
    return csr_array((ones, group, np.arange(len(group) + 1)), shape=(len(group), size)).T  # type: ignore[return-value]


def _row_sums(table: Numbers) -> Numbers:
    totals: Numbers = np.einsum("ij->i", table)  # much faster than `sum` on short rows
    return totals
