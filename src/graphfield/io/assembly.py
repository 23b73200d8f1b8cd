"""Make a graph from a table of edges, with its weights and lengths checked."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError
from graphfield.graph import MAX_NODES, EdgeTable, Graph, id_at
from graphfield.io.attributes import numbers_of, values_of
from graphfield.io.columns import IGNORE_WEIGHTS
from graphfield.structure.rows import NO_VALUES, build_rows

_REMEDIES = {"weight": IGNORE_WEIGHTS, "length": "; to ignore lengths, leave out length"}


def assemble(
    table: EdgeTable,
    weight: Hashable,
    length: Hashable,
    report: Mapping[str, Any],
    *,
    keep: bool,
    own: range | None = None,
) -> Graph:
    """`weight` and `length` name attributes or are None. `keep` stores the table in the graph.

    With `own`, only those rows are filled.
    """
    check_size(len(table.ids))
    weights, lengths = (
        checked_values(table, weight, "weight"),
        checked_values(table, length, "length"),
    )
    rows = build_rows(len(table.ids), table.sources, table.targets, weights, lengths, own)
    if np.isinf(rows.weights).any():
        raise GraphfieldError(f"the weights of repeated edges add up to infinity{IGNORE_WEIGHTS}")
    repeats = len(table.sources) - rows.loops - len(rows.indices) // 2
    return Graph(
        table.ids,
        rows.indptr,
        rows.indices,
        None if weight is None or (rows.weights == 1).all() else rows.weights,
        None if length is None else rows.lengths,
        table if keep else None,
        (weight, length),
        {**report, "self_loops_dropped": rows.loops, "repeats_merged": repeats},
    )


def check_size(nodes: int) -> None:
    if nodes > MAX_NODES:
        raise GraphfieldError(f"the graph has {nodes:,} nodes; the limit is {MAX_NODES:,}")


def checked_values(table: EdgeTable, attribute: Hashable, role: str) -> Array:
    if attribute is None:
        return NO_VALUES
    given = table.attributes[attribute]
    if isinstance(given, list):  # an edge that lacks an attribute counts 1, as in networkx
        given = [1.0 if value is None else value for value in given]
    values = numbers_of(given)
    bad = ~(np.isfinite(values) & (values > 0 if role == "length" else values >= 0))
    if bad.any():
        edge = int(bad.argmax())
        ends = " - ".join(repr(id_at(table.ids, e[edge])) for e in (table.sources, table.targets))
        value = values_of(given[edge : edge + 1])[0]
        value = value.item() if isinstance(value, np.generic) else value
        allowed = "above 0" if role == "length" else "0 or more"
        raise GraphfieldError(
            f"the edge {ends} has the {role} {value!r}, but a {role} must be a finite number, "
            f"{allowed}{_REMEDIES[role]}"
        )
    return values
