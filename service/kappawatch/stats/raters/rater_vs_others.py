"""Each subject's labels, set against the other labels of the same items."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from kappawatch.stats.arrays import Floats, Ints, blocks, find, owners, sort_by_group, sums
from kappawatch.stats.caching import cached_property
from kappawatch.stats.coefficients.distances import Distance
from kappawatch.stats.coefficients.kappa import Units, one_hot
from kappawatch.stats.errors import RatingsError
from kappawatch.stats.items import Items, Margins
from kappawatch.stats.ratings import Ratings


class RaterVsOthers:
    """The labels of a block of subjects, sorted by subject and item. Subjects count from the block's `first`.

    Entry j compares label `unit[j]` with category `other[j]`, which holds `share[j]` of the item's other labels.
    If the subjects are among the raters of `items`, `label` gives their labels' indices there. A label is then not
    compared with itself.
    """

    def __init__(self, items: Items, first: int, sizes: Ints, item: Ints, category: Ints, label: Ints | None) -> None:
        self.items = items
        self.first = first
        self.n_subjects = len(sizes)
        self.subject = owners(sizes)
        self.item = item
        self.category = category
        self.label = label
        others = items.cell_table[item]
        self.n_others = items.size[item]
        if label is not None:
            self.n_others -= 1
            is_own = others.indices == np.repeat(category, np.diff(others.indptr))
            others.data -= is_own
            others.eliminate_zeros()
        self.bounds: Ints = others.indptr
        self.other: Ints = others.indices
        self.unit = owners(np.diff(self.bounds))
        self.share: Floats = others.data / self.n_others[self.unit]

    @cached_property
    def units(self) -> Units:
        """The subjects' labels on the left, and the others' on the right."""
        sides = (self.subject, self.category), (self.subject[self.unit], self.other)
        margins = Margins(self.n_subjects, self.items.n_categories, *sides)
        own, others = margins.positions
        right = csr_array((self.share, others, self.bounds), shape=(len(own), margins.size))
        return Units(margins, self.subject, one_hot(own, margins.size), right, np.ones(len(own)))

    def mean(self, values: Floats) -> Floats:
        """Return for each label the mean of these values over the item's other labels."""
        return sums(self.unit, self.share * values, len(self.item))

    def disagreement(self, distance: Distance) -> Floats:
        """Return each label's mean distance to the item's other labels."""
        return self.mean(distance.between(self.category[self.unit], self.other))


def raters_vs_rest(ratings: Ratings, focus: ArrayLike | None = None) -> Iterator[RaterVsOthers]:
    """Yield blocks of raters, with their pairable labels in the focus against all other labels of those items."""
    items = ratings.by_item()
    label = np.flatnonzero(ratings.mask(focus).take(items.label)).astype(items.label.dtype)
    rater = ratings.rater.take(items.label.take(label))
    in_blocks = _blocks(label, rater, items.n_cells.take(items.label_item.take(label)), ratings.n_raters)
    del label, rater  # as long as all labels, and not needed while the blocks are scored
    for first, sizes, own in in_blocks:
        item = items.label_item.take(own).astype(np.int64)  # which indexes faster
        yield RaterVsOthers(items, first, sizes, item, ratings.category.take(items.label.take(own)), own)


def raters_vs_panel(
    subjects: Ratings, panel: Ratings, focus: ArrayLike | None, *, min_labels: int
) -> Iterator[RaterVsOthers]:
    """Yield blocks of subjects, with their labels in the focus against the panel's.

    Only items that have at least `min_labels` labels from the panel count.
    """
    check_same_codes(subjects, panel)
    items = panel.by_item(min_labels)
    item, shared = find(items.code, subjects.item)
    label = np.flatnonzero(shared & subjects.mask(focus))
    for first, sizes, own in _blocks(label, subjects.rater[label], items.n_cells[item[label]], subjects.n_raters):
        yield RaterVsOthers(items, first, sizes, item[own], subjects.category[own], None)


def check_same_codes(subjects: Ratings, panel: Ratings) -> None:
    """Raise `RatingsError` unless both use the same codes for items and categories."""
    if subjects.n_categories != panel.n_categories:
        raise RatingsError("the subjects and the panel must use the same category codes")
    for mine, theirs in ((subjects.item_names, panel.item_names), (subjects.category_names, panel.category_names)):
        if mine and theirs and mine is not theirs and list(mine) != list(theirs):
            raise RatingsError("the subjects and the panel have different codes: split one Ratings with `where`")


def _blocks(label: Ints, subject: Ints, n_cells: Ints, n_subjects: int) -> list[tuple[int, Ints, Ints]]:
    """Return each block's first subject, its subjects' numbers of labels, and these labels.

    `subject` and `n_cells`, the number of cells of its item, have an entry for each `label`.
    """
    by_subject, bounds = sort_by_group(label, subject, n_subjects)
    sizes = np.diff(bounds)
    return [
        (block.start, sizes[block], by_subject[bounds[block.start] : bounds[block.stop]])
        for block in blocks(sums(subject, n_cells, n_subjects) + sizes)
    ]
