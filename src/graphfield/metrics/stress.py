"""Stress: how far drawn distances are from graph distances."""

import numpy as np

from graphfield.arrays import Array
from graphfield.metrics.subject import Subject
from graphfield.runtime.jit import kernel
from graphfield.runtime.points import Axes, axes_of, minus, row, squared
from graphfield.runtime.threads import even_bundles, run_bundles
from graphfield.structure.distances import measure_from, new_search

_PAIRS = 6_000_000
_FEWEST_SOURCES = 32


def stress(subject: Subject) -> float | None:
    """The mean of ((a * drawn - true) / true)² over pairs, at the best scale a."""
    graph, positions = subject.graph, subject.positions
    if not graph.n_edges:
        return None
    nodes = subject.shuffled_nodes
    sources = nodes[np.diff(graph.indptr)[nodes] > 0][: max(_FEWEST_SOURCES, _PAIRS // len(nodes))]
    lengths = None if graph.lengths is None else graph.lengths / graph.lengths.max()
    sums = np.empty((len(sources), 3))
    rows = graph.indptr, graph.indices, lengths
    cuts = even_bundles(len(sources), len(graph.indices) + graph.n_nodes)
    run_bundles(_sum_ratios, cuts, sources, *rows, positions, sums, axes_of(positions))
    pairs, ratios, squares = sums.sum(axis=0)
    return max(0.0, float(1 - ratios**2 / (pairs * squares))) if squares else 1.0


@kernel
def _sum_ratios(
    begin: int,
    end: int,
    sources: Array,
    indptr: Array,
    indices: Array,
    lengths: Array | None,
    positions: Array,
    sums: Array,
    axes: Axes,
) -> None:
    search = new_search(len(positions))
    for at in range(begin, end):
        count = measure_from(sources[at], indptr, indices, lengths, search)
        here, ratios, squares = row(positions, sources[at], axes), 0.0, 0.0
        for node in search.reached[1:count]:
            drawn = np.sqrt(squared(minus(row(positions, node, axes), here)))
            ratios += drawn / search.distances[node]
            squares += (drawn / search.distances[node]) ** 2
        sums[at, 0], sums[at, 1], sums[at, 2] = count - 1, ratios, squares
