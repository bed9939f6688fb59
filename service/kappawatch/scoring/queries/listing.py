"""A list of items in its order, paged by key, so that an item which leaves one page shifts no other."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kappawatch.domain.errors import InvalidInputError
from kappawatch.stats.arrays import Bools, Floats, Ints

Place = tuple[int, ...]
Keys = NDArray[np.int64]  # a row for each item: two numbers to sort by, and the item's id

_AS_RECORDS = np.dtype([("first", np.int64), ("second", np.int64), ("item", np.int64)])
_PARTS = 3
_STEPS = 10**12


def keys_of_items(item_ids: Ints, first: ArrayLike = 0, second: ArrayLike = 0, *, is_sorted: bool = False) -> Keys:
    """Return the items' keys, in rising order. No part may be negative."""
    keys = np.column_stack(np.broadcast_arrays(first, second, item_ids)).astype(np.int64, copy=False)
    return keys if is_sorted else keys[order_of(keys)]


def order_of(keys: Keys) -> Ints:
    """Return the order that sorts keys."""
    return np.lexsort(keys.T[::-1])


def in_steps(shares: Floats) -> Ints:
    """Return numbers from 0 to 1 as whole ones in the same order, to be part of a key. Only 0 stays 0."""
    steps = np.rint(shares * _STEPS).astype(np.int64)
    return np.where(shares > 0, np.maximum(steps, 1), 0)


@dataclass(frozen=True)
class Listing:
    keys: Keys  # in rising order
    descending: bool = False  # whether they are listed from the last
    whole: bool = False  # whether its items are shown with all their labels, as for `load_labels`

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def item_ids(self) -> Ints:
        return self.keys[:, -1]

    def where(self, kept: Bools) -> Self:
        return replace(self, keys=self.keys.compress(kept, axis=0))

    def without(self, item_ids: Ints) -> Self:
        return self.where(np.isin(self.item_ids, item_ids, invert=True)) if len(item_ids) else self

    def merged(self, more: Keys) -> Self:
        """Return this list with a few more items, whose keys are in rising order."""
        if not len(more) or not len(self):
            return replace(self, keys=more) if len(more) else self
        records = _records(self.keys)
        merged = np.insert(records, np.searchsorted(records, _records(more)), _records(more))
        return replace(self, keys=merged.view(np.int64).reshape(-1, _PARTS))

    def start_of(self, after: Place) -> int:
        """Return how many items stand before the page that follows a key. A single number is that count itself."""
        if len(after) <= 1:
            return sum(after)
        if len(after) != _PARTS:
            raise InvalidInputError("The cursor belongs to another list.")
        records, key = _records(self.keys), np.array(after, dtype=_AS_RECORDS)
        if self.descending:
            return len(self) - int(np.searchsorted(records, key, "left"))
        return int(np.searchsorted(records, key, "right"))

    def page(self, after: Place, limit: int) -> list[Place]:
        """Return the keys on a page. The last part of each is its item's id."""
        start = self.start_of(after)
        in_order = self.keys[::-1] if self.descending else self.keys
        return list(map(tuple, in_order[start : start + limit].tolist()))


def _records(keys: Keys) -> NDArray[Any]:
    """Return the keys as single values that compare part by part."""
    return np.ascontiguousarray(keys).view(_AS_RECORDS).ravel()
