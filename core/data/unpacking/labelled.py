"""The columns of an SPSS, Stata or ARFF file. This runs in the child process."""

import io
import re
from collections import Counter
from functools import partial
from typing import Any

import arff
import pyarrow as pa
import pyreadstat

from .child import Refusal
from .columns import as_stream

# liac-arff would cut the decimals off an integer attribute, and refuse a date.
_ATTRIBUTE = r"""(?im)^([ \t]*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)[ \t]+)%s\b.*"""


def _read_labelled(
    read: Any, data: bytes, max_rows: int, as_codes: tuple[str, ...]
) -> tuple[bytes, list[str]]:
    """pyreadstat empties the cells that hold a declared missing value."""
    cells, about = read(io.BytesIO(data), output_format="dict", row_limit=max_rows)
    columns, notes = {}, []
    for name in about.column_names:
        column = columns[name] = pa.array(cells.pop(name), from_pandas=True)
        if name in as_codes or not (labels := about.variable_value_labels.get(name)):
            continue
        codes = [code for code in column.unique().drop_null().sort().to_pylist() if code != ""]
        labelled = [code for code in codes if labels.get(code)]
        if len(labelled) > len(codes) / 2:
            columns[name] = _categories(column, codes, labels)
        elif labelled:
            pairs = ", ".join(f"{_text(code)} is “{labels[code]}”" for code in labelled[:5])
            notes.append(f"Column “{name}” keeps its values, as only a few have labels: {pairs}.")
    return as_stream(pa.table(columns)), notes


spss = partial(_read_labelled, pyreadstat.read_sav)
stata = partial(_read_labelled, pyreadstat.read_dta)


def _categories(column: pa.Array, codes: list, labels: dict) -> pa.Array:
    """Codes that share a label stay apart."""
    names = {code: labels.get(code) or _text(code) for code in codes}
    uses = Counter(names.values())
    levels = [name if uses[name] == 1 else f"{name} ({_text(c)})" for c, name in names.items()]
    return _encoded(column.to_pylist(), codes, levels)


def _encoded(cells: Any, codes: list, levels: list[str]) -> pa.Array:
    index = {code: position for position, code in enumerate(codes)}
    return pa.DictionaryArray.from_arrays(pa.array(map(index.get, cells), pa.int32()), levels)


def _text(code: float | str) -> str:
    return code if isinstance(code, str) else str(code).removesuffix(".0")


def weka(data: bytes) -> tuple[bytes, list[str]]:
    text = re.sub(_ATTRIBUTE % "integer", r"\1numeric", data.decode())
    try:
        file = arff.loads(re.sub(_ATTRIBUTE % "date", r"\1string", text))
    except arff.ArffException as error:
        raise Refusal(f"This ARFF file has a mistake. {str(error)[:200]}") from None
    columns = {}
    for (name, kind), cells in zip(
        file["attributes"], zip(*file["data"], strict=True), strict=False
    ):
        if isinstance(kind, list):
            levels = [level for level in dict.fromkeys(kind) if level is not None]
            columns[name] = _encoded(cells, levels, levels)
        else:
            columns[name] = pa.array(cells, pa.string() if kind == "STRING" else pa.float64())
    return as_stream(pa.table(columns)), []
