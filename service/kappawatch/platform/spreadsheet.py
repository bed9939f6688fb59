"""Writes CSV with cells that a spreadsheet cannot run as formulas."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from typing import IO, Any

# The first six start a formula. The last two are marked so that text can be told from a marked cell and from a list.
_MARKED_STARTS = frozenset(("=", "+", "-", "@", "\t", "\r", "'", "["))
_PLAIN_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?")
_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def cell(value: Any) -> str:
    """Return a value as a cell's text, with an apostrophe before text that a spreadsheet would misread."""
    if isinstance(value, str):
        if value and value[0] in _MARKED_STARTS and not _PLAIN_NUMBER.fullmatch(value):
            return f"'{value}"
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else _as_json(value)


def write_csv(file: IO[bytes], columns: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    """Write the rows under their header, and leave the file open."""
    file.write(codecs.BOM_UTF8)  # Excel needs it to read UTF-8, and the codec that adds it is slower
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    try:
        writer = csv.writer(text)
        writer.writerow(map(cell, columns))
        writer.writerows(["" if value is None else cell(value) for value in row] for row in rows)  # most are empty
    finally:
        text.detach()
