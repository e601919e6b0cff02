"""Starts the child process, and turns the ways in which it can end into messages."""

import marshal
import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...limits import limits
from .child import DAMAGED, REFUSED

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Not multiprocessing, which would run the caller's script again, or fork a threaded server.
_CHILD = [sys.executable, "-I", "-S", "-B", str(Path(__file__).with_name("child.py"))]
# A backtrace can hang when memory is out, and Arrow's own allocator reserves more than it uses.
_ENVIRONMENT = {"RUST_BACKTRACE": "0", "ARROW_DEFAULT_MEMORY_POOL": "system"}
_ENVIRONMENT |= {"OPENBLAS_NUM_THREADS": "1"}
_children = threading.BoundedSemaphore(4)
_MAX_BYTES_A_CELL = 120


class TooLarge(InputError):
    """The file needs more memory or time than its size allows."""

    def __init__(self) -> None:
        super().__init__(
            "This file unpacks to far more than its size suggests (LOGITLAB_UNPACK_MB, "
            "LOGITLAB_UNPACK_MS). Save it as CSV, or with fewer rows or columns."
        )


def memory_for(data: bytes) -> int:
    """The bytes of memory that unpacking a file may take."""
    least = limits().unpack_mb * 2**20
    megabytes = 1 if _is_small_workbook(data) else 4 + len(data) / 2**20
    return int(min(least * megabytes, least + limits().cells * _MAX_BYTES_A_CELL))


def unpack(job: str, data: bytes, *arguments: Any, damaged: str, time_share: float = 1) -> Any:
    """The result of `job(data, *arguments)`, where `job` is "module.function" in this package."""
    megabytes = 1 if _is_small_workbook(data) else 4 + 4 * len(data) / 2**20
    seconds = time_share * limits().unpack_ms / 1000 * megabytes
    request = (list(map(str, sys.path)), memory_for(data), seconds, job, (data, *arguments))
    try:
        with _children:
            child = subprocess.run(
                _CHILD,
                input=marshal.dumps(request),
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | _ENVIRONMENT,
                timeout=60 + 10 * seconds,  # the child counts only CPU time, and not on Windows
            )
    except subprocess.TimeoutExpired:
        raise TooLarge from None
    except OSError as error:
        raise InputError(f"The file cannot be opened just now: {error.strerror}.") from None
    if child.returncode == 0:
        return marshal.loads(child.stdout)
    if child.returncode == REFUSED:
        raise InputError(child.stdout.decode())
    raise InputError(damaged) if child.returncode == DAMAGED else TooLarge


def _is_small_workbook(data: bytes) -> bool:
    """These are held to a tight bound. Other files get room for tables that compress very well."""
    return len(data) < 2**20 and data.startswith(WORKBOOK_SIGNATURES)
