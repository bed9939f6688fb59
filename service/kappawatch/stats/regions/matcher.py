"""Matches pairs of answers, says why each region that is left has no match, and remembers both."""

import threading
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np

from kappawatch.stats.arrays import Bools, Floats, Ints, blocks, bounds_of, compact, find, keys_of, owners, spans
from kappawatch.stats.errors import ScaleError
from kappawatch.stats.estimates import concatenate, take
from kappawatch.stats.regions.geometry import position_keys
from kappawatch.stats.regions.matching import UNMATCHED, largest_matchings
from kappawatch.stats.regions.overlaps import Side, Sweep, reachable
from kappawatch.stats.regions.table import Regions

DEFAULT_MIN_IOU = 0.5
_SAME_PLACE = 0.5  # the IoU at which two labels are taken to be of one thing, however exact a match must be
_COST = 4  # of a region in `blocks`


class Mismatch(IntEnum):
    """Why a region has no match. The other answer's unmatched regions are searched for these causes in this order."""

    LABEL = 0  # one is in the same place with another label
    BOUNDARY = 1  # one with the same label overlaps it
    ALONE = 2


@dataclass(frozen=True)
class Unmatched:
    """The regions that are left over in some pairs of answers."""

    pair: Ints
    region: Ints
    mismatch: Ints
    other_category: Ints  # for `Mismatch.LABEL`; otherwise the region's own


class _Rows(NamedTuple):
    """A run of rows for each pair of answers."""

    counts: Ints
    columns: dict[str, Ints]

    @classmethod
    def of(cls, n_pairs: int, pair: Ints, **columns: Ints) -> Self:
        order = np.argsort(pair, kind="stable")
        in_order = {name: column[order].astype(np.int32) for name, column in columns.items()}
        return cls(np.bincount(pair, minlength=n_pairs), in_order)

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(np.concatenate([part.counts for part in parts]), concatenate([part.columns for part in parts]))

    def of_pairs(self, entries: Ints) -> tuple[Ints, dict[str, Ints]]:
        """Return for each row of these entries its place among them, and the rows."""
        counts = self.counts[entries]
        return owners(counts), take(self.columns, spans(bounds_of(self.counts)[entries], counts))


class _Known(NamedTuple):
    keys: Ints  # of the pairs of answers, sorted
    entry: Ints  # each key's place in the rows
    unmatched: _Rows
    strictly_unmatched: _Rows


class Matcher:
    """Two regions match if they have one category and an IoU of `min_iou` or more. `strict_iou` is a second opinion.

    Each pair of answers is matched once, when it is first asked about.
    """

    def __init__(self, regions: Regions, min_iou: float, strict_iou: float) -> None:
        if not (0 < min_iou <= 1 and 0 < strict_iou <= 1):
            raise ScaleError("a least IoU must be above 0, and at most 1")
        self.regions = regions
        self.min_iou = min_iou
        self.strict_iou = strict_iou
        none = np.zeros(0, dtype=np.int64)
        self._known = _Known(none, none, *self._match(none, none))
        self._lock = threading.Lock()

    def sizes(self, a: Ints, b: Ints) -> Ints:
        """Return the number of regions in each two answers together."""
        both: Ints = self.regions.size[a] + self.regions.size[b]
        return both

    def distances(self, a: Ints, b: Ints) -> Ints:
        """Return the number of unmatched regions of each two answers: a row at `min_iou` and one at `strict_iou`."""
        known, entries = self._entries(a, b)
        return np.array([known.unmatched.counts[entries], known.strictly_unmatched.counts[entries]])

    def unmatched(self, a: Ints, b: Ints) -> Unmatched:
        """Return the unmatched regions of each two answers, in the order of the pairs."""
        known, entries = self._entries(a, b)
        pair, columns = known.unmatched.of_pairs(entries)
        return Unmatched(pair, **columns)

    def strictly_unmatched(self, a: Ints, b: Ints) -> tuple[Ints, Ints]:
        """Return the pair and the index of each region that is unmatched at `strict_iou`."""
        known, entries = self._entries(a, b)
        pair, columns = known.strictly_unmatched.of_pairs(entries)
        return pair, columns["region"]

    def _entries(self, a: Ints, b: Ints) -> tuple[_Known, Ints]:
        regions = self.regions
        # Several matchings can be the largest. Which is found must not depend on who is named first.
        in_order = regions.rank[a] <= regions.rank[b]
        keys = keys_of(np.where(in_order, a, b), np.where(in_order, b, a), regions.n_answers)
        with self._lock:
            place, is_known = find(self._known.keys, keys)
            if not is_known.all():
                self._learn(compact(keys[~is_known])[0])
                place, _ = find(self._known.keys, keys)
            return self._known, self._known.entry[place]

    def _learn(self, keys: Ints) -> None:
        known = self._known
        a, b = np.divmod(keys, self.regions.n_answers)
        parts = [(known.unmatched, known.strictly_unmatched)]
        parts += [self._match(a[block], b[block]) for block in blocks(_COST * self.sizes(a, b))]
        entry = np.concatenate([known.entry, len(known.entry) + np.arange(len(keys))])
        keys = np.concatenate([known.keys, keys])
        order = np.argsort(keys, kind="stable")
        unmatched, strictly_unmatched = (_Rows.joined(list(rows)) for rows in zip(*parts, strict=True))
        self._known = _Known(keys[order], entry[order], unmatched, strictly_unmatched)

    def _match(self, a: Ints, b: Ints) -> tuple[_Rows, _Rows]:
        regions = self.regions
        first, second = Side(*regions.of_answers(a)), Side(*regions.of_answers(b))
        own, other = (
            Side(side.region, keys_of(side.group, regions.category[side.region], regions.n_categories))
            for side in (first, second)
        )
        loose, strict = largest_matchings(regions.geometry, own, other, (self.min_iou, self.strict_iou))

        left_over = _left_over(first, second, loose)
        left_over = tuple(self._by_left_edge(side) for side in left_over)
        region, pair = np.concatenate(left_over, axis=1)
        mismatch, other_category = self._explain(*left_over)
        strict_region, strict_pair = np.concatenate(_left_over(first, second, strict), axis=1)
        return (
            _Rows.of(len(a), pair, region=region, mismatch=mismatch, other_category=other_category),
            _Rows.of(len(a), strict_pair, region=strict_region),
        )

    def _by_left_edge(self, side: Side) -> Side:
        order = np.argsort(position_keys(side.group, self.regions.geometry.left[side.region]), kind="stable")
        return Side(side.region[order], side.group[order])

    def _explain(self, first: Side, second: Side) -> tuple[Ints, Ints]:
        """Return the `Mismatch` and the other category of each region: the first side's, then the second's."""
        regions = self.regions
        category = regions.category[np.concatenate([first.region, second.region])]
        mismatch = np.full(len(category), Mismatch.ALONE)
        other_category = category.copy()
        best_iou: Floats = np.zeros(len(category))
        same_place = reachable(min(self.min_iou, _SAME_PLACE))
        for found in Sweep(regions.geometry, first, second, 0).overlaps(np.arange(len(first.region))):
            ends = found.first, len(first.region) + found.second
            own, other = np.concatenate(ends), np.concatenate(ends[::-1])
            iou = np.tile(found.iou, 2)
            is_alike = category[own] == category[other]
            mismatch[own[is_alike]] = Mismatch.BOUNDARY
            relabelled = np.flatnonzero(~is_alike & (iou >= same_place))
            np.maximum.at(best_iou, own[relabelled], iou[relabelled])
            closest = relabelled[iou[relabelled] == best_iou[own[relabelled]]]
            other_category[own[closest]] = category[other[closest]]
        mismatch[best_iou > 0] = Mismatch.LABEL
        return mismatch, other_category


def _left_over(first: Side, second: Side, partner: Ints) -> tuple[Side, ...]:
    """Return the regions of each side that a matching leaves out."""
    first_is_free: Bools = partner == UNMATCHED
    second_is_free = np.ones(len(second.region), dtype=bool)
    second_is_free[partner[~first_is_free]] = False
    free = np.flatnonzero(first_is_free), np.flatnonzero(second_is_free)
    return tuple(Side(side.region[own], side.group[own]) for side, own in zip((first, second), free, strict=True))
