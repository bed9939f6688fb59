"""Writes final boxes as COCO's JSON for object detection, which counts in pixels."""

import math
from typing import IO, Any

from pydantic_core import to_json

from kappawatch.consensus.exports.items import FinalItem, FinalItems
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.quoting import quoted
from kappawatch.domain.regions import Point, Region, corners, scale_of
from kappawatch.domain.values import as_number

_SIZE_ATTRIBUTES = ("image_width", "image_height")
_MOST_PERCENT = 100.5  # a tool may let a box stick out a little
_DECIMALS = 4


def write(file: IO[bytes], items: FinalItems, unit: str | None) -> None:
    """Write every item as an image. The items are read twice, so that none need be kept."""
    if unit not in (None, "pixels", "percent"):
        raise InvalidInputError("The unit of boxes is pixels or percent.")
    file.write(b'{"info":{},"licenses":[],"images":[')
    labels: set[str] = set()
    furthest = 0.0
    for number, (item, boxes) in enumerate(items.regions(), 1):
        if scale_of(boxes) == "spans":
            raise InvalidInputError("COCO holds boxes, but this question has spans. Choose CoNLL or another format.")
        labels.update(box["label"] for box in boxes)
        furthest = max([furthest, *(max(point) for box in boxes for point in corners(box))])
        _write_entry(file, number, {"file_name": item.name, **_size(item)})
    if labels and unit is None and furthest <= _MOST_PERCENT:
        raise InvalidInputError(
            "No box reaches beyond 100, so they may be in percent, as Label Studio's are, but COCO needs pixels. Give "
            "the unit: pixels, or percent if the items have the attributes image_width and image_height."
        )

    declared = items.asked[0].declaration.names
    category_ids = {name: number for number, name in enumerate([*declared, *sorted(labels - set(declared))], 1)}
    file.write(b'],"annotations":[')
    annotations = (
        {"image_id": image_id, "category_id": category_ids[box["label"]], **_shape(box, _stretch(item, unit))}
        for image_id, (item, boxes) in enumerate(items.regions(), 1)
        for box in boxes
    )
    for number, annotation in enumerate(annotations, 1):
        _write_entry(file, number, annotation)
    categories = [{"id": number, "name": name} for name, number in category_ids.items()]
    file.write(b'],"categories":' + to_json(categories) + b"}\n")


def _write_entry(file: IO[bytes], number: int, fields: dict[str, Any]) -> None:
    file.write((b"\n" if number == 1 else b",\n") + to_json({"id": number, **fields}))


def _size(item: FinalItem) -> dict[str, int]:
    """Return the image's width and height, or nothing if its attributes do not give both."""
    width, height = (as_number(item.attributes.get(name, "")) or 0 for name in _SIZE_ATTRIBUTES)
    return {"width": round(width), "height": round(height)} if min(width, height) >= 1 else {}


def _stretch(item: FinalItem, unit: str | None) -> Point:
    """Return the pixels in one unit along each axis."""
    if unit != "percent":
        return 1, 1
    size = _size(item)
    if not size:
        raise InvalidInputError(
            f"The item {quoted(item.name)} needs numbers in the attributes image_width and image_height, to turn "
            "percent into pixels."
        )
    return size["width"] / 100, size["height"] / 100


def _shape(box: Region, stretch: Point) -> dict[str, Any]:
    """Return the upright box around a region and, for a polygon or a rotated box, its outline."""
    outline = [(x * stretch[0], y * stretch[1]) for x, y in corners(box)]
    xs, ys = zip(*outline, strict=True)
    bbox = min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)
    edges = zip(outline, [*outline[1:], outline[0]], strict=True)
    area = abs(math.fsum(x * next_y - next_x * y for (x, y), (next_x, next_y) in edges)) / 2  # the shoelace formula
    is_upright = "points" not in box and not box.get("rotation")
    return {
        "bbox": [round(number, _DECIMALS) for number in bbox],
        "area": round(area, _DECIMALS),
        "segmentation": [] if is_upright else [[round(number, _DECIMALS) for point in outline for number in point]],
        "iscrowd": 0,
    }
