"""Spans and boxes: what an answer of regions looks like, its checks, and the normal form in which it is stored.

    span     {"label", "start", "end"} with `end` exclusive, and optionally "text"
    box      {"label", "x", "y", "width", "height"} from the top left, and optionally "rotation"
    polygon  {"label", "points": [[x, y], ...]}, which counts as a box

`rotation` is in degrees, clockwise as seen with y pointing down, about the corner (x, y). Both axes must then have one
unit, such as pixels.

A stored list of regions is in the normal form. A tool's malformed answer is stored as `kept_unscored` gives it.
"""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, Literal

from kappawatch.domain import limits
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.fields import check_text
from kappawatch.domain.values import category_name, check_scalar

Region = dict[str, Any]
RegionScale = Literal["spans", "boxes"]
Point = tuple[float, float]
_Place = tuple[Any, ...]  # equal for two regions that cover the same ground; regions are ordered by it

MOST_REGIONS = 10_000  # in one answer; `docs/limits.md` lists these two
MOST_POINTS = 10_000  # of one polygon
UNNAMED_LABEL = "object"  # of shapes from a source that has no labels for them
NOT_SCORED = "masks, keypoints, ellipses, relations and video tracks are not scored"
_IGNORED_FIELDS = ("id", "score", "confidence")  # models and tools add them, and they say nothing of the place
_SPAN_FIELDS = frozenset(("label", "start", "end", "text", *_IGNORED_FIELDS))
_BOX_FIELDS = frozenset(("label", "x", "y", "width", "height", "rotation", *_IGNORED_FIELDS))
_POLYGON_FIELDS = frozenset(("label", "points", *_IGNORED_FIELDS))
REGION_FIELDS = _SPAN_FIELDS | _BOX_FIELDS | _POLYGON_FIELDS
_FLAT = 1e-9  # the sine of an angle that is only a rounding error


class RegionError(InvalidInputError):
    """One region of an answer is malformed. The message follows the words "the value"."""

    def __init__(self, index: int, cause: str) -> None:
        super().__init__(f"has a malformed region (number {index + 1:,}): {cause}")
        self.index = index
        self.cause = cause


def holds_regions(value: object) -> bool:
    """Return whether a value is meant as regions, well formed or not. An empty list may also be multi-label."""
    if isinstance(value, list):
        return any(isinstance(member, dict) for member in value)
    return why_malformed(value) is not None


def scale_of(value: object) -> RegionScale | None:
    """Return the scale that a value's first region shows, or None if it has none. The value is not checked."""
    first = value[0] if isinstance(value, list) and value else None
    if not isinstance(first, dict):
        return None
    if "start" in first or "end" in first:
        return "spans"
    return "boxes" if "points" in first or "width" in first else None


def check_regions(value: object, *, keep_text: bool = False) -> list[Region]:
    """Return an answer in its normal form, or raise `InvalidInputError` with a phrase that follows "the value".

    In that form each region has one label, none is repeated, and they are in order of place. A span whose text is given
    has lost the white space at its edges, and one of white space alone is gone.
    """
    if cause := why_malformed(value):
        raise InvalidInputError(cause)
    if not isinstance(value, list):
        raise InvalidInputError("must be a list of regions")
    _check_count(len(value))
    scale = scale_of(value)
    found: dict[tuple[_Place, str], Region] = {}
    for index, region in enumerate(value):
        try:
            place, geometry = _reader(region, scale)(region)
            labels = _labels(region.get("label"))
        except InvalidInputError as error:
            raise RegionError(index, str(error)) from None
        if not geometry:
            continue
        if not keep_text:
            geometry.pop("text", None)
        for label in labels:
            found.setdefault((place, label), {"label": label, **geometry})
        _check_count(len(found))
    return [found[key] for key in sorted(found)]


def kept_unscored(sent: object, cause: str) -> dict[str, Any]:
    """Return the value that keeps a tool's malformed answer. `check_regions` refuses it with this cause."""
    return {"regions": sent, "unscored": cause}


def why_malformed(value: object) -> str | None:
    """Return the cause in a value from `kept_unscored`, or None for any other value."""
    cause = value.get("unscored") if isinstance(value, dict) else None
    return cause if isinstance(cause, str) else None


def corners(box: Region) -> list[Point]:
    """Return the outline of a checked box or polygon, with its rotation applied."""
    if "points" in box:
        return [(x, y) for x, y in box["points"]]
    x, y, width, height = box["x"], box["y"], box["width"], box["height"]
    upright = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
    return turned(upright, box["rotation"], about=(x, y)) if box.get("rotation") else upright


def turned(points: Iterable[Point], degrees: float, *, about: Point) -> list[Point]:
    """Return the points turned clockwise, as seen with y pointing down."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    offsets = ((x - about[0], y - about[1]) for x, y in points)
    return [(about[0] + dx * cos - dy * sin, about[1] + dx * sin + dy * cos) for dx, dy in offsets]


def without_text(regions: list[Any]) -> list[Any]:
    """Return regions, well formed or not, without their text."""
    return [
        {field: each[field] for field in each if field != "text"} if isinstance(each, dict) else each
        for each in regions
    ]


def span_in(text: object, label: object, start: object, end: object) -> Region:
    """Return an unchecked span of characters, with its own part of the item's text if that is known."""
    span = {"label": label, "start": start, "end": end}
    if isinstance(text, str) and isinstance(start, int) and isinstance(end, int) and 0 <= start < end <= len(text):
        span["text"] = text[start:end]
    return span


def _check_count(count: int) -> None:
    if count > MOST_REGIONS:
        raise InvalidInputError(f"has more than the limit of {MOST_REGIONS:,} regions")


def _reader(region: object, scale: RegionScale | None) -> Callable[[Region], tuple[_Place, Region]]:
    """Return the function that checks this region's geometry, in an answer of this scale."""
    if not isinstance(region, dict):
        raise InvalidInputError("it must be an object, like the answer's other regions")
    own_scale = scale_of([region])
    if own_scale is None:
        raise InvalidInputError(f"it needs start and end, or x, y, width and height, or points ({NOT_SCORED})")
    if own_scale != scale:
        raise InvalidInputError("spans and boxes cannot be mixed in one answer")
    if scale == "spans":
        read, fields = _span, _SPAN_FIELDS
    elif "points" in region:
        read, fields = _polygon, _POLYGON_FIELDS
    else:
        read, fields = _box, _BOX_FIELDS
    if not fields.issuperset(region):
        raise InvalidInputError(f"it cannot have the field {min(map(str, region.keys() - fields))[:60]!a}")
    return read


def _labels(given: object) -> list[str]:
    if given is None or given == []:
        raise InvalidInputError("it has no label")
    labels = given if isinstance(given, list) else [given]
    if any(not isinstance(label, str | int | float) for label in labels):
        raise InvalidInputError("its label must be text or a number")
    return list(map(_label_name, labels))


@lru_cache(maxsize=1024, typed=True)  # few labels, and millions of regions
def _label_name(label: str | float) -> str:
    if isinstance(label, str) and not label.strip():
        raise InvalidInputError("it has no label")
    try:
        return category_name(check_scalar(label))
    except InvalidInputError as error:
        raise InvalidInputError(f"its label {error}") from None


def _number(number: Any, field: str) -> float:
    """Return a coordinate, with 2.0 written as 2."""
    if type(number) not in (int, float) or not abs(number) <= limits.NUMBER:  # written so that NaN fails
        raise InvalidInputError(f"its {field} must be a finite number")
    checked: float = int(number) if number % 1 == 0 else number
    return checked


def _span(region: Region) -> tuple[_Place, Region]:
    start, end = _number(region.get("start"), "start"), _number(region.get("end"), "end")
    if start < 0:
        raise InvalidInputError(f"its start ({start}) is negative")
    if end <= start:
        raise InvalidInputError(f"its end ({end}) is not after its start ({start})")
    text = region.get("text")
    if text is None or text == "":
        return (start, end), {"start": start, "end": end}
    if not isinstance(text, str):
        raise InvalidInputError("its text must be text")
    # Only then are the offsets characters, and not tokens or seconds.
    if isinstance(start, int) and isinstance(end, int) and len(text) == end - start:
        start += len(text) - len(text.lstrip())
        text = text.strip()
        end = start + len(text)
    if not text:
        return (), {}
    try:
        return (start, end), {"start": start, "end": end, "text": check_text(text[: limits.TEXT_LENGTH])}
    except InvalidInputError as error:
        raise InvalidInputError(f"its text {error}") from None


def _box(region: Region) -> tuple[_Place, Region]:
    box = {field: _number(region.get(field), field) for field in ("x", "y", "width", "height")}
    if box["width"] <= 0 or box["height"] <= 0:
        raise InvalidInputError(f"it has no area (width {box['width']}, height {box['height']})")
    if region.get("rotation") is not None and (rotation := _number(region["rotation"], "rotation") % 360 % 360):
        box["rotation"] = rotation  # the second % is for a tiny negative angle, which the first rounds to 360
    return (box["x"], box["y"], "box", *box.values()), box


def _polygon(region: Region) -> tuple[_Place, Region]:
    given = region["points"]
    if not isinstance(given, list) or any(not isinstance(point, list) or len(point) != 2 for point in given):
        raise InvalidInputError("its points must be a list of [x, y] pairs")
    if len(given) > MOST_POINTS:
        raise InvalidInputError(f"it has more than the limit of {MOST_POINTS:,} points")
    points = [(_number(x, "x"), _number(y, "y")) for x, y in given]
    # Some tools close the outline by repeating its first point.
    points = [point for index, point in enumerate(points) if index == 0 or point != points[index - 1]]
    if len(points) > 1 and points[0] == points[-1]:
        points.pop()
    if _are_on_one_line(points):
        raise InvalidInputError("it has no area (its points are on one line)")
    first = points.index(min(points))
    ring = points[first:] + points[:first]
    either_way = min(ring[1:], ring[:0:-1])
    return (*ring[0], "polygon", *either_way), {"points": list(map(list, points))}


def _are_on_one_line(points: list[Point]) -> bool:
    if len(points) < 3:
        return True
    (x0, y0), *others = points
    offsets = [(x - x0, y - y0) for x, y in others]
    ax, ay = offsets[0]
    return all(abs(ax * by - ay * bx) <= _FLAT * math.hypot(ax, ay) * math.hypot(bx, by) for bx, by in offsets)
