"""The size of each component of a drawing: its radius, and the lengths of its edges."""

import numpy as np

from graphfield.arrays import Array, Int, per_item, run_means
from graphfield.graph import Graph
from graphfield.runtime.hashing import GOLDEN_STEP, spread_pick
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.points import Axes, axes_of, minus, row, squared
from graphfield.runtime.threads import even_bundles, run_bundles
from graphfield.structure.batch import Batch
from graphfield.structure.rows import sort_run

_SAMPLED_ARCS = 1024


def radii(positions: Array, bounds: Array) -> Array:
    """The root mean square distance from each component's centre."""
    offsets = positions - per_item(run_means(positions, bounds), bounds)
    return np.sqrt(run_means(np.einsum("nd,nd->n", offsets, offsets), bounds))


def sampled_edges(graph: Graph, positions: Array, count: int = _SAMPLED_ARCS) -> Array:
    """The lengths of so many edges, spread over the graph."""
    arcs = (np.arange(count) * GOLDEN_STEP % 2**32 / 2**32 * len(graph.indices)).astype(int)
    sources = np.searchsorted(graph.indptr, arcs, "right") - 1
    return np.asarray(np.linalg.norm(positions[graph.indices[arcs]] - positions[sources], axis=1))


def typical_edge(graph: Graph, positions: Array) -> float:
    return float(np.median(sampled_edges(graph, positions)) if graph.n_edges else 1) or 1.0


def log_lengths(batch: Batch, lengths: Array | None) -> Array:
    """The mean logarithm of each component's given edge lengths."""
    if lengths is None or not len(lengths):
        return np.zeros(len(batch.bounds) - 1)
    return run_means(np.log(lengths), batch.indptr[batch.bounds])


def corners(positions: Array, bounds: Array) -> Array:
    """The lower corner of each component's box, and then the upper."""
    return np.array([end.reduceat(positions, bounds[:-1]) for end in (np.minimum, np.maximum)])


def edge_lengths(batch: Batch, positions: Array, quantile: float = 0.5) -> Array:
    """A quantile of each component's edge lengths, from a sample. 0 for a lone node."""
    lengths = np.zeros(len(batch.bounds) - 1)
    if len(batch.indices):
        cuts = even_bundles(
            len(lengths), 30 * min(_SAMPLED_ARCS, len(batch.indices) / len(lengths))
        )
        run_bundles(_quantiles, cuts, batch, positions, quantile, lengths, axes_of(positions))
    return lengths


@inline
def sample_squared_length(
    batch: Batch, component: int, index: int, picks: int, positions: Array, axes: Axes
) -> tuple[int, float]:
    """One of `picks` arcs spread over a component, and its squared length."""
    low, high = batch.bounds[component], batch.bounds[component + 1]
    arc = batch.indptr[low] + spread_pick(index, picks, batch.indptr[high] - batch.indptr[low])
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if batch.indptr[middle] <= arc else (low, middle)
    return arc, squared(minus(row(positions, low, axes), row(positions, batch.indices[arc], axes)))


@inline
def arc_count(batch: Batch, component: int) -> Int:
    return batch.indptr[batch.bounds[component + 1]] - batch.indptr[batch.bounds[component]]


@kernel
def _quantiles(
    begin: int,
    end: int,
    batch: Batch,
    positions: Array,
    quantile: float,
    lengths: Array,
    axes: Axes,
) -> None:
    squares, nothing = np.empty(_SAMPLED_ARCS), np.empty(0, np.int64)
    for component in range(begin, end):
        picks = min(_SAMPLED_ARCS, arc_count(batch, component))
        for pick in range(picks):
            squares[pick] = sample_squared_length(batch, component, pick, picks, positions, axes)[1]
        sort_run(squares, nothing, np.int64(0), picks)
        lengths[component] = np.sqrt(squares[int(quantile * picks)])
