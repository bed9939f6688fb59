"""The regions of many answers, as flat arrays."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, islice
from operator import itemgetter
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from kappawatch.stats.arrays import Floats, Ints, bounds_of, keys_of, owners, run_bounds, spans, sums
from kappawatch.stats.caching import cached_property
from kappawatch.stats.errors import RatingsError
from kappawatch.stats.estimates import take
from kappawatch.stats.regions.geometry import Geometry, Region, position_keys

_BATCH = 250  # answers; a generator's are let go batch by batch, and never all held as Python objects


@dataclass(frozen=True)
class Regions:
    """The regions of numbered answers, sorted by answer, category and left edge, and without repeats.

    That order depends on the regions alone, so nothing that is computed from them depends on how they were listed.

    >>> regions = Regions.of([[{"label": "name", "start": 0, "end": 4}], [{"label": "name", "start": 1, "end": 4}], []])
    >>> regions.size, regions.iou([0], [1])
    (array([1, 1, 0]), array([0.75]))
    """

    n_answers: int
    category_names: Sequence[Any]
    answer: Ints
    category: Ints
    position: Ints  # in the list that the answer was given as
    geometry: Geometry

    @classmethod
    def of(cls, answers: Iterable[Sequence[Region]]) -> Self:
        """Build the regions of these answers, with the labels as categories in the order of their text.

        A region is `{"label", "start", "end"}`, `{"label", "x", "y", "width", "height"}` with an optional `"rotation"`
        (in degrees, clockwise about the corner x, y), or `{"label", "points"}`. Raises `RatingsError` for any other.
        """
        code_of: dict[Hashable, int] = defaultdict(count().__next__)
        sizes: list[int] = []
        categories = [np.zeros(0, dtype=np.int32)]
        parts = [Geometry.of([], are_spans=True)]
        are_spans = None
        remaining = iter(answers)
        try:
            while batch := list(islice(remaining, _BATCH)):
                sizes += map(len, batch)
                if regions := list(chain.from_iterable(batch)):
                    are_spans = "start" in regions[0] if are_spans is None else are_spans
                    categories.append(
                        np.fromiter(map(code_of.__getitem__, map(itemgetter("label"), regions)), np.int32)
                    )
                    parts.append(Geometry.of(regions, are_spans=are_spans))
        except (KeyError, TypeError, ValueError) as error:
            raise RatingsError(f"the answers must be lists of spans, or of boxes and polygons: {error}") from error
        size = np.array(sizes, dtype=np.int64)
        answer, position = owners(size).astype(np.int32), spans(np.zeros_like(size), size).astype(np.int32)
        names = sorted(code_of, key=str)
        category = _inverse(np.array([code_of[name] for name in names], dtype=np.int64))[np.concatenate(categories)]
        return cls(len(size), names, answer, category, position, Geometry.joined(parts))._in_order()

    def renamed(self, new_names: Mapping[Any, Hashable], category_names: Sequence[Any]) -> Self:
        """Return the regions with other categories. `new_names` gives one of them for each old name that changes."""
        code_of = {name: code for code, name in enumerate(category_names)}
        new_code = np.array([code_of[new_names.get(name, name)] for name in self.category_names], dtype=np.int32)
        renamed = replace(self, category_names=category_names, category=new_code[self.category])
        keeps_order = bool(np.all(np.diff(new_code) > 0))
        return renamed if keeps_order else renamed._in_order()

    def _in_order(self) -> Self:
        keys = position_keys(self._cell_keys(), self.geometry.left)
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        run_sizes = np.diff(run_bounds(keys))
        tied = np.flatnonzero(np.repeat(run_sizes > 1, run_sizes))
        digest = self.geometry.digest
        order[tied] = order[tied][np.lexsort((digest[order[tied]], keys[tied]))]
        is_repeat = (np.diff(keys[tied]) == 0) & (np.diff(digest[order[tied]]) == 0)
        order = np.delete(order, tied[1:][is_repeat])
        columns = {name: getattr(self, name)[order] for name in ("answer", "category", "position")}
        return replace(self, **columns, geometry=take(self.geometry, order))

    def __len__(self) -> int:
        return len(self.answer)

    @property
    def n_categories(self) -> int:
        return len(self.category_names)

    @cached_property
    def size(self) -> Ints:
        """The number of regions in each answer."""
        return np.bincount(self.answer, minlength=self.n_answers)

    @cached_property
    def bounds(self) -> Ints:
        """The index of each answer's first region, followed by the number of regions."""
        return bounds_of(self.size)

    def of_answers(self, answers: Ints) -> tuple[Ints, Ints]:
        """Return the indices of these answers' regions, and for each the index of its answer among those given."""
        sizes = self.size[answers]
        return spans(self.bounds[answers], sizes), owners(sizes)

    def iou(self, first: Ints | Sequence[int], second: Ints | Sequence[int]) -> Floats:
        """Return the intersection over union of each two regions, given by their indices."""
        return self.geometry.iou(np.asarray(first, dtype=np.intp), np.asarray(second, dtype=np.intp))

    @cached_property
    def rank(self) -> Ints:
        """Each answer's place in an order that depends on where their regions lie, and not on their numbers."""
        digest = np.zeros(self.n_answers, dtype=np.uint64)
        np.add.at(digest, self.answer, self.geometry.digest)
        return _inverse(np.argsort(digest))

    @cached_property
    def horizontal_totals(self) -> Floats:
        """Two rows by answer: the sum of its regions' right edges, and that of their widths."""
        left, right = self.geometry.left, self.geometry.right
        return np.array([sums(self.answer, each, self.n_answers) for each in (right, right - left)])

    @cached_property
    def cells(self) -> "Cells":
        bounds = run_bounds(self._cell_keys())
        start = bounds[:-1]
        category = self.category[start]
        digest: NDArray[np.uint64] = np.add.reduceat(self.geometry.digest, start)
        order = np.argsort(keys_of(category, (digest >> np.uint64(24)).astype(np.int64), 2**40))
        per_answer = np.bincount(self.answer[start], minlength=self.n_answers)
        return Cells(start[order], np.diff(bounds)[order], category[order], bounds_of(per_answer), _inverse(order))

    def _cell_keys(self) -> Ints:
        return keys_of(self.answer, self.category, self.n_categories)


@dataclass(frozen=True)
class Cells:
    """A *cell* is an answer's regions of one category. They are sorted by category, then as if shuffled."""

    start: Ints  # the index of its first region
    size: Ints
    category: Ints
    _answer_bounds: Ints
    _by_answer: Ints

    def of_answers(self, answers: Ints) -> tuple[Ints, Ints]:
        """Return the indices of these answers' cells, and for each the index of its answer among those given."""
        first = self._answer_bounds[answers]
        counts = self._answer_bounds[answers + 1] - first
        return self._by_answer[spans(first, counts)], owners(counts)


def _inverse(order: Ints) -> Ints:
    place = np.empty(len(order), dtype=np.int32)
    place[order] = np.arange(len(order))
    return place
