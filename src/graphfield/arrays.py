"""Names for array types, and helpers for arrays that are cut into runs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# In kernels, Python's numbers and NumPy's are one and the same.
Int = Any
Float = Any


def frozen(array: Array) -> Array:
    """A read-only view. numba compiles once per writability, so shared arrays are all frozen."""
    view = array.view()
    view.flags.writeable = False
    return view


def bounds_of(sizes: Array) -> Array:
    """Where consecutive runs of these sizes begin, and then where the last one ends."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=bounds[1:])
    return bounds


def per_item(values: Array, bounds: Array) -> Array:
    """Each run's value, repeated for each of its items."""
    return np.repeat(values, np.diff(bounds), axis=0)


def run_numbers(bounds: Array) -> Array:
    """The run that each item is in. Given a graph's rows, each arc's source."""
    return per_item(np.arange(len(bounds) - 1, dtype=np.int32), bounds)


def run_sums(values: Array, bounds: Array) -> Array:
    """The sum of each run. No run may be empty."""
    return np.add.reduceat(values, bounds[:-1], dtype=np.float64)


def run_means(values: Array, bounds: Array) -> Array:
    """The mean of each run, for values of any shape. No run may be empty."""
    return np.asarray((run_sums(values, bounds).T / np.diff(bounds)).T)
