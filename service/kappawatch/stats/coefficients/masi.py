"""The MASI distance between sets, and its sums over many sets without comparing every two.

MASI depends only on the sizes a and b of two sets and the number k of members that they share. By Newton's forward
differences, d(a, b, k) = Σ_j C(k, j) · Δ^j d(a, b, 0), and C(k, j) is the number of their shared subsets of size j. So
it is enough to total the weights of the sets that hold each subset, and let each set collect its subsets' totals.

A set of n members has 2^n subsets, so large sets are compared with the others one by one.
"""

import copy
from collections.abc import Iterator
from math import prod

import numpy as np
from scipy.sparse import csr_array

from kappawatch.stats.arrays import (
    Bools,
    Floats,
    Ints,
    blocks,
    bounds_of,
    compact,
    keys_of,
    owners,
    sort_by_group,
    spans,
    sums,
)
from kappawatch.stats.caching import cached_property
from kappawatch.stats.coefficients.distances import PAIR_COST, Distance

_MOST_MEMBERS = 12  # of a set whose subsets are counted, since rounding errors grow as 3^n
_MOST_SUBSETS = 256  # for each set, on average, which bounds the memory
_SUBSET_COST = 30  # rough nanoseconds
_PAGE = 256  # rows multiplied at once; for many more BLAS starts threads, whose waiting doubles the CPU time


class Masi(Distance):
    """Passonneau's (2006) distance between distinct sets, given as the rows of a sets × members indicator."""

    def __init__(self, members: csr_array) -> None:
        self.size = members.shape[0]
        self._power = 1
        self._lengths = np.diff(members.indptr).astype(np.int32)
        self._subsets = _SharedSubsets(members)
        used, member = compact(members.indices)
        self._bits = np.zeros((len(used) // 64 + 1, self.size), dtype=np.uint64)
        ones = np.uint64(1) << (member % 64).astype(np.uint64)
        np.bitwise_or.at(self._bits, (member // 64, owners(self._lengths)), ones)

    def between(self, first: Ints, second: Ints) -> Floats:
        shared = np.zeros(np.broadcast_shapes(first.shape, second.shape), dtype=np.int32)
        for word in self._bits:
            shared += np.bitwise_count(word[first] & word[second])
        return self._of_sizes(self._lengths[first], self._lengths[second], shared)

    def weighted_distance_sums(self, group: Ints, category: Ints, weight: Floats) -> Floats:
        (result,) = self._sums_of_each(group, category, [weight])
        return result

    def sums_both_ways(self, group: Ints, category: Ints, left: Floats, right: Floats) -> tuple[Floats, Floats]:
        to_right, from_left = self._sums_of_each(group, category, [right, left])
        return to_right, from_left

    def _sums_of_each(self, group: Ints, category: Ints, weightings: list[Floats]) -> list[Floats]:
        """Return `weighted_distance_sums` for each array of weights. Finding the subsets once halves the work."""
        sizes = np.bincount(group)
        lengths = self._lengths[category]
        subsets_cost = _SUBSET_COST << np.minimum(lengths, _MOST_MEMBERS)
        pairs_cost = PAIR_COST * sizes[group]
        is_counted = (lengths <= self._subsets.most_members) & (subsets_cost < pairs_cost)
        cost = np.where(is_counted, subsets_cost, pairs_cost)
        if cost.sum() >= min(self._costs(sizes)):
            return [Distance.weighted_distance_sums(self, group, category, weight) for weight in weightings]
        weights = np.stack(weightings)
        results = self._sums_with_uncounted(group, category, weights, is_counted)
        counted = np.flatnonzero(is_counted)
        bounds = bounds_of(np.bincount(group[counted], minlength=len(sizes)))
        for block in blocks(sums(group[counted], 1 << lengths[counted], len(sizes))):
            entries = counted[bounds[block.start] : bounds[block.stop]]
            # Loops over the sets' subsets are much faster where one is as long as the next.
            entries, _ = sort_by_group(entries, lengths[entries], _MOST_MEMBERS + 1)
            in_block = (group[entries] - block.start).astype(np.int64)
            found = self._sums_by_subsets(in_block, category[entries], weights.take(entries, axis=1))
            for result, in_subsets in zip(results, found, strict=True):
                result[entries] += in_subsets
        return list(results)

    def expected_square(self, first: Floats, second: Floats) -> float:
        squared = copy.copy(self)
        squared._power = 2
        return float(first @ squared.weighted_row_sums(second))

    def _of_sizes(self, a: Ints, b: Ints, shared: Ints) -> Floats:
        """Return the distance between sets of `a` and `b` members that have `shared` members in common."""
        union = a + b - shared
        credit = np.where(shared == np.minimum(a, b), 2 * shared, shared)  # in thirds, of which a subset earns two
        # 1 − credit/(3 · union), in place: a new array for each step takes several times as long.
        distance: Floats = np.maximum(union, 1.0)
        distance *= 3
        np.divide(credit, distance, out=distance)
        np.subtract(1, distance, out=distance)
        distance[shared == union] = 0
        distance **= self._power
        return distance

    def _sums_with_uncounted(self, group: Ints, category: Ints, weights: Floats, is_counted: Bools) -> Floats:
        """Return the part of each entry's sum that comes from pairs in which either entry is not counted."""
        sizes = np.bincount(group)
        starts = bounds_of(sizes)
        uncounted = np.flatnonzero(~is_counted)
        own_sums, others_sums = np.zeros((2, *weights.shape))
        for block in blocks(sizes[group[uncounted]]):
            entries = uncounted[block]
            size = sizes[group[entries]]
            own = np.repeat(entries, size)
            other = spans(starts[group[entries]], size)
            distance = self.between(category[own], category[other])
            for row, weight in enumerate(weights):
                np.add.at(own_sums[row], own, weight[other] * distance)
                np.add.at(others_sums[row], other, weight[own] * distance)
        results: Floats = np.where(is_counted, others_sums, own_sums)
        return results

    def _sums_by_subsets(self, group: Ints, category: Ints, weights: Floats) -> Floats:
        """Return `weighted_distance_sums` for sets of few members, with a row for each row of weights."""
        n = np.arange(self._lengths[category].max(initial=0) + 1)
        differences = self._of_sizes(n[None, :, None], n[None, None, :], n[:, None, None])  # [k, a, b]
        all_lengths = self._lengths[category].astype(np.int64)
        of_others = np.stack([sums(group, weight)[group] - weight for weight in weights])
        results = of_others.copy()  # the term of the empty subset, since sets that share nothing are 1 apart
        for size, (entries, subsets) in enumerate(self._subsets.by_size(category), 1):
            differences = np.diff(differences, axis=0)
            lengths = all_lengths[entries] - size
            difference = differences[0, size:, size:]  # no smaller set holds a subset of this size
            n_subsets = np.diff(subsets.indptr)
            keys = np.repeat(group[entries] * subsets.shape[1], n_subsets)
            keys += subsets.indices
            # A table has a row for each subset of each group, and a column for each size of the sets that hold it.
            distinct, cell = compact(keys)
            shape = len(distinct) // _PAGE + 1, _PAGE, len(difference)
            cell *= len(difference)
            cell += np.repeat(lengths, n_subsets)
            holds = csr_array((np.ones(len(cell)), cell, subsets.indptr), shape=(len(entries), prod(shape)))
            own_difference = n_subsets * difference.diagonal()[lengths]
            for result, all_weights in zip(results, weights, strict=True):
                weight = all_weights[entries]
                totals = (holds.T @ weight).reshape(shape)
                result[entries] += holds @ (totals @ difference).ravel() - weight * own_difference
        results[of_others == 0] = 0  # equal answers must not differ by a rounding error
        return results


class _SharedSubsets:
    """The subsets that two or more sets of at most `most_members` hold. They are listed when first asked for."""

    def __init__(self, members: csr_array) -> None:
        self._members = members
        n_by_length = np.bincount(np.diff(members.indptr), minlength=_MOST_MEMBERS + 1)[: _MOST_MEMBERS + 1]
        n_subsets_up_to = np.cumsum(n_by_length << np.arange(_MOST_MEMBERS + 1))
        self.most_members = int(np.flatnonzero(n_subsets_up_to <= _MOST_SUBSETS * members.shape[0])[-1])

    def by_size(self, sets: Ints) -> Iterator[tuple[Ints, csr_array]]:
        """Yield for each size from 1 up which of these sets hold shared subsets, and their rows of its indicator."""
        holders = np.arange(len(sets))
        for holds_any, indicator in self._listed:
            holders = holders[holds_any[sets[holders]]]
            if not len(holders):
                return
            yield holders, indicator[sets[holders]]

    @cached_property
    def _listed(self) -> list[tuple[Bools, csr_array]]:
        """For each size from 1 up: a mask of the sets that hold any, and the sets × subsets indicator."""
        n_sets, n_members = self._members.shape
        starts, member = self._members.indptr, self._members.indices
        holder = np.flatnonzero(np.diff(starts) <= self.most_members)
        subset = np.zeros(len(holder), dtype=np.int64)
        next_member = starts[holder]
        listed: list[tuple[Bools, csr_array]] = []
        while True:
            # Each subset grows by each of its holder's later members. What one set alone holds is not followed up.
            n_later = starts[holder + 1] - next_member
            added = spans(next_member, n_later)
            _, subset = compact(keys_of(np.repeat(subset, n_later), member[added], n_members))
            is_shared = np.bincount(subset)[subset] > 1
            if not is_shared.any():
                return listed
            holder = np.repeat(holder, n_later)[is_shared]
            next_member = added[is_shared] + 1
            distinct, subset = compact(subset[is_shared])
            cells = holder.astype(np.int32), subset.astype(np.int32)
            indicator = csr_array((np.ones(len(subset), dtype=bool), cells), shape=(n_sets, len(distinct)))
            listed.append((np.diff(indicator.indptr) > 0, indicator))
