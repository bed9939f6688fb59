"""Writes a table as CSV, JSON Lines or Parquet."""

import json
from itertools import islice
from typing import IO, Any

from pydantic_core import to_json

from kappawatch.consensus.exports.table import Content, ExportTable
from kappawatch.platform import spreadsheet

_CELLS_AT_ONCE = 500_000


def write_csv(file: IO[bytes], table: ExportTable) -> None:
    indices = range(len(table.columns))
    spreadsheet.write_csv(file, [column.name for column in table.columns], (map(row.get, indices) for row in table))


def write_json_lines(file: IO[bytes], table: ExportTable) -> None:
    """Write an object for each row, without its empty cells."""
    for row in table:
        file.write(to_json({table.columns[index].name: row[index] for index in sorted(row)}) + b"\n")


def write_parquet(file: IO[bytes], table: ExportTable) -> None:
    import pyarrow as pa  # slow to load, and rarely needed
    from pyarrow import parquet

    types = {Content.COUNT: pa.int64(), Content.NUMBER: pa.float64(), Content.TEXTS: pa.list_(pa.string())}
    schema = pa.schema([(column.name, types.get(column.content, pa.string())) for column in table.columns])
    rows = iter(table)
    with parquet.ParquetWriter(file, schema) as writer:
        while part := list(islice(rows, _CELLS_AT_ONCE // len(table.columns))):
            cells = [
                [_parquet_cell(row[index], column.content) if index in row else None for row in part]
                for index, column in enumerate(table.columns)
            ]
            writer.write_table(pa.table(cells, schema=schema))


def _parquet_cell(value: Any, content: Content) -> Any:
    """Return a value in its column's type. A ruling that does not fit the scale may have any."""
    if content is Content.TEXTS:
        return [_text(member) for member in (value if isinstance(value, list) else [value])]
    return value if content in (Content.COUNT, Content.NUMBER) else _text(value)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
