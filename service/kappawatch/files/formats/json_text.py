"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from kappawatch.domain.errors import TooLargeError
from kappawatch.domain.limits import JSON_NESTING
from kappawatch.domain.regions import REGION_FIELDS
from kappawatch.files import limits
from kappawatch.files.tables import Grid, Records, TableSource, cell_text
from kappawatch.platform import json_size

_FEW_COLUMNS = 9
_FEW_MEMBERS = 3
_START = 100
_SPACE = re.compile(r"\s*")
_REGION_KEYS = REGION_FIELDS | {"start_offset", "end_offset", "uuid"}  # and doccano's


def read_json(source: TableSource, text: str) -> Grid | Records:
    """Return the file's objects, or its rows if it holds lists."""
    _check_size(source, text)
    found = list(_values(source, text))
    values = [value for value, _ in found]
    lines: Sequence[int] = [line for _, line in found]
    if len(values) == 1 and (inner := _rows_within(values[0])) is not None:
        values, lines, source = inner, range(1, len(inner) + 1), replace(source, unit="record")
    if values and all(isinstance(value, list) for value in values):
        return Grid(source, [[cell_text(cell) for cell in row] for row in values], lines)
    for value, line in zip(values, lines, strict=True):
        if not isinstance(value, dict):
            raise source.error('must be an object, such as {"item": 1, "rater": "ann", "label": "yes"}.', line)
    return Records(source, values, lines)


def as_grid(records: Records) -> Grid:
    """Return the records with a column for each key. An inner object's keys become columns like `meta.id`."""
    flat = [dict(_flattened(record)) for record in records.objects]
    names = list(dict.fromkeys(name for record in flat for name in record))
    limits.check_cells(str(records.source), len(flat), len(names))
    rows = [[cell_text(record.get(name)) for name in names] for record in flat]
    return Grid(records.source, rows, records.lines, names)


def abridged(records: Records) -> Records:
    """Return the first records, each with its first keys and only a few members of anything within them."""

    def cut(value: Any, most: int) -> Any:
        if isinstance(value, dict):
            return {key: cut(member, _FEW_MEMBERS) for key, member in islice(value.items(), most)}
        return [cut(member, _FEW_MEMBERS) for member in value[:most]] if isinstance(value, list) else value

    return Records(records.source, [cut(each, _START) for each in records.objects[:_START]], records.lines[:_START])


def _check_size(source: TableSource, text: str) -> None:
    outline = json_size.Outline(text.encode(errors="replace"))
    if outline.is_deeper(JSON_NESTING):
        raise TooLargeError(f"{source}: is nested deeper than the limit of {JSON_NESTING} levels.")
    limits.check_total(outline.count_containers(), limits.JSON_CONTAINERS, "JSON lists and objects")


def _values(source: TableSource, text: str) -> Iterator[tuple[Any, int]]:
    """Yield each top-level value, with the line that it starts on."""
    decoder = json.JSONDecoder()
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    start = end = 0
    line = 1
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        line += text.count("\n", start, space.end())
        start = space.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise source.error(f"is not valid JSON: {error.msg} (character {error.colno}).", error.lineno) from None
        except ValueError:
            raise source.error("holds a number with too many digits.", line) from None
        yield value, line


def _rows_within(value: Any) -> list[Any] | None:
    """Return the rows within one value: a list, {"labels": [...]}, a list for each column, or a data frame."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or {"annotations", "data"} <= value.keys() or "_input_hash" in value:
        return None
    if {"images", "annotations", "categories"} <= value.keys() or {"entities", "relations"} <= value.keys():
        return None  # COCO, or one example from doccano
    lists = [member for member in value.values() if isinstance(member, list)]
    tables = [member for member in lists if member and all(isinstance(row, dict) for row in member)]
    if len(tables) == 1 and not all(map(_is_bare_region, tables[0])):
        return tables[0]
    is_rectangle = len(lists) == len(value) > 1 and len({len(member) for member in lists}) == 1
    # Many short lists are each an item's labels, and lists of objects are each a rater's or an item's.
    if is_rectangle and not tables and len(value) <= max(3 * len(lists[0]), _FEW_COLUMNS):
        return [dict(zip(value, row, strict=True)) for row in zip(*lists, strict=True)]
    return _data_frame(value)


def _is_bare_region(row: dict[str, Any]) -> bool:
    """Say whether an object is a region within an answer, and not a row that names its own item."""
    return bool(row.keys() & {"start", "start_offset", "width", "points"}) and row.keys() <= _REGION_KEYS


def _data_frame(value: dict[str, Any]) -> list[Any] | None:
    """Return the rows of a pandas frame: names apart from rows, or each column's cells by their row's number."""
    names, rows = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(rows, list):
        return [names, *rows]
    if len(value) < 2 or not all(isinstance(cells, dict) for cells in value.values()):
        return None
    index = list(next(iter(value.values())))
    is_flat = not any(isinstance(cell, dict) for cell in next(iter(value.values())).values())
    if (
        is_flat
        and len(value) <= max(3 * len(index), _FEW_COLUMNS)
        and all(map(str.isdecimal, index))
        and all(list(cells) == index for cells in value.values())
    ):
        return [["", *value], *([row, *(cells[row] for cells in value.values())] for row in index)]
    return None


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and not prefix:
            yield from _flattened(value, f"{key}.")
        else:
            yield prefix + key, value
