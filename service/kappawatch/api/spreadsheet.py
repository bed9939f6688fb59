"""Downloads, and lists as CSV."""

import json
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import IO, Any

from fastapi.responses import StreamingResponse

from kappawatch.platform.spreadsheet import write_csv

_CHUNK_BYTES = 2**19  # each chunk takes a trip to a thread and back


def _flattened(row: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in row.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def file_reply(name: str, media_type: str, write: Callable[[IO[bytes]], None]) -> StreamingResponse:
    """Return a download. It goes to a file first, so that a slow client holds no database connection."""
    with ExitStack() as stack:
        file = stack.enter_context(tempfile.TemporaryFile())
        write(file)
        stack.pop_all()  # it is closed once it is sent
    file.seek(0)
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(_chunks(file), media_type=media_type, headers=headers)


def csv_reply(name: str, columns: Sequence[str], rows: Iterable[Iterable[Any]]) -> StreamingResponse:
    """Return the rows as a download."""
    return file_reply(f"{name}.csv", "text/csv", lambda file: write_csv(file, columns, rows))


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
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
