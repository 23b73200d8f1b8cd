"""Read the graphs that a model is fitted on, and later ones in the same way."""

import os
from collections.abc import Hashable, Iterator, Set, Sized, ValuesView
from dataclasses import replace
from typing import Any

import numpy as np

from graphfield.arrays import bounds_of
from graphfield.errors import GraphfieldError
from graphfield.graph import Graph
from graphfield.io import frames, objects, sparse
from graphfield.io.columns import DEFAULT_WEIGHT, Choices, usual_weight
from graphfield.io.load import load_graph
from graphfield.models.edges import EdgeList, edge_list, graph_of
from graphfield.models.state import Recipe
from graphfield.structure.arcs import Gauge

AS_FITTED = ...
_ITEMS_LOOKED_AT = 1000


def read_for_fit(source: Any, choices: Choices) -> tuple[Graph, bool]:
    """The graph, and whether it is the union of a list of them, with ids (place in list, id)."""
    source = list(source) if isinstance(source, Iterator | ValuesView) else source
    if not (isinstance(source, list | tuple) and _are_graphs(source)):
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


def _are_graphs(items: list[Any] | tuple[Any, ...]) -> bool:
    """As opposed to edges."""
    kinds = sparse.is_sparse, frames.is_frame, objects.is_networkx, objects.is_igraph
    for item in items[:_ITEMS_LOOKED_AT]:
        if isinstance(item, list | tuple):
            if len(item) != 2 and all(isinstance(edge, tuple | list) for edge in item):
                return True
        elif (
            isinstance(item, Graph | os.PathLike | str | Set)
            or any(kind(item) for kind in kinds)
            or (isinstance(item, np.ndarray) and item.ndim == 2)
        ):
            return True
    if items and all(
        isinstance(item, list) and isinstance(item[0], tuple | list) for item in items
    ):
        raise GraphfieldError(
            "cannot tell whether these are graphs of two edges, or edges between tuples; "
            "give graphs as arrays, or edges as tuples"
        )
    return False


def fitted_attributes(recipe: Recipe) -> dict[str, Hashable]:
    return {"weight": usual_weight(recipe.weight), "length": recipe.length}


def read_like_fitted(source: Any, recipe: Recipe, weight: Hashable, length: Hashable) -> Graph:
    """Bare rows have no names: a third value is what the model has, and none means typical."""
    asked, fitted = {"weight": weight, "length": length}, fitted_attributes(recipe)
    for role, name in asked.items():
        if name not in (None, AS_FITTED) and fitted[role] is None:
            raise GraphfieldError(f"this model was fitted without {role}s, so it cannot use any")
    source = list(source) if isinstance(source, Iterator | Set) else source
    if isinstance(source, list | tuple | np.ndarray):
        has_third = len(source) > 0 and isinstance(source[0], Sized) and len(source[0]) == 3
        is_length = has_third and recipe.length is not None
        fitted = {"weight": fitted["weight"] and DEFAULT_WEIGHT, "length": 3 if is_length else None}
    elif isinstance(source, Graph):
        if length is None or recipe.length is None:
            source = replace(source, lengths=None, chosen=(source.chosen[0], None))
        for role, own in zip(asked, source.chosen, strict=True):
            if own is not None and fitted[role] is not None:
                fitted[role] = own
    choices = {role: fitted[role] if name is AS_FITTED else name for role, name in asked.items()}
    return load_graph(source, Choices(choices["weight"], choices["length"]))
