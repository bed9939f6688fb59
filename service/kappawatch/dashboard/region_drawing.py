"""Lays out one item's spans over its text or along a ruler, and its boxes in one frame. No image is fetched."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from kappawatch.domain.regions import Region, corners, scale_of
from kappawatch.domain.span_text import Extent, SpannedText
from kappawatch.scoring.queries.items import Item, ItemLabel
from kappawatch.scoring.queries.region_marks import ItemRegions, Mark

_MOST_DRAWN = 400  # regions of one item
_CONTEXT = 120  # characters that are kept on each side of a span
_FRAME = 1_000  # the longer side of a frame, in the drawing's units
_MARGIN = 0.04  # of a frame's longer side
_TAG_HEIGHT = 30


class Piece(NamedTuple):
    """A stretch of text that the same spans cover."""

    text: str
    covered_by: list[Mark]
    ending: list[Mark]


class Bar(NamedTuple):
    """A span along a ruler, in percent."""

    left: str
    width: str
    mark: Mark


class DrawnShape(NamedTuple):
    """A box or polygon in a frame, with the place of its tag."""

    points: str
    x: int
    y: int
    mark: Mark


@dataclass(frozen=True)
class Lane:
    """One label."""

    number: int
    label: ItemLabel
    marks: list[Mark]  # those that are drawn
    n_regions: int
    n_unmatched: int
    n_lacked: int  # places that most of the others have marked

    def unmatched(self, first_category: str | None) -> list[tuple[Mark, int]]:
        """Return the unmatched marks with their counts. Boxes with the same label and mismatch are one entry."""
        groups = defaultdict(list)
        for mark in sorted(self.marks, key=lambda mark: mark.region["label"] != first_category):
            if mark.mismatch:
                groups[mark.mismatch, *map(mark.region.get, ("label", "start", "end"))].append(mark)
        return [(marks[0], len(marks)) for marks in groups.values()]


class Drawing:
    """An item's labels. Regions are unmatched against the `chosen` raters, as `ItemRegions.marks` has it."""

    def __init__(self, item: Item, chosen: Collection[str | None]) -> None:
        self._text = item.text or ""
        most = max(_MOST_DRAWN // max(len(item.labels), 1), 1)
        self.lanes: list[Lane] = []
        matched = ItemRegions(item)
        for label, marks, n_lacked in zip(item.labels, matched.marks(chosen), matched.n_lacked(), strict=True):
            drawn = _unmatched_first(marks, most)
            n_unmatched = sum(mark.mismatch is not None for mark in marks)
            self.lanes.append(Lane(len(self.lanes) + 1, label, drawn, len(marks), n_unmatched, n_lacked))
        self._regions = [mark.region for lane in self.lanes for mark in lane.marks]
        self.n_left_out = sum(lane.n_regions for lane in self.lanes) - len(self._regions)
        self._spanned = SpannedText(self._text)
        self._unit = self._spanned.unit_of(self._regions) if scale_of(self._regions) == "spans" else None
        self.layout = self._layout()
        self._context = list(self._shown_stretches()) if self.layout == "text" else []
        self.end = max((span["end"] for span in self._regions), default=0) if self.layout == "ruler" else 0
        self._frame = _Frame.around(self._regions) if self.layout == "frame" else _Frame(0, 0, 1, 1)

    def _layout(self) -> Literal["text", "ruler", "frame"]:
        if scale_of(self._regions) == "boxes":
            return "frame"
        return "text" if self._unit else "ruler"

    def _extent(self, span: Region) -> Extent:
        extent = self._unit and self._spanned.extent(span, self._unit)
        assert extent is not None
        return extent

    def _shown_stretches(self) -> Iterator[tuple[int, int]]:
        """Yield the stretches of the text that are near anyone's span."""
        near = sorted((max(start - _CONTEXT, 0), end + _CONTEXT) for start, end in map(self._extent, self._regions))
        start, end = near[0]
        for next_start, next_end in near:
            if next_start > end:
                yield start, end
                start = next_start
            end = max(end, next_end)
        yield start, min(end, len(self._text))

    def pieces(self, lane: Lane) -> Iterator[Piece]:
        """Yield the text as one label cuts it up, with an ellipsis for what is far from all spans."""
        placed = [(mark, *self._extent(mark.region)) for mark in lane.marks]
        edges = {edge for _, *extent in placed for edge in extent}
        for start, end in self._context:
            if start > 0:
                yield Piece(" … ", [], [])
            for left, right in pairwise(sorted({start, end, *(edge for edge in edges if start < edge < end)})):
                covering = [mark for mark, first, last in placed if first <= left < last]
                ending = [mark for mark, _, last in placed if last == right]
                yield Piece(self._text[left:right], covering, ending)
        if self._context[-1][1] < len(self._text):
            yield Piece(" …", [], [])

    def bars(self, lane: Lane) -> Iterator[Bar]:
        for mark in lane.marks:
            start, end = mark.region["start"] / self.end, mark.region["end"] / self.end
            yield Bar(f"{start:.2%}", f"{max(end - start, 0.003):.2%}", mark)

    @property
    def view_box(self) -> str:
        width, height = self._frame.place(self._frame.right, self._frame.bottom)
        return f"0 0 {width} {height}"

    def outlines(self, lane: Lane) -> Iterator[DrawnShape]:
        for mark in lane.marks:
            points = [self._frame.place(x, y) for x, y in corners(mark.region)]
            x, y = min(points, key=sum)
            drawn = " ".join(dict.fromkeys(f"{x},{y}" for x, y in points))
            yield DrawnShape(drawn, x, max(y, _TAG_HEIGHT), mark)


class _Frame(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, boxes: list[Region]) -> "_Frame":
        """Return the frame from the image's top left corner to just past the boxes. The image's size is not known."""
        xs, ys = zip(*(point for box in boxes for point in corners(box)), strict=True)
        left, top = min(*xs, 0), min(*ys, 0)
        margin = _MARGIN * max(max(xs) - left, max(ys) - top) or 1
        return cls(left, top, max(xs) + margin, max(ys) + margin)

    def place(self, x: float, y: float) -> tuple[int, int]:
        scale = _FRAME / max(self.right - self.left, self.bottom - self.top)
        return round((x - self.left) * scale), round((y - self.top) * scale)


def _unmatched_first(marks: list[Mark], most: int) -> list[Mark]:
    """Return at most so many of the marks in their order, keeping the unmatched ones rather than the others."""
    kept = sorted(range(len(marks)), key=lambda index: marks[index].mismatch is None)[:most]
    return [marks[index] for index in sorted(kept)]
