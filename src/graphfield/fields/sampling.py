"""Minibatches of nodes, pairs and edges. Their size does not grow with the graph."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array, bounds_of, run_numbers
from graphfield.structure.arcs import Arcs
from graphfield.structure.distance_table import NO_ROW, distance_table

_TABLE_PIVOTS, _TABLE_ROWS = 512, 131_072
_SEARCH_BUDGET = 400_000_000  # nodes and arcs visited for the pivots' distances, over a whole fit
_MOST_TABLES = 16
_DIJKSTRA_COST = 4


class Edges(NamedTuple):
    sources: Array
    targets: Array
    lengths: Array


class Pairs(NamedTuple):
    """Each of `nodes` with each of `pivots`."""

    nodes: Array
    pivots: Array
    distances: Array  # 0 for a node with itself, and across components


class Pool:
    """Nodes grouped by component, so that companions for any of them can be drawn."""

    def __init__(self, nodes: Array, components: Array) -> None:
        self.components = components
        self.nodes = nodes[np.argsort(components[nodes], kind="stable")]
        self.bounds = bounds_of(np.bincount(components[nodes], minlength=components.max() + 1))

    def companions(self, of: Array, each: int, random: np.random.Generator) -> Array:
        """The places in the pool of `each` nodes from the component of each node given."""
        components = np.tile(self.components[of], each)
        return np.asarray(random.integers(self.bounds[components], self.bounds[components + 1]))


class Sampler:
    def __init__(
        self, arcs: Arcs, components: Array, nodes: Array, random: np.random.Generator
    ) -> None:
        """`nodes` are those in the energy. Each has another of them in its component."""
        self.arcs, self.components, self.random = arcs, components, random
        self.pool = Pool(nodes, components)
        self.is_involved = (np.diff(self.pool.bounds) > 0)[components]
        self._table: tuple[int, Pool, Array, Array] | None = None

    def some_nodes(self, count: int) -> Array:
        """Distinct ones; all, if there are no more."""
        nodes = self.pool.nodes
        return nodes if len(nodes) <= count else self.random.choice(nodes, count, replace=False)

    def with_companions(self, count: int, each: int) -> tuple[Array, Array]:
        """Nodes, and `each` times as many from the same components."""
        nodes = self.some_nodes(count)
        if len(nodes) * each >= len(self.pool.nodes):
            return nodes, self.pool.nodes
        return nodes, self.pool.nodes[self.pool.companions(nodes, each, self.random)]

    def pairs(self, pivots: int, each: int, done: float) -> Pairs:
        """Pivots are replaced as often during a fit as the searches can be afforded."""
        turn = int(done * self._table_count)
        if self._table is None or self._table[0] != turn:
            self._table = turn, *self._tabulate()
        _, rows, known, table = self._table
        # A run of pivots in order of component, so that most pairs are within one.
        ranks = np.argsort(self.components[known] + self.random.random(len(known)))
        columns = np.roll(ranks, self.random.integers(len(known)))[:pivots]
        if len(rows.nodes) <= pivots * each:
            places = np.arange(len(rows.nodes))
        else:
            places = rows.companions(known[columns], each, self.random)
        return Pairs(rows.nodes[places], known[columns], table[places].take(columns, axis=1))

    @property
    def has_many_pivots(self) -> bool:
        """Whether most nodes are a pivot at some time in a fit."""
        return self._table_count * _TABLE_PIVOTS >= len(self.pool.nodes)

    @cached_property
    def _table_count(self) -> int:
        if len(self.pool.nodes) <= _TABLE_PIVOTS:
            return 1
        return int(np.clip(self._affordable_pivots // _TABLE_PIVOTS, 1, _MOST_TABLES))

    @cached_property
    def _affordable_pivots(self) -> int:
        indptr, indices, lengths = self.arcs
        cost = (len(indptr) + len(indices) // 4) * (1 if lengths is None else _DIJKSTRA_COST)
        return max(_TABLE_PIVOTS // 2, _SEARCH_BUDGET // cost // 64 * 64)

    def _tabulate(self) -> tuple[Pool, Array, Array]:
        pivots, rows = self.some_nodes(min(_TABLE_PIVOTS, self._affordable_pivots)), self.pool
        if len(rows.nodes) > _TABLE_ROWS:
            places = rows.companions(pivots, _TABLE_ROWS // len(pivots), self.random)
            rows = Pool(np.union1d(rows.nodes[places], pivots), self.components)
        row_of = np.full(len(self.components), NO_ROW, np.int32)
        row_of[rows.nodes] = np.arange(len(rows.nodes))
        return rows, pivots, distance_table(*self.arcs, pivots[:, None], row_of)

    @cached_property
    def edges(self) -> Edges:
        """Each edge once. In a fit on a sample, nodes are merged into the nearest sampled one."""
        sources = run_numbers(self.arcs.indptr)
        targets, lengths = self.arcs.indices, self.arcs.lengths()
        if len(self.pool.nodes) < np.count_nonzero(self.is_involved):
            sources, targets, lengths = _between_cells(self.arcs, sources, lengths, self.pool.nodes)
        once = (sources < targets) & self.is_involved[sources]
        return Edges(sources[once], targets[once], lengths[once].astype(np.float32))

    def some_edges(self, count: int) -> Edges:
        if len(self.edges.sources) <= count:
            return self.edges
        chosen = self.random.integers(len(self.edges.sources), size=count)
        return Edges(*(column[chosen] for column in self.edges))


def _between_cells(arcs: Arcs, sources: Array, lengths: Array, seeds: Array) -> Edges:
    """The shortest link between each two seeds whose cells, of nearest nodes, touch."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    n, targets = len(arcs.indptr) - 1, arcs.indices
    matrix = csr_array((lengths, (sources, targets)), shape=(n, n))
    depths, _, cells = dijkstra(matrix, indices=seeds, min_only=True, return_predecessors=True)
    links = np.flatnonzero(cells[sources] != cells[targets])
    spans = depths[sources[links]] + lengths[links] + depths[targets[links]]
    order = np.argsort(spans, kind="stable")
    ends = cells[sources[links[order]]], cells[targets[links[order]]]
    shortest = np.unique(ends[0].astype(np.int64) * n + ends[1], return_index=True)[1]
    return Edges(ends[0][shortest], ends[1][shortest], spans[order][shortest])
