"""A node's start by its bearings: the point whose distances to the landmarks best match its own.

One network cannot learn the landmarks of many graphs or components. Bearings mean the same in all.
"""

import numpy as np

from graphfield.arrays import Array
from graphfield.fields.columns import DISTANCES, REMOTENESS
from graphfield.runtime.hashing import uniform
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.points import ONE, ORIGIN, ZERO, Point, minus, plus_times, row_head, squared

_LANDMARK_ROUNDS, _NODE_ROUNDS = 40, 6
_NUDGE = np.float32(0.01)  # parts landmarks that the principal axes put on one point
_REACH = np.float32(1.2)
_TINY = np.float32(1e-12)
_FIRST_DISTANCE = DISTANCES.start


@inline
def _moved(here: Point, table: Array, node: int, chart: Array, own_weight: np.float32) -> Point:
    """One step of stress majorisation against the landmarks."""
    total, weights = plus_times(ORIGIN, _TINY, here), _TINY
    for p in range(len(chart)):
        mark, distance = row_head(chart, p), table[node, _FIRST_DISTANCE + p]
        offset = minus(here, mark)
        weight = ONE / (distance * distance + _TINY) if distance > 0 else own_weight
        wanted = plus_times(mark, distance / np.sqrt(squared(offset) + _TINY), offset)
        total, weights = plus_times(total, weight, wanted), weights + weight
    return plus_times(ORIGIN, ONE / weights, total)


@kernel
def settle_landmarks(
    begin: int, end: int, landmarks: Array, table: Array, dim: int, charts: Array
) -> None:
    """Place each component's landmarks against each other, from their starts in the table."""
    for component in range(begin, end):
        nodes, chart = landmarks[component], charts[component]
        for p in range(len(nodes)):
            for axis in range(3):
                nudge = _NUDGE * uniform(nodes[p] - nodes[0], axis) if axis < dim else ZERO
                chart[p, axis] = table[nodes[p], axis] + nudge
        for _ in range(_LANDMARK_ROUNDS):
            for p in range(len(nodes)):
                point = _moved(row_head(chart, p), table, nodes[p], chart, ZERO)
                chart[p, 0], chart[p, 1], chart[p, 2] = point


@kernel
def take_bearings(
    begin: int, end: int, nodes: Array, components: Array, rows: Array, bounds: Array, table: Array
) -> None:
    """Improve the nodes' starts. Bearings are taken only where the landmarks have been placed."""
    for node in nodes[begin:end]:
        chart = rows[bounds[components[node]] : bounds[components[node] + 1]]
        # The principal axes can put a landmark farther out than any path is long.
        here, most = row_head(table, node), _REACH * table[node, REMOTENESS]
        here = plus_times(ORIGIN, min(ONE, most / np.sqrt(squared(here) + _TINY)), here)
        for _ in range(0 if np.isnan(chart[0, 0]) else _NODE_ROUNDS):
            here = _moved(here, table, node, chart, ONE / _TINY)
        table[node, 0], table[node, 1], table[node, 2] = here
