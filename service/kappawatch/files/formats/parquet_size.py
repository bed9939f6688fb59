"""Measures a Parquet file before it is read. It stores a repeated value once, so its stated size can be far too low."""

from collections.abc import Iterator
from typing import Any

import pyarrow
import pyarrow.compute
import pyarrow.parquet

from kappawatch.files import limits

_BATCH_BYTES = 64 * 2**20
_BATCH_ROWS = 100_000
_DELTA_ENCODINGS = {"DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"}  # Arrow cannot read these as a dictionary


def check_parquet(place: str, content: bytes, unpacked: limits.UnpackedBytes) -> None:
    """Refuse a file with too many cells, or whose values are too large once each repeat is written out."""
    about = pyarrow.parquet.read_metadata(pyarrow.BufferReader(content))
    limits.check_cells(place, about.num_rows, about.num_columns)
    groups = [about.row_group(number) for number in range(about.num_row_groups)]
    columns = [[group.column(number) for group in groups] for number in range(about.num_columns)]
    n_values = [sum(chunk.num_values for chunk in chunks) for chunks in columns]  # each member of a list counts
    limits.check_total(sum(n_values), limits.CELLS, "cells")
    for number, chunks in enumerate(columns):
        stated = sum(chunk.total_uncompressed_size for chunk in chunks)
        unpacked.add(place, stated)
        column = about.schema.column(number)
        if column.physical_type == "FIXED_LEN_BYTE_ARRAY":
            unpacked.add(place, max(0, column.length * n_values[number] - stated))
        elif column.physical_type == "BYTE_ARRAY" and chunks:
            counted = stated
            for size in _running_text_bytes(content, about, number, chunks):
                unpacked.add(place, max(0, size - counted))
                counted = max(counted, size)


def _running_text_bytes(content: bytes, about: Any, number: int, chunks: list[Any]) -> Iterator[int]:
    """Yield the size of a column's texts so far, batch by batch."""
    as_dictionary = [number]
    batch_rows = _BATCH_ROWS
    if any(_DELTA_ENCODINGS.intersection(chunk.encodings) for chunk in chunks):
        as_dictionary = []
        longest_possible = max(chunk.total_uncompressed_size for chunk in chunks)
        batch_rows = max(1, _BATCH_BYTES // max(longest_possible, 1))
    reader = pyarrow.parquet.ParquetReader()
    reader.open(pyarrow.BufferReader(content), metadata=about, read_dictionary=as_dictionary)
    size = 0
    for group in range(about.num_row_groups):  # each has a dictionary of its own
        for batch in reader.iter_batches(batch_rows, [group], column_indices=[number], use_threads=False):
            size += _text_bytes(batch.column(0))
            yield size


def _text_bytes(array: Any) -> int:
    """Return the size of an array's texts, at any depth, with each repeat counted."""
    if isinstance(array, pyarrow.ExtensionArray):
        return _text_bytes(array.storage)
    if isinstance(array, pyarrow.StructArray):
        return sum(map(_text_bytes, array.flatten()))
    if pyarrow.types.is_nested(array.type):
        return _text_bytes(array.values)
    if isinstance(array, pyarrow.DictionaryArray):
        lengths = pyarrow.compute.binary_length(array.dictionary).take(array.indices)
        return int(pyarrow.compute.sum(lengths, min_count=0).as_py())
    return int(array.nbytes)
