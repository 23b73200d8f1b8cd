"""The kernels of an epoch. A row of `points` is x, y, z and the degree; in 2-D, z stays 0."""

from typing import Any

import numpy as np
from cupyx import jit

from graphfield.arrays import Array
from graphfield.runtime.jit import inline
from graphfield.runtime.points import ONE, ZERO
from graphfield.solvers.snap.crowding import REACH, STRENGTH, cell_code
from graphfield.solvers.snap.forces import firmness, jostle, negative, pull, push, push_gain

DEGREE = 3
STIFFNESS, STRETCH = 3, 4  # after x, y and z, in a row of sums


@inline
def _squared_distance(points: Array, a: Any, b: Any) -> Any:
    x, y, z = points[a, 0] - points[b, 0], points[a, 1] - points[b, 1], points[a, 2] - points[b, 2]
    return x * x + y * y + z * z


def pull_segments(
    count: int,
    owners: Array,
    firsts: Array,
    indices: Array,
    weights: Array,
    points: Array,
    spring: Any,
    sums: Array,
) -> None:
    """A thread takes a segment of a row, so a hub is shared among many."""
    segment = jit.grid(1)
    if segment < count:
        node = owners[segment]
        x, y, z = points[node, 0], points[node, 1], points[node, 2]
        along_x = ZERO
        along_y = ZERO
        along_z = ZERO
        stiffness = ZERO
        stretch = ZERO
        for arc in range(firsts[segment], firsts[segment + 1]):
            other = indices[arc]
            square = _squared_distance(points, node, other)
            strength = pull(square, spring) * (weights[arc] if len(weights) > 0 else ONE)
            along_x += strength * (points[other, 0] - x)
            along_y += strength * (points[other, 1] - y)
            along_z += strength * (points[other, 2] - z)
            stiffness += strength
            stretch += strength * square
        sums[segment, 0], sums[segment, 1], sums[segment, 2] = along_x, along_y, along_z
        sums[segment, STIFFNESS], sums[segment, STRETCH] = stiffness, stretch


@inline
def _total(sums: Array, segments: Array, node: Any, column: Any) -> Any:
    total = ZERO
    for segment in range(segments[node], segments[node + 1]):
        total += sums[segment, column]
    return total


def add_pushes(
    count: int,
    tiles: Array,
    segments: Array,
    sums: Array,
    points: Array,
    samples: Any,
    key: int,
    hardness: Any,
    repulsion: Any,
    forces: Array,
) -> None:
    """A row of `tiles` has where a node's tile and component begin, and the component's size."""
    node = jit.grid(1)
    if node < count:
        first, low, size = (
            np.int64(tiles[node, 0]),
            np.int64(tiles[node, 1]),
            np.int64(tiles[node, 2]),
        )
        met = min(samples, size)
        x = ZERO
        y = ZERO
        z = ZERO
        for turn in range(met):
            other = low + negative(key, first, node - first + turn, met, size)
            charge = points[node, DEGREE] + points[other, DEGREE]
            strength = charge * push(_squared_distance(points, node, other), hardness)
            x += strength * (points[node, 0] - points[other, 0])
            y += strength * (points[node, 1] - points[other, 1])
            z += strength * (points[node, 2] - points[other, 2])
        stiffness, stretch = (
            _total(sums, segments, node, STIFFNESS),
            _total(sums, segments, node, STRETCH),
        )
        gain = push_gain(repulsion, met, x * x + y * y + z * z, stiffness, stretch)
        forces[node, 0] = _total(sums, segments, node, 0) + gain * x
        forces[node, 1] = _total(sums, segments, node, 1) + gain * y
        forces[node, 2] = _total(sums, segments, node, 2) + gain * z
        forces[node, STIFFNESS] = firmness(stiffness, points[node, DEGREE])


def add_jostles(
    count: int, tiles: Array, order: Array, rooms: Array, points: Array, forces: Array
) -> None:
    place = jit.grid(1)
    if place < count:
        node, low = order[place], np.int64(tiles[place, 1])
        for beside in range(
            max(place - np.int64(REACH), low),
            min(place + np.int64(REACH + 1), low + tiles[place, 2]),
        ):
            other = order[beside]
            if other != node:
                share = _squared_distance(points, node, other) / (rooms[place] * rooms[place])
                strength = (points[node, DEGREE] + points[other, DEGREE]) * STRENGTH * jostle(share)
                for axis in range(3):
                    forces[node, axis] += strength * (points[node, axis] - points[other, axis])
                forces[node, STIFFNESS] += strength


def step_nodes(
    count: int,
    forces: Array,
    mobility: Array,
    step: Any,
    momentum: Any,
    velocities: Array,
    points: Array,
) -> None:
    node = jit.grid(1)
    if node < count:
        rate = step * mobility[node] / forces[node, STIFFNESS]
        for axis in range(3):
            velocities[node, axis] = momentum * velocities[node, axis] + rate * forces[node, axis]
            points[node, axis] += velocities[node, axis]


def encode_cells(
    count: int,
    points: Array,
    rooms: Array,
    spread: Array,
    dim: int,
    cell_bits: int,
    key: int,
    cells: Array,
) -> None:
    node = jit.grid(1)
    if node < count:
        cells[node] = 0
        for axis in range(dim):
            cells[node] |= cell_code(
                points[node, axis], rooms[node], axis, dim, cell_bits, key, spread
            )
