"""What a method reads from a graph's edges: strengths to pull with, or lengths to match.

An edge of weight 0 does not pull, so it does not join components either.
"""

from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array, bounds_of, frozen
from graphfield.graph import Graph

_SHORTEST, _LONGEST = 1e-6, 1e6  # of the typical length; keeps squares within float32


class Arcs(NamedTuple):
    indptr: Array
    indices: Array
    values: Array | None  # None if all are alike

    def lengths(self) -> Array:
        return frozen(np.ones(len(self.indices))) if self.values is None else self.values


class Gauge(NamedTuple):
    """What an edge of typical length has as its weight and as its length."""

    weight: float = 1.0
    length: float = 1.0


def strengths_of(graph: Graph, shortest: float | None = None) -> Arcs:
    """A strength is weight / length, times the shortest length."""
    strengths = graph.weights
    if graph.lengths is not None and len(graph.lengths):
        strengths = (
            (shortest or graph.lengths.min())
            / graph.lengths
            * (1 if strengths is None else strengths)
        )
    return _pulling(graph, strengths, strengths)


def gauge_of(graph: Graph) -> Gauge:
    def middle(values: Array | None) -> float:
        positive = np.empty(0) if values is None else values[values > 0]
        return float(np.quantile(positive, 0.5, method="lower")) if len(positive) else 1.0

    return Gauge(middle(graph.weights), middle(graph.lengths))


def lengths_of(graph: Graph, gauge: Gauge) -> Arcs:
    """Lengths over the typical one.

    With weights alone, an edge is as long as a spring of that strength would come to rest at in
    the Fruchterman-Reingold model: eight times the weight, half the length.
    """
    with np.errstate(divide="ignore", over="ignore"):
        if graph.lengths is not None:
            lengths = np.clip(graph.lengths / gauge.length, _SHORTEST, _LONGEST)
        elif graph.weights is not None:
            lengths = np.clip(np.cbrt(gauge.weight / graph.weights), _SHORTEST, _LONGEST)
        else:
            return Arcs(graph.indptr, graph.indices, None)
    arcs = _pulling(graph, graph.weights, lengths.astype(np.float32).astype(float))
    return arcs._replace(values=None) if np.all(arcs.values == 1) else arcs


def _pulling(graph: Graph, strengths: Array | None, values: Array | None) -> Arcs:
    if values is None or strengths is None or strengths.all():
        return Arcs(graph.indptr, graph.indices, None if values is None else frozen(values))
    everyone = np.ones(graph.n_nodes, bool)
    return restricted(Arcs(graph.indptr, graph.indices, values), everyone, strengths > 0)


def restricted(arcs: Arcs, nodes: Array, kept: Array) -> Arcs:
    """The nodes of a mask, numbered anew, and the `kept` arcs, none of which may leave them."""
    indptr = bounds_of(kept)[arcs.indptr[np.append(nodes, True)]]
    indices = (np.cumsum(nodes, dtype=np.int32) - 1)[arcs.indices[kept]]
    values = None if arcs.values is None else frozen(arcs.values[kept])
    return Arcs(frozen(indptr), frozen(indices), values)
