"""The component that each new node joins, and how far from its neighbours it may lie."""

import numpy as np

from graphfield.arrays import Array
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.points import ORIGIN, Axes, minus, plus_times, row, set_row, squared
from graphfield.structure.bfs import outward_from
from graphfield.structure.rows import sort_run

_LEAST, _REACH = 0.7, 2.0  # in edge lengths


@kernel
def find_homes(indptr: Array, indices: Array, is_old: Array, components: Array) -> Array:
    """Give each new node that leads to an old one the component of most of its nearer neighbours.

    Returns those nodes, the nearest first.
    """
    order, hops = outward_from(indptr, indices, is_old)
    votes = np.empty(len(is_old), np.int64)
    for node in order:
        count = 0
        for other in indices[indptr[node] : indptr[node + 1]]:
            votes[count] = components[other]
            count += hops[other] < hops[node]
        components[node] = _commonest(votes, count)
    return order


@inline
def _commonest(votes: Array, count: int) -> int:
    """A tie goes to the lowest number that is not negative: larger components come first."""
    sort_run(votes, np.empty(0, np.int64), np.int64(0), count)
    best, most, run = votes[0], 0, 0
    for at in range(count):
        run = run + 1 if at and votes[at] == votes[at - 1] else 1
        if run > most or (run == most and best < 0):
            best, most = votes[at], run
    return best  # type: ignore[no-any-return]


@kernel
def tether(
    indptr: Array,
    indices: Array,
    lengths: Array,
    order: Array,
    ways: Array,
    positions: Array,
    axes: Axes,
) -> None:
    """Draw each node in `order` back to within reach of the neighbours placed before it.

    Features unlike any that the network was trained on could send a node anywhere. They also
    put a leaf in the midst of a mesh right on its parent, from where it leaves by its own way.
    """
    is_placed = np.ones(len(positions), np.bool_)
    for node in order:
        is_placed[node] = False
    for node in order:
        total, count, reach, least = (0.0, 0.0, 0.0), 0, 0.0, 0.0
        for arc in range(indptr[node], indptr[node + 1]):
            if is_placed[indices[arc]]:
                total, count = plus_times(total, 1, row(positions, indices[arc], axes)), count + 1
        centre = plus_times(ORIGIN, 1 / count, total)
        for arc in range(indptr[node], indptr[node + 1]):
            if is_placed[indices[arc]]:
                away = np.sqrt(squared(minus(row(positions, indices[arc], axes), centre)))
                reach, least = max(reach, away + _REACH * lengths[arc]), _LEAST * lengths[arc]
        offset = minus(row(positions, node, axes), centre)
        distance = np.sqrt(squared(offset))
        if count == 1 and distance < least:
            offset = plus_times(offset, least - distance, row(ways, node, axes))
            set_row(
                positions, node, plus_times(centre, least / np.sqrt(squared(offset)), offset), axes
            )
        elif distance > reach:
            set_row(positions, node, plus_times(centre, reach / distance, offset), axes)
        is_placed[node] = True
