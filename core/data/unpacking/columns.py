"""The columns of a Parquet file. This runs in the child process."""

import pyarrow as pa
import pyarrow.parquet as pq


def read(data: bytes) -> tuple[bytes, list[str]]:
    """The columns of single values as an Arrow stream, and the names of the others."""
    file = pq.ParquetFile(pa.BufferReader(data), pre_buffer=False)
    plain = dict.fromkeys(field.name for field in file.schema_arrow if _is_plain(field.type))
    table = file.read(list(plain), use_threads=False)
    stream = pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, table.schema) as writer:
        writer.write_table(table)
    del table
    others = [field.name for field in file.schema_arrow if not _is_plain(field.type)]
    return stream.getvalue().to_pybytes(), others


def _is_plain(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return _is_plain(kind.value_type)
    is_text = kind in (pa.string(), pa.large_string(), pa.string_view(), pa.null())
    return is_text or pa.types.is_primitive(kind) or pa.types.is_decimal(kind)
