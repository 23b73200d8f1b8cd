"""Distances from many sources at once. Hops are counted for 64 sources in one search."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from graphfield.arrays import Array, frozen
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.prefetching import AHEAD
from graphfield.runtime.threads import even_bundles, run_bundles
from graphfield.structure.bfs import fetch_rows
from graphfield.structure.distances import measure_from, new_search

_WORD = 64
NO_ROW = -1


def distance_table(
    indptr: Array, indices: Array, lengths: Array | None, sources: Array, rows: Array
) -> Array:
    """float32 distances, with a column for each row of `sources`, and 0 where there is no path.

    One column's sources lie in different components. `rows` has each node's row, or NO_ROW.
    """
    table = np.zeros((int(rows.max(initial=NO_ROW)) + 1, len(sources)), np.float32)
    task = np.ascontiguousarray(sources, np.int64), np.asarray(rows, np.int32), table
    graph, work = (frozen(indptr), frozen(indices)), len(indices) + len(rows)
    if lengths is None:
        run_bundles(_count_hops, even_bundles(-(-len(sources) // _WORD), 16 * work), *graph, *task)
    else:
        run_bundles(_add_lengths, even_bundles(len(sources), work), *graph, lengths, *task)
    return table


@kernel
def _add_lengths(
    begin: int,
    end: int,
    indptr: Array,
    indices: Array,
    lengths: Array,
    sources: Array,
    rows: Array,
    table: Array,
) -> None:
    search = new_search(len(rows))
    for column in range(begin, end):
        for source in sources[column]:
            for node in search.reached[: measure_from(source, indptr, indices, lengths, search)]:
                if rows[node] != NO_ROW:
                    table[rows[node], column] = search.distances[node]


@kernel
def _count_hops(
    begin: int, end: int, indptr: Array, indices: Array, sources: Array, rows: Array, table: Array
) -> None:
    """A node has a bit for each source: in column 0 if it has been reached, in 1 if just now."""
    marks, waves = np.empty((len(rows), 2), np.uint64), np.empty(len(rows), np.uint64)
    front, ahead = np.empty(len(rows) + 1, np.uint32), np.empty(len(rows) + 1, np.uint32)
    for first in range(begin * _WORD, end * _WORD, _WORD):
        marks[:] = 0
        size = hops = 0
        for bit in range(min(_WORD, len(sources) - first)):
            for source in sources[first + bit]:
                size = _reach(np.uint32(source), np.uint64(1) << np.uint64(bit), marks, front, size)
        while size:
            for at in range(size):
                node = front[at]
                waves[at], marks[node, 1] = marks[node, 1], 0
                if rows[node] != NO_ROW:
                    _record(waves[at], hops, table, rows[node], first)
            coming = 0
            for at in range(size):
                if size - at > AHEAD:
                    fetch_rows(indptr, indices, front, at, marks, 2)
                for arc in range(np.uint64(indptr[front[at]]), np.uint64(indptr[front[at] + 1])):
                    coming = _reach(np.uint32(indices[arc]), waves[at], marks, ahead, coming)
            front, ahead, size, hops = ahead, front, coming, hops + 1


@inline
def _reach(node: np.uint32, wave: np.uint64, marks: Array, front: Array, size: int) -> int:
    news, earlier = wave & ~marks[node, 0], marks[node, 1]
    marks[node, 0] |= news
    marks[node, 1] = earlier | news
    front[np.uint64(size)] = node
    return size + ((news != 0) & (earlier == 0))  # type: ignore[no-any-return]


@inline
def _record(wave: np.uint64, hops: int, table: Array, row: int, first: int) -> None:
    while wave:
        table[np.uint64(row), np.uint64(first) + trailing_zeros(wave)] = hops
        wave &= wave - np.uint64(1)
