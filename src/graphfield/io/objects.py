"""Graphs from networkx and igraph. They are known by their methods, so neither is imported."""

from collections.abc import Callable, Mapping, Set
from operator import itemgetter
from typing import Any

import numpy as np

from graphfield.graph import EdgeTable, Graph
from graphfield.io.assembly import assemble
from graphfield.io.columns import Choices, is_optional, missing_column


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


def from_networkx(source: Any, choices: Choices) -> Graph:
    table, data = networkx_edges(source)
    names = list(set().union(*data))
    return _with_attributes(
        table, names, lambda name: [d.get(name) for d in data], choices, "networkx"
    )


def is_igraph(source: Any) -> bool:
    return hasattr(source, "get_edgelist") and hasattr(source, "vcount")


def from_igraph(source: Any, choices: Choices) -> Graph:
    """Ids are the vertices' names if each has its own, and else their indices."""
    names = source.vs["name"] if "name" in source.vs.attributes() else []
    named = len(set(names) - {None}) == source.vcount()
    ends = np.fromiter(source.get_edgelist(), np.dtype((np.int32, 2)), source.ecount())
    table = EdgeTable(names if named else np.arange(source.vcount()), ends[:, 0], ends[:, 1])
    return _with_attributes(table, source.es.attributes(), source.es.__getitem__, choices, "igraph")


def _with_attributes(
    table: EdgeTable,
    names: list[Any],
    read: Callable[[Any], list[Any]],
    choices: Choices,
    kind: str,
) -> Graph:
    """An edge that lacks an attribute which others have counts 1, as in networkx."""
    for name in (choices.length, None if is_optional(choices.weight) else choices.weight):
        if name is not None and name not in names and len(table.sources):
            raise missing_column(name, sorted(names, key=str))
    length = choices.length if choices.length in names else None
    weight = choices.weight if choices.weight in names and choices.weight != length else None
    attributes = {
        name: [1.0 if value is None else value for value in read(name)]
        for name in {weight, length} - {None}
    }
    table = EdgeTable(table.ids, table.sources, table.targets, attributes)
    return assemble(table, weight, length, {"format": kind}, keep=False)
