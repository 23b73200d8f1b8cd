"""Stochastic gradient descent over all pairs (Zheng, Pawar and Goodman, arXiv 1710.04626).

A component's nodes stand in a ring, in random order. One sweep corrects every pair that is a given
number of places apart, all at once, so it reads memory in order and vectorises.
"""

from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array, Float, Int, bounds_of, per_item, run_means
from graphfield.runtime.hashing import mix, scaled_down
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.points import (
    ONE,
    ORIGIN,
    Axes,
    axes_of,
    column,
    minus,
    plus_times,
    row,
    set_column,
    set_row,
    squared,
)
from graphfield.runtime.threads import bundles_by_work, run_bundles
from graphfield.solvers.job import Job, Run
from graphfield.structure.distance_table import distance_table

_MOST_SHARE = np.float32(0.4)  # of a pair's error; a node is in two pairs at once
_LAST_RATE = 0.02
_TINY = np.float32(1e-20)
_MOBILITY = 3
_TILE = 64


class Rings(NamedTuple):
    bounds: Array
    nodes: Array  # at each place
    starts: Array  # of each component's distances
    distances: Array  # within a component: [places apart - 1, place]


def descend(job: Job, positions: Array, epochs: int, edges_are_exact: bool) -> Run:
    """Move `positions` in place. With `edges_are_exact`, no path is shorter than an edge."""
    rings, shortest, longest = _rings(job, edges_are_exact)
    sizes = np.diff(rings.bounds)
    # A hot run forgets its start. One that is given a start only mends it.
    first = longest**2 * (1 if job.start is None else np.minimum(1, 4 / sizes))
    last = np.minimum(_LAST_RATE * shortest**2, first)
    mobility = job.mobility()
    cuts = bundles_by_work(rings.starts // 4 + 20 * rings.bounds)
    for epoch in range(epochs):
        rates = first * (last / first) ** ((epoch + 1) / epochs)
        task = rings, rates.astype(np.float32), job.key + epoch, mobility, positions
        run_bundles(_epoch, cuts, *task, axes_of(positions))
        yield (epoch + 1) / epochs
    return positions


def _rings(job: Job, edges_are_exact: bool) -> tuple[Rings, Array, Array]:
    """And each component's typical short distance, and its longest."""
    batch, bounds = job.batch, job.batch.bounds
    sizes, firsts = np.diff(bounds), per_item(bounds[:-1], bounds)
    nodes = np.lexsort((np.random.default_rng(job.key).random(batch.n_nodes), firsts))
    places = np.empty(len(nodes), np.int32)
    places[nodes] = np.arange(len(nodes))
    sources = nodes[bounds[:-1] + np.arange(sizes.max())[:, None] % sizes]
    table = distance_table(batch.indptr, batch.indices, job.lengths, sources, places)
    shortest = np.ones(len(sizes))
    if job.lengths is not None:
        arcs = batch.indptr[bounds]
        shortest = run_means(job.lengths**-0.5, arcs) ** -2
        if edges_are_exact:
            table[per_item(places, batch.indptr), (places - firsts)[batch.indices]] = job.lengths
    starts = bounds_of(sizes * (sizes // 2))
    rings = Rings(bounds, nodes, starts, np.empty(starts[-1], np.float32))
    run_bundles(_skew, bundles_by_work(starts), table, rings)
    return rings, shortest, np.maximum.reduceat(rings.distances, starts[:-1]).astype(float)


@kernel
def _skew(begin: int, end: int, table: Array, rings: Rings) -> None:
    for component in range(begin, end):
        first, size = rings.bounds[component], rings.bounds[component + 1] - rings.bounds[component]
        for tile in range(0, size, _TILE):
            for apart in range(1, size // 2 + 1):
                start = rings.starts[component] + (apart - 1) * size
                for place in range(tile, min(tile + _TILE, size)):
                    other = place + apart - (size if place + apart >= size else 0)
                    distance = table[np.uint64(first + place), np.uint64(other)]
                    rings.distances[np.uint64(start + place)] = distance


@kernel
def _epoch(
    begin: int,
    end: int,
    rings: Rings,
    rates: Array,
    key: int,
    mobility: Array,
    positions: Array,
    axes: Axes,
) -> None:
    most = 0
    for component in range(begin, end):
        most = max(most, rings.bounds[component + 1] - rings.bounds[component])
    points, moves = np.empty((4, most), np.float32), np.empty((3, most), np.float32)
    turns = np.empty(most, np.int64)
    for component in range(begin, end):
        first, size = rings.bounds[component], rings.bounds[component + 1] - rings.bounds[component]
        for place in range(size):
            set_column(points, place, row(positions, rings.nodes[first + place], axes), axes)
            points[_MOBILITY, place] = mobility[rings.nodes[first + place]]
        for turn in range(size // 2):
            swap = scaled_down(mix(key, first + turn), turn + 1)
            turns[turn] = turns[swap]
            turns[swap] = turn + 1
        for apart in turns[: size // 2]:
            wanted = rings.distances[rings.starts[component] + (apart - 1) * size :]
            # Opposite places meet twice in one sweep.
            rate = rates[component] / np.float32(4 if 2 * apart == size else 2)
            _correct(points, wanted, 0, size - apart, apart, rate, moves, axes)
            _correct(points, wanted, size - apart, size, apart - size, rate, moves, axes)
            _apply(moves, apart, size, -apart, points, axes)
            _apply(moves, 0, apart, size - apart, points, axes)
        for place in range(size):
            set_row(positions, rings.nodes[first + place], column(points, place, axes), axes)


@inline
def _correct(
    points: Array,
    wanted: Array,
    first: Int,
    last: Int,
    shift: Int,
    rate: Float,
    moves: Array,
    axes: Axes,
) -> None:
    """The move of each place towards the one `shift` further on."""
    for place in range(np.uint64(first), np.uint64(last)):
        offset = minus(column(points, place + np.uint64(shift), axes), column(points, place, axes))
        share = min(rate / (wanted[place] * wanted[place]), _MOST_SHARE)
        excess = ONE - wanted[place] / np.sqrt(squared(offset) + _TINY)
        set_column(moves, place, plus_times(ORIGIN, share * excess, offset), axes)


@inline
def _apply(moves: Array, first: Int, last: Int, shift: Int, points: Array, axes: Axes) -> None:
    for place in range(np.uint64(first), np.uint64(last)):
        move = minus(column(moves, place, axes), column(moves, place + np.uint64(shift), axes))
        moved = plus_times(column(points, place, axes), points[_MOBILITY, place], move)
        set_column(points, place, moved, axes)
