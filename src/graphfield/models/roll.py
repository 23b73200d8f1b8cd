"""A model's nodes and edges. Adding to them costs only as much as what is added."""

from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array
from graphfield.graph import Graph, Ids, id_list
from graphfield.io.spelling import NO_MATCH, Directory
from graphfield.models.edges import EdgeList, edge_list, graph_of


class Nodes(NamedTuple):
    table: Array  # of features
    components: Array  # below 0 for one that the field knows nothing of
    positions: Array


class Roll:
    def __init__(self, graph: Graph, nodes: Nodes) -> None:
        self.count, self.directory = graph.n_nodes, Directory(graph.ids)
        self._graph, self._ids, self._edges = graph, list[Ids](), list[EdgeList]()
        self._first, self._later = nodes, Nodes(*(column[:0] for column in nodes))

    def find(self, ids: Ids) -> Array:
        """Each id's row, or NO_MATCH. Of 7 and "7", only one can be the model's 7."""
        rows, is_exact = self.directory.find(ids)
        guessed = np.flatnonzero(~is_exact & (rows != NO_MATCH))
        if len(guessed):
            firsts = guessed[np.unique(rows[guessed], return_index=True)[1]]
            rows[np.setdiff1d(guessed, firsts[~np.isin(rows[firsts], rows[is_exact])])] = NO_MATCH
        return rows

    def take(self, rows: Array) -> Nodes:
        return Nodes(*(self.column(name, rows) for name in Nodes._fields))

    def column(self, name: str, rows: Array) -> Array:
        """NO_MATCH gives zeros."""
        first, later = getattr(self._first, name), getattr(self._later, name)
        values = np.zeros((len(rows), *first.shape[1:]), first.dtype)
        is_first, is_later = (rows >= 0) & (rows < len(first)), rows >= len(first)
        values[is_first], values[is_later] = (
            first[rows[is_first]],
            later[rows[is_later] - len(first)],
        )
        return values

    def extend(self, ids: Ids, nodes: Nodes, edges: EdgeList) -> None:
        used = self.count - len(self._first.table)
        if used + len(ids) > len(self._later.table):
            spare = 2 * (used + len(ids))
            self._later = Nodes(*(np.resize(c, (spare, *c.shape[1:])) for c in self._later))
        for column, values in zip(self._later, nodes, strict=True):
            column[used : used + len(ids)] = values
        self.directory.extend(ids)
        self._ids.append(ids)
        self._edges.append(edges)
        self.count += len(ids)

    def all_nodes(self) -> Nodes:
        return (
            self._first
            if self.count == len(self._first.table)
            else self.take(np.arange(self.count))
        )

    def graph(self) -> Graph:
        if self._edges:
            edges = EdgeList.join([edge_list(self._graph), *self._edges]).without_repeats()
            self._graph = graph_of(_joined([self._graph.ids, *self._ids]), edges)
            self._ids, self._edges = [], []
        return self._graph


def _joined(chunks: list[Ids]) -> Ids:
    if all(isinstance(ids, np.ndarray) for ids in chunks):
        return np.concatenate(chunks)
    return [name for ids in chunks for name in id_list(ids)]
