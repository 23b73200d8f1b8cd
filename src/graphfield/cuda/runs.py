"""Two helpers of `graphfield.arrays`, for arrays on the card."""

from typing import Any

import cupy
import numpy as np


def bounds_of(sizes: Any) -> Any:
    return cupy.concatenate([cupy.zeros(1, np.int64), cupy.cumsum(sizes, dtype=np.int64)])


def run_numbers(bounds: Any, total: int) -> Any:
    return (cupy.searchsorted(bounds, cupy.arange(total), side="right") - 1).astype(np.int32)
