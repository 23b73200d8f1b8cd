"""Match what the user gives for nodes (positions, pins, labels) to the nodes of a graph."""

import os
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError
from graphfield.graph import Graph, Ids, id_at
from graphfield.io.delimited.header import is_number, plain
from graphfield.io.delimited.node_rows import NodeRows
from graphfield.io.position_files import positions_in, read_positions
from graphfield.io.source import Source, open_source
from graphfield.io.spelling import NO_MATCH, find_nodes, match_nodes

_FARTHEST = 1e100  # squared distances must stay finite
NO_LABEL = -1

Listed = tuple[Ids | None, list[Any]]  # values, with their ids unless they are in node order


def positions_for(graph: Graph, given: Any, what: str, dim: int | None = None) -> Array:
    """A row for each node, NaN where none is given. Ids that are not in the graph are passed over.

    `given` is {id: position}, an array in node order, a drawing, or a file or graph that has some.
    """
    ids: Ids | None
    values: Any
    if isinstance(given, str | os.PathLike):
        what, (ids, values) = os.fspath(given), read_positions(given, dim)
    elif isinstance(given, Graph):
        ids, values = positions_in(given.table, f"the graph that was given as {what}", dim)
    elif isinstance(given, Mapping):
        ids, values = list(given), list(given.values())
    elif hasattr(given, "graph") and hasattr(given, "positions"):
        ids, values = given.graph.ids, given.positions
    else:
        ids, values = None, given
    points = _points(values, what, dim)
    if ids is None:
        if len(points) != graph.n_nodes:
            raise GraphfieldError(f"{what} has {len(points):,} rows for {graph.n_nodes:,} nodes")
        return points
    nodes, found = _match(graph, ids, what)
    positions = np.full((graph.n_nodes, points.shape[1]), np.nan)
    positions[nodes] = points[found]
    if not np.array_equal(positions[nodes], points[found], equal_nan=True):
        node = nodes[(positions[nodes] != points[found]).any(axis=1).argmax()]
        raise GraphfieldError(f"{what} has two positions for node {id_at(graph.ids, node)!r}")
    return positions


def _points(values: Any, what: str, dim: int | None) -> Array:
    try:
        points = np.array(values, float, order="C") if len(values) else np.empty((0, dim or 2))
    except (TypeError, ValueError, OverflowError):
        points = np.empty(0)
    if points.ndim != 2 or points.shape[1] not in (2, 3):
        raise GraphfieldError(f"{what} must give every position as 2 numbers, or every one as 3")
    if dim not in (None, points.shape[1]):
        raise GraphfieldError(f"{what} has {points.shape[1]} coordinates a node, but dim is {dim}")
    if not ((np.abs(points) <= _FARTHEST).all(axis=1) | np.isnan(points).all(axis=1)).all():
        raise GraphfieldError(f"{what} has a coordinate that is NaN or beyond {_FARTHEST:g}")
    return points


def _match(graph: Graph, ids: Ids, what: str) -> tuple[Array, Array]:
    """The nodes of the ids that the graph has, and which ids those are."""
    nodes = match_nodes(graph.ids, ids, what)
    found = nodes != NO_MATCH
    return nodes[found], found


def nodes_among(graph: Graph, given: Any, what: str) -> Array:
    """Which nodes are among the given ids."""
    if not isinstance(given, Iterable) or isinstance(given, str | bytes):
        raise GraphfieldError(f"{what} must be a list of node ids, not {given!r}")
    ids = list(given)
    if any(isinstance(name, bool | np.bool_) for name in ids):
        raise GraphfieldError(f"{what} must be a list of node ids, not a mask of True and False")
    nodes = find_nodes(graph.ids, ids)
    if (nodes == NO_MATCH).any():
        raise GraphfieldError(f"{what} has {ids[int(nodes.argmin())]!r}, which is not in the graph")
    chosen = np.zeros(graph.n_nodes, bool)
    chosen[nodes] = True
    return chosen


def labels_for(graph: Graph, given: Any) -> Array:
    """A class number for each node, or NO_LABEL for one that is missing, None, NaN, blank or -1.

    `given` is {id: label}, a sequence in node order, or a file of either kind.
    """
    ids, labels = _ids_and_values(given, "labels", _read_labels)
    try:
        distinct = dict.fromkeys(labels)
    except TypeError as error:
        raise GraphfieldError(f"each label must be a single value ({error})") from None
    none = ("None", "nan", "<NA>", "", "-1", "-1.0")
    classes = {label: NO_LABEL if str(label) in none else at for at, label in enumerate(distinct)}
    numbers = np.fromiter(map(classes.__getitem__, labels), np.int64, len(labels))
    return _in_node_order(graph, ids, numbers, NO_LABEL, "labels")


def values_for(graph: Graph, given: Any, what: str) -> list[Any]:
    """{id: value} or a sequence in node order, as a list with None for the nodes left out."""
    ids, values = _ids_and_values(given, what, _read_labels)
    places = _in_node_order(graph, ids, np.arange(len(values)), -1, f"values of {what}")
    return list(map([*values, None].__getitem__, places.tolist()))


def sizes_for(graph: Graph, given: Any) -> Array:
    """One size for all, or sizes given in any of the ways of labels. A node left out is a point."""
    if isinstance(given, Real):
        given = np.full(graph.n_nodes, given)
    ids, values = _ids_and_values(given, "sizes", _read_sizes)
    try:
        sizes = np.array(values, float).reshape(len(values))
    except (TypeError, ValueError, OverflowError) as error:
        raise GraphfieldError(f"each size must be one number ({error})") from None
    if not ((sizes >= 0) & (sizes <= _FARTHEST)).all():
        raise GraphfieldError(f"each size must be from 0 to {_FARTHEST:g}")
    return _in_node_order(graph, ids, sizes, 0, "sizes")


def _ids_and_values(given: Any, what: str, read: Callable[[Source], Listed]) -> Listed:
    if isinstance(given, str | os.PathLike):
        with open_source(given) as source:
            return read(source)
    if hasattr(given, "items") or type(given).__name__.endswith("DegreeView"):
        by_id = dict(given.items() if hasattr(given, "items") else given)
        return list(by_id), list(by_id.values())
    if isinstance(given, Iterable):
        return None, given.tolist() if isinstance(given, np.ndarray) else list(given)
    raise GraphfieldError(f"{what} must be a dict, a sequence or a path, not {given!r}")


def _in_node_order(graph: Graph, ids: Ids | None, values: Array, missing: int, what: str) -> Array:
    if ids is None:
        if len(values) != graph.n_nodes:
            raise GraphfieldError(f"there are {len(values):,} {what} for {graph.n_nodes:,} nodes")
        return values
    nodes, found = _match(graph, ids, what)
    result = np.full(graph.n_nodes, missing, values.dtype)
    result[nodes] = values[found]
    return result


def _read_labels(source: Source) -> Listed:
    table = NodeRows(source, bool, lambda cells: plain(cells[0]) in ("id", "node", "label"))
    if table.width == 1:
        labels = table.read(0, [], lambda _: None)[0]
        return None, list(labels)
    id_column, at = _value_columns(table, "label", source)
    ids, blocks = table.read(id_column, [at], lambda cells: cells.columns[at].to_pylist())
    return ids, [label for block in blocks for label in block]


def _read_sizes(source: Source) -> Listed:
    table = NodeRows(source, lambda cells: len(cells) > 1, lambda cells: not is_number(cells[-1]))
    id_column, at = _value_columns(table, "size", source)
    ids, blocks = table.read(id_column, [at], lambda cells: cells.numbers(at, "size"))
    return ids, np.concatenate(blocks).tolist()


def _value_columns(table: NodeRows, name: str, source: Source) -> tuple[int, int]:
    """The column of ids, and that of the values."""
    names = [plain(cell) for cell in table.names or []]
    if table.width == 2 and "id" in names:
        return names.index("id"), 1 - names.index("id")
    if table.width != 2 and name not in names:
        raise GraphfieldError(
            f"{source.name} must have two columns, id and {name}, or one named {name}"
        )
    at = names.index(name) if name in names else 1
    return names.index("id") if "id" in names else int(at == 0), at
