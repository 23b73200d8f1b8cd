"""Any input to a Graph."""

import dataclasses
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from graphfield.errors import GraphfieldError
from graphfield.graph import Graph, Ids
from graphfield.io import frames, objects, sparse
from graphfield.io.assembly import assemble
from graphfield.io.columns import Choices, chosen_names, is_optional
from graphfield.io.contents import Contents
from graphfield.io.node_table import NodeTable, delimited_nodes, typed_nodes, with_node_table
from graphfield.io.objects import is_dict
from graphfield.io.readers import format_of, read_contents
from graphfield.io.source import Source, open_source
from graphfield.runtime.memory import collector_paused, give_back


def load_graph(source: Any, choices: Choices, *, keep: bool = True) -> Graph:
    """`keep` stores the edges as they were given, which a layout alone does not need."""
    if isinstance(source, Graph) and choices.nodes is None:
        return _chosen_again(source, choices)
    if sparse.is_sparse(source) and (graph := sparse.as_it_is(source, choices)):
        return graph
    with collector_paused():
        contents = _contents(source, choices, keep)
    if choices.nodes is not None:
        contents = with_node_table(contents, _node_table(choices.nodes, contents.table.ids))
    give_back(len(contents.table.sources))
    return assemble(*contents, keep=keep or bool(contents.table.node_attributes))


def _contents(source: Any, choices: Choices, keep: bool) -> Contents:
    if isinstance(source, Source):
        return read_contents(source, choices, keep)
    if isinstance(source, str | os.PathLike) and source and Path(source).expanduser().is_dir():
        from graphfield.io.formats.parquet import read_folder

        return read_folder(source, choices, keep)
    if isinstance(source, str | os.PathLike):
        with open_source(source) as opened:
            return read_contents(opened, choices, keep)
    if sparse.is_sparse(source):
        return sparse.from_sparse(source, choices)
    if frames.is_frame(source):
        return frames.from_frame(source, choices)
    if objects.is_networkx(source):
        return objects.from_networkx(source, choices)
    if objects.is_igraph(source):
        return objects.from_igraph(source, choices)
    if isinstance(source, Iterable) and not (is_dict(source) or isinstance(source, bytes)):
        return frames.from_pairs(
            source if isinstance(source, np.ndarray) else list(source), choices
        )
    raise GraphfieldError(
        f"cannot make a graph of a {type(source).__name__}; give a path, a networkx or igraph "
        "graph, a sparse matrix, a data frame, or an array or list of edges"
    )


def _node_table(path: Any, ids: Ids) -> NodeTable:
    if not isinstance(path, str | os.PathLike):
        raise GraphfieldError(f"nodes must be the path of a table, not a {type(path).__name__}")
    with open_source(path) as source:
        kind = format_of(source, None)
        if kind == "parquet":
            from graphfield.io.formats.parquet import read_columns

            return typed_nodes(source, read_columns(source), ids)
        if kind == "xlsx":
            from graphfield.io.formats.xlsx import Workbook

            return delimited_nodes(Workbook(source).node_sheet(), ids)
        if kind != "edgelist":
            raise source.error("a table of nodes must be CSV, TSV, xlsx or Parquet")
        return delimited_nodes(source, ids)


def _chosen_again(graph: Graph, choices: Choices) -> Graph:
    """The defaults leave a graph as it was read."""
    weight, length = graph.chosen
    asked_weight = weight if is_optional(choices.weight) else choices.weight
    asked_length = length if choices.length is None else choices.length
    if asked_length == length and asked_weight == weight:
        return graph
    if asked_length == length and asked_weight is None:
        return dataclasses.replace(graph, weights=None, chosen=(None, length))
    if graph.table is None or not graph.table.attributes:
        raise GraphfieldError(
            "this graph was read without that attribute; pass weight or length to read_graph"
        )
    weight, length = chosen_names(list(graph.table.attributes), Choices(asked_weight, asked_length))
    report = {**graph.report, "weight": weight, "length": length}
    return assemble(graph.table, weight, length, report, keep=True)
