"""Breadth-first search."""

import numpy as np

from graphfield.arrays import Array
from graphfield.runtime.jit import inline
from graphfield.runtime.prefetching import AHEAD, prefetch

UNREACHED = -1
_CACHED_BYTES = 4_000_000


@inline
def fetch_rows(
    indptr: Array, indices: Array, queue: Array, at: int, marks: Array, width: int
) -> None:
    """In three stages, ask for what the AHEAD nodes that wait after `at` will look up."""
    if len(indptr) * marks.strides[0] > _CACHED_BYTES:
        prefetch(indptr, np.int64(queue[at + AHEAD]))
        prefetch(indices, indptr[queue[at + AHEAD // 2]])
        node = queue[at + AHEAD // 4]
        for arc in range(indptr[node], min(indptr[node + 1], indptr[node] + 16)):
            prefetch(marks, width * np.int64(indices[arc]))


@inline
def flood(indptr: Array, indices: Array, hops: Array, queue: Array, sources: int) -> int:
    """Count hops outward from `queue[:sources]`, through the nodes whose hops are UNREACHED.

    Returns the number of nodes reached, which `queue` then lists, nearest first.
    """
    done, reached = 0, sources
    while done < reached:
        node = queue[done]
        done += 1
        if reached - done > AHEAD:
            fetch_rows(indptr, indices, queue, done, hops, 1)
        for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            other = np.uint32(indices[arc])
            if hops[other] == UNREACHED:
                hops[other] = hops[node] + 1
                queue[reached] = other
                reached += 1
    return reached


@inline
def outward_from(indptr: Array, indices: Array, is_source: Array) -> tuple[Array, Array]:
    """The other nodes that the sources lead to, nearest first, and every node's hops."""
    hops, queue, sources = np.empty(len(is_source), np.int32), np.empty(len(is_source), np.int32), 0
    for node in range(len(is_source)):
        hops[node] = 0 if is_source[node] else UNREACHED
        queue[sources] = node
        sources += is_source[node]
    return queue[sources : flood(indptr, indices, hops, queue, sources)], hops
