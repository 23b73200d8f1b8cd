"""Hand freed memory back to the system."""

import ctypes
import sys

_WORTH_IT = 10_000_000  # items in the arrays that were freed


def give_back(items: int) -> None:
    """glibc keeps freed blocks of a few megabytes, which the larger arrays to come cannot use."""
    if items > _WORTH_IT and sys.platform == "linux":
        getattr(ctypes.CDLL(None), "malloc_trim", int)(0)
