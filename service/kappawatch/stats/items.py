"""Labels grouped by item: the layout that every score starts from."""

import numpy as np
from scipy.sparse import csr_array

from kappawatch.stats.arrays import (
    Floats,
    Grouping,
    Ints,
    Numbers,
    blocks,
    bounds_of,
    compact,
    keys_of,
    run_bounds,
    sort_with_order,
    sums,
)
from kappawatch.stats.caching import cached_property
from kappawatch.stats.coefficients.distances import Distance


def item_keys(item: Ints, minor: Ints, size: int) -> Ints:
    """Return keys that sort by item and then by a second code, however large or negative the item codes are."""
    if len(item) and (item.min() < 0 or int(item.max()) * size >= 2**62):
        item = np.unique(item, return_inverse=True)[1]
    return keys_of(item, minor, size)


class Items:
    """The items with at least `min_labels` labels, in the order of their codes.

    A *cell* is a category that an item was given, with its count. Labels and cells are sorted by item and category.
    """

    def __init__(self, item: Ints, category: Ints, n_categories: int, *, min_labels: int) -> None:
        self.n_categories = q = max(n_categories, 1)
        keys, order = sort_with_order(item_keys(item, category, q))
        sizes = np.diff(run_bounds(keys // q))
        kept = sizes >= min_labels
        self.n_left_out = len(sizes) - int(kept.sum())
        if self.n_left_out:
            labels = np.repeat(kept, sizes)
            keys = keys[labels]
            order = order[labels]
            sizes = sizes[kept]
        index = np.int32 if len(item) < 2**31 else np.int64  # halves the memory that stays in use
        self.n = len(sizes)
        self.size: Ints = sizes
        self.label_bounds = bounds_of(sizes)
        self.label: Ints = order.astype(index)  # where each label is in the ratings
        self.code: Ints = item[order[self.label_bounds[:-1]]]
        cells = run_bounds(keys)
        keys = keys[cells[:-1]]
        cell_item = keys // q
        self.cell_count: Ints = np.diff(cells).astype(index)
        self.cell_category: Ints = (keys - cell_item * q).astype(index)
        self.cell_bounds: Ints = run_bounds(cell_item).astype(index)
        self.n_cells: Ints = np.diff(self.cell_bounds)
        self._cell_distances: tuple[Distance, Floats] | None = None

    @cached_property
    def cell_item(self) -> Ints:
        return np.repeat(np.arange(self.n, dtype=self.label.dtype), self.n_cells)

    @cached_property
    def label_item(self) -> Ints:
        return np.repeat(np.arange(self.n, dtype=self.label.dtype), self.size)

    @cached_property
    def totals(self) -> Floats:
        """The number of labels in each category."""
        return sums(self.cell_category, self.cell_count, self.n_categories)

    @cached_property
    def cell_table(self) -> csr_array:
        """The sparse items × categories table of counts."""
        return self.matrix(self.cell_count)

    def matrix(self, values: Numbers) -> csr_array:
        """Return the sparse items × categories matrix with these values in the cells."""
        return csr_array((values, self.cell_category, self.cell_bounds), shape=(self.n, self.n_categories))

    def per_item(self, values: Floats) -> Floats:
        """Return the total over each item's cells."""
        return sums(self.cell_item, values, self.n)

    def cell_distances(self, distance: Distance) -> Floats:
        """Return for each cell the summed distance from its category to the item's labels."""
        known = self._cell_distances
        if known is None or known[0] is not distance:
            result = np.empty(len(self.cell_count))
            for block in blocks(self.n_cells):
                cells = slice(self.cell_bounds[block.start], self.cell_bounds[block.stop])
                group = np.repeat(np.arange(block.stop - block.start), self.n_cells[block])
                weight = self.cell_count[cells].astype(np.float64)
                result[cells] = distance.weighted_distance_sums(group, self.cell_category[cells], weight)
            self._cell_distances = known = distance, result
        return known[1]

    def pair_distances(self, distance: Distance) -> Floats:
        """Return for each item the summed distance over ordered pairs of its labels."""
        return self.per_item(self.cell_count * self.cell_distances(distance))

    def disagreement(self, distance: Distance) -> Floats:
        """Return for each item the mean distance between two of its labels, or 0 if it has only one."""
        pairs: Ints = np.maximum(self.size * (self.size - 1), 1)
        return self.pair_distances(distance) / pairs


class Margins:
    """The non-empty cells of the subjects' marginal distributions: the (subject, category) pairs that occur, sorted.

    `positions` gives, for each of the given lists of codes, the index of every entry among those cells.
    """

    def __init__(self, n_subjects: int, n_categories: int, *lists: tuple[Ints, Ints]) -> None:
        self.n_subjects, self.n_categories = n_subjects, n_categories
        keys = [keys_of(subject, category, n_categories) for subject, category in lists]
        distinct, position = compact(keys[0] if len(keys) == 1 else np.concatenate(keys))
        self.subject: Ints = distinct // n_categories
        self.category: Ints = distinct - self.subject * n_categories  # several times as fast as divmod
        self._by_subject = Grouping(self.subject, n_subjects)
        self.size = len(distinct)
        self._first_sums: tuple[Distance, Floats, Floats] | None = None  # with their distance and weights
        self.positions: list[Ints] = np.split(position, np.cumsum([len(part) for part in keys])[:-1])

    def total(self, values: Numbers) -> Floats:
        """Return the total over each subject's cells."""
        return self._by_subject.sums(values)

    def weighted_distance_sums(self, distance: Distance, weight: Floats) -> Floats:
        """Return for each cell the weighted sum of its distances to the cells of the same subject."""
        # Raters are fitted against the others, and then the others among themselves, which starts with the same sums.
        if self._first_sums and self._first_sums[0] is distance and np.array_equal(self._first_sums[1], weight):
            return self._first_sums[2]
        result = distance.weighted_distance_sums(self.subject, self.category, weight)
        self._first_sums = self._first_sums or (distance, weight, result)
        return result

    def sums_both_ways(self, distance: Distance, left: Floats, right: Floats) -> tuple[Floats, Floats]:
        """Return for each cell its `weighted_distance_sums` to the right side, and those from the left side."""
        to_right, from_left = distance.sums_both_ways(self.subject, self.category, left, right)
        self._first_sums = self._first_sums or (distance, right, to_right)
        return to_right, from_left

    @cached_property
    def _bounds(self) -> Ints:
        return np.searchsorted(self.subject, np.arange(self.n_subjects + 1))

    def matrix(self, values: Floats) -> csr_array:
        """Return the sparse subjects × categories matrix with these values."""
        return csr_array((values, self.category, self._bounds), shape=(self.n_subjects, self.n_categories))
