"""Text to numbers, however they are written: 1,234.5  1.234,5  (12)  $3  45%.

Nearly every number shows its own decimal mark. Only the likes of 1,234 and 1.234 do not: they are
marked as ambiguous here, and settled once the whole file has been seen.
"""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from unicodedata import category, is_normalized, normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .grid import PADDING, is_text, joined_bytes, sample, trim
from .missing import looks_missing

_SYMBOLS = "$€£¥₹₩₽₺₪₫₱₦฿¢"
_CODES = ("USD", "EUR", "GBP", "CHF", "JPY", "INR", "CAD", "AUD", "US$", "R$", "kr", "zł", "Kč")
_CURRENCY = f"(?:[{_SYMBOLS}]|{'|'.join(map(re.escape, _CODES))})"
_SAME_CURRENCY = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
_MINUS = "−–-"
_GROUPED = r"[1-9]\d{0,2}(?:[%s '’]\d{3})+"
_LAKHS = r"[1-9]\d?(?:,\d\d)+,\d{3}"
# For each decimal mark, the digits of a number, and how to make them plain.
_DIGITS = {
    mark: re.compile(rf"(?:(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?")
    for mark, grouped in ((".", f"{_GROUPED % ','}|{_LAKHS}"), (",", _GROUPED % "."))
}
_PLAIN = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
_ONES = bytes.maketrans(b"23456789", b"11111111")
_NUMBER = re.compile(
    r"(?!.{400})"  # longer text is no number, and slow to rule out
    rf"(?:{_CURRENCY} *)?(?:(?P<minus>[{_MINUS}]) ?|\+ ?|(?P<bracket>\())?(?:{_CURRENCY} ?)?"
    rf"(?P<digits>{_DIGITS['.'].pattern}|{_DIGITS[','].pattern})"
    rf"(?: ?(?:%|{_CURRENCY}))?(?(bracket)\)|(?(minus)|(?P<last>-)?))"
)
_SIGN = re.compile(_CURRENCY)
_ACCOUNTING_ZERO = re.compile(rf"{_CURRENCY} *[{_MINUS}]|[{_MINUS}] *{_CURRENCY}")
_INFINITE = re.compile(rf"(?i)[+{_MINUS}]?(inf|infinity|∞)")
_UNIT = re.compile(r"[-\d.,]*\d ?([kmµ]?g|[kcm]?m|ml|mL|lbs?|°[CF]?|mmHg|ms|min|h|years|yrs)")


@dataclass
class Numbers:
    values: np.ndarray  # NaN where a cell holds no number; an ambiguous mark is read as decimal
    marks: set[str] = field(default_factory=set)  # the decimal marks that some cell shows
    ambiguous: dict[str, np.ndarray] = field(default_factory=dict)  # mark -> row positions
    percent: bool = False
    currencies: dict[str, int] = field(default_factory=dict)  # sign -> its first row position
    unit: str = ""
    missing: dict[str, int] = field(default_factory=dict)  # word -> how many cells


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or _ACCOUNTING_ZERO.fullmatch(cell))


def read_numbers(
    column: pa.ChunkedArray, decimal: str | None = None, forced: bool = False
) -> Numbers | None:
    """The numbers in a column. Unless `forced`, None if a sample shows only words."""
    if not is_text(column):
        is_numeric = pa.types.is_floating(column.type) or pa.types.is_integer(column.type)
        return Numbers(column.to_numpy().astype(float)) if is_numeric else None
    cells = column.combine_chunks()
    texts = Counter({text: n for text, n in sample(cells).items() if not looks_missing(text)})
    if unit := _shared_unit(texts):
        bare = pc.replace_substring_regex(trim(cells), rf"(\d) ?{unit}$", r"\1")
        return replace(parse_every_cell(bare), unit=unit)
    if not forced and texts.total() > 50 and not any(map(is_number, texts)):
        return None
    marks = (_parse_cell(text)[1] for text in texts if "." in text or "," in text)
    mark = next((mark for mark in marks if mark in _DIGITS), "")
    if decimal in (None, mark) or not mark:
        with suppress(ValueError):
            return Numbers(_parse_plain(cells, mark), set(mark))
    return parse_every_cell(cells)


def _shared_unit(texts: Counter[str]) -> str:
    """The kg of 70 kg, if most of the texts have it and hardly any have another."""
    found = Counter[str]()
    for match in filter(None, map(_UNIT.fullmatch, texts)):
        found[match[1]] += texts[match[0]]
    unit, count = found.most_common(1)[0] if found else ("", 0)
    is_shared = count > texts.total() / 2 and found.total() - count <= max(1, count / 20)
    return unit if is_shared else ""


def _parse_plain(cells: pa.Array, mark: str) -> np.ndarray:
    """The quick way, for bare numbers with one known decimal mark or none, and words between."""
    text = joined_bytes(cells)
    cells = pc.replace_substring(cells, ",", ".") if mark == "," else cells
    cells = pc.ascii_trim_whitespace(cells) if b" " in text else cells
    is_bare = pc.ascii_is_decimal(pc.utf8_slice_codeunits(cells, -1))
    words = pc.unique(cells.filter(pc.invert(is_bare))).to_pylist()
    if (mark != "." and b"." in text) or not all(np.isnan(_parse_cell(w)[0]) for w in words):
        raise ValueError
    return np.array((pc.if_else(is_bare, cells, None) if words else cells).cast(pa.float64()))


def _form(text: str) -> tuple[slice, int, str, str] | None:
    """A number's digits, sign, decimal mark ("?" if it may mark thousands), and % or currency."""
    if not (number := _NUMBER.fullmatch(text)):
        return None
    digits = number["digits"]
    fits = [mark for mark in ".," if _DIGITS[mark].fullmatch(digits)]
    mark = fits[0] if len(fits) == 1 else ".?" if "." in digits else ",?" if "," in digits else ""
    sign = -1 if number["minus"] or number["bracket"] or number["last"] else 1
    unit = "%" if "%" in text else found[0] if (found := _SIGN.search(text)) else ""
    return slice(*number.span("digits")), sign, mark, _SAME_CURRENCY.get(unit, unit)


def _parse_cell(text: str, form_of: Callable = _form) -> tuple[float, str, str]:
    """The value, the decimal mark and the unit."""
    text = text.strip(PADDING)
    if not is_normalized("NFKC", text):
        # Wide digits and narrow spaces become plain ones, but 10² must not become 102.
        text = normalize("NFKC", "".join("?" if category(c) == "No" else c for c in text))
    if not (form := form_of(text.encode().translate(_ONES).decode())):
        no_value = np.inf if _INFINITE.fullmatch(text) else np.nan
        return 0 if _ACCOUNTING_ZERO.fullmatch(text) else no_value, "", ""
    digits, sign, mark, unit = form
    return sign * float(text[digits].translate(_PLAIN[mark[:1] or "."])), mark, unit


def parse_every_cell(cells: pa.Array) -> Numbers:
    """The thorough way. Each distinct text is parsed once, and 1,250 shares its form with 3,470."""
    encoded, parse = cells.dictionary_encode(), partial(_parse_cell, form_of=cache(_form))
    parsed = np.fromiter(map(parse, encoded.dictionary.to_pylist()), "f8,U2,U3")
    values, marks, signs = (parsed[name] for name in ("f0", "f1", "f2"))
    codes, percent, shown = encoded.indices.to_numpy(), signs == "%", set(marks.tolist())
    if as_shares := percent.any() and _are_shares(values[~percent], values[percent]):
        values[percent] /= 100
    currencies = [sign for sign in dict.fromkeys(signs.tolist()) if sign not in ("", "%")]
    return Numbers(
        values[codes],
        shown & {".", ","},
        {m: np.flatnonzero((marks == f"{m}?")[codes]) for m in ".," if f"{m}?" in shown},
        bool(as_shares),
        {sign: int((signs == sign)[codes].argmax()) for sign in currencies},
    )


def _are_shares(bare: np.ndarray, percents: np.ndarray) -> bool:
    """Beside 12%, 0.15 is a share and 15 has lost its sign. So has 0.4 beside 0.5%."""
    bare, typical = np.abs(bare[np.isfinite(bare) & (bare != 0)]), np.median(np.abs(percents))
    if not len(bare) or bare.max() > 1:
        return not len(bare)
    return bool(np.median(bare) < typical / 10 or (typical > 1 and len(bare) > len(percents)))
