"""Finds the regions that overlap, by a sweep along one axis instead of trying every two."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kappawatch.stats.arrays import Floats, Ints, blocks, owners, ratio, spans
from kappawatch.stats.regions.geometry import Geometry, position_keys

_ROUNDING = 1e-9  # an IoU that is this close to a threshold reaches it
_SLACK = 0.99  # keeps rounding from narrowing a search too far
_COST = 4  # of a candidate in `blocks`: smaller blocks stay in the processor's cache


class Side(NamedTuple):
    """Some regions, each in a group. Regions are compared only with the other side's in the same group."""

    region: Ints
    group: Ints


class Overlaps(NamedTuple):
    """Pairs of regions by their places on the two sides, in the order of the first."""

    first: Ints
    second: Ints
    iou: Floats


def reachable(threshold: float) -> float:
    """Return the lowest computed IoU that counts as reaching a threshold."""
    return threshold * (1 - _ROUNDING)


class Sweep:
    """For each region of the first side, the run of the second side's that may reach an IoU of `least` with it.

    The second side must be sorted by `position_keys` of its groups and left edges.
    """

    def __init__(self, geometry: Geometry, first: Side, second: Side, least: float) -> None:
        self._geometry = geometry
        self._first = first.region
        self._second = second.region
        self._least = reachable(least)
        # To share a part of a region's area, another must share at least this much of its width.
        height = geometry.bottom[first.region] - geometry.top[first.region]
        needed = _SLACK * least * np.nan_to_num(ratio(geometry.area[first.region], height))
        starts = position_keys(second.group, geometry.left[second.region])
        furthest_ends = np.maximum.accumulate(position_keys(second.group, geometry.right[second.region]))
        self._start = np.searchsorted(furthest_ends, position_keys(first.group, geometry.left[first.region] + needed))
        stop = np.searchsorted(starts, position_keys(first.group, geometry.right[first.region] - needed), "right")
        self.n_candidates = np.maximum(stop - self._start, 0)

    def overlaps(self, places: Ints) -> Iterator[Overlaps]:
        """Yield in blocks the pairs that overlap and reach `least`, for these places on the first side."""
        for block in blocks(_COST * self.n_candidates[places]):
            own = places[block]
            first = own[owners(self.n_candidates[own])]
            second = spans(self._start[own], self.n_candidates[own])
            iou = self._geometry.iou(self._first[first], self._second[second], at_least=self._least)
            kept = np.flatnonzero((iou >= self._least) & (iou > 0))
            yield Overlaps(first[kept], second[kept], iou[kept])
