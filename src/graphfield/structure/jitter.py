"""Small random offsets, which part nodes that share a point."""

import numpy as np

from graphfield.arrays import Array
from graphfield.runtime.hashing import uniform
from graphfield.runtime.jit import kernel
from graphfield.runtime.threads import even_bundles, run_bundles


def jitter(positions: Array, width: float, key: int) -> None:
    """Move each coordinate, in place, by up to half of `width` either way."""
    flat = positions.reshape(-1, copy=False)
    run_bundles(_jitter, even_bundles(len(flat), 0.5), flat, float(width), key)


@kernel
def _jitter(begin: int, end: int, coordinates: Array, width: float, key: int) -> None:
    for at in range(np.uint64(begin), np.uint64(end)):
        coordinates[at] += width * (uniform(key, at) - 0.5)
