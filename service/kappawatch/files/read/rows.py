"""Turns a table's rows into entries. Every layout is read here, by the roles that its mapping gives the columns."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress, count, repeat

from kappawatch.domain import limits
from kappawatch.domain.anonymous import anonymous_name
from kappawatch.domain.attributes import Attributes, as_attribute_name, check_attributes
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.events import DEFAULT_QUESTION, EFFECTIVE_ROLES, EffectiveRole
from kappawatch.domain.fields import check_link, check_name
from kappawatch.domain.quoting import quoted, shortened
from kappawatch.files.entries import Description, Entry, Origin, Part, as_records
from kappawatch.files.mapping import ColumnRef, LabelColumn, TableMapping
from kappawatch.files.read.counts import CATEGORY, ROW_CATEGORY
from kappawatch.files.read.nested import RECORD
from kappawatch.files.read.region_cells import lists_regions, with_regions
from kappawatch.files.read.repeats import merge_repeats
from kappawatch.files.read.times import read_times
from kappawatch.files.tables import Column, Table, value_key

YES_NO = {"true": True, "yes": True, "y": True, "1": True, "false": False, "no": False, "n": False, "0": False}
UPLOAD_PREFIX = re.compile(r"^(?:.*/upload/(?:\d+/)?)?[0-9a-f]{8}-(?=[^/]+\.\w+$)")
_MADE_UP = (CATEGORY, ROW_CATEGORY, RECORD)  # columns that are not in the file
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")


def read_rows(table: Table, mapping: TableMapping) -> Part:
    """Return the table's labels as they were typed."""
    items = item_ids(table, mapping)
    return as_part(table, mapping, items, entries_by_column(table, mapping, items))


def item_ids(table: Table, mapping: TableMapping) -> list[str]:
    """Return each row's item id, which is empty where a part of it is."""
    columns = [table.column(reference) for reference in mapping.item]
    if not columns:
        positions = table.positions if mapping.count_empty_rows else range(1, len(table.lines) + 1)
        return [f"{mapping.item_prefix}row {position}" for position in positions]
    for column in columns:
        _check_not_rounded(table, column)
    if len(columns) == 1:
        ids = columns[0].cells
    else:
        rows = zip(*(column.cells for column in columns), strict=True)
        ids = ["/".join(part.replace("/", "\\/") for part in parts) if all(parts) else "" for parts in rows]
    if not (mapping.item_prefix or mapping.strip_upload_prefix or mapping.hash_items):
        return ids
    names = {each: _item_name(each, mapping) if each else "" for each in set(ids)}
    return [names[each] for each in ids]


def _item_name(item_id: str, mapping: TableMapping) -> str:
    if mapping.strip_upload_prefix:
        item_id = UPLOAD_PREFIX.sub("", item_id)
    if mapping.hash_items:
        item_id = hashlib.blake2b(item_id.encode(errors="replace"), digest_size=8).hexdigest()
    return mapping.item_prefix + item_id


def entries_by_column(table: Table, mapping: TableMapping, items: list[str]) -> list[list[Entry]]:
    """Return, for each of the mapping's columns of labels, an entry for every row that has a label in it."""
    details = _details(table, mapping)
    places: defaultdict[tuple[str, str], Iterator[int]] = defaultdict(lambda: count(1))
    by_column = []
    for label in mapping.labels:
        column = table.column(label.column)
        origins = repeat(Origin(table.source, column.name))
        questions = _questions(table, mapping, label)
        if mapping.anonymous and not label.rater:
            raters: Iterable[str] = _anonymous(map(places.__getitem__, zip(items, questions, strict=False)))
        else:
            raters = _raters(table, mapping, label)
        fields = (origins, table.lines, items, raters, questions, column.cells, *details)
        has_label = column.cells
        if mapping.read_blanks:
            has_label = [cell or item for cell, item in zip(column.cells, items, strict=True)]
        by_column.append(as_records(Entry, compress(zip(*fields, strict=False), has_label)))
    return by_column


def as_part(table: Table, mapping: TableMapping, items: list[str], by_column: list[list[Entry]]) -> Part:
    """Return the columns' entries as one part, with repeated rows merged as the mapping says."""
    entries = []
    for label, own in zip(mapping.labels, by_column, strict=True):
        merged = merge_repeats(own, label.repeated_rows, mapping.tag_separator)
        has_regions = any(map(lists_regions, set(table.column(label.column).cells)))
        entries += with_regions(merged) if has_regions else merged
    coded_items = items if mapping.rater_name else None
    return Part(_describe(table, mapping), entries, list(mapping.notes), coded_items, _roles(table, mapping))


def short_text(text: object) -> str | None:
    """Return enough of an item's text to recognise it by, or None if it has none."""
    if not isinstance(text, str) or not text.strip():
        return None
    text = text.replace("\0", "").encode(errors="replace").decode()
    return shortened(text, limits.TEXT_LENGTH)


def _marks(column: Column) -> Iterable[bool]:
    """Return for each row whether this column of yes and no says yes."""
    return [YES_NO.get(value_key(cell), False) for cell in column.cells]


def _column(table: Table, reference: ColumnRef | None) -> Column | None:
    return None if reference is None else table.column(reference)


def _details(table: Table, mapping: TableMapping) -> list[Iterable[object]]:
    """Return the entries' optional fields in their order."""
    given: dict[str, Iterable[object]] = {}
    if time := _column(table, mapping.time):
        given["labeled_at"] = read_times(table, time, mapping.dates)
    if adjudication := _column(table, mapping.adjudication):
        given["adjudication"] = _marks(adjudication)
    if retest := _column(table, mapping.retest):
        given["retest"] = _marks(retest)
    if url := _column(table, mapping.url):
        given["item_url"] = _links(table, url)
    if text := _column(table, mapping.text):
        given["item_text"] = [short_text(cell) for cell in text.cells]
    if mapping.attributes:
        given["item_attributes"] = _attributes(table, [table.column(each) for each in mapping.attributes])
    if team := _column(table, mapping.team):
        given["team"] = _teams(table, team)
    return [given.get(name, repeat(default)) for name, default in Entry._field_defaults.items()]


def _teams(table: Table, column: Column) -> list[str | None]:
    for cell in filter(None, dict.fromkeys(column.cells)):
        try:
            check_name(cell)
        except InvalidInputError as error:
            raise table.cell_error(f"the team {error}.", column, cell) from None
    return [cell or None for cell in column.cells]


def _attributes(table: Table, columns: list[Column]) -> list[Attributes | None]:
    """Return each row's attributes. A blank cell says nothing, and rows that say the same share one object."""
    names = [as_attribute_name(column.title) for column in columns]
    rows = list(zip(*(column.cells for column in columns), strict=True))
    checked: dict[tuple[str, ...], Attributes | None] = {}
    for row in dict.fromkeys(rows):
        try:
            checked[row] = check_attributes({name: cell for name, cell in zip(names, row, strict=True) if cell}) or None
        except InvalidInputError as error:
            raise table.source.error(f"the item {error}.", table.lines[rows.index(row)]) from None
    return [checked[row] for row in rows]


def _anonymous(counters: Iterable[Iterator[int]]) -> list[str]:
    """Return each label's place among its item's labels, as the name that it is stored under."""
    places = list(map(next, counters))
    names = [anonymous_name(place) for place in range(max(places, default=0) + 1)]
    return [names[place] for place in places]


def _raters(table: Table, mapping: TableMapping, label: LabelColumn) -> Iterable[str]:
    if name := label.rater or mapping.rater_name:
        return repeat(name)
    if column := _column(table, mapping.rater):
        return column.cells
    return repeat(table.column(label.column).name)


def _questions(table: Table, mapping: TableMapping, label: LabelColumn) -> Iterable[str]:
    column = _column(table, mapping.question)
    if column is None:
        return repeat(DEFAULT_QUESTION if label.question is None else label.question)
    if label.question is None:
        return column.cells
    return [f"{name}: {label.question}" if name else "" for name in column.cells]


def _roles(table: Table, mapping: TableMapping) -> dict[str, EffectiveRole]:
    raters = _column(table, mapping.rater)
    roles = _column(table, mapping.role)
    if not (raters and roles):
        return {}
    given = {}
    for rater, cell in zip(raters.cells, roles.cells, strict=True):
        if rater and cell:
            if value_key(cell) not in EFFECTIVE_ROLES:
                raise table.cell_error(f"{quoted(cell)} must be human, model, gold or excluded.", roles, cell)
            given[rater] = EFFECTIVE_ROLES[value_key(cell)]
    return given


def _check_not_rounded(table: Table, column: Column) -> None:
    for cell in column.cells:
        if "E+" in cell and _ROUNDED.fullmatch(cell):
            cause = f"the id {cell} was rounded by a spreadsheet. Format the column as text and fill it again."
            raise table.cell_error(cause, column, cell)


def _links(table: Table, column: Column) -> list[str | None]:
    for cell in filter(None, dict.fromkeys(column.cells)):
        try:
            check_link(cell)
        except ValueError as error:
            cause = str(error) if isinstance(error, InvalidInputError) else "is not a valid address"
            raise table.cell_error(f"the link {cause}.", column, cell) from None
    return [cell or None for cell in column.cells]


def _describe(table: Table, mapping: TableMapping) -> Description:
    columns_are_raters = mapping.rater is None and not (mapping.rater_name or mapping.anonymous)
    references: dict[str, Iterable[ColumnRef | None]] = {
        "item": mapping.item,
        "rater": [mapping.rater],
        "question": [mapping.question],
        "raters" if columns_are_raters else "labels": [label.column for label in mapping.labels],
        "counts": mapping.counts,
        "frequency": [mapping.frequency],
        "attributes": mapping.attributes,
        "team": [mapping.team],
        "time": [mapping.time],
        "adjudication": [mapping.adjudication],
        "retest": [mapping.retest],
        "role": [mapping.role],
        "text": [mapping.text],
        "link": [mapping.url],
    }
    used = {role: [table.column(each) for each in own if each is not None] for role, own in references.items()}
    ignored = [table.column(reference) for reference in mapping.ignored]
    taken = set(ignored).union(*used.values())
    used["not read"] = [column for column in table.columns if column not in taken] + ignored
    names = {role: [column.name for column in columns if column.name not in _MADE_UP] for role, columns in used.items()}
    if mapping.counts:
        names.pop("raters", None)
    return Description(table.source.file, table.source.sheet, mapping.layout, names, mapping.rater_name)
