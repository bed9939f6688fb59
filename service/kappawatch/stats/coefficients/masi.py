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

from kappawatch.stats.arrays import Bools, Floats, Ints, blocks, bounds_of, compact, keys_of, owners, spans, sums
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
            in_block = group[entries] - block.start
            results[:, entries] += self._sums_by_subsets(in_block, category[entries], weights[:, entries])
        return list(results)

    def expected_square(self, first: Floats, second: Floats) -> float:
        squared = copy.copy(self)
        squared._power = 2
        return float(first @ squared.weighted_row_sums(second))

    def _of_sizes(self, a: Ints, b: Ints, shared: Ints) -> Floats:
        """Return the distance between sets of `a` and `b` members that have `shared` members in common."""
        union = a + b - shared
        third = shared / (3 * np.maximum(union, 1))  # of Jaccard's index: an overlap earns one, and a subset two
        distance: Floats = 1 - third
        np.subtract(distance, third, out=distance, where=shared == np.minimum(a, b))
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
        n_groups = int(group.max(initial=0)) + 1
        results = np.zeros(weights.shape)
        for size, (entries, n_subsets, subset) in enumerate(self._subsets.by_size(category)):
            lengths = self._lengths[category[entries]] - size
            difference = differences[0, size:, size:]  # no smaller set holds a subset of this size
            holder = owners(n_subsets)
            distinct, position = compact(keys_of(subset, group[entries][holder], n_groups))
            # A table has a row for each subset of each group, and a column for each size of the sets that hold it.
            shape = len(distinct) // _PAGE + 1, _PAGE, len(difference)
            cell = keys_of(position, lengths[holder], len(difference))
            own_difference = difference.diagonal()[lengths]
            for result, weight in zip(results, weights[:, entries], strict=True):
                totals = sums(cell, weight[holder], prod(shape)).reshape(shape)
                collected = sums(holder, (totals @ difference).take(cell))
                result[entries] += collected - n_subsets * weight * own_difference
            differences = np.diff(differences, axis=0)
        for result, weight in zip(results, weights, strict=True):
            result[weight == sums(group, weight)[group]] = 0  # equal answers must not differ by a rounding error
        return results


class _SharedSubsets:
    """The subsets that two or more sets of at most `most_members` hold. They are listed when first asked for."""

    def __init__(self, members: csr_array) -> None:
        self._members = members
        n_by_length = np.bincount(np.diff(members.indptr), minlength=_MOST_MEMBERS + 1)[: _MOST_MEMBERS + 1]
        n_subsets_up_to = np.cumsum(n_by_length << np.arange(_MOST_MEMBERS + 1))
        self.most_members = int(np.flatnonzero(n_subsets_up_to <= _MOST_SUBSETS * members.shape[0])[-1])

    def by_size(self, sets: Ints) -> Iterator[tuple[Ints, Ints, Ints]]:
        """Yield for each size from 0 up which of these sets hold shared subsets, how many, and their codes in a row."""
        holders = np.arange(len(sets))
        for bounds, subset in self._listed:
            starts = bounds[sets[holders]]
            n_subsets = bounds[sets[holders] + 1] - starts
            kept = np.flatnonzero(n_subsets)
            if not len(kept):
                return
            holders, n_subsets = holders[kept], n_subsets[kept]
            yield holders, n_subsets, subset.take(spans(starts[kept], n_subsets))

    @cached_property
    def _listed(self) -> list[tuple[Ints, Ints]]:
        """For each size: where each set's subsets start, and their codes."""
        n_sets, n_members = self._members.shape
        starts, member = self._members.indptr, self._members.indices
        holder = np.flatnonzero(np.diff(starts) <= self.most_members)
        subset = np.zeros(len(holder), dtype=np.int64)
        next_member = starts[holder]
        listed: list[tuple[Ints, Ints]] = []
        while len(holder):
            listed.append((bounds_of(np.bincount(holder, minlength=n_sets)), subset.astype(np.int32)))
            # Each subset grows by each of its holder's later members. What one set alone holds is not followed up.
            n_later = starts[holder + 1] - next_member
            added = spans(next_member, n_later)
            _, subset = compact(keys_of(np.repeat(subset, n_later), member[added], n_members))
            is_shared = np.bincount(subset)[subset] > 1
            holder = np.repeat(holder, n_later)[is_shared]
            subset = subset[is_shared]
            next_member = added[is_shared] + 1
        return listed
