"""Turns the caller's rows, or those of a frame, into labels as the API takes them."""

import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any

from kappawatch.client.cells import is_blank, plain, plain_id

Row = Mapping[str, Any]

_KEY = ("item", "rater", "question", "labeled_at", "adjudication", "retest")  # what a retraction takes from its row
_ATTRIBUTE = "item_attributes."  # starts the name of an attribute's column, as in the frame of `labels()`
_ROWS_AT_ONCE = 10_000
# What `astype(str)` and a CSV file make of a gap or a list.
_PRINTED = re.compile(r"""nan|NaN|<NA>|NaT|\[(['"{\d].*)?\]""", re.DOTALL)
_PRINTED_STARTS = frozenset("nN<[")  # which spares most cells the pattern


def _mark(cell: Any) -> Any:
    """Return `adjudication` or `retest`, which a frame often holds as 0 and 1."""
    mark = plain(cell)
    return bool(mark) if mark in (0, 1) else mark


def _answer(cell: Any) -> Any:
    """Return a value. Its regions lose their empty fields, which Parquet gives them if another region has those."""
    value = plain(cell)
    if not isinstance(value, list):
        return value
    if None in value:
        raise ValueError("is a list with a missing value in it")
    return [_without_gaps(member) if isinstance(member, dict) else member for member in value]


def _attributes(cell: Any) -> Any:
    """Return an item's attributes. A gap says nothing of one, while the API's null would remove it."""
    if not isinstance(cell, Mapping):
        return plain(cell)
    return {str(name): plain(value) for name, value in cell.items() if not is_blank(plain(value))}


def _without_gaps(fields: Row) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


FIELDS: dict[str, Callable[[Any], Any]] = {
    "item": plain_id,
    "rater": plain_id,
    "value": _answer,
    "question": plain_id,
    "labeled_at": plain,
    "adjudication": _mark,
    "retest": _mark,
    "item_url": plain,
    "item_text": plain,
    "item_attributes": _attributes,
}


class GivenRows:
    """The rows of one send, and how to read them. A `ValueError` says what is wrong with them."""

    _required: tuple[str, ...] = ("item", "rater", "value")

    def __init__(self, rows: Any, question: str | None, attributes: Collection[str], ignore: Collection[str]) -> None:
        pandas = sys.modules.get("pandas")
        self._frame: Any = rows if pandas is not None and isinstance(rows, pandas.DataFrame) else None
        self._rows: Iterable[Row] = rows
        self._question = plain_id(question)
        self._attributes = _names(attributes)
        self._ignored = _names(ignore)
        if self._frame is not None:
            self._rows = _rows_of(self._columns_to_send())
        elif isinstance(rows, str | bytes | Mapping) or not isinstance(rows, Iterable):
            raise ValueError(f"Give a list of dicts or a pandas frame, and not a {type(rows).__name__}")

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def name(self, number: int) -> str:
        """Return what a message calls the row in this position."""
        if self._frame is None:
            return f"Row {number} (counted from 0)"
        return f"Row {number} (counted from 0; index {self._frame.index[number : number + 1].tolist()[0]!r})"

    def label(self, row: Row) -> dict[str, Any] | None:
        """Return the row as the API takes it, or None if its value is blank."""
        if type(row) is not dict and not isinstance(row, Mapping):
            raise ValueError(f"is a {type(row).__name__}, and must be a dict with item, rater and value")
        label: dict[str, Any] = {}
        attributes = {}
        for name, cell in row.items():
            if name in self._ignored:
                continue
            is_field = name in FIELDS
            if not is_field and not self._is_attribute(name):
                raise ValueError(self._describe_unknown(row))
            value = cell if type(cell) is str else _read(name, cell)
            if is_blank(value):
                continue
            if is_field:
                label[name] = value
            else:
                attributes[str(name).removeprefix(_ATTRIBUTE)] = value
        if "value" not in label and "value" in row and "value" not in self._ignored:
            return None
        if attributes:
            label["item_attributes"] = _joined(label.get("item_attributes", {}), attributes)
        self._complete(label, row)
        return label

    def _complete(self, label: dict[str, Any], row: Row) -> None:
        """Give the label its question, and refuse it if a field is missing or was spoilt in a frame."""
        if self._question is not None:
            if str(label.setdefault("question", self._question)) != str(self._question):
                raise ValueError(f"question: is {label['question']!r}, but the send is for {self._question!r}")
        elif "question" not in label and "question" in row and "question" not in self._ignored:
            raise ValueError("question: is missing")
        for name in self._required:
            if name not in label:
                raise ValueError(f"{name}: is missing")
            if self._frame is None:
                continue
            text = label[name]
            if type(text) is str and text[0] in _PRINTED_STARTS and _PRINTED.fullmatch(text):
                raise ValueError(
                    f"{name}: is the text {text[:50]!r}, as astype(str) or a CSV file leaves of a gap or a "
                    "list. Convert it back; or if that text is meant, send the labels as dicts"
                )

    def _is_attribute(self, name: object) -> bool:
        return name in self._attributes or str(name).startswith(_ATTRIBUTE)

    def _describe_unknown(self, names: Iterable[Any]) -> str:
        """Return what to do about those of the names that mean nothing, or "" if there are none."""
        unknown = [name for name in names if not (name in FIELDS or name in self._ignored or self._is_attribute(name))]
        if not unknown:
            return ""
        return (
            f"has {unknown}, which a label has not. Rename each to one of {', '.join(FIELDS)}; keep facts about the "
            f"item with attributes=[...]; or leave them out with ignore={unknown}"
        )

    def _columns_to_send(self) -> Any:
        """Return the frame without its ignored columns, and with the levels of its index that name a field."""
        frame = self._frame
        in_index = [name for name in frame.index.names if name in FIELDS or name in self._attributes]
        frame = frame.reset_index([name for name in in_index if name not in frame.columns])
        frame = frame.drop(columns=[name for name in frame.columns if name in self._ignored])
        if frame.columns.has_duplicates:
            raise ValueError(f"The frame has several columns named {frame.columns[frame.columns.duplicated()][0]!r}")
        if lacking := [name for name in (*self._required, *self._attributes) if name not in frame.columns]:
            raise ValueError(
                f"The frame lacks the columns {lacking}, and has {list(frame.columns)}. It needs a row for each "
                "label: rename its columns, or melt one that has a column for each rater"
            )
        if unknown := self._describe_unknown(frame.columns):
            raise ValueError(f"The frame {unknown}")
        return frame


class RetractedRows(GivenRows):
    """Rows that name the labels to take back, whatever their values."""

    _required = ("item", "rater")

    def __init__(self, rows: Any, question: str | None, ignore: Collection[str]) -> None:
        super().__init__(rows, question, (), {*_names(ignore), "value"})

    def label(self, row: Row) -> dict[str, Any]:
        """Return the retraction of the row's label, which says nothing of its item."""
        label = super().label(row) or {}
        return {name: label[name] for name in _KEY if name in label} | {"value": None}


def _read(name: str, cell: Any) -> Any:
    try:
        return FIELDS.get(name, plain)(cell)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def _names(given: Collection[str]) -> set[str]:
    return {given} if isinstance(given, str) else set(given)


def _joined(own: object, from_columns: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(own, dict):
        raise ValueError("item_attributes: must be a dict")
    return own | from_columns


def _rows_of(frame: Any) -> Iterator[Row]:
    """Yield a frame's rows, read by column so that each keeps its type."""
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        part = frame.iloc[start : start + _ROWS_AT_ONCE]
        rows: list[dict[str, Any]] = [{} for _ in range(len(part))]
        for name in frame.columns:
            for row, cell in zip(rows, _cells_of(part[name]), strict=True):
                row[name] = cell
        yield from rows


def _cells_of(column: Any) -> list[Any]:
    """Return a column's cells as Python's values, with None for each gap."""
    is_narrow_float = column.head(0).to_numpy().dtype.name in ("float16", "float32")  # `tolist` would add digits
    cells: list[Any] = list(column.to_numpy()) if is_narrow_float else column.tolist()
    for position in column.isna().to_numpy().nonzero()[0]:
        cells[position] = None
    return cells
