"""Tiles: short runs of one component's nodes, which an epoch handles together."""

from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array
from graphfield.runtime.jit import inline, kernel
from graphfield.structure.batch import Batch

TILE_NODES = 256
_TILE_ARCS = 8192  # with their neighbours' positions, this many fit in a core's cache
_DEGREE_CLASSES = 32


class Tiles(NamedTuple):
    bounds: Array
    components: Array
    # Each tile's nodes by degree, counted from its first. Loops of equal length, one after the
    # other, spare the processor a mispredicted branch at the end of each.
    turns: Array


def cut_tiles(batch: Batch) -> Tiles:
    most = len(batch.bounds) + batch.n_nodes // TILE_NODES + batch.n_arcs // _TILE_ARCS
    room = Tiles(
        np.empty(most, np.int64), np.empty(most, np.int64), np.empty(batch.n_nodes, np.uint8)
    )
    count = _fill(batch.indptr, batch.bounds, room, np.empty(_DEGREE_CLASSES + 1, np.int64))
    return Tiles(room.bounds[: count + 1], room.components[:count], room.turns)


@kernel
def _fill(indptr: Array, bounds: Array, tiles: Tiles, places: Array) -> int:
    count = node = 0
    for component in range(len(bounds) - 1):
        while node < bounds[component + 1]:
            first, limit = node, min(node + TILE_NODES, bounds[component + 1])
            while node < limit and indptr[node] - indptr[first] < _TILE_ARCS:
                node += 1
            tiles.bounds[count], tiles.components[count] = first, component
            count += 1
            _order_by_degree(indptr, first, node, tiles.turns, places)
    tiles.bounds[count] = node
    return count


@inline
def _order_by_degree(indptr: Array, first: int, last: int, turns: Array, places: Array) -> None:
    for degree in range(len(places)):
        places[degree] = 0
    for node in range(first, last):
        places[1 + min(indptr[node + 1] - indptr[node], _DEGREE_CLASSES - 1)] += 1
    for degree in range(_DEGREE_CLASSES):
        places[degree + 1] += places[degree]
    for node in range(first, last):
        degree = min(indptr[node + 1] - indptr[node], _DEGREE_CLASSES - 1)
        turns[first + places[degree]] = node - first
        places[degree] += 1
