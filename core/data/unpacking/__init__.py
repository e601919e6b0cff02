"""Files other than delimited text, unpacked in a child process with bounded memory and time.

A few kilobytes of one can stand for gigabytes of cells, and a native reader that runs out of
memory ends its process. Only `process.py` runs in the parent. The other modules import nothing
from the rest of `core`, so that the child starts quickly. A job refuses a file with
`raise SystemExit(message)`.
"""
