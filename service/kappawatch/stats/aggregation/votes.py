"""Labels as votes on items, and the categories that each item may truly have."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from kappawatch.stats.arrays import (
    Bools,
    Floats,
    Ints,
    Numbers,
    bounds_of,
    compact,
    find,
    keys_of,
    owners,
    spans,
    sums,
)
from kappawatch.stats.caching import cached_property

UNKNOWN = -1
_COMMON_SHARE = 0.25  # of all votes; so common a category may be true of an item on which nobody chose it
_MOST_CANDIDATES = 12


@dataclass(frozen=True)
class Votes:
    """Labels sorted by item and rater. Items are numbered from 0, and each has a vote."""

    rater: Ints
    answer: Ints
    n_votes: Ints  # by item
    truth: Ints  # by item: its category by gold or adjudication, or UNKNOWN
    n_raters: int
    n_categories: int

    @property
    def n_items(self) -> int:
        return len(self.n_votes)

    @cached_property
    def item(self) -> Ints:
        return owners(self.n_votes)

    @cached_property
    def bounds(self) -> Ints:
        """The index of each item's first vote, followed by the number of votes."""
        return bounds_of(self.n_votes)

    def of_items(self, items: Ints) -> Ints:
        """Return the indices of these items' votes."""
        return spans(self.bounds[items], self.n_votes[items])

    def range_of(self, values: Numbers) -> tuple[Numbers, Numbers]:
        """Return each item's lowest and highest value, given one for each vote."""
        return np.minimum.reduceat(values, self.bounds[:-1]), np.maximum.reduceat(values, self.bounds[:-1])

    @cached_property
    def tally(self) -> tuple[Ints, Ints, Ints]:
        """The sorted keys of the (item, answer) pairs that occur, their counts, and each vote's place among them."""
        keys, place = compact(keys_of(self.item, self.answer, self.n_categories))
        return keys, np.bincount(place), place


class Candidates:
    """The (item, category) pairs among which a model chooses, sorted by item.

    A *cell* is one entry of one rater's confusion matrix: a rater, a true category and an answer. Only the cells that
    some candidate leads to exist, so that memory grows with the labels, and not with raters × categories².
    """

    def __init__(self, votes: Votes, keys: Ints) -> None:
        self.votes = votes
        size = votes.n_categories
        known = np.flatnonzero(votes.truth != UNKNOWN)
        keys, _ = compact(np.concatenate([keys, keys_of(known, votes.truth[known], size)]))
        self.item, self.category = np.divmod(keys, size)
        self.per_item = np.bincount(self.item)
        self.starts = bounds_of(self.per_item)[:-1]

        voted_keys, counts, _ = votes.tally
        place, was_voted = find(voted_keys, keys)
        self.count = np.where(was_voted, counts[place], 0)
        self.share = self.count / votes.n_votes[self.item]
        self.is_known: Bools = votes.truth[self.item] != UNKNOWN
        self.is_true: Bools = votes.truth[self.item] == self.category
        self.is_pairable: Bools = votes.n_votes[self.item] > 1

        n_entries = votes.n_votes[self.item]
        vote = votes.of_items(self.item)
        entry_keys = keys_of(votes.rater * size, votes.answer, size)[vote] + np.repeat(self.category * size, n_entries)
        self.cell_keys, cell = compact(entry_keys)
        row_keys, self.cell_answer = np.divmod(self.cell_keys, size)
        self.cell_rater, self.cell_category = np.divmod(row_keys, size)
        _, self.cell_row = compact(row_keys)
        self._cells = csr_array(
            (np.ones(len(cell), dtype=np.float32), cell.astype(np.int32), bounds_of(n_entries).astype(np.int32)),
            shape=(len(keys), len(self.cell_keys)),
        )

    @classmethod
    def nominal(cls, votes: Votes) -> Self:
        """Return each item's most chosen answers, and the categories that are common everywhere."""
        keys, counts, _ = votes.tally
        item = keys // votes.n_categories
        crowded = np.flatnonzero(np.bincount(item) > _MOST_CANDIDATES)
        if len(crowded):
            keys = keys[_among_most_chosen(item, counts, crowded)]
        common = np.flatnonzero(np.bincount(votes.answer) >= _COMMON_SHARE * len(votes.answer))
        everywhere = np.arange(votes.n_items)[:, None] * votes.n_categories + common
        return cls(votes, np.concatenate([keys, everywhere.ravel()]))

    @classmethod
    def ordered(cls, votes: Votes) -> Self:
        """Return for each item the categories from its lowest answer to its highest."""
        lowest, highest = votes.range_of(votes.answer)
        return cls(votes, spans(keys_of(np.arange(votes.n_items), lowest, votes.n_categories), highest - lowest + 1))

    def __len__(self) -> int:
        return len(self.item)

    def for_learning(self, probability: Floats) -> Floats:
        """Return the weight with which each candidate counts as true when raters are assessed.

        A lone vote on an item of unknown truth says nothing about its rater.
        """
        return np.where(self.is_pairable & ~self.is_known, probability, self.is_true)

    def count_cells(self, weight: Numbers) -> Numbers:
        """Return each cell's total of the weights of the candidates that lead to it."""
        counts: Numbers = self._cells.T @ weight.astype(np.float32, copy=False)
        return counts

    def count_items(self, is_counted: Bools) -> Floats:
        """Return how many counted candidates lead to each cell. Votes for one answer on one item share a count."""
        _, counts, place = self.votes.tally
        part = (1 / counts)[place][self.votes.of_items(self.item)]
        return sums(self._cells.indices, np.where(np.repeat(is_counted, np.diff(self._cells.indptr)), part, 0))

    def sum_cells(self, values: Numbers) -> Numbers:
        """Return each candidate's total of the values of its cells."""
        totals: Numbers = self._cells @ values.astype(np.float32, copy=False)
        return totals

    def carry_over(self, cell_keys: Ints, counts: Numbers) -> Numbers:
        """Return an earlier fit's counts for today's cells, with 0 for a new cell."""
        place, found = find(cell_keys, self.cell_keys)
        carried = counts[place]
        carried[~found] = 0
        return carried

    def count_categories(self, weight: Floats) -> Floats:
        return sums(self.category, weight, self.votes.n_categories)

    def item_max(self, values: Numbers) -> Numbers:
        """Return for each candidate the highest value on its item."""
        highest = np.full(self.votes.n_items, values.min())
        np.maximum.at(highest, self.item, values)
        return highest[self.item]

    def normalised(self, weight: Numbers) -> Floats:
        """Return the weights scaled to sum to 1 on each item."""
        scaled: Floats = weight / sums(self.item, weight)[self.item]
        return scaled

    def softmax(self, log_weight: Numbers) -> Floats:
        return self.normalised(np.exp(log_weight - self.item_max(log_weight)))

    def first_where(self, mask: Bools) -> Ints:
        """Return the index of each item's first candidate in the mask. Every item must have one."""
        indices = np.flatnonzero(mask)
        return indices[bounds_of(np.bincount(self.item[indices]))[:-1]]


def _among_most_chosen(item: Ints, counts: Ints, crowded: Ints) -> Bools:
    """Return a mask that drops the crowded items' rare answers. Answers with equal counts stay or go together."""
    starts = bounds_of(np.bincount(item))[crowded]
    falling = counts[np.lexsort((-counts, item))]
    fewest = np.zeros(item[-1] + 1, dtype=np.int64)
    fewest[crowded] = np.minimum(falling[starts + _MOST_CANDIDATES] + 1, falling[starts])
    kept: Bools = counts >= fewest[item]
    return kept
