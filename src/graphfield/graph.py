"""The graph that every layer shares: ids, and undirected edges as compressed rows."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from graphfield.arrays import Array, Int, frozen, run_numbers

MAX_NODES = 2**31 - 1

# Integer ids stay in an array: a list of millions of ints would outweigh the edges.
Ids = Array | list[Any]


class Original(NamedTuple):
    """A file as it was read, so that one of the same kind can be written with nothing lost."""

    kind: str
    data: bytes
    #: Each node that it names, in the order of the file.
    nodes: Array | None = None


@dataclass(frozen=True)
class EdgeTable:
    """A graph as it was given, with loops, repeats, directions and attributes."""

    ids: Ids
    sources: Array
    targets: Array
    attributes: Mapping[Any, Any] = field(default_factory=dict)
    directed: bool | Array = True  # for all edges, or for each
    node_attributes: Mapping[Any, Any] = field(default_factory=dict)
    positions: Array | None = None  # x, y and z, or NaN, where a format has a place for them
    original: Original | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """An immutable undirected graph without self loops or repeated edges.

    Node i's neighbours are `indices[indptr[i]:indptr[i + 1]]`, ascending, so each edge is stored as
    two arcs. `weights` and `lengths` have a value for each arc, or are None.
    """

    ids: Ids
    indptr: Array
    indices: Array
    weights: Array | None = None
    lengths: Array | None = None
    #: Kept so that the graph can be written whole, or another weight or length be chosen.
    table: EdgeTable | None = None
    #: The attributes that `weights` and `lengths` came from.
    chosen: tuple[Hashable, Hashable] = (None, None)
    #: How the input was read, for `graphfield info` and the summary.
    report: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            if isinstance(value, np.ndarray):
                object.__setattr__(self, name, frozen(value))

    @cached_property
    def nodes(self) -> list[Any]:
        """The node ids, in order."""
        return id_list(self.ids)

    @property
    def n_nodes(self) -> int:
        return len(self.indptr) - 1

    @property
    def n_edges(self) -> int:
        """The number of distinct undirected pairs, without self loops."""
        return int(self.indptr[-1]) // 2

    @property
    def node_attributes(self) -> Mapping[Any, Any]:
        return self.table.node_attributes if self.table else {}

    def edge_ends(self, begin: int = 0, end: int | None = None) -> tuple[Array, Array]:
        """The two nodes of each edge whose lower node is in range(begin, end)."""
        indptr = self.indptr[begin : None if end is None else end + 1]
        lower = run_numbers(indptr) + np.int32(begin)
        upper = self.indices[indptr[0] : indptr[-1]]
        forward = lower < upper
        return lower[forward], upper[forward]

    def __repr__(self) -> str:
        return f"<Graph of {self.n_nodes:,} nodes and {self.n_edges:,} edges>"


def id_list(ids: Ids) -> list[Any]:
    return list(ids) if isinstance(ids, list) else ids.tolist()


def ids_at(ids: Ids, nodes: Array) -> Ids:
    return [ids[node] for node in nodes.tolist()] if isinstance(ids, list) else ids[nodes]


def id_at(ids: Ids, node: Int) -> Any:
    return id_list(ids[node : node + 1])[0]
