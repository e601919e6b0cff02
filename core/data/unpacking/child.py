"""The child process: reads a request on stdin, sets its own limits, and answers on stdout."""

import marshal
import signal
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from time import process_time
from timeit import timeit

# Exit codes. Any other but 0 means that memory or time ran out.
DAMAGED, REFUSED, OUT_OF_MEMORY = 10, 11, 12
# How calamine reports a sheet past its own limit, and a Python object that it could not allocate.
_TOO_LARGE = ("Cell limit exceeded", "PyObject pointer is null")
_USUAL_SECONDS = 0.006  # for the loop that shows how slow this machine is


class Refusal(Exception):
    """A job's message for the user."""


def main() -> int:
    path, memory, seconds, job, arguments = marshal.loads(sys.stdin.buffer.read())
    sys.path[:] = [*path, str(Path(__file__).parents[1])]
    sys.modules["unpacking.child"] = sys.modules[__name__]  # so that there is one Refusal
    module, _, function = job.partition(".")
    work = getattr(import_module(f"unpacking.{module}"), function)
    _limit(memory, seconds)
    try:
        answer = marshal.dumps(work(*arguments))
    except Refusal as refusal:
        sys.stdout.buffer.write(str(refusal).encode())
        return REFUSED
    except BaseException as error:  # a panic in Rust is no Exception
        too_large = isinstance(error, MemoryError) or any(s in str(error) for s in _TOO_LARGE)
        return OUT_OF_MEMORY if too_large else DAMAGED
    # The parent will hold a few copies of the answer.
    if len(answer) > memory / 4:
        return OUT_OF_MEMORY
    sys.stdout.buffer.write(answer)
    return 0


def _limit(memory: int, seconds: float) -> None:
    """From here on, allow this many more bytes and seconds of CPU time on a usual machine."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would hold the user's data
        slowness = timeit("sum(range(1000))", number=500, timer=process_time) / _USUAL_SECONDS
        signal.setitimer(signal.ITIMER_PROF, seconds * max(1, slowness))
        if sys.platform == "linux":
            pages = int(Path("/proc/self/statm").read_text().split()[0])
            with suppress(ValueError):  # a lower limit holds already
                resource.setrlimit(
                    resource.RLIMIT_AS, (pages * resource.getpagesize() + memory,) * 2
                )


if __name__ == "__main__":
    sys.exit(main())
