"""Results kept for reuse, bounded in bytes.

Results form a tree: a table, its designs, their runs, their frames. A parent is always marked
as used after its children, so they are evicted first and no result outlives what it is built on.
"""

import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar
from weakref import WeakSet, WeakValueDictionary

import numpy as np
import pandas as pd
from cachetools import LRUCache

from .progress import SILENT, Progress

T = TypeVar("T")
Path = tuple[Hashable, ...]

ENTRY_OVERHEAD = 20_000  # bytes: the key, and small values that a result works out later


class Cache:
    def __init__(self, megabytes: int, pool: "Pool | None" = None) -> None:
        self._entries: LRUCache[Path, tuple[Any, int]] = LRUCache(
            megabytes * 2**20, getsizeof=lambda entry: entry[1]
        )
        self._lock = threading.Lock()
        self._makers: WeakValueDictionary[Path, Any] = WeakValueDictionary()
        self._pool, self.last_used = pool, 0.0

    @property
    def bytes(self) -> int:
        return int(self._entries.currsize)

    def get(self, path: Path, make: Callable[[], T], progress: Progress = SILENT) -> T:
        """When many sessions want one result, one makes it and the rest wait."""
        with self._lock:
            if found := self._use(path):
                return found[0]
            maker = self._makers.setdefault(path, threading.Semaphore())
        while not maker.acquire(blocking=False):
            with progress.waiting():
                while not maker.acquire(timeout=0.2):
                    progress.report("Working it out")
                maker.release()
        try:
            with self._lock:
                found = self._use(path)
            return found[0] if found else self._keep(path, make())
        finally:
            maker.release()

    def _keep(self, path: Path, value: T) -> T:
        with self._lock:
            parents = [self._entries.get(path[:end]) for end in range(1, len(path))]
        size = ENTRY_OVERHEAD + size_of(value, [entry[0] for entry in parents if entry])
        with self._lock:
            if size <= self._entries.maxsize:
                self._use(path)
                self._entries[path] = value, size
                self._use(path)
        if self._pool:
            self._pool.evict_for(self)
        return value

    def evict(self, amount: int) -> int:
        """Forget at least `amount` bytes, if it has them. Returns how many."""
        with self._lock:
            before = self.bytes
            while self._entries and before - self.bytes < amount:
                self._entries.popitem()
            return before - self.bytes

    def _use(self, path: Path) -> tuple[Any, int] | None:
        self.last_used = time.monotonic()
        entries = [self._entries.get(path[:end]) for end in range(len(path), 0, -1)]
        return entries[0]


class Pool:
    """A bound on several caches together. They share no entries, and the idlest shrinks first."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._caches: WeakSet[Cache] = WeakSet()
        self._lock = threading.Lock()

    def evict_for(self, grown: Cache) -> None:
        with self._lock:
            self._caches.add(grown)
            excess = sum(cache.bytes for cache in self._caches) - self._max_bytes
            for cache in sorted(self._caches, key=lambda cache: cache.last_used):
                if excess > 0:
                    excess -= cache.evict(excess)


@dataclass(frozen=True)
class CacheScope:
    """The part of a cache that holds what derives from one result."""

    cache: Cache
    path: Path = ()
    progress: Progress = SILENT

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        return self.cache.get((*self.path, key), make, self.progress)

    def under(self, key: Hashable) -> "CacheScope":
        return CacheScope(self.cache, (*self.path, key), self.progress)


def size_of(value: object, already_counted: Iterable[object] = ()) -> int:
    """The bytes that `value` holds, less the results it is built on and their direct parts."""
    seen = set()
    for counted in already_counted:
        seen |= {id(counted), *map(id, getattr(counted, "__dict__", {}).values())}
        for part in getattr(counted, "__dict__", {}).values():
            seen.update(map(id, part) if isinstance(part, tuple) else ())
    total, waiting = 0, [value]
    while waiting:
        item = waiting.pop()
        if id(item) in seen or callable(item):
            continue
        seen.add(id(item))
        if isinstance(item, pd.DataFrame):
            total += int(item.memory_usage().sum())
            continue
        total += sys.getsizeof(item)
        if isinstance(item, np.ndarray):
            # A read-only view is of a table, which is counted on its own.
            waiting += [item.base] if item.flags.writeable else []
        elif isinstance(item, dict):
            waiting += item.values()
        elif isinstance(item, list | tuple):
            waiting += item
        elif hasattr(item, "__dict__"):
            waiting += vars(item).values()
    return total
