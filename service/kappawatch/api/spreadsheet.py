"""Lists as CSV, with cells that a spreadsheet cannot run as formulas."""

import codecs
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


def cell(value: Any) -> str:
    """Return a value as a cell's text, with an apostrophe before text that a spreadsheet would misread."""
    if value is None:
        return ""
    if not isinstance(value, str):
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    if value.startswith(_MARKED_STARTS) and not _PLAIN_NUMBER.fullmatch(value):
        return f"'{value}"
    return value


def _flattened(row: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in row.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def csv_reply(name: str, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> StreamingResponse:
    """Return the rows as a download. They go to a file first, so that a slow client holds no database connection."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 (closed once it is sent)
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))  # Excel needs the mark to read UTF-8
    writer.writerow(map(cell, columns))
    writer.writerows([cell(row.get(column)) for column in columns] for row in rows)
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
        return csv_reply(name, list(columns), map(json.loads, waiting))


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        while chunk := file.read(2**16):
            yield chunk
