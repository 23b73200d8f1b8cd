"""The scale at which a drawing has the least energy."""

import numpy as np

from graphfield.arrays import Array
from graphfield.runtime.jit import kernel
from graphfield.runtime.points import Axes, axes_of, minus, row, squared
from graphfield.runtime.threads import bundles_by_work, run_bundles
from graphfield.structure.batch import Batch

_LEAST_SHARE = 0.6  # of the length at which equal edges would balance


def balance(batch: Batch, masses: Array, positions: Array) -> tuple[Array, Array]:
    """For each component: the factor, and its mean edge length after scaling, both for k = 1.

    The energy is least where the sum of w d³ over edges equals the number of pairs.
    """
    scales, edges = np.ones((2, len(batch.bounds) - 1), np.float32)
    cuts = bundles_by_work(batch.indptr[batch.bounds])
    run_bundles(_balance, cuts, batch, masses, positions, scales, edges, axes_of(positions))
    return scales, edges


@kernel
def _balance(
    begin: int,
    end: int,
    batch: Batch,
    masses: Array,
    positions: Array,
    scales: Array,
    edges: Array,
    axes: Axes,
) -> None:
    indptr, indices, weights, _, bounds = batch
    for component in range(begin, end):
        first, last = bounds[component], bounds[component + 1]
        mass = pairs = cubes = lengths = strength = 0.0
        for node in range(first, last):
            pairs, mass = pairs + mass * masses[node], mass + masses[node]
            for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                offset = minus(row(positions, node, axes), row(positions, indices[arc], axes))
                length = np.float64(np.sqrt(squared(offset)))
                weight = (weights[arc] if len(weights) else 1.0) / 2
                cubes, strength = cubes + weight * length**3, strength + weight
                lengths += length
        if cubes > 0:
            scales[component] = (pairs / cubes) ** (1 / 3)
            edges[component] = scales[component] * lengths / (indptr[last] - indptr[first])
        if strength > 0:  # edges that start collapsed will not stay so
            edges[component] = max(edges[component], _LEAST_SHARE * (pairs / strength) ** (1 / 3))
