"""Any input to a Graph."""

import dataclasses
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from graphfield.errors import GraphfieldError
from graphfield.graph import Graph
from graphfield.io import frames, objects, sparse
from graphfield.io.assembly import assemble
from graphfield.io.columns import Choices, choose_values, is_optional
from graphfield.io.delimited.edge_list import read_edge_list
from graphfield.io.objects import is_dict

# Several of these would pass for an edge list, with wrong edges.
_OTHER_SUFFIXES = {".dot", ".gexf", ".gml", ".graphml", ".gv", ".json", ".mtx", ".parquet", ".xlsx"}


def load_graph(source: Any, choices: Choices, *, keep: bool = False) -> Graph:
    """`keep` stores a file's columns of numbers, so that a later call can choose among them."""
    if isinstance(source, Graph):
        return _chosen_again(source, choices)
    if isinstance(source, str | os.PathLike):
        suffix = Path(os.fspath(source).lower().removesuffix(".gz")).suffix
        if suffix in _OTHER_SUFFIXES:
            raise GraphfieldError(f"cannot read {suffix} files; save the graph as an edge list")
        return read_edge_list(source, choices, keep=keep)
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


def _chosen_again(graph: Graph, choices: Choices) -> Graph:
    """The defaults leave a graph as it was read."""
    weight, length = graph.chosen
    asked_weight = weight if is_optional(choices.weight) else choices.weight
    asked_length = length if choices.length is None else choices.length
    if asked_length == length and asked_weight == weight:
        return graph
    if asked_length == length and asked_weight is None:
        return dataclasses.replace(graph, weights=None, chosen=(None, length))
    if graph.table is None:
        raise GraphfieldError(
            "this graph was read without that attribute; pass weight or length to read_graph"
        )
    names = list(graph.table.attributes)
    places = choose_values(names, Choices(asked_weight, asked_length))
    weight, length = (None if at is None else names[at] for at in places)
    report = {**graph.report, "weight": weight, "length": length}
    return assemble(graph.table, weight, length, report, keep=True)
