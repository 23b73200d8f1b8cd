"""Graphs from networkx and igraph. They are known by their methods, so neither is imported."""

from collections.abc import Mapping, Set
from dataclasses import replace
from operator import itemgetter
from typing import Any

import numpy as np

from graphfield.graph import EdgeTable
from graphfield.io.attributes import Rows
from graphfield.io.columns import Choices, is_optional, missing_column
from graphfield.io.contents import Contents


def is_dict(source: Any) -> bool:
    """networkx's views of nodes and edges are mappings too, but people mean them as sets."""
    return isinstance(source, Mapping) and not isinstance(source, Set)


def is_networkx(source: Any) -> bool:
    return hasattr(source, "is_multigraph") and hasattr(source, "edges")


def networkx_edges(source: Any) -> tuple[EdgeTable, list[dict[Any, Any]]]:
    """The ends of the edges, and each one's attributes."""
    ids = list(source)
    places = dict(zip(ids, range(len(ids)), strict=True))
    edges = list(iter(source.edges(data=True)))  # asking the view for its length walks it again
    sources, targets = (
        np.fromiter(map(places.__getitem__, map(itemgetter(end), edges)), np.int32, len(edges))
        for end in (0, 1)
    )
    return EdgeTable(ids, sources, targets), list(map(itemgetter(2), edges))


def from_networkx(source: Any, choices: Choices) -> Contents:
    table, data = networkx_edges(source)
    edge_rows, node_rows = (Rows(list(map(dict, rows))) for rows in (data, source.nodes.values()))
    table = replace(
        table, attributes=edge_rows, directed=source.is_directed(), node_attributes=node_rows
    )
    return _contents(table, choices, "networkx")


def is_igraph(source: Any) -> bool:
    return hasattr(source, "get_edgelist") and hasattr(source, "vcount")


def from_igraph(source: Any, choices: Choices) -> Contents:
    """Ids are the vertices' names if each has its own, and else their indices."""
    names = source.vs["name"] if "name" in source.vs.attributes() else []
    named = len(set(names) - {None}) == source.vcount()
    ends = np.fromiter(source.get_edgelist(), np.dtype((np.int32, 2)), source.ecount())
    table = EdgeTable(
        names if named else np.arange(source.vcount()),
        ends[:, 0],
        ends[:, 1],
        {name: source.es[name] for name in source.es.attributes()},
        source.is_directed(),
        {name: source.vs[name] for name in source.vs.attributes() if not named or name != "name"},
    )
    return _contents(table, choices, "igraph")


def _contents(table: EdgeTable, choices: Choices, kind: str) -> Contents:
    """In Python, attributes go by their exact names."""
    names = list(table.attributes)
    for name in (choices.length, None if is_optional(choices.weight) else choices.weight):
        if name is not None and name not in names and len(table.sources):
            raise missing_column(name, sorted(names, key=str))
    length = choices.length if choices.length in names else None
    weight = choices.weight if choices.weight in names and choices.weight != length else None
    return Contents(table, weight, length, {"format": kind})
