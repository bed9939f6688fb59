"""Dawid and Skene's (1979) model, with each rater's confusion matrix shrunk towards the team's.

A rater with few labels gets the team's matrix, made better or worse by their own accuracy. A label is left out of the
counts by which it is weighed, or a rater's only label of some kind would vouch for itself.
"""

from typing import NamedTuple

import numpy as np

from kappawatch.stats.aggregation.votes import Candidates
from kappawatch.stats.arrays import Floats, Ints, compact, keys_of, sums

STEPS = 20
_ROW_PRIOR = 10.0  # labels' worth of the expected matrix, in each row of a rater's own
_RATER_PRIOR = 6.0  # labels' worth of the team's accuracy, in a rater's own
_OFFSET_PRIOR = 20.0  # labels' worth of the team's offsets, in a rater's own, and of near misses, in the team's
_PREVALENCE_PRIOR = 200.0  # items' worth of the shares of the votes, in the shares of the true categories
_TINY = 1e-9


class MatrixCounts(NamedTuple):
    """All that a fit has learnt: the expected counts of each cell and each true category."""

    cell_keys: Ints
    cells: Floats
    categories: Floats


class Background(NamedTuple):
    """Items that are left out of the candidates because all their votes went to category 0."""

    n_items: int
    n_votes: Floats  # by rater


class DawidSkene:
    def __init__(
        self,
        candidates: Candidates,
        *,
        is_ordered: bool = False,
        raters_differ: bool = True,
        background: Background | None = None,
    ) -> None:
        self._candidates = candidates
        self._is_ordered = is_ordered
        self._raters_differ = raters_differ
        self._size = candidates.votes.n_categories
        self._background = background or Background(0, np.zeros(candidates.votes.n_raters))
        self._is_hit = candidates.cell_category == candidates.cell_answer
        _, self._team_cell = compact(keys_of(candidates.cell_category, candidates.cell_answer, self._size))
        is_counted = candidates.for_learning(np.ones(len(candidates))) > 0
        self._n_entries = np.maximum(candidates.count_cells(is_counted), 1)
        self._n_team_items = np.maximum(sums(self._team_cell, candidates.count_items(is_counted)), 1)
        by_vote = candidates.count_categories(candidates.for_learning(candidates.share))
        by_vote[0] += self._background.n_items
        self._prevalence_prior = 1 + by_vote * min(1, _PREVALENCE_PRIOR / (by_vote.sum() + 1))

    def fit(self, steps: int, start: MatrixCounts | None = None) -> tuple[Floats, MatrixCounts]:
        """Return each candidate's probability after some steps of expectation maximisation, and the counts."""
        candidates = self._candidates
        if start is None:
            counts = self._count(candidates.share)
        else:
            counts = start._replace(cells=candidates.carry_over(start.cell_keys, start.cells))
        for _ in range(steps):
            probability = self._probability(counts)
            counts = self._count(probability)
        return probability, counts

    def _count(self, probability: Floats) -> MatrixCounts:
        candidates = self._candidates
        weight = candidates.for_learning(probability)
        cells = candidates.count_cells(weight).astype(np.float64)
        return MatrixCounts(candidates.cell_keys, cells, candidates.count_categories(weight))

    def _probability(self, counts: MatrixCounts) -> Floats:
        candidates = self._candidates
        prevalence = counts.categories + self._prevalence_prior
        prevalence[0] += self._background.n_items
        log_likelihood = candidates.sum_cells(np.log(np.maximum(self._confusions(counts.cells), _TINY)))
        return candidates.softmax(log_likelihood + np.log(prevalence)[candidates.category])

    def _confusions(self, counts: Floats) -> Floats:
        """Return for each cell the chance that its rater gives its answer when its category is true."""
        candidates = self._candidates
        own = counts / self._n_entries  # what one label adds to its cell, on average
        in_background = np.where(candidates.cell_category == 0, self._background.n_votes[candidates.cell_rater], 0)
        expected = self._by_offsets(counts, own) if self._is_ordered else self._by_accuracy(counts, own)
        if not self._raters_differ:
            return expected
        in_cell = counts - own + np.where(self._is_hit, in_background, 0)
        in_row = sums(candidates.cell_row, counts)[candidates.cell_row] - own + in_background
        confusions: Floats = (in_cell + _ROW_PRIOR * expected) / (in_row + _ROW_PRIOR)
        return confusions

    def _by_accuracy(self, counts: Floats, own: Floats) -> Floats:
        """Return the team's confusions, with the odds of a hit scaled by each rater's own."""
        candidates, size = self._candidates, self._size
        category, rater = candidates.cell_category, candidates.cell_rater
        hits = np.where(self._is_hit, counts, 0)
        team_accuracy = (hits.sum() + 2) / (counts.sum() + 3)
        category_hits = sums(category, hits, size)
        category_misses = sums(category, counts, size) - category_hits
        category_hits[0] += self._background.n_votes.sum()
        odds = (category_hits + _ROW_PRIOR * team_accuracy) / (category_misses + _ROW_PRIOR * (1 - team_accuracy))
        odds = odds[category]
        if self._raters_differ:
            own_hits = sums(rater, hits)[rater] - np.where(self._is_hit, own, 0)
            own_misses = sums(rater, counts - hits)[rater] - np.where(self._is_hit, 0, own)
            own_odds = (own_hits + _RATER_PRIOR * team_accuracy) / (own_misses + _RATER_PRIOR * (1 - team_accuracy))
            odds *= own_odds * (1 - team_accuracy) / team_accuracy
        in_team_cell = sums(self._team_cell, counts)
        of_one_item = (in_team_cell / self._n_team_items)[self._team_cell]
        share_of_misses = in_team_cell[self._team_cell] - of_one_item + _ROW_PRIOR / (size - 1)
        share_of_misses /= np.maximum(category_misses[category] - of_one_item, 0) + _ROW_PRIOR
        confusions: Floats = np.where(self._is_hit, odds, share_of_misses) / (1 + odds)
        return confusions

    def _by_offsets(self, counts: Floats, own: Floats) -> Floats:
        """Return the confusions that follow from how far above or below the truth each rater tends to answer."""
        candidates, size = self._candidates, self._size
        offset = candidates.cell_answer - candidates.cell_category + size - 1
        # In a row of the matrix, only the offsets that stay on the scale are possible.
        possible = np.arange(size)[None, :] - np.arange(size)[:, None] + size - 1
        near_misses = np.exp(-np.abs(np.arange(1 - size, size)))
        n_raters, width = candidates.votes.n_raters, len(near_misses)
        by_rater = sums(keys_of(candidates.cell_rater, offset, width), counts, n_raters * width).reshape(-1, width)
        team = by_rater.sum(axis=0) + _OFFSET_PRIOR * near_misses / near_misses.sum()
        team = (team + team[::-1]) / (2 * team.sum())  # the team as a whole is neither harsh nor lenient
        if not self._raters_differ:
            shared: Floats = team[offset] / team[possible].sum(axis=1)[candidates.cell_category]
            return shared
        by_rater += _OFFSET_PRIOR * team
        in_row = by_rater[:, possible].sum(axis=2)[candidates.cell_rater, candidates.cell_category]
        confusions: Floats = (by_rater[candidates.cell_rater, offset] - own) / (in_row - own)
        return confusions
