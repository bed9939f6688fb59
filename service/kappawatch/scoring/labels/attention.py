"""Extra attention: some raters' items get a second label more often than the rest, and so weigh more in the scores."""

from typing import NamedTuple

import numpy as np

from kappawatch.scoring.labels.selection import ScoredLabels
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.stats.arrays import Floats, Ints

_EXTRA = 1.5  # times the usual share of labels that are on shared items
_BEYOND_CHANCE = 3.0  # standard errors


class EvenOverlap(NamedTuple):
    raters: list[int]  # the codes of those who had extra attention
    scored: ScoredLabels  # with only as many of their shared items as is usual


def scrambled(ids: Ints) -> Floats:
    """Return for each id a fixed number from 0 to below 1 that looks random, by SplitMix64's mixing steps."""
    mixed = ids.astype(np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return (mixed >> np.uint64(11)) / 2.0**53


def evened(window: WindowLabels) -> EvenOverlap | None:
    """Return the labels as if nobody had had extra attention in this window, or None if nobody has."""
    scored, source = window.scored, window.source
    labels = source.all
    in_window = labels.item >= window.first_item
    n_labels, n_shared = (
        np.bincount(labels.rater[mask & in_window], minlength=labels.n_raters)
        for mask in (scored.mask, scored.is_pairable)
    )
    takes_part = n_shared > 0
    if np.count_nonzero(takes_part) < 3:
        return None
    usual = n_labels * np.median(n_shared[takes_part] / n_labels[takes_part])
    has_extra = (n_shared > _EXTRA * usual) & (n_shared > usual + _BEYOND_CHANCE * np.sqrt(usual))
    if not has_extra.any():
        return None
    # One who gives second labels to everyone's items is on many shared items, and yet draws no attention.
    has_extra &= _first_labels(scored, window.first_item) > n_shared / 4
    if not has_extra.any():
        return None
    share_kept = np.ones(labels.n_raters)
    share_kept[has_extra] = usual[has_extra] / n_shared[has_extra]
    is_dropped = scored.is_pairable & (scrambled(source.item_ids)[labels.item] >= share_kept[labels.rater])
    mask = scored.mask & ~np.isin(labels.item, labels.item[is_dropped])
    return EvenOverlap(
        np.flatnonzero(has_extra).tolist(), ScoredLabels.of(source, mask, scored.note, scored.design_fault)
    )


def _first_labels(scored: ScoredLabels, first_item: int) -> Ints:
    """Return by rater code how many of their labels in the window waited for a second one."""
    labels = scored.pairable
    time = scored.source.time[scored.is_pairable]
    last_time = np.zeros(scored.source.n_items, dtype=np.int64)
    np.maximum.at(last_time, labels.item, time)
    came_first = time < last_time[labels.item]
    return np.bincount(labels.rater[came_first & (labels.item >= first_item)], minlength=labels.n_raters)
