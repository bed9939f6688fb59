"""The columns of a table that say where a span or a box is."""

from kappawatch.files.guess import contents
from kappawatch.files.tables import Column, Table

Place = dict[str, Column]  # the columns that say where a region is, by field

_SPAN, EDGES, BOX = ("start", "end"), ("left", "top", "right", "bottom"), ("x", "y", "width", "height")
# In order of preference: beside a box's edges, a width and a height are the image's.
_PLACES = [
    *((EDGES, names) for names in ("xmin ymin xmax ymax", "x1 y1 x2 y2", "xtl ytl xbr ybr", "left top right bottom")),
    *((BOX, names) for names in ("bboxx bboxy bboxwidth bboxheight", "x y width height", "x y w h")),
    (BOX, "left top width height"),
    *((_SPAN, f"start{unit} end{unit}") for unit in ("", "offset", "char", "token", "index", "time", "seconds")),
    *((_SPAN, names) for names in ("begin end", "onset offset", "charstart charend", "spanstart spanend")),
]
_BESIDE = {"rotation": ("rotation",), "points": ("points", "polygon")}


def place_columns(table: Table) -> Place:
    by_key = {column.key: column for column in reversed(table.columns)}
    place = {field: by_key[key] for field, keys in _BESIDE.items() for key in keys if key in by_key}
    for fields, names in _PLACES:
        if by_key.keys() >= set(names.split()):
            kept = [] if fields == _SPAN else ["rotation", "points"]
            own = {field: by_key[name] for field, name in zip(fields, names.split(), strict=True)}
            return own | {field: place[field] for field in kept if field in place}
    has_polygons = "points" in place and any(cell.startswith("[") for cell in place["points"].cells)
    return {"points": place["points"]} if has_polygons else {}


def note_possible_regions(table: Table) -> list[str]:
    """Return a note for a table that is read as categories, if it has such columns."""
    place = place_columns(table)
    numbers = [column for field, column in place.items() if field not in _BESIDE]
    if not place or not contents.holds_numbers(*numbers):
        return []
    scale = "spans" if "start" in place else "boxes"
    names = ", ".join(f'"{column.name}"' for column in place.values())
    return [f"{table.source}: the columns {names} were not read as regions. If they mark {scale}, say --scale {scale}."]
