"""Classical scaling on the distances to a few pivots.

PivotMDS (Brandes and Pich, 2006) and landmark MDS (de Silva and Tenenbaum, 2004) both draw a node
by a linear map of its squared distances. They differ in the map.
"""

from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array
from graphfield.runtime.jit import kernel
from graphfield.runtime.threads import bundles_by_work, even_bundles, run_bundles
from graphfield.structure.batch import Batch
from graphfield.structure.pivots import Pivots, farthest_first

_START_PIVOTS = 32
_BLOCK = 512  # nodes whose distances stay in the cache together
_FLAT = 1e-10  # an axis this much weaker than the first is rounding noise


class Projection(NamedTuple):
    """For each component: position = (squared distances - centre) @ axes."""

    centres: Array  # [component, pivot]
    axes: Array  # [component, pivot, axis]


def pivot_projection(pivots: Pivots, bounds: Array, dim: int) -> Projection:
    count = len(pivots.distances)
    centres, grams = np.zeros((len(bounds) - 1, count)), np.zeros((len(bounds) - 1, count, count))
    cuts = bundles_by_work(bounds * count**2 // 8)
    run_bundles(_moments, cuts, pivots.distances, bounds, centres, grams)
    # The table's singular values are squared lengths, so the fourth root restores proportions.
    return Projection(centres, _leading_axes(grams, dim, 0.25))


def landmark_projection(pivots: Pivots, bounds: Array, dim: int) -> Projection:
    among = pivots.distances[:, pivots.nodes].transpose(1, 0, 2).astype(float) ** 2
    return Projection(among.mean(axis=2), _leading_axes(-among / 2, dim, 0.5) / -2)


def _leading_axes(tables: Array, dim: int, power: float) -> Array:
    """Each doubly centred table's first eigenvectors, over this power of their eigenvalues."""
    tables = tables - tables.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(tables - tables.mean(axis=2, keepdims=True))
    values, vectors = values[:, None, : -dim - 1 : -1], vectors[..., : -dim - 1 : -1]
    axes = np.zeros((*tables.shape[:2], dim))
    solid = values > _FLAT * np.abs(values[..., :1])
    np.divide(vectors, np.abs(values) ** power, out=axes[..., : values.shape[2]], where=solid)
    return axes


def project(pivots: Pivots, bounds: Array, projection: Projection) -> Array:
    """float32 positions."""
    count, n = pivots.distances.shape
    positions = np.empty((n, projection.axes.shape[2]), np.float32)
    task = pivots.distances, bounds, *projection, positions
    run_bundles(_project, even_bundles(n, count / 2), *task)
    return positions


def pivot_start(batch: Batch, dim: int, key: int) -> Array:
    """A quick PivotMDS drawing by hops, at no particular scale."""
    pivots = farthest_first(batch, None, _START_PIVOTS, key)
    return project(pivots, batch.bounds, pivot_projection(pivots, batch.bounds, dim))


@kernel
def _moments(
    begin: int, end: int, distances: Array, bounds: Array, means: Array, grams: Array
) -> None:
    """The means of the squared distances to each pivot, and the sums of their centred products."""
    block = np.empty((len(distances), _BLOCK))
    for component in range(begin, end):
        low, high = bounds[component], bounds[component + 1]
        for p in range(len(distances)):
            total = 0.0
            for node in range(np.uint64(low), np.uint64(high)):
                total += np.float64(distances[p, node]) * distances[p, node]
            means[component, p] = total / (high - low)
        for first in range(low, high, _BLOCK):
            size = min(_BLOCK, high - first)
            for p in range(len(distances)):
                for at in range(size):
                    distance = np.float64(distances[p, np.uint64(first + at)])
                    block[p, at] = distance * distance - means[component, p]
                for q in range(p + 1):
                    total = 0.0
                    for at in range(size):
                        total += block[p, at] * block[q, at]
                    grams[component, q, p] = grams[component, p, q] = grams[component, p, q] + total


@kernel
def _project(
    begin: int,
    end: int,
    distances: Array,
    bounds: Array,
    centres: Array,
    axes: Array,
    positions: Array,
) -> None:
    sums, component, first = np.empty(_BLOCK), 0, begin
    while first < end:
        while bounds[component + 1] <= first:
            component += 1
        size = min(_BLOCK, min(end, bounds[component + 1]) - first)
        for axis in range(positions.shape[1]):
            for p in range(len(distances)):
                centre, loading = centres[component, p], axes[component, p, axis]
                for at in range(size):
                    distance = np.float64(distances[p, np.uint64(first + at)])
                    sums[at] = (sums[at] if p else 0.0) + (distance * distance - centre) * loading
            for at in range(size):
                positions[first + at, axis] = sums[at]
        first += size
