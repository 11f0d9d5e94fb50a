"""Letting go of the model file's pages, where llama.cpp has copied the weights out of them."""

import ctypes
import mmap
import os
import sys
from contextlib import suppress
from pathlib import Path


def release_pages(path: Path) -> None:
    """For most CPUs llama.cpp rearranges 4-bit weights into memory of its own, and keeps the file mapped beside them.

    The mapping is read-only, so a page that is still needed comes back from the system's cache when next touched.
    """
    if sys.platform != "linux":
        return
    own = os.fsencode(path.resolve())
    with suppress(OSError):
        for line in Path("/proc/self/maps").read_bytes().splitlines():
            span, permissions, *_, name = line.split(maxsplit=5)
            if name == own and permissions == b"r--s":
                start, end = (int(address, 16) for address in span.split(b"-"))
                ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), mmap.MADV_DONTNEED)
