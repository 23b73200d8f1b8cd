"""Merge clusters of nodes into single nodes."""

import functools
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from graphfield.arrays import Array, Float, Int, bounds_of
from graphfield.graph import MAX_NODES
from graphfield.runtime.hashing import mix, uniform
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.memory import give_back
from graphfield.runtime.prefetching import AHEAD, prefetch
from graphfield.runtime.threads import bundles_by_work, run_bundles
from graphfield.structure.batch import Batch, group_by, make_batch

_FEWEST_KEPT = 12  # arcs that a row may keep, however tight the budget
_SAMPLED_ROWS = 48
_FREE_ARCS = 30_000  # a level this small is not worth thinning


class Merging(NamedTuple):
    """Some rows, and how they make up a run of clusters."""

    batch: Batch
    clusters: Array  # of all nodes
    members: Array  # rows of the batch
    member_bounds: Array
    arcs_before: Array
    first_cluster: int = 0


@functools.singledispatch
def contract(batch: Batch, clusters: Array, bounds: Array, key: int) -> Batch:
    """The graph of the clusters, with the weights between them summed.

    Long rows may be thinned at random, so the result is symmetric only on average.
    """
    merging = merging_of(batch, clusters, int(bounds[-1]))
    most = longest_row(batch.n_arcs, int(bounds[-1]), partial(merged_sizes, merging))
    sizes, indices, weights = merged_rows(merging, most, key)
    return make_batch(bounds_of(sizes), indices, weights, bounds)


def merging_of(batch: Batch, clusters: Array, total: int) -> Merging:
    member_bounds, arcs_before = np.zeros((2, total + 1), np.int64)
    _count_before(batch.indptr, clusters, member_bounds, arcs_before)
    members = group_by(clusters, member_bounds[:-1].copy())[0]
    return Merging(batch, clusters, members, member_bounds, arcs_before)


@kernel
def _count_before(indptr: Array, clusters: Array, nodes: Array, arcs: Array) -> None:
    for node in range(len(clusters)):
        nodes[clusters[node] + 1] += 1
        arcs[clusters[node] + 1] += indptr[node + 1] - indptr[node]
    for cluster in range(1, len(nodes)):
        nodes[cluster] += nodes[cluster - 1]
        arcs[cluster] += arcs[cluster - 1]


def merged_rows(merging: Merging, most: int, key: int) -> tuple[Array, Array, Array]:
    """The sizes, neighbours and weights of the clusters' rows."""
    parts = run_bundles(_merge_rows, bundles_by_work(merging.arcs_before, 4), merging, most, key)
    columns = list(map(list, zip(*parts, strict=True)))
    parts.clear()
    joined = []
    while columns:
        joined.append(np.concatenate(columns.pop(0)))
        give_back(len(joined[-1]))
    return joined[0], joined[1], joined[2]


def merged_sizes(merging: Merging, rows: Array) -> list[int]:
    """Before any thinning."""
    return [_merge_rows(row, row + 1, merging, MAX_NODES, 0)[0][0] for row in rows.tolist()]


def longest_row(arcs: int, rows: int, sizes_of: Callable[[Array], Any]) -> int:
    """Merging a small world's nodes merges few of its edges, so long rows are thinned.

    That can cut a bridge, and is left out where a sample shows that the level shrinks anyway.
    """
    if arcs <= _FREE_ARCS:
        return rows
    affordable = max(_FEWEST_KEPT, max(arcs // 3, _FREE_ARCS) // rows)
    sample = np.arange(rows // (2 * _SAMPLED_ROWS), rows, 1 + rows // _SAMPLED_ROWS)
    return affordable if np.mean(sizes_of(sample)) > affordable else rows


@kernel
def _merge_rows(
    begin: int, end: int, merging: Merging, most: int, key: int
) -> tuple[Array, Array, Array]:
    batch, clusters, members, member_bounds, arcs_before, first_cluster = merging
    indices = np.empty(arcs_before[end] - arcs_before[begin], np.int32)
    weights, sizes = np.empty(len(indices), np.float32), np.empty(end - begin, np.int32)
    # Look up all the clusters first: with no branch between them, the cache misses overlap.
    filled = 0
    last_member = member_bounds[end] - 1
    for at in range(member_bounds[begin], last_member + 1):
        prefetch(batch.indptr, np.int64(members[min(at + AHEAD, last_member)]))
        coming = batch.indptr[members[min(at + AHEAD // 2, last_member)]]
        prefetch(batch.indices, coming)
        prefetch(batch.indices, coming + 16)
        prefetch(batch.weights, coming)
        member = members[at]
        for arc in range(np.uint64(batch.indptr[member]), np.uint64(batch.indptr[member + 1])):
            indices[np.uint64(filled)] = batch.indices[arc]
            weights[np.uint64(filled)] = batch.weights[arc] if len(batch.weights) else np.float32(1)
            filled += 1

    for arc in range(filled):
        prefetch(clusters, np.int64(indices[min(arc + 2 * AHEAD, filled - 1)]))
        indices[arc] = clusters[np.uint32(indices[arc])]

    longest = 0
    for cluster in range(begin, end):
        longest = max(longest, arcs_before[cluster + 1] - arcs_before[cluster])
    places, kept = np.empty(_table_size(longest), np.int32), 0
    for cluster in range(begin, end):
        first = arcs_before[cluster] - arcs_before[begin]
        last = arcs_before[cluster + 1] - arcs_before[begin]
        own = first_cluster + cluster
        size = _merge_repeats(indices, weights, first, last, kept, own, places)
        if size > most:
            size = thin(indices, weights, kept, kept + size, most, uniform(key + 1, own))
        sizes[cluster - begin] = size
        kept += size
    return sizes, _head(indices, kept), _head(weights, kept)


@inline
def _head(values: Array, size: int) -> Array:
    """A copy of the first items, so that the rest can be freed."""
    head = np.empty(size, values.dtype)
    for at in range(size):
        head[at] = values[at]
    return head


@inline
def _table_size(entries: int) -> int:
    size = 64
    while size < 4 * entries:
        size *= 2
    return size


@inline
def _merge_repeats(
    indices: Array, weights: Array, first: int, last: int, to: int, own: int, places: Array
) -> int:
    """Move a row's distinct arcs down to `to`, through a hash table of places. Returns how many."""
    slots, size = _table_size(last - first), 0
    for slot in range(slots):
        places[slot] = -1
    mask = np.uint64(slots - 1)
    for arc in range(np.uint64(first), np.uint64(last)):
        other, weight = indices[arc], weights[arc]
        if other != own:
            at = mix(0, other) & mask
            while places[at] >= 0 and indices[np.uint64(to + places[at])] != other:
                at = (at + np.uint64(1)) & mask
            if places[at] < 0:
                places[at] = size
                indices[np.uint64(to + size)], weights[np.uint64(to + size)] = other, weight
                size += 1
            else:
                weights[np.uint64(to + places[at])] += weight
    return size


@inline
def thin(indices: Array, weights: Array, first: int, last: int, most: int, phase: Float) -> Int:
    """Keep about `most` arcs, the heavy ones surely, reweighted so that the pull is unbiased."""
    share = np.float32(0)
    for arc in range(np.uint64(first), np.uint64(last)):
        share += weights[arc]
    share /= np.float32(most)
    credit, kept = phase * share, np.uint64(first)
    for arc in range(np.uint64(first), np.uint64(last)):
        credit += min(weights[arc], share)
        indices[kept], weights[kept] = indices[arc], max(weights[arc], share)
        keep = credit >= share
        credit -= share if keep else np.float32(0)
        kept += np.uint64(keep)
    return np.int64(kept) - first
