"""Split a graph into batches: components of similar size, which a solver draws in one go."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array, bounds_of, frozen, per_item, run_means
from graphfield.graph import Graph
from graphfield.runtime.jit import kernel
from graphfield.runtime.threads import bundles_by_work, run_bundles
from graphfield.structure.components import label_components

UNWEIGHTED = frozen(np.empty(0, np.float32))
_WEAKEST = 1e-12  # of a component's strongest edge; keeps float32 sums away from zero


class Batch(NamedTuple):
    """Compressed rows in which component c has the nodes `bounds[c]:bounds[c + 1]`."""

    indptr: Array
    indices: Array
    weights: Array  # float32, or empty if all are 1
    degrees: Array  # float32: the sum of each node's weights
    bounds: Array

    @property
    def n_nodes(self) -> int:
        return len(self.indptr) - 1


def make_batch(indptr: Array, indices: Array, weights: Array, bounds: Array) -> Batch:
    degrees = np.diff(indptr).astype(np.float32)
    if len(weights):
        linked = degrees > 0
        degrees[linked] = np.add.reduceat(weights, indptr[:-1][linked])
    return Batch(*map(frozen, (indptr, indices, weights, degrees, bounds)))


def split(graph: Graph) -> Iterator[tuple[Array | slice, Batch]]:
    """Each batch, largest components first, with the places of its nodes in the graph.

    An edge of weight 0 does not pull, so it does not join components either.
    """
    indptr, indices, strengths = _pulling_arcs(graph)
    labels, sizes = label_components(indptr, indices)
    if len(sizes) == 1:
        yield slice(None), _weighted_batch(indptr, indices, strengths, bounds_of(sizes))
        return
    # Lone nodes have a class to themselves; in the others, sizes differ at most fourfold.
    classes = np.ceil(np.log2(sizes) / 2).astype(np.int8)
    order = np.argsort(-classes, kind="stable")
    starts = np.empty(len(sizes), np.int64)
    starts[order] = bounds_of(sizes[order])[:-1]
    members, places = group_by(labels, starts)
    first = 0
    for size_class in np.unique(classes)[::-1]:
        bounds = bounds_of(sizes[classes == size_class])
        nodes = members[first : first + bounds[-1]]
        yield (
            nodes,
            _weighted_batch(*_take_rows(indptr, indices, strengths, nodes, places, first), bounds),
        )
        first += len(nodes)


def _pulling_arcs(graph: Graph) -> tuple[Array, Array, Array]:
    """Arcs and their strengths, weight / length, which are empty if the graph has neither."""
    strengths = graph.weights
    if graph.lengths is not None and graph.n_edges:
        strengths = graph.lengths.min() / graph.lengths * (1 if strengths is None else strengths)
    if strengths is None or strengths.all():
        return graph.indptr, graph.indices, frozen(np.empty(0) if strengths is None else strengths)
    pulls = strengths > 0
    indptr = bounds_of(pulls)[graph.indptr]
    return frozen(indptr), frozen(graph.indices[pulls]), frozen(strengths[pulls])


def _weighted_batch(indptr: Array, indices: Array, strengths: Array, bounds: Array) -> Batch:
    """Weights are the strengths over their mean in the component."""
    if not len(strengths) or strengths.min() == strengths.max():
        return make_batch(indptr, indices, UNWEIGHTED, bounds)
    arc_bounds = indptr[bounds]
    relative = per_item(np.maximum.reduceat(strengths, arc_bounds[:-1]), arc_bounds)
    np.divide(strengths, relative, out=relative)
    weights = np.maximum(relative, _WEAKEST, dtype=np.float32)
    del relative
    weights /= per_item(run_means(weights, arc_bounds).astype(np.float32), arc_bounds)
    return make_batch(indptr, indices, weights, bounds)


@kernel
def group_by(labels: Array, next_place: Array) -> tuple[Array, Array]:
    """The nodes in order of component, and each node's place in that order."""
    members, places = np.empty(len(labels), np.int32), np.empty(len(labels), np.int32)
    for node in range(len(labels)):
        places[node] = next_place[labels[node]]
        members[places[node]] = node
        next_place[labels[node]] += 1
    return members, places


def _take_rows(
    indptr: Array, indices: Array, values: Array, nodes: Array, places: Array, first: int
) -> tuple[Array, Array, Array]:
    new_indptr = bounds_of(indptr[nodes + 1] - indptr[nodes])
    arcs = new_indptr[-1]
    new = new_indptr, np.empty(arcs, np.int32), np.empty(arcs if len(values) else 0)
    old = indptr, indices, values
    run_bundles(_copy_rows, bundles_by_work(new_indptr), old, new, nodes, places, first)
    return new


@kernel
def _copy_rows(
    begin: int,
    end: int,
    old: tuple[Array, Array, Array],
    new: tuple[Array, Array, Array],
    nodes: Array,
    places: Array,
    first: int,
) -> None:
    (indptr, indices, values), (new_indptr, new_indices, new_values) = old, new
    for node in range(begin, end):
        shift = indptr[nodes[node]] - new_indptr[node]
        for arc in range(new_indptr[node], new_indptr[node + 1]):
            new_indices[arc] = places[indices[arc + shift]] - first
            if len(values):
                new_values[arc] = values[arc + shift]
