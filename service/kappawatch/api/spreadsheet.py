"""Lists as CSV, with cells that a spreadsheet cannot run as formulas."""

import csv
import json
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO, Any

from fastapi.responses import StreamingResponse

# The first six start a formula. The last two are marked so that text can be told from a marked cell and from a list.
_MARKED_STARTS = ("=", "+", "-", "@", "\t", "\r", "'", "[")
_PLAIN_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?")
_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def cell(value: Any) -> str:
    """Return a value as a cell's text, with an apostrophe before text that a spreadsheet would misread."""
    if isinstance(value, str):
        if value.startswith(_MARKED_STARTS) and not _PLAIN_NUMBER.fullmatch(value):
            return f"'{value}"
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else _as_json(value)


def _flattened(row: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in row.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def csv_reply(name: str, columns: Sequence[str], rows: Iterable[Iterable[Any]]) -> StreamingResponse:
    """Return the rows as a download. They go to a file first, so that a slow client holds no database connection."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 (closed once it is sent)
    with open(file.fileno(), "w", encoding="utf-8", newline="", closefd=False) as text:
        text.write("\N{BYTE ORDER MARK}")  # Excel needs it to read UTF-8
        writer = csv.writer(text)
        writer.writerow(map(cell, columns))
        writer.writerows(["" if value is None else cell(value) for value in row] for row in rows)  # most are empty
    file.seek(0)
    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return StreamingResponse(_chunks(file), media_type="text/csv", headers=headers)


def flat_csv_reply(name: str, rows: Iterable[Mapping[str, Any]]) -> StreamingResponse:
    """Return a download with a column for each nested field. Any row may add one, so the rows wait in a file."""
    columns: dict[str, None] = {}
    with tempfile.TemporaryFile("w+") as waiting:
        for row in rows:
            flat = dict(_flattened(row))
            columns |= dict.fromkeys(flat)
            print(json.dumps(flat), file=waiting)
        waiting.seek(0)
        return csv_reply(name, list(columns), (map(json.loads(line).get, columns) for line in waiting))


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        while chunk := file.read(2**16):
            yield chunk
