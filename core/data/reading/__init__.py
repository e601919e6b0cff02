"""Read a table from a file as people save it: bytes -> grid of cells -> tidied -> DataFrame."""

import re
from os import PathLike
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa

from ...errors import InputError
from ..unpacking.process import WORKBOOK_SIGNATURES
from . import typed, workbook
from .delimited import read_delimited
from .grid import Grid, as_text, check_bytes
from .options import Question, Reading, ReadOptions
from .tidy import tidy
from .type_inference import infer_types

__all__ = ["Question", "ReadOptions", "Reading", "read_cells", "read_file", "read_table"]

_GUESS_ALL = ReadOptions()


def read_file(data: bytes, options: ReadOptions = _GUESS_ALL) -> Reading:
    """Read a file of any format, which its content shows. May raise a `Question`."""
    try:
        return infer_types(tidy(_read_grid(data, options)))
    finally:
        pa.default_memory_pool().release_unused()


def read_cells(data: bytes, options: ReadOptions = _GUESS_ALL) -> pd.DataFrame:
    """The rows and columns of `read_file`'s table, as the text that was typed. Empty is ""."""
    grid = tidy(_read_grid(data, options))
    return pa.table([as_text(column) for column in grid.columns], grid.names).to_pandas()


def _read_grid(data: bytes, options: ReadOptions) -> Grid:
    check_bytes(len(data))
    if data.startswith(WORKBOOK_SIGNATURES):
        return workbook.read_workbook(data, options)
    for format, signature in typed.SIGNATURES.items():
        if re.match(signature, data[: 2**20]):
            return typed.read_typed(data, format, options)
    return read_delimited(data, options)


def read_table(
    path_or_bytes: str | PathLike[str] | bytes | IO, options: ReadOptions | None = None
) -> pd.DataFrame:
    """The table in a file, with numbers as numbers. Its `attrs` have any notes and name."""
    source = path_or_bytes.read() if hasattr(path_or_bytes, "read") else path_or_bytes
    if isinstance(path_or_bytes, str | PathLike):
        path = Path(path_or_bytes)
        try:
            check_bytes(path.stat().st_size)
            source = path.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot open {path}: {error.strerror}. Check the path.") from None
    if not isinstance(source, str | bytes | bytearray | memoryview):
        raise InputError("Give read_table a path, an open file or the bytes of a file.")
    data = source.encode() if isinstance(source, str) else bytes(source)
    reading = read_file(data, options or _GUESS_ALL)
    if reading.notes:
        reading.table.attrs["notes"] = reading.notes
    if isinstance(path_or_bytes, str | PathLike):
        reading.table.attrs["file"] = path.name
    return reading.table
