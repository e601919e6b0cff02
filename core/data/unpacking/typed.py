"""The columns of a Parquet, SPSS, Stata or ARFF file. This runs in the child process.

Each job gives the table as an Arrow stream, and notes on it.
"""

import io
import re
from collections import Counter
from collections.abc import Iterable

import arff
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat

_TEXT_TYPES = (pa.string(), pa.large_string(), pa.string_view(), pa.null())
# liac-arff would cut the decimals off an integer attribute, and refuse a date.
_ATTRIBUTE = r"""(?im)^([ \t]*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)[ \t]+)%s\b.*"""


def parquet(data: bytes) -> tuple[bytes, list[str]]:
    """Only columns of single values are read. Repeated text is not expanded."""
    about = pq.ParquetFile(pa.BufferReader(data))
    plain = dict.fromkeys(field.name for field in about.schema_arrow if _is_plain(field.type))
    others = [f"“{name}”" for name in about.schema_arrow.names if name not in plain]
    note = f"Columns of lists, records or bytes were not read: {', '.join(others):.300}."
    groups = map(about.metadata.row_group, range(about.num_row_groups))
    chunks = (group.column(index) for group in groups for index in range(group.num_columns))
    # Arrow cannot read delta encodings into a dictionary.
    packed = plain.keys() - {c.path_in_schema for c in chunks if "DELTA" in str(c.encodings)}
    file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=packed, pre_buffer=False)
    return _as_stream(file.read(list(plain), use_threads=False)), [note] if others else []


def _is_plain(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return kind in _TEXT_TYPES or pa.types.is_primitive(kind) or pa.types.is_decimal(kind)


def labelled(data: bytes, format: str, max_rows: int, as_codes: tuple) -> tuple[bytes, list[str]]:
    """SPSS or Stata. pyreadstat empties the cells that hold a declared missing value."""
    read = pyreadstat.read_sav if format == "SPSS" else pyreadstat.read_dta
    columns, about = read(io.BytesIO(data), output_format="dict", row_limit=max_rows)
    notes = []
    for name in about.column_names:
        column = columns[name] = pa.array(columns[name], from_pandas=True)
        if name in as_codes or not (labels := about.variable_value_labels.get(name)):
            continue
        codes = [code for code in column.unique().drop_null().sort().to_pylist() if code != ""]
        named = [code for code in codes if labels.get(code)]
        if len(named) > len(codes) / 2:
            columns[name] = _categories(column.to_pylist(), codes, labels)
        elif named:
            pairs = ", ".join(f"{_text(code)} is “{labels[code]}”" for code in named[:5])
            notes.append(f"Column “{name}” keeps its values, as only a few have labels: {pairs}.")
    return _as_stream(pa.table(columns)), notes


def weka(data: bytes) -> tuple[bytes, list[str]]:
    text = re.sub(_ATTRIBUTE % "integer", r"\1numeric", data.decode())
    try:
        file = arff.loads(re.sub(_ATTRIBUTE % "date", r"\1string", text))
    except arff.ArffException as error:
        raise SystemExit(f"This ARFF file has a mistake. {str(error)[:200]}") from None
    columns, every_column = {}, zip(*file["data"], strict=True)
    for (name, kind), cells in zip(file["attributes"], every_column, strict=False):
        if isinstance(kind, list):
            columns[name] = _categories(cells, [level for level in kind if level is not None], {})
        else:
            columns[name] = pa.array(cells, pa.string() if kind == "STRING" else pa.float64())
    return _as_stream(pa.table(columns)), []


def _categories(cells: Iterable, codes: list, labels: dict) -> pa.Array:
    """A level for each code, under its label if it has one. Codes that share a label stay apart."""
    names = {code: labels.get(code) or _text(code) for code in codes}
    uses, index = Counter(names.values()), {code: count for count, code in enumerate(names)}
    levels = [name if uses[name] == 1 else f"{name} ({_text(c)})" for c, name in names.items()]
    return pa.DictionaryArray.from_arrays(pa.array(map(index.get, cells), pa.int32()), levels)


def _text(code: float | str) -> str:
    return code if isinstance(code, str) else str(code).removesuffix(".0")


def _as_stream(table: pa.Table) -> bytes:
    with pa.ipc.new_stream(stream := io.BytesIO(), table.schema) as writer:
        writer.write_table(table)
    return stream.getvalue()
