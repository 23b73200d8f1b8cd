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
from graphfield.structure.jitter import jitter

WINDOW = 32  # pivots in a step
STEPS_PER_EPOCH = 6
_FIRST_RATE, _MENDING_RATE, _LAST_RATE = 1.9, 1.0, 0.05
_NEAR_SAMPLE = 8192
_TINY = np.float32(1e-20)
_NEAR = 3
_TWIN_JITTER = 0.2  # of the shortest edge
_FLOORS = 0.97, 0.05  # quantiles of the lengths


class Step(NamedTuple):
    marks: Array  # the pivots' positions, with a row for each axis, and their near distances
    first: int  # column of the table
    stands_for: Float  # nodes, for each pivot
    floor: Float  # shorter edges are no stiffer than this, or their ends could not travel


def descend(job: Job, positions: Array, epochs: int, count: int) -> Run:
    """The job has one component."""
    (indptr, indices, *_), n, random = job.batch, len(positions), np.random.default_rng(job.key)
    pivots = np.resize(random.permutation(n)[:count], -(-count // WINDOW) * WINDOW)
    table = distance_table(indptr, indices, job.lengths, pivots[:, None], np.arange(n))
    # A pivot stands for the nodes around it, so it is no nearer to any than most of them are.
    nears = np.quantile(table[:: 1 + n // _NEAR_SAMPLE], 1 / count, axis=0)
    nears = np.maximum(nears, 1e-6).astype(np.float32)
    lengths = np.empty(0, np.float32) if job.lengths is None else job.lengths.astype(np.float32)
    mobility = job.mobility()
    cuts, moved = bundles_by_work(indptr + WINDOW // 4 * np.arange(n + 1)), np.empty_like(positions)
    steps, marks = epochs * STEPS_PER_EPOCH, np.zeros((4, WINDOW), np.float32)
    first_rate = _FIRST_RATE if job.start is None else _MENDING_RATE
    floors = np.geomspace(*_floors(lengths), max(steps, 1), dtype=np.float32)
    mobility[pivots] /= 2  # pivots that overshot each other would swing ever wider
    for turn in range(steps):
        window = slice(first := turn * WINDOW % len(pivots), first + WINDOW)
        marks[: job.dim], marks[_NEAR] = positions[pivots[window]].T, nears[window]
        step = Step(marks, first, np.float32(n / WINDOW), floors[turn])
        rate = np.float32(_LAST_RATE + (first_rate - _LAST_RATE) * (1 - turn / steps))
        task = indptr, indices, lengths, table, step, rate, mobility, positions, moved
        run_bundles(_move, cuts, *task, axes_of(positions))
        positions, moved = moved, positions
        yield (turn + 1) / steps
    return _twins_parted(job, positions, mobility)


def _twins_parted(job: Job, positions: Array, mobility: Array) -> Array:
    """Nothing above tells twins apart. Most hang on a node of much higher degree."""
    indptr, indices, _, degrees, _ = job.batch
    hangs = (degrees[indices[indptr[:-1]]] > 2 * degrees) & (mobility > 0)
    shortest = 1 if job.lengths is None else np.minimum.reduceat(job.lengths, indptr[:-1])
    offsets = np.zeros_like(positions)
    jitter(offsets, _TWIN_JITTER, job.key + 1)
    positions += offsets * (hangs * shortest)[:, None]
    return positions


def _floors(lengths: Array) -> tuple[float, float]:
    """The first and the last. Both are of no effect if all edges are alike."""
    if not len(lengths):
        return 1.0, 1.0
    return float(np.quantile(lengths, _FLOORS[0])), float(np.quantile(lengths, _FLOORS[1]))


@inline
def _towards(total: Point, offset: Point, wanted: Float, weight: Float) -> Point:
    return plus_times(total, weight * (ONE - wanted / np.sqrt(squared(offset) + _TINY)), offset)


@inline
def _by_pivots(here: Point, table: Array, node: Int, step: Step, axes: Axes) -> tuple[Point, Float]:
    total, weights = ORIGIN, ZERO
    for at in range(np.uint64(step.marks.shape[1])):
        wanted = table[np.uint64(node), np.uint64(step.first) + at]
        weight = step.stands_for / max(wanted, step.marks[_NEAR, at]) ** 2
        total = _towards(total, minus(column(step.marks, at, axes), here), wanted, weight)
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
    step: Step,
    rate: Float,
    mobility: Array,
    positions: Array,
    moved: Array,
    axes: Axes,
) -> None:
    for node in range(begin, end):
        here = row(positions, node, axes)
        total, weights = _by_pivots(here, table, node, step, axes)
        for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            wanted = lengths[arc] if len(lengths) else ONE
            weight, there = (
                ONE / max(wanted, step.floor) ** 2,
                row(positions, np.uint32(indices[arc]), axes),
            )
            # Both ends move at once, so an edge counts twice against overshooting.
            total, weights = (
                _towards(total, minus(there, here), wanted, weight),
                weights + weight + weight,
            )
        set_row(moved, node, plus_times(here, rate * mobility[node] / weights, total), axes)
