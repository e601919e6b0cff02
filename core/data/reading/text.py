"""Bytes to UTF-8, and the dialect of that text."""

import codecs
import io
import re
from itertools import islice
from typing import NamedTuple

import chardet
import clevercsv

from ...errors import InputError
from .options import ENCODINGS, SEPARATORS, Question

_SAMPLE_BYTES = 16_000
_SAMPLE_LINES = 60
_WORD = re.compile(rb"[@-\xff]{2,}")
_QUOTED_CELL = re.compile(rb'(?<![^\r\n,;\t|])"(?:[^"]|"")*+"')
_LONE_COLUMN = re.compile(r"[^\W\d][^\n,;\t|]*(\n-?\d+(,\d+)?)+\n*")
# The rarest are only offered: a few Western accents pass for them too easily.
_GUESSABLE = ["ascii", *(name for name in ENCODINGS if name not in ("cp850", "cp874", "cp1257"))]
_OTHER_FORMATS = {
    "a SAS data file": rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}",
    "a PDF": rb"%PDF",
    "HTML or XML": rb"(?i)\s*<(!doctype|html|\?xml|table)\b",
    "JSON": rb'\s*+\[?\s*+\{\s*"',
}


class Dialect(NamedTuple):
    separator: str
    quote: str
    escape: str | None
    is_padded: bool  # spaces stand between a separator and an opening quote


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8, and the encoding that it was in."""
    _refuse_other_formats(data)
    encoding = encoding or _guess_encoding(data)
    if encoding == "utf-8" and data.isascii():
        return data, encoding
    try:
        data = data.decode(encoding).encode().removeprefix(codecs.BOM_UTF8)
    except (UnicodeError, LookupError):
        message = (
            f"The file cannot be read as {encoding}. Choose its encoding, or save it as UTF-8."
        )
        raise Question(message, "encoding", ENCODINGS) from None
    _refuse_other_formats(data)  # a byte-order mark or UTF-16 hid them
    return data, encoding


def _refuse_other_formats(data: bytes) -> None:
    for name, signature in _OTHER_FORMATS.items():
        if re.match(signature, data[: 2**20]):
            raise InputError(
                f"This is {name}, which cannot be read. Save its table as CSV or .xlsx."
            )


def _telling_sample(data: bytes) -> bytes:
    """The words with accents or in other scripts: a table's digits would drown them."""
    start = data[:_SAMPLE_BYTES]
    if b"\0" in start or data.isascii():
        return start
    lines = (line for line in io.BytesIO(data) if not line.isascii())
    words = (word[0] for line in islice(lines, 2000) for word in _WORD.finditer(line))
    return b" ".join(dict.fromkeys(word for word in words if not word.isascii()))


def _guess_encoding(data: bytes) -> str:
    guess = chardet.detect(
        _telling_sample(data),
        include_encodings=_GUESSABLE,
        empty_input_encoding="cp1252",  # lone signs such as £, and no words
        compat_names=False,
    )
    if guess["encoding"] is None:
        is_picture = str(guess["mime_type"]).startswith("image/")
        raise InputError(
            f"This file is {'a picture, ' if is_picture else ''}not a table. "
            "Choose a CSV or Excel file, unpacked if it is compressed."
        )
    return "utf-8" if guess["encoding"] == "ascii" else guess["encoding"]


def guess_dialect(data: bytes, separator: str | None) -> Dialect:
    # One line for each row, so that the sample does not end inside a cell.
    start = _QUOTED_CELL.sub(lambda cell: b" ".join(cell[0].splitlines()), data[:_SAMPLE_BYTES])
    lines = start.splitlines()
    if len(data) > _SAMPLE_BYTES and len(lines) > 1:
        lines.pop()  # cut short
    sample = b"\n".join(lines[:_SAMPLE_LINES]).replace(b"\0", b"").decode(errors="ignore")
    if separator is None and "," in sample and _LONE_COLUMN.fullmatch(sample):
        choices = {";": "One column, with decimal commas", ",": "Two columns, under a title"}
        raise Question("Do the commas in this file mark decimals or columns?", "separator", choices)
    found = clevercsv.Detector().detect(sample, delimiters=separator or SEPARATORS)
    if found is None and separator is None:
        raise Question("What separates the columns of this file?", "separator", SEPARATORS)
    separator = separator or (found and found.delimiter) or ","
    quote = "'" if found and found.quotechar == "'" != separator else '"'
    escape = "\\" if found and found.escapechar == "\\" != separator else None
    hides_quote = re.search(f"{re.escape(separator)} +{quote}[^{quote}]", sample)
    return Dialect(separator, quote, escape, bool(hides_quote))
