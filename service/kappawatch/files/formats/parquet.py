"""Parquet."""

from dataclasses import replace

from kappawatch.files import limits
from kappawatch.files.tables import Grid, TableSource, cell_text

_BATCH_ROWS = 1_000


def read_parquet(source: TableSource, content: bytes, unpacked: limits.UnpackedBytes) -> Grid:
    import pyarrow  # slow to load, and seldom needed
    import pyarrow.parquet

    from kappawatch.files.formats.parquet_size import check_parquet

    rows: list[list[str]] = []
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(content))
        check_parquet(str(source), content, unpacked)
        for batch in file.iter_batches(_BATCH_ROWS):
            # A 32-bit 0.1 would otherwise read as 0.10000000149.
            columns = [column.cast("string") if column.type == "float32" else column for column in batch.columns]
            cells = [map(cell_text, column.to_pylist()) for column in columns]
            rows.extend(map(list, zip(*cells, strict=True)))
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError):
        raise source.error("cannot be read as Parquet. Write it again, or save it as CSV.") from None
    return Grid(replace(source, unit="row"), rows, range(1, len(rows) + 1), file.schema_arrow.names)
