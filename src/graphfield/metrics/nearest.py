"""The k-th nearest node in a drawing, for k from one to millions.

A k-d tree's query keeps k candidates in a heap. Boxes round blocks of nearby points instead bound
the distance, and only the blocks that straddle the bound are opened.
"""

from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array, bounds_of
from graphfield.runtime.jit import inline
from graphfield.runtime.points import Axes, Point, minus, row, squared


class Blocks(NamedTuple):
    points: Array  # by component, and within each in the order of a k-d tree
    bounds: Array  # of the components
    size: int
    lows: Array
    highs: Array


def make_blocks(positions: Array, components: Array) -> Blocks:
    from scipy.spatial import KDTree

    order = KDTree(positions, leafsize=32, balanced_tree=False, compact_nodes=False).indices
    points = positions.take(order[np.argsort(components[order], kind="stable")], axis=0)
    size = max(16, int(len(points) ** 0.5 / 2))
    starts = np.arange(0, len(points), size)
    corners = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
    return Blocks(points, bounds_of(np.bincount(components)), size, *corners)


@inline
def kth_nearest(
    blocks: Blocks, component: int, here: Point, k: int, scratch: Array, axes: Axes
) -> tuple[float, int, int]:
    """The k-th least squared distance, from 1, and how many nodes are nearer and just as near."""
    low, high = blocks.bounds[component], blocks.bounds[component + 1]
    first = low // blocks.size
    count = (high - 1) // blocks.size + 1 - first
    nears, fars = _box_distances(blocks, first, count, here, axes)
    # Each block holds at most `size` nodes, and all but the component's first and last that many.
    inner, needed = (
        np.partition(nears, (k - 1) // blocks.size)[(k - 1) // blocks.size],
        k // blocks.size + 2,
    )
    outer = np.partition(fars, needed)[needed] if needed < count else np.inf
    nearer = opened = 0
    for block in range(count):
        begin, end = (
            max(low, (first + block) * blocks.size),
            min(high, (first + block + 1) * blocks.size),
        )
        if fars[block] < inner:
            nearer += end - begin
        elif nears[block] <= outer:
            for at in range(begin, end):
                scratch[opened] = squared(minus(row(blocks.points, at, axes), here))
                opened += scratch[opened] <= outer
    found = scratch[:opened]
    kth = np.partition(found, k - nearer - 1)[k - nearer - 1]
    return kth, nearer + np.sum(found < kth), np.sum(found == kth)


@inline
def _box_distances(
    blocks: Blocks, first: int, count: int, here: Point, axes: Axes
) -> tuple[Array, Array]:
    nears, fars = np.empty(count), np.empty(count)
    for block in range(count):
        a = minus(row(blocks.lows, first + block, axes), here)
        b = minus(here, row(blocks.highs, first + block, axes))
        nears[block] = squared((max(a[0], b[0], 0.0), max(a[1], b[1], 0.0), max(a[2], b[2], 0.0)))
        fars[block] = squared((min(a[0], b[0]), min(a[1], b[1]), min(a[2], b[2])))
    return nears, fars
