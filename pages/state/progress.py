"""How long work tells its caller that it is going on."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple, Protocol


class Report(Protocol):
    def __call__(self, what: str, share: float = 0.0, at_once: bool = False) -> None:
        """Call it often; it may raise to end the work. `at_once` is for one slow, whole step."""


def _silent(what: str, share: float = 0.0, at_once: bool = False) -> None:
    pass


class Progress(NamedTuple):
    report: Report = _silent
    # Entered while waiting for a result that another thread is computing.
    waiting: Callable[[], AbstractContextManager[object]] = nullcontext


SILENT = Progress()
