"""Parquet."""

from dataclasses import replace

from kappawatch.files import limits
from kappawatch.files.tables import Grid, TableSource, cell_text

_BATCH_ROWS = 1_000


def read_parquet(source: TableSource, content: bytes) -> Grid:
    import pyarrow  # slow to load, and seldom needed
    import pyarrow.parquet

    rows: list[list[str]] = []
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(content))
        about = file.metadata
        limits.check_cells(str(source), about.num_rows, about.num_columns)
        limits.check_unpacked(str(source), sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups)))
        size = 0
        for batch in file.iter_batches(_BATCH_ROWS):
            size += batch.nbytes  # repeated values are stored once, so the stated size can be far too low
            limits.check_unpacked(str(source), size)
            # A 32-bit 0.1 would otherwise read as 0.10000000149.
            columns = [column.cast("string") if column.type == "float32" else column for column in batch.columns]
            cells = [map(cell_text, column.to_pylist()) for column in columns]
            rows.extend(map(list, zip(*cells, strict=True)))
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise source.error(f"cannot be read as Parquet ({error}).") from None
    return Grid(replace(source, unit="row"), rows, range(1, len(rows) + 1), file.schema_arrow.names)
