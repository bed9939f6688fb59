"""Turns the values of Label Studio's region controls into spans and boxes.

Boxes stay in percent of the image, since stretching an axis changes no overlap.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from kappawatch.connectors.payloads import region_answer
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.regions import UNNAMED_LABEL, Region, RegionScale, check_regions, corners, kept_unscored

IMAGE_SIZE = ("original_width", "original_height")
_LABEL_KEYS = ("labels", "rectanglelabels", "polygonlabels", "hypertextlabels")
_BOX = ("x", "y", "width", "height", "rotation")
_BARE_SHAPE = {*_BOX, "points", "closed", *IMAGE_SIZE}
# These mark a part of a time series, one of several images, and a video track.
_OTHER_REGIONS = {"instant", "item_index", "sequence"}
_PER_REGION = {"choices", "taxonomy", "rating", "number"}  # another control's answer about a region
_DECIMALS = 9  # so that one box is stored alike on every machine
_NO_IMAGE_SIZE = "has a rotated box, which cannot be placed without the size of its image"


def scale_of_values(values: Iterable[object]) -> RegionScale | None:
    """Return the scale of the first value that is a span or a box, or None if none is."""
    return next(filter(None, map(_scale, values)), None)


def is_bare_shape(value: object) -> bool:
    """Return whether a value is a `Rectangle`'s or `Polygon`'s, whose label another control may give."""
    return _scale(value) == "boxes" and isinstance(value, dict) and value.keys() <= _BARE_SHAPE


def outline_of(value: Mapping[str, Any]) -> str:
    """Return what a shape has in common with the values that other controls give to it."""
    return repr([value.get(key) for key in ("x", "y", "width", "height", "points")])


def read_regions(values: list[Any], *, keep_text: bool) -> Any:
    """Return the answer that one control's values give. They hold `IMAGE_SIZE` where it is known."""
    regions = list(map(_region, values))
    try:
        for index, (region, value) in enumerate(zip(regions, values, strict=True)):
            if _scale(value) == "boxes" and region.get("rotation"):
                regions[index] = _turned_in_pixels(region, value)
    except _NoImageSizeError:
        return kept_unscored(regions, _NO_IMAGE_SIZE)
    return region_answer(regions, keep_text=keep_text)


class _NoImageSizeError(Exception):
    """A rotated box came without the size of its image."""


def _scale(value: object) -> RegionScale | None:
    if not isinstance(value, dict) or not _OTHER_REGIONS.isdisjoint(value):
        return None
    if value.keys() & _PER_REGION or isinstance(value.get("text"), list):
        return None
    if not (any(key in value for key in _LABEL_KEYS) or value.keys() <= _BARE_SHAPE):
        return None
    if value.keys() & {"height", "points", "rectanglelabels", "polygonlabels"}:
        return "boxes"
    # In HTML and in paragraphs, `start` names an element.
    has_offsets = "globalOffsets" in value or ("start" in value and "startOffset" not in value)
    return "spans" if has_offsets else None


def _region(value: Any) -> Any:
    """Return a value in our own form, unchecked. Of a mask or the like, only the label is left."""
    if not isinstance(value, dict):
        return value
    region = {"label": next((value[key] for key in _LABEL_KEYS if key in value), UNNAMED_LABEL)}
    scale = _scale(value)
    if scale == "spans":
        return region | _span(value)
    if scale == "boxes":
        return region | {key: value[key] for key in (["points"] if "points" in value else _BOX) if key in value}
    return region


def _span(value: Mapping[str, Any]) -> Region:
    offsets = value["globalOffsets"] if isinstance(value.get("globalOffsets"), dict) else value
    start, end, text = offsets.get("start"), offsets.get("end"), value.get("text")
    if not isinstance(text, str):
        return {"start": start, "end": end}
    if isinstance(start, int) and isinstance(end, int) and len(text) > end - start:
        text = text.replace("\\n", "\n")  # as the editor writes a line break
    return {"start": start, "end": end, "text": text}


def _turned_in_pixels(box: Region, value: Mapping[str, Any]) -> Region:
    """Return a rotated box as a polygon in percent. The editor turns it about its top left corner, in pixels."""
    try:
        checked, *_ = check_regions([box])
    except InvalidInputError:
        return box  # the check of the whole answer names it
    if "rotation" not in checked:
        return box
    width, height = (value.get(key) for key in IMAGE_SIZE)
    if not (isinstance(width, int | float) and isinstance(height, int | float) and width >= 1 and height >= 1):
        raise _NoImageSizeError
    # Percent of the width along both axes is as good as pixels.
    stretch = min(height, 2**53) / min(width, 2**53)
    outline = corners(checked | {"y": checked["y"] * stretch, "height": checked["height"] * stretch})
    return {"label": box["label"], "points": [[round(x, _DECIMALS), round(y / stretch, _DECIMALS)] for x, y in outline]}
