"""One item's spans or boxes as a page shows them: each with the reason, if it has no match."""

from collections.abc import Collection
from typing import Literal, NamedTuple, cast

import numpy as np

from kappawatch.domain.regions import Region
from kappawatch.domain.values import folded
from kappawatch.scoring.queries.items import Item, ItemLabel
from kappawatch.stats.regions import Regions
from kappawatch.stats.regions.matcher import DEFAULT_MIN_IOU, Matcher, Mismatch

MismatchName = Literal["label", "boundary", "alone"]
_NAMES: dict[int, MismatchName] = {Mismatch.LABEL: "label", Mismatch.BOUNDARY: "boundary", Mismatch.ALONE: "alone"}
_MOST_OTHERS = 20  # that a label is compared with, since a crowd's pairs are too many for a page


class Mark(NamedTuple):
    region: Region
    mismatch: MismatchName | None


def marks_of(item: Item, chosen: Collection[str | None]) -> list[list[Mark]]:
    """Return each label's regions. One is unmatched if at least half of the labels that it is compared with lack it.

    A label is compared with those of the `chosen` raters or, if it is the only such, with the votes.
    """
    answers = [cast("list[Region]", label.value) for label in item.labels]
    regions = Regions.of(answers)
    new_names = {name: folded(name) for name in regions.category_names}
    regions = regions.renamed(new_names, sorted(set(new_names.values())))
    min_iou = item.min_iou or DEFAULT_MIN_IOU

    meetings = [(own, other) for own in range(len(answers)) for other in _compared_with(item.labels, own, chosen)]
    own, other = np.array(meetings, dtype=np.int64).reshape(-1, 2).T
    found = Matcher(regions, min_iou, min_iou).unmatched(own, other)
    is_own = regions.answer[found.region] == own[found.pair]
    counts = np.zeros((len(regions), len(Mismatch)), dtype=np.int64)
    np.add.at(counts, (found.region[is_own], found.mismatch[is_own]), 1)
    n_others = np.bincount(own, minlength=len(answers))[regions.answer]
    is_unmatched = 2 * counts.sum(axis=1) >= np.maximum(n_others, 1)

    marks: list[list[Mark]] = [[] for _ in answers]
    for index in np.lexsort((regions.position, regions.answer)).tolist():
        answer = regions.answer[index]
        mismatch = _NAMES[int(counts[index].argmax())] if is_unmatched[index] else None
        marks[answer].append(Mark(answers[answer][regions.position[index]], mismatch))
    return marks


def _compared_with(labels: list[ItemLabel], own: int, chosen: Collection[str | None]) -> list[int]:
    others = [index for index in range(len(labels)) if index != own]
    of_chosen = [index for index in others if labels[index].rater in chosen]
    votes = [index for index in others if labels[index].votes]
    return (of_chosen or votes or others)[:_MOST_OTHERS]
