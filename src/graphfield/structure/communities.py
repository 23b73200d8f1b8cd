"""Communities by modularity (the Louvain method, Blondel et al., 2008), in a few quick sweeps."""

from itertools import pairwise

import numpy as np

from graphfield.arrays import Array
from graphfield.graph import Graph
from graphfield.runtime.jit import kernel
from graphfield.runtime.threads import bundles_by_work
from graphfield.structure.batch import UNWEIGHTED, Batch, make_batch
from graphfield.structure.contraction import contract

_SWEEPS = 2
_SMALL_LEVEL_SWEEPS, _SMALL_LEVEL_ARCS = 8, 500_000


def find_communities(graph: Graph) -> Array:
    """Each node's community, numbered from the largest down."""
    labels = np.arange(graph.n_nodes, dtype=np.int32)
    weights = UNWEIGHTED
    if graph.weights is not None and graph.weights.any():
        weights = (graph.weights / graph.weights.max()).astype(np.float32)
    level = make_batch(graph.indptr, graph.indices, weights, np.array([0, graph.n_nodes]))
    volumes = level.degrees.astype(float)
    while len(level.indices):
        merged = _move_nodes(level, volumes)
        count = int(merged.max()) + 1
        labels = merged[labels]
        if level.n_nodes - count <= 0.01 * np.count_nonzero(level.degrees):
            break
        volumes = np.bincount(merged, volumes)
        level = contract(level, merged, np.array([0, count]), 0)
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable")).astype(np.int32)[labels]


def _move_nodes(level: Batch, volumes: Array) -> Array:
    """Communities numbered without gaps, after each node has had a few turns to change its own."""
    homes, totals = np.arange(level.n_nodes, dtype=np.int32), volumes.copy()
    ties = np.zeros(level.n_nodes, np.float32)
    met = np.empty(np.diff(level.indptr).max() + 1, np.int32)
    whole = float(volumes.sum())
    for _ in range(_SWEEPS if len(level.indices) > _SMALL_LEVEL_ARCS else _SMALL_LEVEL_SWEEPS):
        for begin, end in pairwise(bundles_by_work(level.indptr)):
            _sweep(begin, end, level, volumes, whole, homes, totals, ties, met)
    used = np.zeros(level.n_nodes, bool)
    used[homes] = True
    return np.asarray(np.cumsum(used, dtype=np.int32)[homes] - 1)


@kernel
def _sweep(
    begin: int,
    end: int,
    level: Batch,
    volumes: Array,
    whole: float,
    homes: Array,
    totals: Array,
    ties: Array,
    met: Array,
) -> None:
    indptr, indices, weights, _, _ = level
    for node in range(begin, end):
        first, size = indptr[node], indptr[node + 1] - indptr[node]
        for at in range(size):
            met[at] = homes[np.uint32(indices[first + at])]
        for at in range(size):
            ties[np.uint32(met[at])] += weights[first + at] if len(weights) else np.float32(1)
        home, share = homes[node], volumes[node] / whole
        totals[home] -= volumes[node]
        best = ties[home] - share * totals[home]
        for at in range(size):
            other = np.uint32(met[at])
            gain = ties[other] - share * totals[other]
            home, best = (met[at], gain) if gain > best and ties[other] > 0 else (home, best)
            ties[other] = 0
        homes[node] = home
        totals[home] += volumes[node]
