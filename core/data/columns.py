"""What kind of thing a column holds, and whether it can serve as a feature."""

import re
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError

SAMPLE_ROWS = 10_000
# Up to this many different values are taken for categories, however short the table.
FEW_LEVELS = 20

_IDENTIFIER = "it is an identifier: every row has its own value"
_DATES = "it holds dates or times"
_NUMBERS = ("integer", "integer-na", "floating", "mixed-integer-float", "decimal")
_DTYPES: dict[str, Any] = dict.fromkeys(_NUMBERS, "float") | {"mixed": "str"}
_IDENTIFIER_WORDS = {"id", "uuid", "guid", "identifier", "rownames"}
_ROW_NAME = re.compile(
    r"(unnamed( 0)?( 1)?|row ?(names?|id|num|number|no|index)?|(level \d+|index( level \d+)?)|idx"
    r"|(sr|sl|s|serial|case|record|obs|observation|patient|subject|participant|respondent"
    r"|student|customer|passenger|user|sample code) ?(id|no|nr|num|number)"
    r"|no|nr|obs|case|record|patient|subject|participant|respondent)?"
)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_CLOCK = r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|[+-]\d\d:?\d\d)?"
_DATE = re.compile(
    r"([a-z]{3,9},? )?"
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?(\d\d|\d{4})"
    rf"|\d\d?(st|nd|rd|th|\.)?[- /]{_MONTH},?[- /]\d{{2,4}}|{_MONTH} \d\d?(st|nd|rd|th)?,? \d{{4}})"
    rf"(,?[ T]{_CLOCK})?",
    re.IGNORECASE,
)


def plain_table(table: pd.DataFrame) -> pd.DataFrame:
    """With text for names, and no numbers or lists hidden in columns of Python objects."""
    if not isinstance(table, pd.DataFrame):
        raise InputError("The table must be a pandas DataFrame, such as load_dataset(name).table.")
    if not all(isinstance(name, str) for name in table.columns):
        table = table.rename(columns=str)
    if table.columns.has_duplicates:
        repeated = table.columns[table.columns.duplicated()][0]
        raise InputError(f"Two columns are called “{repeated}”. Rename one of them.")
    objects = table.columns[table.dtypes == np.dtype(object)]
    found = {name: pd.api.types.infer_dtype(table[name]) for name in objects}
    kinds = {name: _DTYPES[kind] for name, kind in found.items() if kind in _DTYPES}
    return table.fillna(dict.fromkeys(kinds, np.nan)).astype(kinds) if kinds else table


def is_numeric(column: pd.Series) -> bool:
    """Whether the column holds numbers. True and False are categories."""
    return pd.api.types.is_any_real_numeric_dtype(column.dtype)


@lru_cache(maxsize=8)
def sample_rows(count: int, size: int = SAMPLE_ROWS) -> np.ndarray:
    """Up to `size` row positions, in order, and the same ones every time."""
    if count <= size:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, size, replace=False, shuffle=False))


def name_words(name: object) -> list[str]:
    """The words of a name, in lower case: PassengerId gives passenger and id."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower())


def left_out_reason(column: pd.Series) -> str | None:
    """Why the column makes a poor feature, as a clause; None if it is usable."""
    sample = column.iloc[sample_rows(len(column))].dropna()
    # A sample with few gaps settles it, without a pass over the whole column.
    if len(sample) <= 0.6 * min(len(column), SAMPLE_ROWS):
        filled = column.count()
        if filled == 0:
            return "it is empty"
        if filled < len(column) / 2:
            return f"it is mostly empty: {filled:,} of {len(column):,} rows have a value"
    levels = sample.nunique()
    if levels == 1 and column.nunique() == 1:
        return "it is constant: every row has the same value"
    if is_numeric(column):
        return _number_reason(column, sample, levels)
    return _text_reason(sample, levels)


def _number_reason(column: pd.Series, sample: pd.Series, levels: int) -> str | None:
    """A measurement may run 1, 2, 3… too, so the name has to agree with the values."""
    values = sample.to_numpy(dtype=float)
    if levels <= 2 or (values != values.round()).any():
        return None
    words = name_words(column.name)
    name = " ".join(words)
    named_id = bool(words) and not _IDENTIFIER_WORDS.isdisjoint({words[0], words[-1]})
    if levels == len(sample) and (named_id or _ROW_NAME.fullmatch(name)):
        return _IDENTIFIER
    if named_id and levels > FEW_LEVELS:
        return "it is an identifier, by its name"
    if "date" in words and (sample.between(15_000, 60_000).all() or sample.gt(19e6).all()):
        return _DATES  # a spreadsheet's day numbers, or the likes of 20240131
    first_of_headerless_file = name == "column 1" and len(column) > FEW_LEVELS
    if first_of_headerless_file and _counts_rows(column):
        return "it only numbers the rows"
    return None


def _counts_rows(column: pd.Series) -> bool:
    values = column.to_numpy(dtype=float, na_value=np.nan)
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _text_reason(sample: pd.Series, levels: int) -> str | None:
    texts = [str(value) for value in sample.iloc[:: max(1, len(sample) // 100)]]
    dates = sum(bool(_DATE.fullmatch(text)) for text in texts)
    if sample.dtype.kind in "mM" or dates > 0.8 * len(texts):
        return _DATES
    many = levels > FEW_LEVELS
    if many and levels > len(sample) / 10 and sum(t.count(" ") for t in texts) > 4 * len(texts):
        return "it is free text"
    if levels == len(sample) and levels > 4:
        return _IDENTIFIER
    if many and levels > len(sample) / 2:
        return "it is free text or an identifier: it has too many different values"
    return None
