"""The items that one human has labelled. Nothing here knows a label's value, so no choice can rest on one."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kappawatch.scoring.labels.attention import scrambled
from kappawatch.scoring.labels.question import QuestionLabels
from kappawatch.stats.arrays import Bools, Ints, find
from kappawatch.stats.caching import cached_property


@dataclass(frozen=True)
class Singles:
    """Single-rated items, the latest first. An item's *place* is its index here."""

    item_id: Ints
    rater_id: Ints
    time: Ints

    @classmethod
    def latest_first(cls, item_id: Ints, rater_id: Ints, time: Ints) -> Self:
        # Items of one time are shuffled, since a file may well be sorted by its labels.
        order = np.lexsort((scrambled(item_id), -time))
        return cls(item_id[order], rater_id[order], time[order])

    @classmethod
    def of(cls, source: QuestionLabels) -> Self:
        by_human = source.by_role("human")
        item, rater = source.all.item[by_human], source.all.rater[by_human]
        is_alone = np.bincount(item, minlength=source.n_items)[item] == 1
        item, rater = item[is_alone], rater[is_alone]
        rater_ids = np.array([each.id for each in source.raters], dtype=np.int64)
        return cls.latest_first(source.item_ids[item], rater_ids[rater], source.item_time[item])

    def __len__(self) -> int:
        return len(self.item_id)

    def take(self, places: Ints | Bools) -> Self:
        return type(self)(self.item_id[places], self.rater_id[places], self.time[places])

    def joined(self, other: "Singles") -> Self:
        item_id, rater_id = np.append(self.item_id, other.item_id), np.append(self.rater_id, other.rater_id)
        return self.latest_first(item_id, rater_id, np.append(self.time, other.time))

    def places_of_raters(self, rater_ids: list[int], most: int) -> Ints:
        """Return the places of the latest items that any of these raters has labelled, rising."""
        order, sorted_ids = self._by_rater
        starts, ends = np.searchsorted(sorted_ids, rater_ids), np.searchsorted(sorted_ids, rater_ids, "right")
        own = [order[start:end][:most] for start, end in zip(starts, ends, strict=True)]
        return np.sort(np.concatenate([order[:0], *own]))[:most]

    def places_of_items(self, item_ids: Ints) -> Ints:
        """Return the places of those of these items that are single-rated, rising."""
        order, sorted_ids = self._by_item
        position, is_single = find(sorted_ids, item_ids)
        return np.sort(order[position[is_single]])

    @cached_property
    def _by_rater(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.rater_id, kind="stable")
        return order, self.rater_id[order]

    @cached_property
    def _by_item(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.item_id)
        return order, self.item_id[order]
