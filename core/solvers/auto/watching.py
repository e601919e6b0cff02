"""A callback at each step of a search, so that a caller can show progress or abandon it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_watcher: ContextVar[Callable[[], None]] = ContextVar("watcher", default=lambda: None)


@contextmanager
def watched(on_step: Callable[[], None]) -> Iterator[None]:
    """Within this, every search for an optimum calls `on_step` at each step. It may raise."""
    token = _watcher.set(on_step)
    try:
        yield
    finally:
        _watcher.reset(token)


def notify_watcher() -> None:
    _watcher.get()()
