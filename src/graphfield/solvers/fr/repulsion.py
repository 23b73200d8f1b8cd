"""The push on each node from the others in its component: exact, or by Barnes and Hut's rule."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from graphfield.arrays import Array, Float, Int
from graphfield.runtime.hashing import uniform
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.points import (
    ONE,
    ORIGIN,
    ZERO,
    Axes,
    Point,
    axes_of,
    column,
    minus,
    plus_times,
    row,
    row_head,
    set_column,
    set_row,
    squared,
)
from graphfield.runtime.threads import bundles_by_work, even_bundles, run_bundles
from graphfield.solvers.fr.tree import (
    MASS,
    RADIUS,
    Forest,
    fit_cells,
    new_forest,
    sort_trees,
)

_TOUCHING = np.float32(1e-30)  # a squared distance whose reciprocal could overflow
_LANES = 32  # sources are padded to a multiple of this, so that no scalar loop is left over
_MOST_SMEAR = 1.15  # leaves may widen this much before the tree is sorted again
_TREE_SOURCES = 500  # that a node typically meets


class Repulsion:
    """The sum of mass · offset / d² over the other nodes."""

    def __init__(self, bounds: Array, masses: Array, theta: float) -> None:
        self.masses, self.theta, self.spread = masses, theta, 0.0
        self.forest, self.largest = new_forest(bounds, masses.dtype), int(np.diff(bounds).max())
        self.table = np.zeros((4, len(masses)), masses.dtype)
        sources = min(self.largest, _TREE_SOURCES / theta**2) if theta > 0.01 else self.largest
        leaves = len(self.forest.leaves)
        self.leaf_cuts = even_bundles(leaves, len(masses) / leaves * (sources + _LANES) / 8)
        self.tree_cuts = bundles_by_work(bounds * 4)

    def fill(self, positions: Array, pushes: Array) -> None:
        forest, axes = self.forest, axes_of(positions)
        if not self.spread or self._refit(positions) > _MOST_SMEAR * self.spread:
            run_bundles(sort_trees, self.tree_cuts, forest, positions)
            self.spread = self._refit(positions)
        task = forest, self.table, self.theta, self.largest, pushes, axes
        run_bundles(_push_leaves, self.leaf_cuts, *task)

    def _refit(self, positions: Array) -> float:
        """Returns a measure of how wide the leaves are."""
        _tabulate(self.forest.order, positions, self.masses, self.table, axes_of(positions))
        if not self.theta:
            return 1.0
        run_bundles(fit_cells, self.tree_cuts, self.forest, self.table)
        return float(np.sqrt(self.forest.cells[self.forest.leaves[::4, 1], RADIUS]).sum() ** 2)


@kernel
def _tabulate(order: Array, positions: Array, masses: Array, table: Array, axes: Axes) -> None:
    for at in range(len(order)):
        set_column(table, at, row(positions, order[at], axes), axes)
        table[MASS, at] = masses[np.uint32(order[at])]


@kernel
def _push_leaves(
    begin: int,
    end: int,
    forest: Forest,
    table: Array,
    theta: float,
    largest: int,
    pushes: Array,
    axes: Axes,
) -> None:
    """The nodes of a leaf share one list of sources. With theta 0, so does their component."""
    sources, listed, count = np.empty((4, largest + _LANES), table.dtype), -1, 0
    for leaf in range(begin, end):
        component, cell = forest.leaves[leaf, 0], forest.leaves[leaf, 1]
        if theta or component != listed:
            listed, count = (
                component,
                _list_sources(forest, component, cell, table, theta, sources, axes),
            )
        for at in range(forest.runs[cell, 0], forest.runs[cell, 1]):
            node = forest.order[at]
            push, met = _sum_pushes(column(table, at, axes), sources, count, axes)
            # Nodes on one point have no direction between them, so each takes its own.
            push = plus_times(push, met - table[MASS, at], _own_direction(node))
            set_row(pushes, node, push, axes)


@inline
def _list_sources(
    forest: Forest,
    component: Int,
    leaf: Int,
    table: Array,
    theta: float,
    sources: Array,
    axes: Axes,
) -> int:
    """A cell acts as one node if its width is under theta times its distance from the leaf."""
    _, roots, runs, cells, _ = forest
    root, first_leaf = roots[component], (roots[component + 1] - roots[component]) // 2
    here, reach, cell, count = row_head(cells, leaf), cells[leaf, RADIUS], 1, 0
    while cell:
        at = np.uint64(root + cell)
        gap = np.sqrt(squared(minus(row_head(cells, at), here))) - reach
        if 2 * cells[at, RADIUS] < theta * gap:
            set_column(sources, count, row_head(cells, at), axes)
            sources[MASS, np.uint64(count)] = cells[at, MASS]
            count += 1
        elif cell >= first_leaf:
            for node in range(np.uint64(runs[at, 0]), np.uint64(runs[at, 1])):
                set_column(sources, count, column(table, node, axes), axes)
                sources[MASS, np.uint64(count)] = table[MASS, node]
                count += 1
        else:
            cell *= 2
            continue
        cell = cell >> trailing_zeros(cell + 1)
        cell += cell > 0
    while count % _LANES:
        set_column(sources, count, here, axes)
        sources[MASS, np.uint64(count)] = 0
        count += 1
    return count


@inline
def _sum_pushes(here: Point, sources: Array, count: int, axes: Axes) -> tuple[Point, Float]:
    """The push, and the mass that is on this very point."""
    total, met = ORIGIN, ZERO
    for at in range(np.uint64(count)):
        offset, mass = minus(here, column(sources, at, axes)), sources[MASS, at]
        square = squared(offset)
        total = plus_times(total, mass / square if square > _TOUCHING else ZERO, offset)
        met += ZERO if square > _TOUCHING else mass
    return total, met


@inline
def _own_direction(node: Int) -> Point:
    half = ONE / np.float32(2)
    return uniform(0, node) - half, uniform(1, node) - half, uniform(2, node) - half
