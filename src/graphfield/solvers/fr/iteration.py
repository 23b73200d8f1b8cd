"""The iteration itself. It works in the precision of the positions that it is given."""

from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array, Float, Int
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.points import (
    ONE,
    ORIGIN,
    Axes,
    Point,
    axes_of,
    minus,
    plus_times,
    row,
    set_row,
    squared,
)
from graphfield.runtime.threads import bundles_by_work, run_bundles
from graphfield.solvers.fr.repulsion import Repulsion
from graphfield.solvers.job import Run


class System(NamedTuple):
    """The nodes from `bounds[c]` to `bounds[c + 1]` repel each other."""

    indptr: Array
    indices: Array
    weights: Array  # empty if all are 1
    bounds: Array
    masses: Array
    k: float
    theta: float


class Forces:
    def __init__(self, system: System) -> None:
        self.system, self.repulsion = system, Repulsion(system.bounds, system.masses, system.theta)
        self.cuts = bundles_by_work(system.indptr + 2 * np.arange(len(system.indptr)))

    def fill(self, positions: Array, forces: Array) -> None:
        indptr, indices, weights, _, masses, k, _ = self.system
        self.repulsion.fill(positions, forces)
        task = indptr, indices, weights, masses, positions.dtype.type(k), positions, forces
        run_bundles(_add_pulls, self.cuts, *task, axes_of(positions))


def iterate(
    system: System, positions: Array, temperatures: Array, rounds: int, tolerance: float = 0.0
) -> Run:
    """Move `positions` in place. `temperatures` has each node's first, and 0 for a pin."""
    law, forces = Forces(system), np.empty_like(positions)
    for done in range(rounds):
        law.fill(positions, forces)
        moved = _step(forces, temperatures, 1 - done / rounds, positions, axes_of(positions))
        yield (done + 1) / rounds
        if moved < tolerance * len(positions):
            break
    return positions


@inline
def _pull(
    node: Int, indptr: Array, indices: Array, weights: Array, positions: Array, axes: Axes
) -> Point:
    here, total = row(positions, node, axes), ORIGIN
    for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
        offset = minus(row(positions, np.uint32(indices[arc]), axes), here)
        weight = weights[arc] if len(weights) else ONE
        total = plus_times(total, weight * np.sqrt(squared(offset)), offset)
    return total


@kernel
def _add_pulls(
    begin: int,
    end: int,
    indptr: Array,
    indices: Array,
    weights: Array,
    masses: Array,
    k: Float,
    positions: Array,
    forces: Array,
    axes: Axes,
) -> None:
    for node in range(begin, end):
        push = plus_times(ORIGIN, k * k * masses[node], row(forces, node, axes))
        pull = _pull(node, indptr, indices, weights, positions, axes)
        set_row(forces, node, plus_times(push, ONE / k, pull), axes)


@kernel
def _step(forces: Array, temperatures: Array, cooled: float, positions: Array, axes: Axes) -> float:
    """Move each node along its force by min(|F|, t). Returns the norm of all the moves."""
    total = 0.0
    for node in range(len(positions)):
        force, temperature = row(forces, node, axes), temperatures[node] * cooled
        size = np.sqrt(squared(plus_times(ORIGIN, 1.0, force)))
        share = temperature / size if size > temperature else 1.0
        set_row(positions, node, plus_times(row(positions, node, axes), share, force), axes)
        total += (share * size) ** 2
    return float(np.sqrt(total))
