"""Edges as columns, which are easy to renumber, join and store."""

from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array, run_numbers
from graphfield.graph import EdgeTable, Graph, Ids
from graphfield.io.assembly import assemble
from graphfield.structure.arcs import Gauge


class EdgeList(NamedTuple):
    sources: Array
    targets: Array
    weights: Array | None = None
    lengths: Array | None = None

    @staticmethod
    def join(lists: "list[EdgeList]") -> "EdgeList":
        """All have the same columns."""
        columns = zip(*lists, strict=True)
        return EdgeList._make(None if c[0] is None else np.concatenate(c) for c in columns)

    def among(self, kept: Array) -> "EdgeList":
        return EdgeList._make(None if column is None else column[kept] for column in self)

    def without_repeats(self) -> "EdgeList":
        """An edge keeps the values that it first had."""
        lower, upper = (
            np.minimum(self.sources, self.targets),
            np.maximum(self.sources, self.targets),
        )
        return self.among(np.unique(lower.astype(np.int64) << 32 | upper, return_index=True)[1])

    def renumbered(self, numbers: Array) -> "EdgeList":
        return self._replace(sources=numbers[self.sources], targets=numbers[self.targets])

    def with_columns(self, weighted: bool, measured: bool, gauge: Gauge) -> "EdgeList":
        """Where a wanted column is missing, every edge is a typical one."""

        def column(given: Array | None, typical: float) -> Array:
            return np.full(len(self.sources), typical) if given is None else given

        return self._replace(
            weights=column(self.weights, gauge.weight) if weighted else None,
            lengths=column(self.lengths, gauge.length) if measured else None,
        )


def edge_list(graph: Graph) -> EdgeList:
    """Each edge once, from its lower node."""
    sources = run_numbers(graph.indptr)
    arcs = EdgeList(sources, graph.indices, graph.weights, graph.lengths)
    return arcs.among(sources < graph.indices)


def graph_of(ids: Ids, edges: EdgeList) -> Graph:
    values = {"weight": edges.weights, "length": edges.lengths}
    table = EdgeTable(ids, edges.sources, edges.targets, values)
    weight, length = (None if given is None else role for role, given in values.items())
    return assemble(table, weight, length, {"format": "model"}, keep=False)
