"""What the formats for images share."""

from typing import Any

from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.regions import Region, check_regions, turned


def image_name(file_name: str) -> str:
    """Return an image's path as an item's name, which is the same on every system."""
    return file_name.strip().replace("\\", "/").removeprefix("./")


def turned_about_centre(box: Region, degrees: Any) -> Region:
    """Return an unchecked box that is turned as CVAT does it: clockwise about its centre."""
    if degrees == 0:
        return box
    rotated = box | {"rotation": "unreadable" if degrees is None else degrees}
    try:
        check_regions([rotated])
    except InvalidInputError:
        return rotated  # the check of the whole answer names it
    centre = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    [(x, y)] = turned([(box["x"], box["y"])], degrees, about=centre)
    return rotated | {"x": round(x, 9), "y": round(y, 9)}
