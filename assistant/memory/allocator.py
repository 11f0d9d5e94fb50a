"""Keeping the C allocator from holding on to what LanceDB has freed."""

import ctypes
import platform

_M_MMAP_THRESHOLD = -3
_LARGE_BYTES = 256 * 1024


def return_large_blocks() -> None:
    """Have glibc give each large block back to the system when it is freed.

    By default it soon stops doing that, and each of LanceDB's many threads then keeps the megabytes of its largest
    scan. Over a few hundred turns, that doubles the size of the process.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
