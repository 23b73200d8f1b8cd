"""Stress over edges and random pivots, each of which stands for its share of the nodes.

In a step every node moves towards where its edges and a few of the pivots want it. Early steps are
long and noisy, which shakes off poor minima as it does in stochastic gradient descent.
"""

from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array, Float, Int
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
    set_row,
    squared,
)
from graphfield.runtime.threads import bundles_by_work, run_bundles
from graphfield.solvers.job import Job, Run
from graphfield.structure.distance_table import distance_table

WINDOW = 32  # pivots in a step
STEPS_PER_EPOCH = 6
_FIRST_RATE, _MENDING_RATE, _LAST_RATE = 1.9, 1.0, 0.05
_NEAR_SAMPLE = 8192
_TINY = np.float32(1e-20)
_NEAR = 3


class Window(NamedTuple):
    marks: Array  # the pivots' positions, with a row for each axis, and their near distances
    first: int  # column of the table
    stands_for: Float  # nodes, for each pivot


def descend(job: Job, positions: Array, epochs: int, count: int) -> Run:
    """The job has one component."""
    (indptr, indices, *_), n, random = job.batch, len(positions), np.random.default_rng(job.key)
    pivots = np.resize(random.permutation(n)[:count], -(-count // WINDOW) * WINDOW)
    table = distance_table(indptr, indices, job.lengths, pivots[:, None], np.arange(n))
    # A pivot stands for the nodes around it, so it is no nearer to any than most of them are.
    nears = np.quantile(table[:: 1 + n // _NEAR_SAMPLE], 1 / count, axis=0)
    nears = np.maximum(nears, 1e-6).astype(np.float32)
    lengths = np.empty(0, np.float32) if job.lengths is None else job.lengths.astype(np.float32)
    mobility = np.ones(n, np.float32) if job.pinned is None else np.float32(~job.pinned)
    cuts, moved = bundles_by_work(indptr + WINDOW // 4 * np.arange(n + 1)), np.empty_like(positions)
    steps, marks = epochs * STEPS_PER_EPOCH, np.zeros((4, WINDOW), np.float32)
    first_rate = _FIRST_RATE if job.start is None else _MENDING_RATE
    for step in range(steps):
        first = step * WINDOW % len(pivots)
        marks[: job.dim] = positions[pivots[first : first + WINDOW]].T
        marks[_NEAR] = nears[first : first + WINDOW]
        window = Window(marks, first, np.float32(n / WINDOW))
        rate = np.float32(_LAST_RATE + (first_rate - _LAST_RATE) * (1 - step / steps))
        task = indptr, indices, lengths, table, window, rate, mobility, positions, moved
        run_bundles(_move, cuts, *task, axes_of(positions))
        positions, moved = moved, positions
        yield (step + 1) / steps
    return positions


@inline
def _towards(total: Point, offset: Point, wanted: Float, weight: Float) -> Point:
    return plus_times(total, weight * (ONE - wanted / np.sqrt(squared(offset) + _TINY)), offset)


@inline
def _by_pivots(
    here: Point, table: Array, node: Int, window: Window, axes: Axes
) -> tuple[Point, Float]:
    total, weights = ORIGIN, ZERO
    for at in range(np.uint64(window.marks.shape[1])):
        wanted = table[np.uint64(node), np.uint64(window.first) + at]
        weight = window.stands_for / max(wanted, window.marks[_NEAR, at]) ** 2
        total = _towards(total, minus(column(window.marks, at, axes), here), wanted, weight)
        weights += weight
    return total, weights


@kernel
def _move(
    begin: int,
    end: int,
    indptr: Array,
    indices: Array,
    lengths: Array,
    table: Array,
    window: Window,
    rate: Float,
    mobility: Array,
    positions: Array,
    moved: Array,
    axes: Axes,
) -> None:
    for node in range(begin, end):
        here = row(positions, node, axes)
        total, weights = _by_pivots(here, table, node, window, axes)
        for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            wanted = lengths[arc] if len(lengths) else ONE
            weight, there = ONE / (wanted * wanted), row(positions, np.uint32(indices[arc]), axes)
            # Both ends move at once, so an edge counts twice against overshooting.
            total, weights = (
                _towards(total, minus(there, here), wanted, weight),
                weights + weight + weight,
            )
        set_row(moved, node, plus_times(here, rate * mobility[node] / weights, total), axes)
