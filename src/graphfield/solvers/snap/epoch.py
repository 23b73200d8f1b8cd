"""One epoch: every node reads the old positions and writes its own new one."""

from typing import Any, NamedTuple

import numpy as np

from graphfield.arrays import Array
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.points import (
    ONE,
    ORIGIN,
    ZERO,
    Axes,
    column,
    minus,
    plus_times,
    row,
    set_column,
    set_row,
    squared,
)
from graphfield.solvers.snap.forces import firmness, negative, pull, push, push_gain
from graphfield.solvers.snap.tiles import TILE_NODES, Tiles
from graphfield.structure.batch import Batch

_UNROLLED = 8  # negatives that a node meets in one pass over the tile

# Scratch tables have a column for each node: a point in rows 0 to 2, then up to two more values.
_DEGREE = 3
_STIFFNESS, _STRETCH = 3, 4


class Setting(NamedTuple):
    """What the schedule sets anew for each epoch. All are float32."""

    step: Any
    momentum: Any
    repulsion: Any
    spring: Any
    hardness: Any  # 1 / softness


class Motion(NamedTuple):
    positions: Array
    moved: Array
    velocities: Array
    mobility: Array  # 0 for a pinned node and 1 for a free one
    jostles: Array  # the force of the crowd on each node; empty when it is off
    jostle_stiffness: Array


@kernel
def move_tiles(
    begin: int,
    end: int,
    tiles: Tiles,
    batch: Batch,
    motion: Motion,
    setting: Setting,
    samples: int,
    key: int,
    axes: Axes,
) -> None:
    most_arcs = 0
    for tile in range(begin, end):
        arcs = batch.indptr[tiles.bounds[tile + 1]] - batch.indptr[tiles.bounds[tile]]
        most_arcs = max(most_arcs, arcs)
    neighbours = np.empty((most_arcs, len(axes)), np.float32)
    nodes, negatives = _scratch(TILE_NODES), _scratch(TILE_NODES + samples + _UNROLLED)
    pushes, pulls = _scratch(TILE_NODES), _scratch(TILE_NODES)

    for tile in range(begin, end):
        first, size = tiles.bounds[tile], tiles.bounds[tile + 1] - tiles.bounds[tile]
        low, high = batch.bounds[tiles.components[tile]], batch.bounds[tiles.components[tile] + 1]
        met = min(samples, high - low)
        for at in range(size):
            _load(nodes, at, batch, motion.positions, first + at, axes)
            set_column(pushes, at, ORIGIN, axes)
        for at in range(size + met + _UNROLLED):
            other = low + negative(key, first, at, met, high - low)
            _load(negatives, at, batch, motion.positions, other, axes)
        _repel(nodes, size, negatives, met, setting.hardness, pushes, axes)
        _attract(
            first, size, tiles.turns, batch, motion.positions, setting, neighbours, pulls, axes
        )
        _combine(size, nodes, pushes, setting.repulsion, met, pulls, axes)
        if len(motion.jostles):
            _add_jostles(first, size, motion, pulls, axes)
        _step(first, size, pulls, motion, setting, axes)


@inline
def _scratch(columns: int) -> Array:
    return np.empty((5, columns), np.float32)


@inline
def _load(table: Array, at: int, batch: Batch, positions: Array, node: int, axes: Axes) -> None:
    set_column(table, at, row(positions, node, axes), axes)
    table[_DEGREE, np.uint64(at)] = batch.degrees[np.uint64(node)]


@inline
def _repel(
    nodes: Array, size: int, negatives: Array, met: int, hardness: Any, pushes: Array, axes: Axes
) -> None:
    """Node i meets negatives i to i + met, so that the loop over nodes vectorises."""
    for shift in range(0, met, _UNROLLED):
        for at in range(size):
            here, total = column(nodes, at, axes), column(pushes, at, axes)
            degree = nodes[_DEGREE, at]
            for turn in range(_UNROLLED):
                other = np.uint64(at + shift + turn)
                offset = minus(here, column(negatives, other, axes))
                charge = degree + negatives[_DEGREE, other] if shift + turn < met else ZERO
                total = plus_times(total, charge * push(squared(offset), hardness), offset)
            set_column(pushes, at, total, axes)


@inline
def _attract(
    first: int,
    size: int,
    turns: Array,
    batch: Batch,
    positions: Array,
    setting: Setting,
    neighbours: Array,
    pulls: Array,
    axes: Axes,
) -> None:
    """Each node's pull, the sum of its edges' coefficients, and that of coefficient times d²."""
    indptr, indices, weights, _, _ = batch
    first_arc = np.uint64(indptr[first])
    # Gather first: with no branch between them, the cache misses overlap.
    last_arc = np.uint64(indptr[first + size])
    for arc in range(first_arc, last_arc):
        set_row(neighbours, arc - first_arc, row(positions, np.uint32(indices[arc]), axes), axes)
    for turn in range(size):
        at = turns[np.uint64(first + turn)]
        node = np.uint64(first) + at
        here, total, stiffness, stretch = row(positions, node, axes), ORIGIN, ZERO, ZERO
        for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + np.uint64(1)])):
            offset = minus(row(neighbours, arc - first_arc, axes), here)
            square = squared(offset)
            strength = pull(square, setting.spring) * (weights[arc] if len(weights) else ONE)
            total = plus_times(total, strength, offset)
            stiffness += strength
            stretch += strength * square
        set_column(pulls, at, total, axes)
        pulls[_STIFFNESS, at], pulls[_STRETCH, at] = stiffness, stretch


@inline
def _combine(
    size: int, nodes: Array, pushes: Array, repulsion: Any, met: int, pulls: Array, axes: Axes
) -> None:
    """Add the pushes to the pulls."""
    for at in range(size):
        pushed, stiffness = column(pushes, at, axes), pulls[_STIFFNESS, at]
        gain = push_gain(repulsion, met, squared(pushed), stiffness, pulls[_STRETCH, at])
        set_column(pulls, at, plus_times(column(pulls, at, axes), gain, pushed), axes)
        pulls[_STIFFNESS, at] = firmness(stiffness, nodes[_DEGREE, at])


@inline
def _add_jostles(first: int, size: int, motion: Motion, forces: Array, axes: Axes) -> None:
    for at in range(size):
        jostled = row(motion.jostles, first + at, axes)
        set_column(forces, at, plus_times(column(forces, at, axes), ONE, jostled), axes)
        forces[_STIFFNESS, at] += motion.jostle_stiffness[np.uint64(first + at)]


@inline
def _step(
    first: int, size: int, forces: Array, motion: Motion, setting: Setting, axes: Axes
) -> None:
    for at in range(size):
        node = np.uint64(first + at)
        rate = setting.step * motion.mobility[node] / forces[_STIFFNESS, at]
        velocity = plus_times(ORIGIN, setting.momentum, row(motion.velocities, node, axes))
        velocity = plus_times(velocity, rate, column(forces, at, axes))
        set_row(motion.velocities, node, velocity, axes)
        set_row(
            motion.moved, node, plus_times(row(motion.positions, node, axes), ONE, velocity), axes
        )
