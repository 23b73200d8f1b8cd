"""Points inside kernels, written once for two and three dimensions.

A point is always an (x, y, z) tuple. Kernels take `axes`, which is (0, 1) or (0, 1, 2): a tuple's
length is part of its type, so the compiler knows the dimension and drops z in two.
"""

from typing import Any

import numpy as np

from graphfield.arrays import Array
from graphfield.runtime.jit import inline

Axes = tuple[int, ...]
Point = tuple[Any, Any, Any]

ZERO = np.float32(0)
ONE = np.float32(1)
ORIGIN = (ZERO, ZERO, ZERO)


def axes_of(positions: Array) -> Axes:
    return tuple(range(positions.shape[1]))


@inline
def _places(index: Any, axes: Axes) -> Point:
    x = np.uint64(index) * np.uint64(len(axes))
    return x, x + np.uint64(1), x + np.uint64(2)


@inline
def row(table: Array, index: Any, axes: Axes) -> Point:
    """A point from an (n, dim) array. Flat indices give the compiler a constant stride."""
    flat, (x, y, z) = table.flat, _places(index, axes)
    return flat[x], flat[y], flat[z] if len(axes) == 3 else ZERO


@inline
def set_row(table: Array, index: Any, point: Point, axes: Axes) -> None:
    flat, (x, y, z) = table.flat, _places(index, axes)
    flat[x], flat[y] = point[0], point[1]
    if len(axes) == 3:
        flat[z] = point[2]


@inline
def row_head(table: Array, index: Any) -> Point:
    """A point from the first three columns of a wider table, in which z is 0 for two dimensions."""
    at = np.uint64(index)
    return table[at, 0], table[at, 1], table[at, 2]


@inline
def column(table: Array, index: Any, axes: Axes) -> Point:
    """A point from an array with one row for each axis, the layout that vectorises."""
    at = np.uint64(index)
    return table[0, at], table[1, at], table[2, at] if len(axes) == 3 else ZERO


@inline
def set_column(table: Array, index: Any, point: Point, axes: Axes) -> None:
    at = np.uint64(index)
    table[0, at], table[1, at] = point[0], point[1]
    if len(axes) == 3:
        table[2, at] = point[2]


@inline
def minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inline
def plus_times(a: Point, factor: Any, b: Point) -> Point:
    """a + factor * b."""
    return a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]


@inline
def dot(a: Point, b: Point) -> Any:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def squared(a: Point) -> Any:
    return dot(a, a)
