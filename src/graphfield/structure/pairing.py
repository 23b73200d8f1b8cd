"""Group neighbours into clusters of two or a few, for one step of coarsening."""

import functools
from typing import Any

import numpy as np

from graphfield.arrays import Array
from graphfield.runtime.hashing import uniform
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.threads import bundles_by_work, run_bundles
from graphfield.structure.batch import Batch

_CANDIDATES = 8  # neighbours that a node looks at, where there are no weights to go by


def pair_up(batch: Batch, key: int) -> tuple[Array, Array]:
    """Each node's cluster, of a few neighbours, and where each component's clusters begin."""
    return _form_clusters(partners_in(batch, key), batch.bounds)


@functools.singledispatch
def partners_in(batch: Batch, key: int) -> Array:
    partners = np.empty(batch.n_nodes, np.int32)
    run_bundles(_pick_partners, bundles_by_work(batch.indptr, 2), batch, key, partners)
    return partners


@inline
def best_partner(
    node: Any, indptr: Array, indices: Array, weights: Array, degrees: Array, key: Any
) -> Any:
    """A strong tie to a light neighbour keeps clusters even and within communities."""
    first, last, is_weighted = indptr[node], indptr[node + 1], len(weights) > 0
    stride = np.int64(1) if is_weighted else 1 + max(last - first - 1, 0) // _CANDIDATES
    best = np.float32(-1)
    partner = np.int32(node)
    for arc in range(first, last, stride):
        other = indices[np.uint64(arc)]
        tie_break = np.float32(1) + np.float32(0.01) * uniform(key, np.int64(node) + other)
        weight = weights[np.uint64(arc)] if is_weighted else np.float32(1)
        score = weight * tie_break / (degrees[node] + degrees[np.uint32(other)])
        partner = other if score > best else partner
        best = max(score, best)
    return partner


@kernel
def _pick_partners(begin: int, end: int, batch: Batch, key: int, partners: Array) -> None:
    indptr, indices, weights, degrees, _ = batch
    for node in range(begin, end):
        partners[node] = best_partner(node, indptr, indices, weights, degrees, key)


@kernel
def _form_clusters(partners: Array, bounds: Array) -> tuple[Array, Array]:
    """A node joins the cluster that its partner hosts, so chains of partners stay short.

    The pair that founds a cluster host it. A later member hosts a new one, if anyone asks.
    """
    clusters, hosted = np.empty(len(partners), np.int32), np.empty(len(partners), np.int32)
    for node in range(len(partners)):
        clusters[node] = hosted[node] = -1
    new_bounds, total = np.empty(len(bounds), np.int64), 0
    for component in range(len(bounds) - 1):
        new_bounds[component] = total
        for node in range(bounds[component], bounds[component + 1]):
            partner = partners[node]
            if clusters[node] < 0:
                if hosted[partner] < 0:
                    hosted[partner] = hosted[node] = total
                    total += 1
                clusters[node] = hosted[partner]
                if clusters[partner] < 0:
                    clusters[partner] = hosted[partner]
    new_bounds[-1] = total
    return clusters, new_bounds
