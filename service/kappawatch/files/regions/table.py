"""A table with a row for each region. A row with neither label nor place says "nothing here"."""

import json
import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from kappawatch.domain.declaration import REGION_SCALES
from kappawatch.domain.regions import UNNAMED_LABEL, Region
from kappawatch.files.codebook import Context
from kappawatch.files.entries import Entry, Part
from kappawatch.files.guess import vocabulary
from kappawatch.files.guess.places import BOX, EDGES, Place, place_columns
from kappawatch.files.mapping import LabelColumn, TableMapping
from kappawatch.files.read.cells import tidy
from kappawatch.files.read.rows import as_part, entries_by_column, item_ids
from kappawatch.files.regions.answers import FoundRegion, box_between, check_listed_once, checked_answer
from kappawatch.files.regions.raters import with_raters
from kappawatch.files.tables import Column, Table, cell_number, name_key

_ITEMS = ("imageid", "image", "imagename", "filename", "file", "doc", "document", "sentence", "audio", "video", "id")
_LABELS = ("type", "entity", "entitytype", "classname", "name")
_SAMPLE_CELLS = 100
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}([.,])\d{3}")
_OF_TIMES = vocabulary.SPAN_START | vocabulary.SPAN_END
_SHARE_LIKE_REGIONS = 0.25  # of the answers; corrections and chance explain fewer
_LATEST_SECOND = 10**8  # a larger start is a date


def guess_tables(tables: dict[Table, TableMapping], context: Context) -> dict[Table, TableMapping]:
    """Return the tables that have a row for each region, each with its mapping."""
    scale = context.declaration(context.default_question).scale
    if context.options.layout or context.options.scale not in (None, *REGION_SCALES):
        return {}
    found = {
        table: _guess(table, mapping, context) for table, mapping in tables.items() if _may_list_regions(table, context)
    }
    if scale not in REGION_SCALES and (not _places_vary(found) or _may_be_working_times(found)):
        return {}
    without_rater = {table: mapping for table, mapping in found.items() if mapping.rater is None}
    named = with_raters(without_rater, context)
    return found | {table: mapping.updated(item_prefix="") for table, mapping in named.items()}


def read_tables(tables: list[tuple[Table, TableMapping]]) -> list[Part]:
    """Return a part for each table."""
    parts = [_read_table(table, mapping) for table, mapping in tables]
    advice = "Keep an answer's rows in one file, and spell its rater one way; for two raters, say --exact-names."
    check_listed_once(parts, advice, exact_names=any(mapping.exact for _, mapping in tables))
    return parts


def _may_list_regions(table: Table, context: Context) -> bool:
    place = place_columns(table)
    options = context.options
    read_otherwise = {table.find(name) for name in (*options.item, *options.label, *options.ignore, options.time or "")}
    columns = [column for field, column in place.items() if field != "rotation"]
    if not columns or read_otherwise.intersection(columns) or not (options.item or _item_column(table)):
        return False
    sample = list(islice(filter(None, columns[0].cells), _SAMPLE_CELLS))
    return not sample or any(map(_may_be_a_place, sample))


def _may_be_a_place(cell: str) -> bool:
    number = cell_number(tidy(cell))
    return cell.startswith("[") if number is None else number < _LATEST_SECOND


def _places_vary(found: dict[Table, TableMapping]) -> bool:
    """Say whether an item has two places. Otherwise the places are the items', and the raters only gave categories."""
    first: dict[str, tuple[str, ...]] = {}
    for table, mapping in found.items():
        places = zip(*(column.cells for column in place_columns(table).values()), strict=True)
        for item, place in zip(item_ids(table, mapping), places, strict=True):
            if first.setdefault(item, place) != place:
                return True
    return False


def _may_be_working_times(found: dict[Table, TableMapping]) -> bool:
    """Say whether start and end may be when a rater worked: nearly every answer has one pair, and it is their own."""
    answers: defaultdict[tuple[str, ...], list[tuple[str, ...]]] = defaultdict(list)
    for table, mapping in found.items():
        place = place_columns(table)
        if not mapping.labels or not all(column.key in _OF_TIMES for column in place.values()):
            return False
        raters = table.column(mapping.rater).cells if mapping.rater else [str(table.source)] * len(table.lines)
        questions = table.column(mapping.question).cells if mapping.question else [""] * len(table.lines)
        keys = zip(item_ids(table, mapping), raters, questions, strict=True)
        for key, *cells in zip(keys, *(column.cells for column in place.values()), strict=True):
            answers[key].append(tuple(cells))
    raters_at = defaultdict(set)
    for (item, rater, _), places in answers.items():
        raters_at[item, places[0]].add(rater)
    n_like_regions = sum(
        len(places) > 1 or not any(places[0]) or len(raters_at[item, places[0]]) > 1
        for (item, _, _), places in answers.items()
    )
    return n_like_regions < _SHARE_LIKE_REGIONS * len(answers)


def _first_called(table: Table, *preferred: Collection[str]) -> Column | None:
    return next((column for keys in preferred for column in table.columns if column.key in keys), None)


def _item_column(table: Table) -> Column | None:
    return _first_called(table, vocabulary.ITEM, *([key] for key in _ITEMS))


def _guess(table: Table, mapping: TableMapping, context: Context) -> TableMapping:
    options = context.options
    ignored = [column for name in options.ignore if (column := table.find(name))]
    rest = replace(table, columns=[column for column in table.columns if column not in ignored])

    def reference(stated: str | None, flag: str, *preferred: Collection[str]) -> str | int | None:
        column = table.require(stated, flag) if stated else _first_called(rest, *preferred)
        return table.reference(column) if column else None

    items: list[Column | None] = [table.require(name, "--item") for name in options.item]
    label = reference(next(iter(options.label), None), "--label", vocabulary.LABEL, *([key] for key in _LABELS))
    raters = (vocabulary.RATER, vocabulary.MAYBE_RATER - {name_key("name")})
    return mapping.updated(
        item=[table.reference(column) for column in items or [_item_column(table)] if column],
        rater=None if options.rater_name else reference(options.rater, "--rater", *raters),
        question=reference(options.question_column, "--question-column", vocabulary.QUESTION),
        labels=[] if label is None else [LabelColumn(column=label)],
        time=reference(options.time, "--time", vocabulary.TIME),
        adjudication=reference(None, "", vocabulary.ADJUDICATION),
        role=reference(None, "", ["role"]),
        text=reference(options.text, "--text"),
        url=reference(options.url, "--url", vocabulary.URL),
        attributes=[table.reference(table.require(name, "--attribute")) for name in options.attribute],
        team=reference(options.team, "--team"),
        dates=options.dates,
        exact=options.exact_names,
        default_question=context.default_question,
    )


def _read_table(table: Table, mapping: TableMapping) -> Part:
    source, place = table.source, place_columns(table)
    if not place or not mapping.item or not (mapping.rater or mapping.rater_name):
        raise source.error("a table of regions needs an item, a rater, and columns such as start and end.")
    _check_no_thousands(table, place)
    labels = table.column(mapping.labels[0].column) if mapping.labels else None
    # Every row that has a label, a place or an item becomes an entry, whose cell is replaced below.
    items = item_ids(table, mapping)
    question = None if mapping.question else mapping.default_question
    any_column = labels or next(iter(place.values()))
    every_row = mapping.updated(
        labels=[LabelColumn(column=table.reference(any_column), question=question)], read_blanks=True
    )
    [rows] = entries_by_column(table, every_row, items)
    index_of = {line: index for index, line in enumerate(table.lines)}
    found: defaultdict[tuple[str, str, str, bool], list[FoundRegion]] = defaultdict(list)
    last_rows: dict[tuple[str, str, str, bool], Entry] = {}
    for row in rows:
        key = row.item, row.rater, row.question, row.adjudication
        last_rows[key] = row
        if region := _region(labels, place, index_of[row.line]):
            found[key].append(FoundRegion(region, f"{source}, {source.unit} {row.line}"))
    origin = replace(rows[0].origin, column=None, regions=True) if rows else None
    part = as_part(table, every_row, items, [[]])
    for key, row in last_rows.items():
        answer = checked_answer(found[key], keep_text=bool(row.item_text))
        part.entries.append(row._replace(origin=origin or row.origin, cell=answer))
    columns = part.description.columns
    columns["regions"] = [column.name for column in place.values()]
    if unread := [name for name in columns.pop("not read", []) if name not in columns["regions"]]:
        columns["not read"] = unread
    return part


def _region(labels: Column | None, place: Place, index: int) -> Region | None:
    """Return the unchecked region of a row, or None if it has none."""
    cells = {field: column.cells[index] for field, column in place.items()}
    if not any(cells.values()) and not (labels and labels.cells[index]):
        return None
    label = labels.cells[index] if labels else UNNAMED_LABEL
    if cells.get("points"):
        return {"label": label, "points": _points(cells["points"])}
    numbers = {field: cell_number(tidy(cell)) for field, cell in cells.items() if field != "points"}
    if "start" in numbers:
        return {"label": label, **numbers}
    box = box_between(label, *map(numbers.get, EDGES)) if "left" in numbers else {"label": label}
    box |= {field: numbers.get(field) for field in BOX if field not in box}
    if cells.get("rotation"):
        box["rotation"] = cells["rotation"] if numbers["rotation"] is None else numbers["rotation"]
    return box


def _check_no_thousands(table: Table, place: Place) -> None:
    """Refuse a number such as 1,234 if the sign in it is not the one that the table uses for decimals."""
    columns = [column for field, column in place.items() if field != "points"]
    has_commas = any("," in cell for column in columns for cell in column.cells)
    has_decimal_points = any("." in cell and not _THOUSANDS.fullmatch(cell) for each in columns for cell in each.cells)
    if table.source.has_semicolons and has_decimal_points and not has_commas:
        return
    doubtful_sign = "." if table.source.has_semicolons else ","
    for column in columns:
        for cell in column.cells:
            if (match := _THOUSANDS.fullmatch(cell)) and match[1] == doubtful_sign:
                cause = (
                    f"{cell} could be a decimal number or have its thousands marked. Write it without that mark, or "
                    "with the other decimal sign."
                )
                raise table.cell_error(cause, column, cell)


def _points(cell: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    return None
