"""A file that a user has brought."""

from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import TYPE_CHECKING, Any

import pyarrow as pa

if TYPE_CHECKING:
    from logitlab.core.data.reading import ReadOptions

LARGE_BYTES = 2**20


def fingerprint(content: bytes) -> str:
    """A short name for some bytes."""
    return sha256(content).hexdigest()[:12]


@dataclass(frozen=True)
class File:
    name: str
    id: str
    size: int
    data: bytes = field(repr=False)
    is_compressed: bool = False

    @classmethod
    def of(cls, name: str, content: bytes) -> "File":
        return cls(name, fingerprint(content), len(content), content)

    def compressed(self) -> "File":
        """Once read, a large file is kept at about half its size: it is seldom needed again."""
        if self.is_compressed or self.size < LARGE_BYTES:
            return self
        return replace(self, data=pa.compress(self.data, "zstd", asbytes=True), is_compressed=True)

    def content(self) -> bytes:
        if not self.is_compressed:
            return self.data
        return pa.decompress(self.data, self.size, "zstd", asbytes=True)


@dataclass(frozen=True)
class PendingFile:
    """A file that replaces nothing until it has been read.

    If reading failed, the error's parts are kept and not the error: its traceback holds tables.
    """

    file: File
    options: "ReadOptions"  # only what the user chose
    message: str = ""
    option: str = ""  # the option that a question is about,
    choices: dict[Any, str] = field(default_factory=dict)  # and its answers
    sheets: tuple[str, ...] = ()
