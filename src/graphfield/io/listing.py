"""A drawing as the writers of whole graphs see it: nodes and edges, one by one."""

import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any, BinaryIO

import numpy as np

from graphfield.arrays import Array, run_numbers
from graphfield.checks import check_range
from graphfield.graph import EdgeTable, Graph
from graphfield.io.attributes import Attributes, Row, row_batches, rows_of
from graphfield.io.spelling import find_nodes, spellings

AXES = "xyz"
_AT_ONCE = 10_000


@dataclass(frozen=True)
class GraphOptions:
    scale: float = 1.0

    def __post_init__(self) -> None:
        check_range("scale", self.scale, 1e-9, 1e9)


class Listing:
    def __init__(self, graph: Graph, positions: Array, options: GraphOptions) -> None:
        self.graph, self.positions = graph, positions * options.scale
        self.table = graph.table or _table_of(graph)
        self.axes = AXES[: positions.shape[1]]
        self.names = spellings(graph.ids)
        directed = self.table.directed
        #: Whether any edge is, and whether only some are.
        self.is_directed = bool(np.any(directed))
        self.is_mixed = self.is_directed and not np.all(directed)

    def original(self, kind: str) -> bytes | None:
        """The file that the graph came from, if it was of this kind."""
        original = self.table.original
        return original.data if original and original.kind == kind else None

    @cached_property
    def declared(self) -> list[list[float]]:
        """The positions, in the order in which that file names the nodes."""
        return self.positions[self.table.original.nodes].tolist()  # type: ignore[no-any-return, union-attr]

    def has_repeats(self) -> bool:
        ends = np.array([self.table.sources, self.table.targets], np.int64)
        if self.is_mixed or not self.is_directed:
            ends.sort(axis=0)
        pairs = np.sort(ends[0] << 32 | ends[1])
        return bool((pairs[1:] == pairs[:-1]).any())

    def points_of(self, names: list[str]) -> list[list[float]]:
        return self.positions[find_nodes(self.graph.ids, names)].tolist()  # type: ignore[no-any-return]

    def nodes(self) -> Iterator[tuple[str, list[float], Row]]:
        rows = rows_of(self.table.node_attributes, len(self.names))
        return zip(self.names, items_of(self.positions), rows, strict=True)

    def edges(self) -> Iterator[tuple[int, int, bool, Row]]:
        """The two nodes' places, whether the edge is directed, and its attributes."""
        table, count = self.table, len(self.table.sources)
        columns = table.sources, table.targets, np.broadcast_to(table.directed, count)
        return zip(*map(items_of, columns), rows_of(table.attributes, count), strict=True)

    @cached_property
    def node_types(self) -> dict[str, type]:
        return _types(self.table.node_attributes, len(self.names))

    @cached_property
    def edge_types(self) -> dict[str, type]:
        return _types(self.table.attributes, len(self.table.sources))

    def place(self, row: Row, point: list[float]) -> Row:
        """Put a position among a node's attributes, in place of any that it had."""
        if "x" in row and "y" in row:
            row.pop("z", None)
        row.update(zip(self.axes, point, strict=True))
        if isinstance(row.get("pos"), list):  # as networkx has it
            row["pos"] = point
        return row


def _table_of(graph: Graph) -> EdgeTable:
    forward = run_numbers(graph.indptr) < graph.indices
    given = {"weight": graph.weights, "length": graph.lengths}
    values = {name: arcs[forward] for name, arcs in given.items() if arcs is not None}
    return EdgeTable(graph.ids, *graph.edge_ends(), values, directed=False)


def items_of(values: Array) -> Iterator[Any]:
    firsts = range(0, len(values), _AT_ONCE)
    return chain.from_iterable(values[first : first + _AT_ONCE].tolist() for first in firsts)


def _types(attributes: Attributes, count: int) -> dict[str, type]:
    """bool, int, float or str: the narrowest that holds each attribute's values."""
    types: dict[str, type] = {}
    for rows in row_batches(attributes, count if attributes else 0):
        values = list(chain.from_iterable(map(dict.values, rows)))
        names = list(chain.from_iterable(rows))
        kinds = list(dict.fromkeys(zip(names, map(type, values), strict=True)))
        if any(kind is int for _, kind in kinds):
            pairs = zip(names, values, strict=True)
            kinds += [(name, str) for name, v in pairs if type(v) is int and v.bit_length() > 63]
        for name, kind in kinds:
            kind = kind if kind in (bool, int, float) else str
            if types.setdefault(name, kind) is not kind:
                types[name] = float if {kind, types[name]} == {int, float} else str
    return types


def as_text(value: Any) -> str:
    """Numbers read back bit for bit. Lists and dicts become JSON."""
    if type(value) in (str, int):
        return str(value)
    is_finite = type(value) is float and value - value == 0
    return repr(value) if is_finite else json.dumps(value, ensure_ascii=False)


def making_way(row: Row, reserved: Collection[str]) -> Row:
    """An attribute whose name the format needs for itself gets an underscore."""
    for name in reserved:
        if name in row:
            free = f"{name}_"
            while free in row:
                free += "_"
            row[free] = row.pop(name)
    return row


def batches(items: Iterable[Any]) -> Iterator[list[Any]]:
    items = iter(items)
    while batch := list(islice(items, _AT_ONCE)):
        yield batch


def write_text(stream: BinaryIO, pieces: Iterable[str]) -> None:
    for batch in batches(pieces):
        stream.write("".join(batch).encode(errors="backslashreplace"))
