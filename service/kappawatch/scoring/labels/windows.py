"""Which labels are recent. Only pairable labels with a known time count, so that any pace and overlap will do."""

from dataclasses import dataclass

import numpy as np

from kappawatch.scoring.labels.selection import Selection
from kappawatch.stats.arrays import Bools, Ints, bounds_of

_SURPRISE = 20  # minus the log of the chance that every one of some items comes before a run


@dataclass(frozen=True)
class Latest:
    """Each group's latest labels."""

    mask: Bools
    seen: Ints  # by group: how many labels with a time it has had in all


def latest(group: Ints, n_groups: int, time: Ints, size: int) -> Latest:
    """The last `size` labels of each group, among those whose time is above 0."""
    timed = np.flatnonzero(time > 0)
    order = timed[np.argsort(time[timed], kind="stable")]
    order = order[np.argsort(group[order].astype(np.min_scalar_type(n_groups)), kind="stable")]
    seen = np.bincount(group[order], minlength=n_groups)
    ends = bounds_of(seen)[1:]
    mask = np.zeros(len(group), dtype=bool)
    mask[order[np.arange(len(order)) >= np.repeat(ends - size, seen)]] = True
    return Latest(mask, seen)


def timed_items(labels: Selection) -> Ints:
    """The codes of the pairable items that have a time, oldest first."""
    codes = labels.ratings.by_item().code
    return codes[labels.sheet.item_time[codes] > 0]


def first_recent_item(labels: Selection, size: int) -> int:
    """The project's window holds the items from this code on."""
    recent = timed_items(labels)[-size:]
    return int(recent[0]) if len(recent) else len(labels.sheet.item_ids)


def items_without(labels: Selection, wanted: Bools, slips: int = 0) -> int:
    """How many of the latest items hold none of these pairable labels, if that is too many for chance; otherwise 0.

    So many `slips`, items that do hold one, are overlooked.
    """
    holding = np.flatnonzero(np.bincount(labels.ratings.item[wanted]))
    holding = holding[: max(len(holding) - slips, 0)]
    run = int(np.count_nonzero(timed_items(labels) > holding.max(initial=-1)))
    if run < labels.sheet.policy.min_overlap or not len(holding):
        return 0
    return run if len(holding) * np.log1p(run / (labels.ratings.by_item().n - run)) >= _SURPRISE else 0


def one_answer_only(labels: Selection, slips: int = 0) -> tuple[int, str]:
    """How many of the latest items have all got one answer, as `items_without` counts them, and that answer."""
    ratings = labels.ratings
    latest = ratings.category[ratings.item >= first_recent_item(labels, labels.sheet.policy.min_overlap)]
    if not len(latest):
        return 0, ""
    usual = int(np.bincount(latest).argmax())
    return items_without(labels, ratings.category != usual, slips), labels.coding.name(usual)


def of_categories(labels: Selection, size: int) -> tuple[Ints, Ints]:
    """The first item of each category's window, and how many labels with a time the category has had.

    It is the project's window, or reaches back as far as it must to hold `size` labels of the category.
    """
    items, members = labels.ratings.by_item(), labels.coding.scale.members
    if not items.n:
        return (np.zeros(len(labels.coding.categories), dtype=np.int64),) * 2
    counts = items.matrix(items.cell_count.astype(np.float64))
    timed = labels.sheet.item_time[items.code] > 0
    by_category = (counts if members is None else counts @ members)[timed].tocsc()
    codes, before = items.code[timed][by_category.indices], bounds_of(by_category.data.astype(np.int64))
    starts, ends = by_category.indptr[:-1], by_category.indptr[1:]
    seen = before[ends] - before[starts]
    first = np.full(len(seen), first_recent_item(labels, size))
    enough = seen >= size
    first[enough] = np.minimum(first[enough], codes[np.searchsorted(before, before[ends][enough] - size, "right") - 1])
    if timed.any():
        first[~enough] = items.code[timed][0]
    return first, seen
