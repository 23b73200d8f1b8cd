"""Graph distances from one node: hops, or sums of edge lengths."""

from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array
from graphfield.runtime.jit import inline
from graphfield.structure.bfs import UNREACHED, flood


class Search(NamedTuple):
    """Room for one search at a time. Each costs only as much as the component that it covers."""

    distances: Array
    reached: Array  # the nodes, nearest first
    marks: Array
    heap: Array


@inline
def new_search(n: int) -> Search:
    marks = np.empty(n, np.int32)
    for node in range(n):
        marks[node] = UNREACHED
    return Search(np.empty(n), np.empty(n, np.int32), marks, np.empty(n, np.int32))


@inline
def measure_from(
    source: int, indptr: Array, indices: Array, lengths: Array | None, search: Search
) -> int:
    """Set the distances of `search.reached[:count]`, and return the count. No lengths: hops."""
    distances, reached, marks, _ = search
    if lengths is not None:
        count = _dijkstra(source, indptr, indices, lengths, search)
    else:
        reached[0], marks[source] = source, 0
        count = flood(indptr, indices, marks, reached, 1)
        for at in range(count):
            distances[np.uint32(reached[at])] = marks[np.uint32(reached[at])]
    for at in range(count):
        marks[np.uint32(reached[at])] = UNREACHED
    return count


@inline
def _dijkstra(source: int, indptr: Array, indices: Array, lengths: Array, search: Search) -> int:
    """A node's mark is its place in the heap."""
    distances, reached, marks, heap = search
    distances[source], heap[0], marks[source] = 0, source, 0
    count, waiting = 0, 1
    while waiting:
        node = reached[count] = heap[0]
        count, waiting = count + 1, waiting - 1
        _sink(heap[waiting], waiting, search)
        for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            other, distance = np.uint32(indices[arc]), distances[node] + lengths[arc]
            if marks[other] == UNREACHED:
                marks[other], distances[other] = waiting, distance
                waiting += 1
            elif distance >= distances[other]:
                continue
            distances[other] = distance
            _lift(other, search)
    return count


@inline
def _lift(node: np.uint32, search: Search) -> None:
    distances, _, marks, heap = search
    at = np.int64(marks[node])
    while at and distances[heap[(at - 1) >> 1]] > distances[node]:
        heap[at] = heap[(at - 1) >> 1]
        marks[heap[at]], at = at, (at - 1) >> 1
    heap[at], marks[node] = node, at


@inline
def _sink(node: int, size: int, search: Search) -> None:
    distances, _, marks, heap = search
    at = 0
    while 2 * at + 1 < size:
        left, right = 2 * at + 1, min(2 * at + 2, size - 1)
        child = left + (distances[heap[right]] < distances[heap[left]])
        if distances[heap[child]] >= distances[node]:
            break
        heap[at] = heap[child]
        marks[heap[at]], at = at, child
    heap[at], marks[node] = node, at
