"""Positions from a file of any format that has them, or from a graph that was read with some."""

from typing import Any

import numpy as np

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError
from graphfield.graph import EdgeTable, Ids
from graphfield.io.attributes import Attributes, numbers_of, values_of
from graphfield.io.columns import Choices
from graphfield.io.formats.positions_csv import read_csv
from graphfield.io.listing import AXES
from graphfield.io.readers import format_of, read_contents
from graphfield.io.source import PathLike, Source, open_source
from graphfield.io.text import whole_text

_UNWEIGHTED = Choices(weight=None)


def read_positions(path: PathLike, dim: int | None) -> tuple[Ids | None, Any]:
    """Ids and their positions. Without ids, the positions are in the order of the nodes."""
    with open_source(path) as source:
        if source.head.startswith(np.lib.format.MAGIC_PREFIX):
            from graphfield.io.formats import npy

            return None, npy.read(source)
        kind = format_of(source, None)
        if kind == "edgelist":
            return read_csv(source)
        if kind == "parquet":
            return _from_parquet(source)
        if kind == "json":
            return _from_json(source, dim)
        return positions_in(read_contents(source, _UNWEIGHTED, False).table, source.name, dim)


def _from_parquet(source: Source) -> tuple[Ids, Array]:
    from graphfield.io.formats.parquet import read_columns

    columns = {name.lower(): column for name, column in read_columns(source).items()}
    if not {"id", "x", "y"} <= columns.keys():
        raise GraphfieldError(f"{source.name} must have the columns id, x and y")
    axes = [numbers_of(columns[axis]) for axis in AXES if axis in columns]
    return values_of(columns["id"]), np.column_stack(axes)


def _from_json(source: Source, dim: int | None) -> tuple[Ids, Any]:
    from graphfield.io.formats import json_graph, json_text

    document = json_text.parse(source, whole_text(source))
    if isinstance(document, dict) and all(map(_is_point, document.values())):
        return list(document), list(document.values())
    if isinstance(document, dict) and not {"nodes", "elements"} & document.keys():
        raise GraphfieldError(f'{source.name} must hold an object like {{"id": [x, y], ...}}')
    table = json_graph.contents_of(source, document, _UNWEIGHTED, None).table
    return positions_in(table, source.name, dim)


def _is_point(value: Any) -> bool:
    return type(value) is list and len(value) > 0 and type(value[0]) in (int, float)


def positions_in(table: EdgeTable | None, what: str, dim: int | None) -> tuple[Ids, Array]:
    """A z that is the same everywhere is no third dimension."""
    points = None if table is None else table.positions
    if table is not None and points is None:
        points = _among(table.node_attributes)
    known: Any = np.zeros(0, bool) if points is None else np.isfinite(points[:, :2]).all(axis=1)
    if table is None or points is None or not known.any():
        raise GraphfieldError(f"{what} has no positions")
    points = np.where(known[:, None], np.nan_to_num(points), np.nan)
    return table.ids, points[:, : dim or (3 if np.ptp(points[known, 2]) else 2)]


def _among(attributes: Attributes) -> Array | None:
    names = {str(name).lower(): name for name in sorted(attributes, key=str)}
    if {"x", "y"} <= names.keys():
        x, y, *z = [numbers_of(attributes[names[axis]]) for axis in AXES if axis in names]
        return np.column_stack([x, y, z[0] if z else np.zeros(len(x))])
    if "pos" in names:
        points = [
            [*point, 0][:3]
            if isinstance(point, list | tuple | np.ndarray) and len(point) > 1
            else [None] * 3
            for point in values_of(attributes[names["pos"]])
        ]
        return np.column_stack([numbers_of(list(axis)) for axis in zip(*points, strict=True)])
    return None
