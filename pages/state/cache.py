"""Results kept for reuse, bounded in bytes.

Results form a tree: a table, its designs, their runs, their frames. A parent is always marked
as used after its children, so they are evicted first and no result outlives what it is built on.
A result that a `CacheScope` has handed out is found again for as long as that scope is in use.
"""

import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar
from weakref import WeakSet, WeakValueDictionary

import numpy as np
import pandas as pd
from cachetools import LRUCache

from .progress import SILENT, Progress

T = TypeVar("T")
Path = tuple[Hashable, ...]

ENTRY_OVERHEAD = 20_000  # bytes: the key, and small values that a result works out later
MAX_LARGE = 2  # a design, and its fit to all the rows


@dataclass(frozen=True, eq=False)
class Entry:
    value: Any
    size: int


class Cache:
    """A result of over half the bound would drive out all others, so those are kept apart."""

    def __init__(self, megabytes: int, pool: "Pool | None" = None) -> None:
        self._small: LRUCache[Path, Entry] = LRUCache(megabytes * 2**20, lambda entry: entry.size)
        self._large: LRUCache[Path, Entry] = LRUCache(MAX_LARGE)
        self._alive: WeakValueDictionary[Path, Entry] = WeakValueDictionary()  # kept, or in use
        self._lock = threading.Lock()
        self._makers: WeakValueDictionary[Path, Any] = WeakValueDictionary()
        self._pool, self.last_used, self._large_bytes = pool, 0.0, 0

    @property
    def bytes(self) -> int:
        return int(self._small.currsize) + self._large_bytes

    def get(self, path: Path, make: Callable[[], Entry], progress: Progress = SILENT) -> Entry:
        """When many sessions want one result, one makes it and the rest wait."""
        with self._lock:
            if found := self._use(path):
                return found
            maker = self._makers.setdefault(path, threading.Semaphore())
        while not maker.acquire(blocking=False):
            with progress.waiting():
                while not maker.acquire(timeout=0.2):
                    progress.report("Working it out")
                maker.release()
        try:
            with self._lock:
                found = self._use(path)
            return found or self._keep(path, make())
        finally:
            maker.release()

    def parents(self, path: Path) -> list[Any]:
        """The results that the one at this path is built on."""
        with self._lock:
            entries = [self._alive.get(path[:end]) for end in range(1, len(path))]
        return [entry.value for entry in entries if entry]

    def evict(self, amount: int) -> int:
        """Forget at least `amount` bytes, if it has them. Returns how many."""
        with self._lock:
            before = self.bytes
            while self.bytes and before - self.bytes < amount:
                if self._large:
                    self._evict_large()
                else:
                    self._small.popitem()
            return before - self.bytes

    def _keep(self, path: Path, entry: Entry) -> Entry:
        with self._lock:
            self._use(path)
            self._alive[path] = entry
            self._use(path)
        if self._pool:
            self._pool.evict_for(self)
        return entry

    def _use(self, path: Path) -> Entry | None:
        """Marks a result and its parents as used, and takes back any that were evicted in use."""
        self.last_used = time.monotonic()
        paths = [path[:end] for end in range(len(path), 0, -1)]
        entries = [self._alive.get(each) for each in paths]
        for each, entry in zip(paths, entries, strict=True):
            if entry is None:
                continue
            if 2 * entry.size <= self._small.maxsize:
                self._small[each] = self._small.get(each, entry)
            elif self._large.get(each) is None:
                if len(self._large) == MAX_LARGE:
                    self._evict_large()
                self._large[each] = entry
                self._large_bytes += entry.size
        return entries[0]

    def _evict_large(self) -> None:
        """With the results that are built on it, which would keep it in memory."""
        path, entry = self._large.popitem()
        self._large_bytes -= entry.size
        for child in [each for each in self._small if each[: len(path)] == path]:
            del self._small[child]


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
                if excess > 0 and cache is not grown:
                    excess -= cache.evict(excess)


@dataclass(frozen=True)
class CacheScope:
    """The part of a cache that holds what derives from one result."""

    cache: Cache
    path: Path = ()
    progress: Progress = SILENT
    table: pd.DataFrame | None = field(default=None, compare=False)  # held, and counted, elsewhere
    # What it has handed out, shared with the scopes under it.
    in_use: set[Entry] = field(default_factory=set, compare=False, repr=False)

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        path = (*self.path, key)

        def measured() -> Entry:
            value = make()
            counted = [self.table, *self.cache.parents(path)]
            return Entry(value, ENTRY_OVERHEAD + size_of(value, counted))

        entry = self.cache.get(path, measured, self.progress)
        self.in_use.add(entry)
        return entry.value

    def under(self, key: Hashable) -> "CacheScope":
        return replace(self, path=(*self.path, key))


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
