"""Reads the cells of one question as values."""

import ast
import json
import re
import warnings
from contextlib import suppress
from itertools import groupby
from operator import attrgetter
from typing import Any

from kappawatch.domain.answers import check_answer
from kappawatch.domain.declaration import REGION_SCALES, Declaration
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.quoting import quoted
from kappawatch.domain.regions import scale_of
from kappawatch.domain.values import Scalar, Value
from kappawatch.files.entries import Entry
from kappawatch.files.mapping import DEFAULT_SEPARATOR, LINE_BREAK, QuestionMapping
from kappawatch.files.missing import NO_LABEL, SPREADSHEET_ERROR
from kappawatch.files.tables import cell_number, cell_text, value_key

DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+(?:[eE][+-]?\d+)?")
AS_ON_A_KEYBOARD = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("‘’“”–−", "''\"\"--")
_LONGEST_LIST = 100_000


class CellReader:
    """Reads cells by one question's mapping, and checks the values against its declaration."""

    def __init__(self, mapping: QuestionMapping, declaration: Declaration) -> None:
        self._mapping = mapping
        self._declaration = declaration
        self._separator = mapping.separator or DEFAULT_SEPARATOR
        self._missing = set(map(value_key, mapping.missing))
        self._declared = set(map(value_key, declaration.names))
        self._not_decimal = set(mapping.not_decimal)
        self._may_list = takes_lists(declaration)
        self._exact_values: dict[str, Value | None] = {}

    def values(self, entries: list[Entry]) -> list[Value | None]:
        """Return each entry's value, or None where it is missing. If one typed value is a list, all of them are."""
        typed = {spelling: self.typed_value(entry) for spelling, entry in first_of_each_spelling(entries).items()}
        if self._declaration.scale == "multilabel" or any(isinstance(value, list) for value in typed.values()):
            typed = {spelling: _listed(value) for spelling, value in typed.items()}
        return [
            typed[entry.cell, entry.origin.source.delimiter] if entry.origin.is_typed else self._exact_value(entry)
            for entry in entries
        ]

    def typed_value(self, entry: Entry) -> Value | None:
        """Return the value of a cell that a person may have typed, or None if it is missing."""
        value = self._parse(entry)
        return None if value is None else self._checked(value, entry)

    def _exact_value(self, entry: Entry) -> Value | None:
        if entry.origin.unscored:
            return entry.cell
        if entry.origin.regions:
            return self._fitting(entry.cell, entry)
        key = repr(entry.cell)  # a list has no hash, and 1 must not stand in for true
        if key not in self._exact_values:
            is_missing = not isinstance(entry.cell, list) and value_key(str(entry.cell)) in self._missing
            self._exact_values[key] = None if is_missing else self._checked(entry.cell, entry)
        return self._exact_values[key]

    def _parse(self, entry: Entry) -> Value | None:
        mapping = self._mapping
        cell = tidy(str(entry.cell), self._separator)
        cell = mapping.spellings.get(cell, cell)
        if not cell:
            return [] if isinstance(mapping.blank, tuple) else mapping.blank
        key = value_key(cell)
        if key in self._missing:
            return None
        if key in self._declared:
            return cell
        if SPREADSHEET_ERROR.fullmatch(key):
            raise entry.error(f'{cell} is a spreadsheet error. Correct it, or say --missing "{cell}".')
        if mapping.na_is_missing and key in NO_LABEL:
            return None
        if (members := as_list(cell, entry)) is not None:
            return members
        if self._has_decimal_comma(cell, entry):
            return cell.replace(",", ".")
        return self._split(cell) if self._may_list else cell

    def _has_decimal_comma(self, cell: str, entry: Entry) -> bool:
        if not (self._mapping.decimal_comma and DECIMAL_COMMA.fullmatch(cell)):
            return False
        return entry.origin.source.has_semicolons or cell not in self._not_decimal

    def _split(self, cell: str) -> Value:
        if self._separator in cell:
            return _members(cell, self._separator)
        for separator in self._mapping.other_separators:
            if separator in cell.strip(separator):
                return _members(cell, separator)
        return cell

    def _checked(self, value: Value, entry: Entry) -> Value:
        try:
            checked = check_answer(value)
        except InvalidInputError as error:
            raise entry.error(f"the label {error}.") from None
        return self._fitting(checked, entry)

    def _fitting(self, value: Value, entry: Entry) -> Value:
        try:
            self._declaration.read(value)
        except InvalidInputError as error:
            # A refused category is named by its error. A refused list is not.
            list_refused = isinstance(value, list) and len(value) != 1 and not self._may_list
            if self._declaration.scale in REGION_SCALES or scale_of(value):
                list_refused = self._declaration.scale not in (None, scale_of(value))
            raise entry.error(f"the label {error}." if list_refused else f"{error}.") from None
        return value


def first_of_each_spelling(entries: list[Entry]) -> dict[tuple[object, str | None], Entry]:
    """Return the first entry for each typed cell and its file's delimiter, so that each is worked out once."""
    first: dict[tuple[object, str | None], Entry] = {}
    for origin, own in groupby(entries, attrgetter("origin")):
        if origin.is_typed:
            delimiter = origin.source.delimiter
            for entry in own:
                first.setdefault((entry.cell, delimiter), entry)
    return first


def takes_lists(declaration: Declaration) -> bool:
    """Say whether an answer to the question may hold several labels."""
    return declaration.scale in (None, "multilabel")


def tidy(cell: str, separator: str = DEFAULT_SEPARATOR) -> str:
    """Undo what word processors and keyboards do unseen: odd spaces, a typographic minus, full-width digits."""
    if separator == LINE_BREAK:
        return LINE_BREAK.join(filter(None, map(tidy, cell.splitlines())))
    cell = " ".join(cell.replace("\u200b", "").replace("\ufeff", "").split())
    if cell.isascii():
        return cell
    number = cell.translate(AS_ON_A_KEYBOARD)
    return number if cell_number(number) is not None else cell


def parse_container(cell: str) -> list[Any] | dict[Any, Any] | None:
    """Return the list or object that the cell spells as JSON or Python does, or None."""
    if cell[0] + cell[-1] not in ("[]", "{}"):
        return None
    parsed = None
    with suppress(ValueError, RecursionError):
        parsed = json.loads(cell)
    if parsed is None and len(cell) <= _LONGEST_LIST:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            parsed = ast.literal_eval(cell)
    return parsed if isinstance(parsed, list | dict) else None


def as_list(cell: str, entry: Entry) -> list[Scalar] | None:
    """Return the members of a list as JSON or Python writes it, or None if the cell is no list."""
    parsed = parse_container(cell)
    if parsed is None:
        return None
    if isinstance(parsed, dict) or any(not isinstance(member, str | int | float) for member in parsed):
        raise entry.error(
            f"{quoted(cell)} is neither a label nor a flat list of labels. Spans and boxes need the form in "
            f'docs/regions.md. Or leave the column out with --ignore "{entry.origin.column}".'
        )
    return [cell_text(member) for member in parsed]


def _members(cell: str, separator: str) -> list[Scalar]:
    return [member.strip() for member in cell.split(separator) if member.strip()]


def _listed(value: Value | None) -> Value | None:
    return value if value is None or isinstance(value, list) else [value]
