"""Who gave which item which category."""

import copy
from collections.abc import Hashable, Iterable, Sequence
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from kappawatch.stats.arrays import Bools, Ints
from kappawatch.stats.errors import RatingsError
from kappawatch.stats.items import Items, item_keys

Names = Sequence[Any]


class Ratings:
    """Labels in long form: three arrays of integer codes, with at most one label per rater and item.

    Rater and category codes count from 0. Item codes are any integers, in any order. A missing label is simply absent.
    The arrays are not copied and must not be changed afterwards.

    >>> ratings = Ratings([7, 7, 3], [0, 1, 0], [1, 1, 0], n_raters=2, n_categories=2)
    >>> len(ratings), len(ratings.where(ratings.rater == 0))
    (3, 2)
    """

    def __init__(
        self,
        item: ArrayLike,
        rater: ArrayLike,
        category: ArrayLike,
        n_raters: int,
        n_categories: int,
        *,
        item_names: Names = (),
        rater_names: Names = (),
        category_names: Names = (),
    ) -> None:
        self.item = as_codes(item, "item")
        self.rater = as_codes(rater, "rater", n_raters)
        self.category = as_codes(category, "category", n_categories)
        self.n_raters = int(n_raters)
        self.n_categories = int(n_categories)
        self.item_names, self.rater_names, self.category_names = item_names, rater_names, category_names
        self._items: dict[int, Items] = {}
        if not len(self.item) == len(self.rater) == len(self.category):
            raise RatingsError("item, rater and category must have one code for each label")
        self._check_repeats()

    def __len__(self) -> int:
        return len(self.item)

    def __repr__(self) -> str:
        return f"<Ratings: {len(self)} labels, {self.n_raters} raters, {self.n_categories} categories>"

    def where(self, mask: ArrayLike) -> Self:
        """Return the labels where the mask is true. Codes and names stay as they are."""
        keep = self.mask(mask)
        if keep.all():
            return self
        part = copy.copy(self)
        kept = np.flatnonzero(keep)
        part.item = self.item[kept]
        part.rater = self.rater[kept]
        part.category = self.category[kept]
        part._items = {}
        return part

    def mask(self, mask: ArrayLike | None) -> Bools:
        """Return the mask over the labels after checking it, or one that is all true for None."""
        array = np.ones(len(self), dtype=bool) if mask is None else np.asarray(mask)
        if array.shape != self.item.shape or (array.size and array.dtype != bool):
            raise RatingsError(f"a mask needs True or False for each of the {len(self)} labels")
        return array.astype(bool, copy=False)

    def by_item(self, min_labels: int = 2) -> Items:
        """Return the items that have at least `min_labels` labels. They are sorted once, and shared by all scores."""
        if min_labels not in self._items:
            self._items[min_labels] = Items(self.item, self.category, self.n_categories, min_labels=min_labels)
        return self._items[min_labels]

    @classmethod
    def from_rows(cls, rows: Iterable[Sequence[Any]], *, categories: Names | None = None) -> Self:
        """Build ratings from (item, rater, value) rows, or from a pandas frame of them.

        None and NaN are missing. A list is a multi-label answer.

        `categories` gives every category, in the scale's order. Without it, numbers are put in ascending order and
        anything else in order of appearance: text is never sorted.

        >>> Ratings.from_rows([("a", "ann", "yes"), ("a", "bo", "no"), ("b", "bo", None)]).category_names
        ['yes', 'no']
        """
        frame: Any = rows
        return cls._from_names(frame.to_numpy() if hasattr(frame, "columns") else rows, categories, {})

    @classmethod
    def from_matrix(
        cls, matrix: Iterable[Iterable[Any]], *, categories: Names | None = None, raters: Names | None = None
    ) -> Self:
        """Build ratings from a row per item and a column per rater, or from such a pandas frame.

        Values are as in `from_rows`.

        >>> Ratings.from_matrix([[3, 1, None], [2, 2, 2]])
        <Ratings: 5 labels, 3 raters, 3 categories>
        """
        frame: Any = matrix
        index = None
        if hasattr(frame, "columns"):
            index = list(frame.index) if hasattr(frame, "index") else None
            matrix = frame.to_numpy()
            raters = list(frame.columns) if raters is None else raters
        rows = [list(row) for row in matrix]
        names = list(range(len(rows[0]) if rows else 0) if raters is None else raters)
        if any(len(row) != len(names) for row in rows) or len(set(names)) < len(names):
            raise RatingsError(f"every row needs a value or None for each of {len(names)} differently named raters")
        labels = (
            (item, rater, value)
            for item, row in zip(index or range(len(rows)), rows, strict=True)
            for rater, value in zip(names, row, strict=True)
        )
        return cls._from_names(labels, categories, {name: code for code, name in enumerate(names)})

    @classmethod
    def from_table(cls, table: ArrayLike, *, categories: Names | None = None, raters: Names = (0, 1)) -> Self:
        """Build ratings from two raters' table of counts, with the first rater in the rows.

        >>> Ratings.from_table([[40, 9], [6, 45]])
        <Ratings: 200 labels, 2 raters, 2 categories>
        """
        try:
            counts = np.asarray(table, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise RatingsError("a table must be square and hold counts") from error
        size = len(counts) if counts.ndim else 0
        if counts.shape != (size, size) or not np.all(np.isfinite(counts) & (counts >= 0) & (counts == counts.round())):
            raise RatingsError("a table must be square and hold counts")
        names = list(range(size) if categories is None else categories)
        if len(names) != size or len(raters) != 2:
            raise RatingsError(f"this table needs the names of {size} categories and 2 raters")
        cell = np.repeat(np.arange(size * size), counts.ravel().astype(np.int64))
        item = np.tile(np.arange(len(cell)), 2)
        rater = np.repeat([0, 1], len(cell))
        category = np.concatenate(np.divmod(cell, size))
        return cls(item, rater, category, 2, size, rater_names=list(raters), category_names=names)

    @classmethod
    def _from_names(cls, rows: Iterable[Sequence[Any]], categories: Names | None, raters: dict[Hashable, int]) -> Self:
        items: dict[Hashable, int] = {}
        values = {_value(name): code for code, name in enumerate(() if categories is None else categories)}
        if categories is not None and len(values) < len(categories):
            raise RatingsError("categories lists a category twice")
        item = []
        rater = []
        category = []
        for row in rows:
            if len(row) != 3:
                raise RatingsError(f"a row needs an item, a rater and a value, not {row!r}")
            if (value := _value(row[2])) is None:
                continue
            if categories is not None and value not in values:
                raise RatingsError(f"{value!r} is not one of the categories")
            item.append(items.setdefault(row[0], len(items)))
            rater.append(raters.setdefault(row[1], len(raters)))
            category.append(values.setdefault(value, len(values)))
        names: list[Any] = list(values)
        codes = np.array(category, dtype=np.int64)
        if categories is None and all(isinstance(name, Real) for name in names):
            codes = np.argsort(np.argsort(names))[codes]
            names = sorted(names)
        named = {"item_names": list(items), "rater_names": list(raters), "category_names": names}
        return cls(item, rater, codes, len(raters), len(names), **named)

    def _check_repeats(self) -> None:
        keys = item_keys(self.item, self.rater, self.n_raters)
        ordered = np.sort(keys)
        repeated = ordered[1:][ordered[1:] == ordered[:-1]]
        if len(repeated):
            label = np.argmax(keys == repeated[0])
            item = int(self.item[label])
            rater = int(self.rater[label])
            raise RatingsError(
                f"rater {self.rater_names[rater] if self.rater_names else rater!r} has more than one label "
                f"on item {self.item_names[item] if self.item_names else item!r}"
            )


def as_codes(values: ArrayLike, name: str, size: int | None = None) -> Ints:
    """Return the values as an array of integer codes, checked to be below `size` if that is given."""
    codes = np.asarray(values)
    if codes.ndim != 1 or (codes.size and codes.dtype.kind not in "iu"):
        raise RatingsError(f"{name} must be a list of integer codes")
    if codes.dtype not in (np.int32, np.int64):
        codes = codes.astype(np.int32 if codes.itemsize < 4 else np.int64)
    if size is not None and len(codes) and (codes.min() < 0 or codes.max() >= size):
        raise RatingsError(f"{name} codes must be from 0 to {size - 1}")
    return codes


def _value(value: Any) -> Hashable:
    """Return a label as a hashable value: a frozenset for a list, and None if it is missing."""
    if isinstance(value, list | tuple | set | frozenset | np.ndarray):
        return frozenset(value)
    plain: Hashable = value.item() if isinstance(value, np.generic) else value
    # NaN and pandas' NA are the values that are not plainly equal to themselves.
    return plain if (plain == plain) is True else None
