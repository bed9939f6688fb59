"""One item's spans or boxes as a page shows them: each with the reason, if it has no match."""

from collections.abc import Collection
from statistics import median_low
from typing import Literal, NamedTuple, cast

import numpy as np

from kappawatch.domain.regions import Region
from kappawatch.domain.values import folded
from kappawatch.scoring.queries.items import Item, ItemLabel
from kappawatch.stats.arrays import Ints
from kappawatch.stats.regions import Regions
from kappawatch.stats.regions.matcher import DEFAULT_MIN_IOU, Matcher, Mismatch

MismatchName = Literal["label", "boundary", "alone"]
_NAMES: dict[int, MismatchName] = {Mismatch.LABEL: "label", Mismatch.BOUNDARY: "boundary", Mismatch.ALONE: "alone"}
_MOST_OTHERS = 20  # that a label is compared with, since a crowd's pairs are too many for a page


class Mark(NamedTuple):
    region: Region
    mismatch: MismatchName | None


class _Comparison(NamedTuple):
    """The unmatched regions of each meeting of a label with one that it is compared with."""

    own: Ints  # by meeting: the label
    n_compared: Ints  # by label
    counts: Ints  # by region and `Mismatch`: in how many of its own label's meetings
    lacked: Ints  # the other labels' regions, where the own label has none
    lacked_in: Ints  # the meeting of each of those


class ItemRegions:
    """The regions of one item's labels, matched as they are for the scores."""

    def __init__(self, item: Item) -> None:
        self._labels = item.labels
        self._answers = [cast("list[Region]", label.value) for label in item.labels]
        self._regions, self._matcher = _with_matcher(self._answers, item.min_iou or DEFAULT_MIN_IOU)

    def marks(self, chosen: Collection[str | None]) -> list[list[Mark]]:
        """Return each label's regions. One is unmatched if most of the other votes lack it.

        Where there are `chosen` raters other than its own, it is unmatched if at least half of those lack it.
        """
        regions, found = self._regions, self._compare(chosen)
        meets_chosen = [bool(_chosen_others(self._labels, own, chosen)) for own in range(len(self._labels))]
        n_needed = np.where(meets_chosen, (found.n_compared + 1) // 2, found.n_compared // 2 + 1)
        is_unmatched = found.counts.sum(axis=1) >= n_needed[regions.answer]
        marks: list[list[Mark]] = [[] for _ in self._answers]
        for index in np.lexsort((regions.position, regions.answer)).tolist():
            answer = regions.answer[index]
            mismatch = _NAMES[int(found.counts[index].argmax())] if is_unmatched[index] else None
            marks[answer].append(Mark(self._answers[answer][regions.position[index]], mismatch))
        return marks

    def n_lacked(self) -> list[int]:
        """Return for each label in how many places it has no region, while most of the other votes have one."""
        found = self._compare(())
        n_marking = 1 + found.n_compared[self._regions.answer] - found.counts[:, Mismatch.ALONE]
        is_common = 2 * n_marking[found.lacked] > found.n_compared[found.own[found.lacked_in]]
        by_meeting = np.bincount(found.lacked_in[is_common], minlength=len(found.own))
        return [median_low(by_meeting[found.own == index].tolist() or [0]) for index in range(len(self._labels))]

    def _compare(self, chosen: Collection[str | None]) -> _Comparison:
        n_labels = len(self._labels)
        meetings = [(own, other) for own in range(n_labels) for other in _compared_with(self._labels, own, chosen)]
        own, other = np.array(meetings, dtype=np.int64).reshape(-1, 2).T
        found = self._matcher.unmatched(own, other)
        is_own = self._regions.answer[found.region] == own[found.pair]
        counts = np.zeros((len(self._regions), len(Mismatch)), dtype=np.int64)
        np.add.at(counts, (found.region[is_own], found.mismatch[is_own]), 1)
        is_lacked = ~is_own & (found.mismatch == Mismatch.ALONE)
        n_compared = np.bincount(own, minlength=n_labels)
        return _Comparison(own, n_compared, counts, found.region[is_lacked], found.pair[is_lacked])


def match_wholly(one: list[Region], other: list[Region], min_iou: float) -> bool:
    """Return whether every region of two answers has its match in the other."""
    _, matcher = _with_matcher([one, other], min_iou)
    return not len(matcher.unmatched(np.array([0]), np.array([1])).region)


def _with_matcher(answers: list[list[Region]], min_iou: float) -> tuple[Regions, Matcher]:
    regions = Regions.of(answers)
    new_names = {name: folded(name) for name in regions.category_names}
    regions = regions.renamed(new_names, sorted(set(new_names.values())))
    return regions, Matcher(regions, min_iou, min_iou)


def _compared_with(labels: list[ItemLabel], own: int, chosen: Collection[str | None]) -> list[int]:
    others = [index for index in range(len(labels)) if index != own]
    votes = [index for index in others if labels[index].votes]
    return (_chosen_others(labels, own, chosen) or votes or others)[:_MOST_OTHERS]


def _chosen_others(labels: list[ItemLabel], own: int, chosen: Collection[str | None]) -> list[int]:
    return [index for index, label in enumerate(labels) if index != own and label.rater in chosen]
