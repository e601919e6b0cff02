"""Text to numbers, however they are written: 1,234.5  1.234,5  (12)  $3  45%.

Nearly every number shows its own decimal mark. Only the likes of 1,234 and 1.234 do not: they are
marked as ambiguous here, and settled once the whole file has been seen.
"""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..columns import sample_rows
from .grid import flags, joined_bytes, trim
from .missing import looks_missing

_SYMBOLS = "$€£¥₹₩₽₺₪₫₱₦฿¢"
_CODES = ("USD", "EUR", "GBP", "CHF", "JPY", "INR", "CAD", "AUD", "US$", "R$", "kr", "zł", "Kč")
_CURRENCY = f"(?:[{_SYMBOLS}]|{'|'.join(map(re.escape, _CODES))})"
_SAME_CURRENCY = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
_MINUS = "−–-"
_ACCOUNTING_ZERO = re.compile(rf"^(?:{_CURRENCY} *[{_MINUS}]|[{_MINUS}] *{_CURRENCY})$")
_AFFIXES = _SYMBOLS + "".join(_CODES) + _MINUS + "+()% "


def _digits(decimal: str, thousands: str) -> str:
    mark = f"[{thousands} '’]"
    # Groups of two are lakhs and crores.
    grouped = rf"[1-9]\d{{0,2}}(?:{mark}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    if decimal == ",":
        grouped = grouped.split("|")[0]
    return rf"(?:(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"


# The patterns are read by both Python's re and Arrow's RE2.
_WITH_POINT, _WITH_COMMA = _digits(".", ","), _digits(",", ".")
_AMOUNT = rf"(?:{_CURRENCY} ?)?(?:{_WITH_POINT}|{_WITH_COMMA})(?: ?(?:%|{_CURRENCY}))?"
_NUMBER = re.compile(
    rf"^(?:(?:{_CURRENCY} *)?(?:[+{_MINUS}] ?)?{_AMOUNT}|{_AMOUNT}-"
    rf"|(?:{_CURRENCY} *)?\({_AMOUNT}\))$"
)
_INFINITE = rf"(?i)^[+{_MINUS}]?(inf|infinity|∞)$"
_UNIT = re.compile(r"[-\d.,]*\d ?([kmµ]?g|[kcm]?m|ml|mL|lbs?|°[CF]?|mmHg|ms|min|h|years|yrs)")
_SAMPLE_ROWS = 500


@dataclass
class Numbers:
    values: np.ndarray  # NaN where a cell holds no number; an ambiguous mark is read as decimal
    marks: set[str] = field(default_factory=set)  # the decimal marks that some cell shows
    ambiguous: dict[str, np.ndarray] = field(default_factory=dict)  # mark -> row positions
    percent: bool = False
    currencies: dict[str, int] = field(default_factory=dict)  # sign -> its first row position


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or _ACCOUNTING_ZERO.fullmatch(cell))


def without_unit(cells: pa.Array) -> tuple[pa.Array, str | None]:
    """70 kg is 70, provided that a sample shows hardly any other unit."""
    sample = trim(cells.take(sample_rows(len(cells), _SAMPLE_ROWS))).to_pylist()
    found = Counter(match[1] for match in map(_UNIT.fullmatch, sample) if match)
    unit, count = found.most_common(1)[0] if found else ("", 0)
    is_mixed = found.total() - count > max(1, count / 20)
    if is_mixed or count <= sum(not looks_missing(s) for s in sample) / 2:
        return cells, None
    return pc.replace_substring_regex(trim(cells), rf"(\d) ?{unit}$", r"\1"), unit


def parse_numbers(cells: pa.Array, decimal: str | None = None) -> Numbers | None:
    """The numbers in a column of text; None if a sample shows that it holds something else."""
    sample = cells.take(sample_rows(len(cells), _SAMPLE_ROWS))
    first = parse_every_cell(sample)
    if len(sample) == len(cells):
        return first
    if np.isnan(first.values).all():
        words = sum(not looks_missing(word) for word in trim(sample).to_pylist())
        if words > _SAMPLE_ROWS / 10:
            return None
    elif len(first.marks) <= 1 and first.marks <= set(decimal or ".,"):
        mark = next(iter(first.marks), None)
        is_plain = _parse_plain(sample, mark) is not None
        if is_plain and (values := _parse_plain(cells, mark)) is not None:
            return Numbers(values, first.marks)
    return parse_every_cell(cells)


def _parse_plain(cells: pa.Array, mark: str | None) -> np.ndarray | None:
    """The quick way, for bare numbers with one known decimal mark or none, and words between."""
    text = joined_bytes(cells)
    if mark != "." and b"." in text:
        return None
    if mark == ",":
        buffers = [*cells.buffers()[:2], pa.py_buffer(text.replace(b",", b"."))]
        cells = pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)
    cells = pc.ascii_trim_whitespace(cells) if b" " in text else cells
    is_bare = pc.ascii_is_decimal(pc.utf8_slice_codeunits(cells, -1))
    if is_bare.false_count:
        words = pc.unique(cells.filter(pc.invert(is_bare)))
        if not np.isnan(parse_every_cell(words).values).all():
            return None
        cells = pc.if_else(is_bare, cells, None)
    try:
        return np.array(cells.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None


def parse_every_cell(cells: pa.Array) -> Numbers:
    """The thorough way. Each distinct text is parsed once."""
    encoded = cells.dictionary_encode()
    texts, codes = trim(encoded.dictionary), encoded.indices.to_numpy()

    def matches(strings: pa.Array, pattern: str) -> np.ndarray:
        return flags(pc.match_substring_regex(strings, pattern))

    if not pc.all(pc.string_is_ascii(texts), min_count=0).as_py():
        # Wide digits and narrow spaces become plain ones, but 10² must not become 102.
        texts = pc.utf8_normalize(pc.replace_substring_regex(texts, r"\p{No}", "?"), "NFKC")
    has_currency = matches(texts, _CURRENCY)
    if has_currency.any():
        texts = pc.replace_substring_regex(texts, _ACCOUNTING_ZERO.pattern, "0")
    values = np.where(matches(texts, _INFINITE), np.inf, np.nan)
    valid = matches(texts, _NUMBER.pattern)
    if not valid.any():
        return Numbers(values[codes])

    digits = pc.utf8_trim(pc.if_else(valid, texts, "0"), _AFFIXES)
    point, comma = matches(digits, f"^{_WITH_POINT}$"), matches(digits, f"^{_WITH_COMMA}$")
    has = {mark: flags(pc.match_substring(digits, mark)) for mark in ".,"}
    by_comma = comma & (~point | has[","])
    for space in " '’":
        digits = pc.replace_substring(digits, space, "")
    plain = pc.replace_substring(digits, ",", "")
    if by_comma.any():
        swapped = pc.replace_substring(pc.replace_substring(digits, ".", ""), ",", ".")
        plain = pc.if_else(by_comma, swapped, plain)
    values[valid] = plain.cast(pa.float64()).to_numpy()[valid]
    values[valid & matches(texts, rf"^[^\d]*[({_MINUS}]|-$")] *= -1

    percent = valid & flags(pc.match_substring(texts, "%"))
    as_shares = bool(percent.any()) and _are_shares(values[valid & ~percent], values[percent])
    if as_shares:
        values[percent] /= 100
    ambiguous = {mark: point & comma & has[mark] for mark in ".,"}
    return Numbers(
        values[codes],
        {mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()},
        {mark: np.flatnonzero(rows[codes]) for mark, rows in ambiguous.items() if rows.any()},
        as_shares,
        _currencies(texts, codes, np.flatnonzero(valid & has_currency)),
    )


def _are_shares(bare: np.ndarray, percents: np.ndarray) -> bool:
    """Beside 12%, 0.15 is a share and 15 has lost its sign. So has 0.4 beside 0.5%."""
    bare, typical = np.abs(bare[bare != 0]), np.median(np.abs(percents))
    if not len(bare) or bare.max() > 1:
        return not len(bare)
    return bool(np.median(bare) < typical / 10 or (typical > 1 and len(bare) > len(percents)))


def _currencies(texts: pa.Array, codes: np.ndarray, amounts: np.ndarray) -> dict[str, int]:
    signs = pc.extract_regex(texts.take(amounts), f"(?P<sign>{_CURRENCY})").flatten()[0]
    first: dict[str, int] = {}
    for sign in pc.unique(signs.drop_null()).to_pylist():
        row = np.argmax(codes == amounts[pc.index(signs, sign).as_py()])
        first.setdefault(_SAME_CURRENCY.get(sign, sign), int(row))
    return first
