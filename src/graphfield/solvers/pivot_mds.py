"""PivotMDS (Brandes and Pich, 2006): classical scaling on the hops to a few pivots."""

import numpy as np

from graphfield.arrays import Array, per_item
from graphfield.runtime.hashing import mix, scaled_down, uniform
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.threads import bundles_by_work, run_bundles
from graphfield.structure.batch import Batch
from graphfield.structure.bfs import UNREACHED, flood


def pivot_mds(batch: Batch, dim: int, pivots: int, key: int) -> Array:
    """float32 positions, each component centred on the origin and about one unit across."""
    pivots = min(pivots, int(np.diff(batch.bounds).max()))
    cuts = bundles_by_work(pivots * (batch.indptr[batch.bounds] + pivots * batch.bounds))
    return np.concatenate(run_bundles(_draw_components, cuts, batch, dim, pivots, key))


def _draw_components(begin: int, end: int, batch: Batch, dim: int, pivots: int, key: int) -> Array:
    bounds = batch.bounds[begin : end + 1] - batch.bounds[begin]
    table = np.empty((bounds[-1], pivots))
    grams = np.zeros((end - begin, pivots, pivots))
    _tabulate(begin, end, batch, key, table, grams)
    values, vectors = np.linalg.eigh(grams)
    kept = min(dim, pivots)
    # The table's singular values are squared lengths, so the fourth root restores proportions.
    leading = (
        vectors[..., ::-1][..., :kept] / (np.abs(values[:, None, ::-1][..., :kept]) + 1e-9) ** 0.25
    )
    positions = np.zeros((len(table), dim), np.float32)
    positions[:, :kept] = np.einsum("np,npd->nd", table, per_item(leading, bounds))
    if len(positions):
        reach = np.maximum.reduceat(np.abs(positions).max(axis=1), bounds[:-1])
        positions /= per_item(2 * reach + 1e-9, bounds)[:, None]
    return positions


@kernel
def _tabulate(begin: int, end: int, batch: Batch, key: int, table: Array, grams: Array) -> None:
    """Fill `table` with doubly centred squared hops, and `grams` with each component's TᵀT."""
    hops, queue = np.empty(len(batch.indptr), np.int32), np.empty(len(table), np.int32)
    nearest = np.empty(len(table), np.float32)
    for component in range(begin, end):
        first, last = batch.bounds[component], batch.bounds[component + 1]
        rows = table[first - batch.bounds[begin] : last - batch.bounds[begin]]
        _measure_from_pivots(batch, first, key, rows, hops, queue, nearest)
        _centre(rows)
        _centre(rows.T)
        gram = grams[component - begin]
        for node in range(len(rows)):
            for p in range(len(gram)):
                for q in range(len(gram)):
                    gram[p, q] += rows[node, p] * rows[node, q]


@inline
def _measure_from_pivots(
    batch: Batch, first: int, key: int, rows: Array, hops: Array, queue: Array, nearest: Array
) -> None:
    """Each pivot is the node farthest from the earlier ones, with ties broken at random."""
    pivot = scaled_down(mix(key, first), len(rows))
    for p in range(rows.shape[1]):
        for node in range(len(rows)):
            hops[first + node] = UNREACHED
        queue[0], hops[first + pivot] = first + pivot, 0
        reached = flood(batch.indptr, batch.indices, hops, queue, 1)
        beyond, farthest = hops[queue[reached - 1]] + 1, np.float32(-1)
        for node in range(len(rows)):
            # Thinned rows can leave a node of a coarse level out of reach.
            distance = beyond if hops[first + node] == UNREACHED else hops[first + node]
            rows[node, p] = float(distance) ** 2
            rank = np.float32(distance) + uniform(key + p, node)
            nearest[node] = min(nearest[node], rank) if p else rank
            if nearest[node] > farthest:
                farthest, pivot = nearest[node], node


@inline
def _centre(rows: Array) -> None:
    for i in range(rows.shape[0]):
        total = 0.0
        for j in range(rows.shape[1]):
            total += rows[i, j]
        for j in range(rows.shape[1]):
            rows[i, j] -= total / rows.shape[1]
