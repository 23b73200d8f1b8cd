"""Read the graphs that a model is fitted on, and later ones in the same way."""

import os
from collections.abc import Hashable, Iterator, Sized
from dataclasses import replace
from typing import Any

import numpy as np

from graphfield.arrays import bounds_of
from graphfield.graph import Graph
from graphfield.io import frames, objects, sparse
from graphfield.io.columns import DEFAULT_WEIGHT, Choices
from graphfield.io.load import load_graph
from graphfield.models.edges import EdgeList, edge_list, graph_of
from graphfield.models.state import Recipe
from graphfield.structure.arcs import Gauge

AS_FITTED = ...


def read_for_fit(source: Any, choices: Choices) -> tuple[Graph, bool]:
    """The graph, and whether it is the union of a list of them, with ids (place in list, id)."""
    source = list(source) if isinstance(source, Iterator) else source
    if not (isinstance(source, list | tuple) and source and all(map(_is_graph, source))):
        return load_graph(source, choices), False
    graphs = [load_graph(one, choices) for one in source]
    weight, length = (
        next((g.chosen[role] for g in graphs if g.chosen[role] is not None), None)
        for role in (0, 1)
    )
    firsts = bounds_of(np.array([graph.n_nodes for graph in graphs]))
    lists = [
        edge_list(graph)
        .with_columns(weight is not None, length is not None, Gauge())
        .renumbered(first + np.arange(graph.n_nodes))
        for graph, first in zip(graphs, firsts, strict=False)
    ]
    ids = [(at, name) for at, graph in enumerate(graphs) for name in graph.nodes]
    return replace(graph_of(ids, EdgeList.join(lists)), chosen=(weight, length)), True


def _is_graph(item: Any) -> bool:
    """As opposed to an edge."""
    if isinstance(item, list):
        return len(item) not in (2, 3) and all(isinstance(edge, tuple | list) for edge in item)
    if isinstance(item, np.ndarray):
        return item.ndim == 2
    kinds = sparse.is_sparse, frames.is_frame, objects.is_networkx, objects.is_igraph
    return isinstance(item, Graph | str | os.PathLike) or any(kind(item) for kind in kinds)


def read_like_fitted(source: Any, recipe: Recipe, weight: Hashable, length: Hashable) -> Graph:
    """Bare rows have no names: a third value is what the model has, and none means typical."""
    if isinstance(source, Graph) and source.table is None and weight is length is AS_FITTED:
        return source
    fitted = recipe.weight, recipe.length
    if isinstance(source, Iterator | set):
        source = list(source)
    if isinstance(source, list | tuple | np.ndarray):
        has_third = len(source) > 0 and isinstance(source[0], Sized) and len(source[0]) == 3
        fitted = (None, 3) if has_third and recipe.length is not None else (DEFAULT_WEIGHT, None)
    weight, length = (
        then if now is AS_FITTED else now
        for now, then in zip((weight, length), fitted, strict=True)
    )
    return load_graph(source, Choices(weight, length))
