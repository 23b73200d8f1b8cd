"""The size of each component of a drawing: its radius, and the lengths of its edges."""

import numpy as np

from graphfield.arrays import Array, bounds_of, per_item, run_means, run_numbers
from graphfield.graph import Graph
from graphfield.runtime.hashing import spread_picks
from graphfield.structure.batch import Batch, arcs_at

_SAMPLED_ARCS = 1024  # of each component


def radii(positions: Array, bounds: Array) -> Array:
    """The root mean square distance from each component's centre."""
    offsets = positions - per_item(run_means(positions, bounds), bounds)
    return np.sqrt(run_means(np.einsum("nd,nd->n", offsets, offsets), bounds))


def log_lengths(batch: Batch, lengths: Array | None) -> Array:
    """The mean logarithm of each component's given edge lengths."""
    if lengths is None or not len(lengths):
        return np.zeros(len(batch.bounds) - 1)
    return run_means(np.log(lengths), batch.indptr[batch.bounds])


def corners(positions: Array, bounds: Array) -> Array:
    """The lower corner of each component's box, and then the upper."""
    ends = np.minimum, np.maximum
    return np.array([[end.reduceat(axis, bounds[:-1]) for axis in positions.T] for end in ends]).mT


def sampled_squares(
    batch: Batch, positions: Array, most: int = _SAMPLED_ARCS
) -> tuple[Array, Array, Array]:
    """The squared lengths and the weights of arcs spread over each component, and their bounds."""
    firsts = batch.indptr[batch.bounds]
    bounds = bounds_of(np.minimum(np.diff(firsts), most))
    components = run_numbers(bounds)
    turns = np.arange(bounds[-1]) - bounds[components]
    arcs = firsts[components] + spread_picks(turns, most, np.diff(firsts)[components])
    targets, weights = arcs_at(batch, arcs)
    sources = np.searchsorted(batch.indptr, arcs, "right") - 1
    offsets = positions.take(targets, axis=0) - positions.take(sources, axis=0)
    return np.einsum("nd,nd->n", offsets, offsets), weights, bounds


def edge_lengths(batch: Batch, positions: Array, quantile: float = 0.5) -> Array:
    """A quantile of each component's edge lengths, from a sample. 0 for a lone node."""
    if not batch.n_arcs:
        return np.zeros(len(batch.bounds) - 1)
    squares, _, bounds = sampled_squares(batch, positions)
    # Positive floats are in the order of their bits, so one sort orders every component.
    bits = np.sqrt(squares).astype(np.float32).view(np.uint32)
    keys = np.sort(run_numbers(bounds).astype(np.int64) << 32 | bits)
    chosen = keys.take(bounds[:-1] + (quantile * np.diff(bounds)).astype(int), mode="clip")
    return np.where(np.diff(bounds), chosen.astype(np.uint32).view(np.float32), 0).astype(float)


def sampled_edges(graph: Graph, positions: Array, most: int = _SAMPLED_ARCS) -> Array:
    """The lengths of some edges, spread over the whole graph."""
    none = np.empty(0)
    whole = Batch(graph.indptr, graph.indices, none, none, np.array([0, graph.n_nodes]))
    return np.sqrt(sampled_squares(whole, positions, most)[0])


def typical_edge(graph: Graph, positions: Array) -> float:
    return float(np.median(sampled_edges(graph, positions)) if graph.n_edges else 1) or 1.0
