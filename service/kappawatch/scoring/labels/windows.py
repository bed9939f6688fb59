"""Which labels are recent. Only pairable labels with a known time count, so that any pace and overlap will do."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from kappawatch.domain.policy import Policy, Window
from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.labels.facts import AllTimeFacts, Fact
from kappawatch.scoring.labels.question import UNKNOWN_TIME, QuestionLabels
from kappawatch.scoring.labels.selection import ScoredLabels
from kappawatch.stats.arrays import Bools, Ints, bounds_of
from kappawatch.stats.caching import cached_property
from kappawatch.stats.raters.neglect import by_rater_and_time


class RaterWindows(NamedTuple):
    mask: Bools  # of each rater's latest labels
    seen: Ints  # by rater code: how many labels with a time they have had in all


class CategoryWindows(NamedTuple):
    first_item: Ints  # by category
    seen: Ints  # by category: how many labels with a time it has had in all


@dataclass(frozen=True)
class WindowLabels:
    """The scored labels in one window."""

    scored: ScoredLabels
    name: Window = "all"
    facts: AllTimeFacts = field(default_factory=AllTimeFacts)
    has_spare: bool = False  # its windows are `spare` larger than the policy says

    def all_time(self, name: Hashable, compute: Callable[[], Fact]) -> Fact:
        """Return a figure that rests on all labels, even where only the recent items are loaded."""
        return self.facts.get(name, compute) if self.is_recent else compute()

    def supposing(self, scored: ScoredLabels, *change: Hashable) -> "WindowLabels":
        """Return this window of the labels after a change, which `change` tells from any other."""
        return replace(self, scored=scored, facts=self.facts.supposing(*change))

    @property
    def source(self) -> QuestionLabels:
        return self.scored.source

    @property
    def policy(self) -> Policy:
        return self.source.policy

    @property
    def is_recent(self) -> bool:
        return self.name == "recent"

    @property
    def size(self) -> int:
        """The size of a recent window, which must be large enough to be judged."""
        return self._own_size + self.spare if self.has_spare else self._own_size

    @property
    def spare(self) -> int:
        """How much more than a window is loaded for it, since it reaches further back when labels are retracted."""
        return self._own_size // 4

    @property
    def _own_size(self) -> int:
        return max(self.policy.recent_labels, self.policy.min_overlap)

    @property
    def first_item(self) -> int:
        """The code of the first item in the project's window."""
        return first_of_latest_items(self.scored, self.size) if self.is_recent else 0

    @cached_property
    def pairable(self) -> LabelSet:
        """The pairable labels in the project's window."""
        labels = self.scored.pairable
        return labels.where(labels.item >= self.first_item) if self.is_recent else labels


def first_of_latest_items(scored: ScoredLabels, n: int) -> int:
    """Return the first code among the `n` latest pairable items, or one past the last code if none has a time."""
    latest = scored.timed_items[-n:]
    return int(latest[0]) if len(latest) else scored.source.n_items


def of_raters(labels: LabelSet, time: Ints, size: int) -> RaterWindows:
    """Return each rater's last `size` labels, among those whose time is known."""
    order = by_rater_and_time(labels.ratings, time, np.flatnonzero(time != UNKNOWN_TIME))
    seen = np.bincount(labels.rater[order], minlength=labels.n_raters)
    ends = bounds_of(seen)[1:]
    mask = np.zeros(len(labels), dtype=bool)
    mask[order[np.arange(len(order)) >= np.repeat(ends - size, seen)]] = True
    return RaterWindows(mask, seen)


def of_categories(scored: ScoredLabels, size: int) -> CategoryWindows:
    """Return each category's window: the project's, or as many more items as it takes to hold `size` of its labels."""
    labels = scored.pairable
    n_categories = len(labels.categories.names)
    if not n_categories or not len(labels):
        return CategoryWindows(*np.zeros((2, n_categories), dtype=np.int64))
    is_timed = scored.source.item_time[labels.pairable_items] != UNKNOWN_TIME
    counts = labels.categories.counts_by_item()[is_timed].tocsc()
    item_of_cell = scored.timed_items[counts.indices]
    before_cell = bounds_of(counts.data.astype(np.int64))
    ends = before_cell[counts.indptr[1:]]
    seen = ends - before_cell[counts.indptr[:-1]]

    first_item = np.full(n_categories, first_of_latest_items(scored, size))
    enough = seen >= size
    first_cell = np.searchsorted(before_cell, ends[enough] - size, "right") - 1
    first_item[enough] = np.minimum(first_item[enough], item_of_cell[first_cell])
    if len(scored.timed_items):
        first_item[~enough] = scored.timed_items[0]
    return CategoryWindows(first_item, seen)
