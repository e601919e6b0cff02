"""Every limit on size and time. A deployer sets one with LOGITLAB_<NAME>, in capitals."""

import os
from dataclasses import dataclass, field, fields

from .errors import InputError


@dataclass(frozen=True)
class Limits:
    file_mb: int = field(default=200, metadata={"unit": "MB a file, also once unpacked"})
    unpack_mb: int = field(default=150, metadata={"unit": "MB of memory to unpack each MB"})
    unpack_ms: int = field(default=1_200, metadata={"unit": "ms of CPU time to unpack each MB"})
    rows: int = field(default=2_000_000, metadata={"unit": "rows"})
    terms: int = field(default=2_000, metadata={"unit": "terms after encoding"})
    classes: int = field(default=50, metadata={"unit": "classes"})
    cells: int = field(default=50_000_000, metadata={"unit": "rows × terms"})
    run_seconds: int = field(default=60, metadata={"unit": "seconds a run in the app"})
    shared_cache_mb: int = field(default=150, metadata={"unit": "MB of shared results"})
    session_cache_mb: int = field(default=600, metadata={"unit": "MB of results for own data"})

    def check(self, name: str, amount: float, advice: str) -> None:
        """Refuse `amount` if it is past the limit `name`."""
        limit = getattr(self, name)
        if amount > limit:
            unit = self.__dataclass_fields__[name].metadata["unit"]
            raise InputError(
                f"That is past the limit of {limit:,} {unit} ({_variable(name)}). {advice}"
            )


def _variable(name: str) -> str:
    return f"LOGITLAB_{name.upper()}"


def limits() -> Limits:
    """The limits in force."""
    chosen = {}
    for limit in fields(Limits):
        if text := os.environ.get(_variable(limit.name)):
            if not text.isdecimal() or int(text) == 0:
                raise InputError(f"{_variable(limit.name)} must be a positive whole number.")
            chosen[limit.name] = int(text)
    return Limits(**chosen)
