"""Has glibc reuse and give back freed memory, which by default it keeps for each thread."""

import asyncio
import ctypes
import os
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from malloc.h
TRIM_SECONDS = 2


def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def configure() -> None:
    """New threads share the few arenas that Streamlit's own have made by now."""
    if (glibc := _glibc()) and "MALLOC_ARENA_MAX" not in os.environ:
        glibc.mallopt(M_ARENA_MAX, 1)


async def trim_for_ever() -> None:
    glibc = _glibc()
    while glibc:
        await asyncio.sleep(TRIM_SECONDS)
        glibc.malloc_trim(0)


def bypass_heap() -> None:
    """From now on for large arrays, whose holes in the heap would add a tenth to the server.

    It slows the reading of a large file, so it waits until some tab holds large results.
    """
    if glibc := _glibc():
        glibc.mallopt(M_MMAP_THRESHOLD, 4 * 2**20)
        glibc.mallopt(M_TRIM_THRESHOLD, 64 * 2**20)
