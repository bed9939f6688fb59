"""Grouping, sorting and blocking of flat arrays."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Bools = NDArray[np.bool_]
Numbers = NDArray[Any]

BLOCK = 400_000  # elements in a temporary array: bounds memory, and is faster than larger blocks
_LONG_RUN = 20  # elements
_SPARSE = 32  # up to so many possible keys for each real one, marking them is faster than sorting


def sums(group: Ints, weights: Numbers, size: int = 0) -> Floats:
    """Return the total weight of each group, for at least `size` groups."""
    return np.bincount(group, weights, size).astype(np.float64, copy=False)


class Grouping:
    """Elements in `size` groups, for taking many `sums`. It is several times as fast if the groups lie in long runs."""

    def __init__(self, group: Ints, size: int) -> None:
        self._group, self._size = group, size
        starts = run_bounds(group)[:-1]
        self._starts = starts if _LONG_RUN * len(starts) < len(group) else None

    def sums(self, weights: Numbers) -> Floats:
        """Return the total weight of each group."""
        if self._starts is None:
            return sums(self._group, weights, self._size)
        return sums(self._group[self._starts], np.add.reduceat(weights, self._starts, dtype=np.float64), self._size)


def ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """Return the quotient, with NaN where the divisor is 0."""
    return np.asarray(np.divide(top, np.where(np.equal(bottom, 0), np.nan, bottom)), dtype=np.float64)


def keys_of(major: Ints, minor: Ints, size: int) -> Ints:
    """Return keys that sort by `major` and then by `minor`, whose codes are below `size`."""
    keys = major.astype(np.int64)
    keys *= size
    keys += minor
    return keys


def sort_with_order(keys: Ints) -> tuple[Ints, Ints]:
    """Return the sorted keys, and the stable order that sorts them. Keys cannot be negative."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = np.argsort(keys, kind="stable")
        return keys[order], order
    # Sorting values is several times as fast as argsort, so each key carries its position in its low bits.
    packed = keys.astype(np.int64)
    packed <<= bits
    packed |= np.arange(len(keys))
    packed.sort()
    order = packed & ((1 << bits) - 1)
    packed >>= bits
    return packed, order


def sort_by_group(values: Ints, group: Ints, size: int) -> tuple[Ints, Ints]:
    """Return the values stably sorted by their group, of `size` groups, and the `bounds_of` those groups."""
    # Transposing a sparse matrix is a counting sort.
    rows = np.arange(len(values) + 1, dtype=np.int32 if len(values) < 2**31 - 1 else np.int64)
    by_group: Any = csr_array((values, group, rows), shape=(len(values), size)).tocsc()
    return by_group.data, by_group.indptr.astype(np.int64)


def run_bounds(keys: Numbers) -> Ints:
    """Return the index at which each run of equal keys starts, followed by the number of keys."""
    edge = np.ones(len(keys) + 1, dtype=bool)
    np.not_equal(keys[1:], keys[:-1], out=edge[1:-1])
    return np.flatnonzero(edge)


def bounds_of(sizes: Ints) -> Ints:
    """Return the index at which each run of these sizes starts, followed by their total."""
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64, copy=False)


def owners(sizes: Ints) -> Ints:
    """Return the index of each element's run, for runs of these sizes."""
    return np.repeat(np.arange(len(sizes)), sizes)


def spans(starts: Ints, sizes: Ints) -> Ints:
    """Return the ranges `start .. start + size`, concatenated."""
    bounds = bounds_of(sizes)
    return np.repeat(starts - bounds[:-1], sizes) + np.arange(bounds[-1])


def places(keys: Ints) -> Ints:
    """Return each key's position within its run of equal keys, from 0."""
    bounds = run_bounds(keys)
    return np.arange(len(keys)) - np.repeat(bounds[:-1], np.diff(bounds))


def compact(keys: Ints) -> tuple[Ints, Ints]:
    """Return the sorted distinct keys, and each key's index among them. Keys cannot be negative."""
    size = int(keys.max(initial=0)) + 1
    if size <= max(2 * len(keys), min(_SPARSE * len(keys), 4 * BLOCK)):
        seen = np.zeros(size, dtype=bool)
        seen[keys] = True
        distinct = np.flatnonzero(seen)
        index = np.empty(size, dtype=np.int64)
        index[distinct] = np.arange(len(distinct))
        return distinct, index[keys]
    ordered, order = sort_with_order(keys)
    bounds = run_bounds(ordered)
    position = np.empty(len(keys), dtype=np.int64)
    position[order] = owners(np.diff(bounds))
    return ordered[bounds[:-1]], position


def find(ordered: Ints, wanted: Ints) -> tuple[Ints, Bools]:
    """Return each wanted key's index among the ordered keys, and a mask of those that were found."""
    if not len(ordered):
        return np.zeros(len(wanted), dtype=np.int64), np.zeros(len(wanted), dtype=bool)
    position = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return position, ordered[position] == wanted


def sums_before(group: Ints, weights: Floats) -> Floats:
    """Return each element's exclusive cumulative weight within its group. Elements are sorted by group."""
    before: Floats = np.concatenate([[0.0], np.cumsum(weights)])[:-1]
    bounds = run_bounds(group)
    before -= np.repeat(before[bounds[:-1]], np.diff(bounds))
    return before


def blocks(costs: Numbers) -> Iterator[slice]:
    """Yield consecutive slices that each cost at most `BLOCK`, or hold one element. There is always at least one."""
    spent = np.concatenate([[0], np.cumsum(costs)])
    start = 0
    while True:
        stop = int(np.searchsorted(spent, spent[start] + BLOCK, side="right")) - 1
        stop = min(max(stop, start + 1), len(costs))
        yield slice(start, stop)
        if stop == len(costs):
            return
        start = stop
