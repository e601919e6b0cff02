"""Parquet files, to a grid."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...errors import InputError
from .grid import Grid, check_bytes, check_shape, listed, quoted
from .layout import NO_ROWS
from .options import ReadOptions

SIGNATURE = b"PAR1\x15"
_TEXT_TYPES = (pa.string(), pa.large_string(), pa.string_view(), pa.null())


def read_parquet(data: bytes, options: ReadOptions) -> Grid:
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        about, fields = file.metadata, file.schema_arrow
        check_shape(about.num_rows, len(fields))
        size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        check_bytes(size)
        names = [field.name for field in fields if _is_plain(field.type)]
        # Text stays packed until its full size is known.
        table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=names).read(
            list(dict.fromkeys(names))
        )
        if table.num_rows == 0 or not names:
            raise InputError(NO_ROWS)
        check_bytes(sum(_unpacked_size(chunk) for column in table for chunk in column.chunks))
        columns = [_simplified(column) for column in table]
    except (pa.ArrowException, OSError):
        raise InputError("This Parquet file is damaged. Export it again, or as CSV.") from None
    notes = []
    if others := [quoted(field.name) for field in fields if not _is_plain(field.type)]:
        notes.append(f"Columns of lists, records or bytes were not read: {listed(others)}.")
    return Grid(table.column_names, columns, 1 + np.arange(table.num_rows), options, notes)


def _is_plain(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return _is_plain(kind.value_type)
    return kind in _TEXT_TYPES or pa.types.is_primitive(kind) or pa.types.is_decimal(kind)


def _unpacked_size(chunk: pa.Array) -> int:
    if pa.types.is_dictionary(chunk.type) and chunk.type.value_type in _TEXT_TYPES:
        return pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices), min_count=0).as_py()
    return chunk.nbytes


def _simplified(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pa.types.is_decimal(column.type):
        return column.cast(pa.float64())
    if column.type in _TEXT_TYPES or pa.types.is_boolean(column.type):
        return column.cast(pa.string()).fill_null("")
    return column
