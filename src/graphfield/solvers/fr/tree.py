"""A k-d tree for each component. Its cells can be refitted as the nodes move, without a re-sort."""

from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array, Int, bounds_of
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.points import ONE, ORIGIN, ZERO, minus, plus_times, row_head, squared

LEAF_NODES = 32
# The columns of a cell: its centre of mass, and then these.
MASS, RADIUS = 3, 4


class Forest(NamedTuple):
    """In a component's tree, cell 1 is the root, and cell c has the halves 2c and 2c + 1."""

    order: Array  # the nodes; each cell has a run of them
    roots: Array  # where each component's cells begin, with an unused cell 0
    runs: Array  # [cell, first or last]
    cells: Array
    leaves: Array  # [leaf, its component or its cell]


def new_forest(bounds: Array, dtype: np.dtype[np.floating]) -> Forest:
    leaf_counts = 2 ** np.ceil(np.log2(np.maximum(np.diff(bounds) / LEAF_NODES, 1))).astype(int)
    roots, firsts = bounds_of(2 * leaf_counts), bounds_of(leaf_counts)
    components = np.repeat(np.arange(len(leaf_counts)), leaf_counts)
    leaves = np.column_stack([components, np.arange(firsts[-1]) + firsts[1:][components]])
    runs, cells = np.zeros((roots[-1], 2), np.int64), np.zeros((roots[-1], 5), dtype)
    runs[roots[:-1] + 1] = np.column_stack([bounds[:-1], bounds[1:]])
    return Forest(np.arange(bounds[-1], dtype=np.int32), roots, runs, cells, leaves)


@kernel
def sort_trees(begin: int, end: int, forest: Forest, positions: Array) -> None:
    """Halve each cell across its longest side."""
    order, roots, runs, _, _ = forest
    keys = np.empty(len(order), positions.dtype)
    for component in range(begin, end):
        root = roots[component]
        for cell in range(1, (roots[component + 1] - root) // 2):
            first, last = runs[root + cell, 0], runs[root + cell, 1]
            axis, middle = _longest_axis(order, first, last, positions), (first + last) // 2
            for at in range(np.uint64(first), np.uint64(last)):
                keys[at] = positions[np.uint32(order[at]), axis]
            _select(keys, order, first, last, middle)
            runs[root + 2 * cell, 0], runs[root + 2 * cell, 1] = first, middle
            runs[root + 2 * cell + 1, 0], runs[root + 2 * cell + 1, 1] = middle, last


@inline
def _longest_axis(order: Array, first: Int, last: Int, positions: Array) -> int:
    longest, best = -1.0, 0
    for axis in range(positions.shape[1]):
        low = high = positions[order[first], axis]
        for at in range(first, last, 1 + (last - first) // 64):
            low, high = min(low, positions[order[at], axis]), max(high, positions[order[at], axis])
        if high - low > longest:
            longest, best = high - low, axis
    return best


@inline
def _select(keys: Array, order: Array, first: Int, last: Int, middle: Int) -> None:
    """Quickselect, without branches that depend on the keys. A rough split only costs time."""
    for _ in range(32):
        a, b, c = keys[first], keys[middle], keys[last - 1]
        pivot, cut = max(min(a, b), min(max(a, b), c)), np.uint64(first)
        for at in range(np.uint64(first), np.uint64(last)):
            key, node = keys[at], order[at]
            keys[at], order[at] = keys[cut], order[cut]
            keys[cut], order[cut] = key, node
            cut += np.uint64(key < pivot)
        if np.int64(cut) == middle or last - first < 3:
            return
        if np.int64(cut) == first:  # the pivot is the least key
            first += 1
        first, last = (
            (first, np.int64(cut)) if middle < np.int64(cut) else (max(first, np.int64(cut)), last)
        )


@kernel
def fit_cells(begin: int, end: int, forest: Forest, table: Array) -> None:
    """`table` has the nodes in the forest's order: a row for each axis, and row 3 of masses."""
    _, roots, runs, cells, _ = forest
    for component in range(begin, end):
        root, count = roots[component], roots[component + 1] - roots[component]
        for cell in range(count - 1, 0, -1):
            if 2 * cell >= count:
                _enclose(
                    table.T, runs[root + cell, 0], runs[root + cell, 1], False, cells[root + cell]
                )
            else:
                _enclose(cells, root + 2 * cell, root + 2 * cell + 2, True, cells[root + cell])


@inline
def _enclose(items: Array, first: Int, last: Int, have_radii: bool, cell: Array) -> None:
    total, mass, radius = ORIGIN, ZERO, ZERO
    for at in range(np.uint64(first), np.uint64(last)):
        total, mass = (
            plus_times(total, items[at, MASS], row_head(items, at)),
            mass + items[at, MASS],
        )
    centre = plus_times(ORIGIN, ONE / mass, total)
    for at in range(np.uint64(first), np.uint64(last)):
        reach = np.sqrt(squared(minus(row_head(items, at), centre)))
        radius = max(radius, reach + items[at, RADIUS] if have_radii else reach)
    cell[0], cell[1], cell[2] = centre
    cell[MASS], cell[RADIUS] = mass, radius
