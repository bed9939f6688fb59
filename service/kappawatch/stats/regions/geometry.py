"""Where regions lie, and how much two of them overlap. shapely is loaded only for rotated boxes and polygons."""

import zlib
from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from itertools import chain
from operator import itemgetter
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from kappawatch.stats.arrays import Bools, Floats, Ints, owners
from kappawatch.stats.estimates import concatenate

Region = Mapping[str, Any]
Shapes = NDArray[np.object_]
Digests = NDArray[np.uint64]

_POSITION_BITS = 24
_UPRIGHT_FIELDS = 5  # the label, x, y, width and height
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Geometry:
    """Each region's upright bounding box and area. A span is a box of height 1."""

    left: Floats
    right: Floats
    top: Floats
    bottom: Floats
    area: Floats
    digest: Digests  # equal for regions that cover the same ground
    shape: Shapes | None  # shapely's, or None for a region that fills its box; None as a whole if all do

    @classmethod
    def of(cls, regions: Sequence[Region], *, are_spans: bool) -> Self:
        """Build the geometry of spans, or of boxes and polygons. Raise `ValueError` for one that is malformed."""
        if are_spans:
            start, end = _columns(regions, "start", "end")
            return cls._of_boxes(np.array([start, np.zeros_like(start), end, np.ones_like(start)]))
        # Counting the fields is far faster than looking for two of them.
        unusual = np.flatnonzero(np.fromiter(map(len, regions), np.int64, len(regions)) != _UPRIGHT_FIELDS).tolist()
        shaped = [index for index in unusual if "points" in regions[index] or regions[index].get("rotation")]
        if not shaped:
            return cls._of_boxes(_upright(regions))
        return cls._with_shapes(regions, shaped)

    @classmethod
    def _of_boxes(cls, edges: Floats) -> Self:
        left, top, right, bottom = edges
        if not np.all(np.isfinite(edges)) or np.any((right < left) | (bottom < top)):
            raise ValueError("a region ends before it starts, or has an edge that is no finite number")
        digest = np.zeros(len(left), dtype=np.uint64)
        for edge in edges:
            digest = _mixed(digest, (edge + 0.0).view(np.uint64))  # adding 0 turns -0 into 0
        return cls(left, right, top, bottom, (right - left) * (bottom - top), digest, None)

    @classmethod
    def _with_shapes(cls, regions: Sequence[Region], shaped: list[int]) -> Self:
        import shapely

        shape = _no_shapes(regions)
        polygons = [index for index in shaped if "points" in regions[index]]
        rotated = [index for index in shaped if "points" not in regions[index]]
        shape[polygons] = _polygons([regions[index]["points"] for index in polygons])
        shape[rotated] = shapely.polygons(_rotated_corners([regions[index] for index in rotated]))

        edges = shapely.bounds(shape).T.copy()
        upright = np.flatnonzero(shapely.is_missing(shape))
        edges[:, upright] = _upright([regions[index] for index in upright.tolist()])
        geometry = cls._of_boxes(edges)
        geometry.area[shaped] = shapely.area(shape[shaped])
        outlines = shapely.to_wkb(shapely.normalize(shape[shaped]))
        geometry.digest[shaped] = _mixed(geometry.digest[shaped], np.fromiter(map(zlib.crc32, outlines), np.uint64))
        return replace(geometry, shape=shape)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Return the parts' regions one after another."""
        if any(part.shape is not None for part in parts):
            parts = [part if part.shape is not None else replace(part, shape=_no_shapes(part.area)) for part in parts]
        return concatenate(parts)

    def iou(self, first: Ints, second: Ints, *, at_least: float = 0) -> Floats:
        """Return the intersection over union of each two regions. One below `at_least` may be any number below it."""
        width = np.minimum(self.right[first], self.right[second]) - np.maximum(self.left[first], self.left[second])
        height = np.minimum(self.bottom[first], self.bottom[second]) - np.maximum(self.top[first], self.top[second])
        shared = np.maximum(width, 0) * np.maximum(height, 0)
        areas = self.area[first], self.area[second]
        if self.shape is not None:
            # Two shapes share no more than their boxes do, which spares most of shapely's slow work.
            shared = np.minimum(shared, np.minimum(*areas))
            may_reach = (shared > 0) & (_over_union(shared, *areas) >= at_least)
            wanted = np.flatnonzero(may_reach & (self._has_shape(first) | self._has_shape(second)))
            shared[wanted] = self._shared_area(first[wanted], second[wanted])
        return _over_union(shared, *areas)

    def _has_shape(self, index: Ints) -> Bools:
        assert self.shape is not None
        return self.shape[index].astype(bool)

    def _shared_area(self, first: Ints, second: Ints) -> Floats:
        import shapely

        area: Floats = shapely.area(shapely.intersection(self.outlines(first), self.outlines(second)))
        return area

    def outlines(self, index: Ints) -> Shapes:
        """Return these regions as shapely's geometries."""
        import shapely

        outlines = _no_shapes(index) if self.shape is None else self.shape[index]
        is_upright = shapely.is_missing(outlines)
        boxes = index[is_upright]
        outlines[is_upright] = shapely.box(self.left[boxes], self.top[boxes], self.right[boxes], self.bottom[boxes])
        return outlines


def position_keys(group: Ints, position: Floats) -> Ints:
    """Return keys that sort by group, and then roughly by position: never against it, but near ones may tie."""
    # The bits of a positive float rise with its value.
    bits = (np.clip(position, 0, np.finfo(np.float32).max) + 0.0).astype(np.float32).view(np.int32)
    keys = group.astype(np.int64)
    keys <<= _POSITION_BITS
    keys |= bits >> (31 - _POSITION_BITS)
    return keys


def _no_shapes(regions: Sized) -> Shapes:
    return np.full(len(regions), None, dtype=object)


def _over_union(shared: Floats, first_area: Floats, second_area: Floats) -> Floats:
    union = first_area + second_area - shared
    quotient: Floats = shared / np.maximum(union, np.finfo(np.float64).tiny)
    return quotient


def _mixed(digest: Digests, bits: Digests) -> Digests:
    digest = (digest ^ bits ^ (bits >> np.uint64(32))) * _MIXER
    mixed: Digests = digest ^ (digest >> np.uint64(29))
    return mixed


def _columns(regions: Sequence[Region], *fields: str) -> Floats:
    """Return a row of numbers for each field."""
    numbers = chain.from_iterable(map(itemgetter(*fields), regions))
    return np.fromiter(numbers, np.float64, len(regions) * len(fields)).reshape(-1, len(fields)).T


def _upright(boxes: Sequence[Region]) -> Floats:
    """Return the rows left, top, right and bottom."""
    x, y, width, height = _columns(boxes, "x", "y", "width", "height")
    return np.array([x, y, x + width, y + height])


def _rotated_corners(boxes: Sequence[Region]) -> Floats:
    """Return boxes × 4 corners × (x, y)."""
    x, y, width, height, degrees = _columns(boxes, "x", "y", "width", "height", "rotation")[:, :, None]
    offset = width * np.array([0, 1, 1, 0]) + height * np.array([0, 0, 1j, 1j])
    turned = offset * np.exp(1j * np.radians(degrees))
    return np.stack([x + turned.real, y + turned.imag], axis=-1)


def _polygons(outlines: Sequence[Sequence[Sequence[float]]]) -> Shapes:
    """Return the polygons with these points. One that crosses itself covers what the even-odd rule fills."""
    import shapely

    sizes = np.fromiter(map(len, outlines), np.int64, len(outlines))
    points = np.fromiter(chain.from_iterable(chain.from_iterable(outlines)), np.float64).reshape(-1, 2)
    if np.any(sizes < 3) or not np.all(np.isfinite(points)):
        raise ValueError("a polygon needs three or more points, of two finite numbers each")
    polygons: Shapes = np.asarray(shapely.polygons(shapely.linearrings(points, indices=owners(sizes))), dtype=object)
    crossed = ~shapely.is_valid(polygons)
    polygons[crossed] = shapely.make_valid(polygons[crossed])
    return polygons
