"""Farthest-first pivots, and the distances to them."""

from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array
from graphfield.runtime.hashing import mix, scaled_down, uniform
from graphfield.runtime.jit import kernel
from graphfield.runtime.threads import bundles_by_work, run_bundles
from graphfield.structure.batch import Batch
from graphfield.structure.distances import measure_from, new_search

_TIE_BREAK = 1e-4


class Pivots(NamedTuple):
    nodes: Array  # [component, p]; a component with too few nodes repeats some
    distances: Array  # [p, node]: float32, to that pivot of the node's own component


def farthest_first(batch: Batch, lengths: Array | None, count: int, key: int) -> Pivots:
    """The first pivot is far from a random node, and each later one from the earlier ones."""
    count = min(count, batch.largest)
    pivots = Pivots(
        np.empty((len(batch.bounds) - 1, count), np.int64),
        np.empty((count, batch.n_nodes), np.float32),
    )
    cuts = bundles_by_work(count * (batch.indptr[batch.bounds] + 8 * batch.bounds))
    nearest = np.empty(batch.n_nodes, np.float32)
    # A large component takes one search a call, so that Ctrl-C is noticed.
    step = count + 1 if len(batch.indices) < 100_000 else 1
    for first in range(-1, count, step):
        turns = first, min(first + step, count)
        run_bundles(_search, cuts, batch, lengths, turns, key, pivots, nearest)
    return pivots


@kernel
def _search(
    begin: int,
    end: int,
    batch: Batch,
    lengths: Array | None,
    turns: tuple[int, int],
    key: int,
    pivots: Pivots,
    nearest: Array,
) -> None:
    """Each turn measures from one pivot and chooses the next. Turn -1 starts at random."""
    search = new_search(len(nearest))
    for component in range(begin, end):
        first, last = batch.bounds[component], batch.bounds[component + 1]
        for p in range(turns[0], turns[1]):
            chance = first + scaled_down(mix(key, first), last - first)
            source = pivots.nodes[component, p] if p >= 0 else chance
            count = measure_from(source, batch.indptr, batch.indices, lengths, search)
            row, farthest = pivots.distances[max(p, 0)], np.float32(-1)
            if count < last - first:  # thinned rows can leave a coarse node out of reach
                for node in range(first, last):
                    row[node] = search.distances[search.reached[count - 1]] + 1
                for node in search.reached[:count]:
                    row[node] = search.distances[node]
            for node in range(np.uint64(first), np.uint64(last)):
                row[node] = search.distances[node] if count == last - first else row[node]
                rank = row[node] * np.float32(1 + _TIE_BREAK * uniform(key, node))
                nearest[node] = min(nearest[node], rank) if p > 0 else rank
                if nearest[node] > farthest:
                    farthest, source = nearest[node], np.int64(node)
            if p + 1 < len(pivots.distances):
                pivots.nodes[component, p + 1] = source
