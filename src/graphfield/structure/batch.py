"""Split a graph into batches: components of similar size, which a solver draws in one go."""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from graphfield.arrays import Array, bounds_of, frozen, per_item, run_means
from graphfield.runtime.jit import kernel
from graphfield.runtime.threads import bundles_by_work, run_bundles
from graphfield.structure.arcs import Arcs
from graphfield.structure.components import label_components

UNWEIGHTED = frozen(np.empty(0, np.float32))
_WEAKEST = 1e-12  # of a component's strongest edge; keeps float32 sums away from zero


class Batch(NamedTuple):
    """Compressed rows in which component c has the nodes `bounds[c]:bounds[c + 1]`.

    A card or a cluster has a subclass, which keeps the arcs there. It registers its own versions of
    the `singledispatch` functions, which are all that snap-tfdp asks of the arcs.
    """

    indptr: Array
    indices: Array
    weights: Array  # float32, or empty if all are 1
    degrees: Array  # float32: the sum of each node's weights
    bounds: Array

    @property
    def n_nodes(self) -> int:
        return len(self.indptr) - 1

    @property
    def n_arcs(self) -> int:
        return int(self.indptr[-1])

    @property
    def largest(self) -> int:
        """The number of nodes in the largest component."""
        return int(np.diff(self.bounds).max())


def outline(indptr: Array, degrees: Array, bounds: Array) -> tuple[Any, ...]:
    """The fields of a subclass whose arcs are elsewhere."""
    return frozen(indptr), None, None, frozen(degrees), frozen(bounds)


@functools.singledispatch
def arcs_at(batch: Batch, arcs: Array) -> tuple[Array, Array]:
    """Their targets and their weights."""
    weights = batch.weights[arcs] if len(batch.weights) else np.ones(len(arcs), np.float32)
    return batch.indices[arcs], weights


@functools.singledispatch
def gathered(batch: Batch) -> Batch:
    """With its arcs in this process's memory."""
    return batch


def make_batch(indptr: Array, indices: Array, weights: Array, bounds: Array) -> Batch:
    degrees = np.diff(indptr).astype(np.float32)
    if len(weights):
        linked = degrees > 0
        degrees[linked] = np.add.reduceat(weights, indptr[:-1][linked])
    return Batch(*map(frozen, (indptr, indices, weights, degrees, bounds)))


class Part(NamedTuple):
    nodes: Array | slice  # their places in the graph
    batch: Batch  # unweighted
    values: Array | None  # of its arcs


def split(arcs: Arcs) -> Iterator[Part]:
    """The batches, largest components first."""
    labels, sizes = label_components(arcs.indptr, arcs.indices)
    if len(sizes) == 1:
        del labels
        yield _part(slice(None), arcs, bounds_of(sizes))
        return
    for nodes, places, bounds in size_classes(labels, sizes):
        yield _part(nodes, take_rows(arcs, nodes, places), bounds)


def size_classes(labels: Array, sizes: Array) -> Iterator[tuple[Array, Array, Array]]:
    """Each batch's nodes, the place of every node in its own batch, and the batch's bounds."""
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
        places[nodes] -= first
        yield nodes, places, bounds
        first += len(nodes)


def _part(nodes: Array | slice, arcs: Arcs, bounds: Array) -> Part:
    return Part(nodes, make_batch(arcs.indptr, arcs.indices, UNWEIGHTED, bounds), arcs.values)


def weighted(part: Part) -> Batch:
    """Weights are the strengths over their mean in the component."""
    (indptr, indices, _, _, bounds), strengths = part.batch, part.values
    if strengths is None or not len(strengths) or strengths.min() == strengths.max():
        return part.batch
    arc_bounds = indptr[bounds]
    weights = relative_strengths(
        strengths, np.maximum.reduceat(strengths, arc_bounds[:-1]), arc_bounds
    )
    weights /= per_item(run_means(weights, arc_bounds).astype(np.float32), arc_bounds)
    return make_batch(indptr, indices, weights, bounds)


def relative_strengths(strengths: Array, strongest: Array, arc_bounds: Array) -> Array:
    relative = per_item(strongest, arc_bounds)
    np.divide(strengths, relative, out=relative)
    return np.maximum(relative, _WEAKEST, dtype=np.float32)


@kernel
def group_by(labels: Array, next_place: Array) -> tuple[Array, Array]:
    """The nodes in order of component, and each node's place in that order."""
    members, places = np.empty(len(labels), np.int32), np.empty(len(labels), np.int32)
    for node in range(len(labels)):
        places[node] = next_place[labels[node]]
        members[places[node]] = node
        next_place[labels[node]] += 1
    return members, places


def take_rows(arcs: Arcs, nodes: Array, places: Array) -> Arcs:
    """Their neighbours get the numbers in `places`."""
    indptr = bounds_of(arcs.indptr[nodes + 1] - arcs.indptr[nodes])
    indices = np.empty(indptr[-1], np.int32)
    values = np.empty(0) if arcs.values is None else np.empty(indptr[-1], arcs.values.dtype)
    old = arcs.indptr, arcs.indices, frozen(values) if arcs.values is None else arcs.values
    new = indptr, indices, values
    run_bundles(_copy_rows, bundles_by_work(indptr), old, new, nodes, places)
    return Arcs(indptr, indices, None if arcs.values is None else frozen(values))


@kernel
def _copy_rows(
    begin: int,
    end: int,
    old: tuple[Array, Array, Array],
    new: tuple[Array, Array, Array],
    nodes: Array,
    places: Array,
) -> None:
    (indptr, indices, values), (new_indptr, new_indices, new_values) = old, new
    for node in range(begin, end):
        shift = indptr[nodes[node]] - new_indptr[node]
        for arc in range(new_indptr[node], new_indptr[node + 1]):
            new_indices[arc] = places[indices[arc + shift]]
            if len(values):
                new_values[arc] = values[arc + shift]
