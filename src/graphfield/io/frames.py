"""Graphs from edges in memory: data frames, arrays and lists of pairs."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError
from graphfield.graph import EdgeTable
from graphfield.io.attributes import Deferred
from graphfield.io.columns import DEFAULT_WEIGHT, Choices, choose_columns, unnamed_columns
from graphfield.io.contents import Contents
from graphfield.io.numbering import Numbered, number_integers, number_objects

_EXACT_IN_FLOAT = 2**53


def is_frame(source: Any) -> bool:
    return hasattr(source, "columns") and hasattr(source, "shape")


def from_frame(frame: Any, choices: Choices) -> Contents:
    """A pandas or Polars data frame, or an Arrow table."""
    labels = list(frame.column_names if hasattr(frame, "column_names") else frame.columns)
    if len(set(labels)) < len(labels):
        raise GraphfieldError(f"the data frame has columns of the same name: {labels}")
    names = labels
    if labels == [0, 1, 2] and np.asarray(frame[2]).dtype.kind in "iuf":
        names = [0, 1, DEFAULT_WEIGHT]  # read without a header
    return _from_columns(names, [frame[label] for label in labels], choices, "data frame")


def from_pairs(edges: Array | Sequence[Any], choices: Choices) -> Contents:
    """Rows of (source, target) or (source, target, weight)."""
    columns = _array_columns(edges) if isinstance(edges, np.ndarray) else _list_columns(edges)
    names = unnamed_columns(len(columns), third_is_weight=len(columns) == 3)
    return _from_columns(names, columns, choices, "array")


def _array_columns(edges: Array) -> list[Array]:
    edges = np.asarray(edges) if edges.size else np.empty((0, 2), int)
    if edges.ndim != 2 or edges.shape[1] not in (2, 3):
        raise GraphfieldError(
            f"an array of edges must have shape (m, 2), or (m, 3) with weights, not {edges.shape}; "
            "pass an adjacency matrix as scipy.sparse.csr_array(matrix)"
        )
    return list(edges.T)


def _list_columns(edges: Sequence[Any]) -> list[Array]:
    are_rows = all(issubclass(kind, tuple | list | np.ndarray) for kind in set(map(type, edges)))
    if not are_rows or set(map(len, edges)) not in (set(), {2}, {3}):
        raise GraphfieldError("edges must all be (source, target) or all (source, target, weight)")
    columns = list(zip(*edges, strict=True)) or [(), ()]
    return [np.fromiter(column, object, len(column)) for column in columns]


def _from_columns(names: Sequence[Any], given: list[Any], choices: Choices, kind: str) -> Contents:
    columns = choose_columns(names, choices)
    weight, length = (
        None if at is None else str(names[at]) for at in (columns.weight, columns.length)
    )
    ends = columns.source, columns.target
    values = {
        str(name): partial(np.array, given[at]) for at, name in enumerate(names) if at not in ends
    }
    table = EdgeTable(*_number(*(np.asarray(given[at]) for at in ends)), Deferred(values))
    return Contents(table, weight, length, {"format": kind})


def _number(sources: Array, targets: Array) -> Numbered:
    """Columns of integers give ids in ascending order; anything else, in order of appearance."""
    if _are_integers(sources) and _are_integers(targets):
        as_integers = [
            [e if e.dtype.kind == "i" else e.astype(np.int64)] for e in (sources, targets)
        ]
        return number_integers(*as_integers)
    ids, source_nodes, target_nodes = number_objects(sources, targets)
    for node, name in enumerate(ids):
        if name is None or (str(name) in ("nan", "<NA>", "NaT") and not isinstance(name, str)):
            row = np.argmax((source_nodes == node) | (target_nodes == node))
            raise GraphfieldError(f"row {row} of the edges, counting from 0, lacks an endpoint")
    return ids, source_nodes, target_nodes


def _are_integers(ends: Array) -> bool:
    if ends.dtype.kind == "f":
        return bool(((ends == np.rint(ends)) & (np.abs(ends) <= _EXACT_IN_FLOAT)).all())
    return ends.dtype.kind == "i" or (ends.dtype.kind == "u" and ends.max(initial=0) < 2**63)
