"""Keep the allocator and the cycle collector from costing memory and time."""

import contextlib
import ctypes
import gc
import sys
from collections.abc import Iterator

_WORTH_IT = 10_000_000  # items in the arrays that were freed


def give_back(items: int) -> None:
    """glibc keeps freed blocks of a few megabytes, which the larger arrays to come cannot use."""
    if items > _WORTH_IT and sys.platform == "linux":
        getattr(ctypes.CDLL(None), "malloc_trim", int)(0)


@contextlib.contextmanager
def collector_paused() -> Iterator[None]:
    """While a dict is made for each of a million edges, looking for cycles takes half the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
