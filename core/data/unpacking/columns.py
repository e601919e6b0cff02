"""The columns of a Parquet file. This runs in the child process."""

import pyarrow as pa
import pyarrow.parquet as pq


def parquet(data: bytes) -> tuple[bytes, list[str]]:
    """The columns of single values, and a note on any others. Repeated text is not expanded."""
    about = pq.ParquetFile(pa.BufferReader(data))
    plain = dict.fromkeys(field.name for field in about.schema_arrow if _is_plain(field.type))
    others = [f"“{name}”" for name in about.schema_arrow.names if name not in plain]
    note = f"Columns of lists, records or bytes were not read: {', '.join(others):.300}."
    groups = map(about.metadata.row_group, range(about.num_row_groups))
    chunks = (group.column(index) for group in groups for index in range(group.num_columns))
    # Arrow cannot read delta encodings into a dictionary.
    delta = {chunk.path_in_schema for chunk in chunks if "DELTA" in str(chunk.encodings)}
    file = pq.ParquetFile(
        pa.BufferReader(data), read_dictionary=plain.keys() - delta, pre_buffer=False
    )
    return as_stream(file.read(list(plain), use_threads=False)), [note] if others else []


def as_stream(table: pa.Table) -> bytes:
    stream = pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, table.schema) as writer:
        writer.write_table(table)
    del table
    return stream.getvalue().to_pybytes()


def _is_plain(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return _is_plain(kind.value_type)
    is_text = kind in (pa.string(), pa.large_string(), pa.string_view(), pa.null())
    return is_text or pa.types.is_primitive(kind) or pa.types.is_decimal(kind)
