"""What a picture can show of each node: its community, its degree, an attribute, or its name."""

from typing import Any, NamedTuple

import numpy as np

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError
from graphfield.graph import Graph, ids_at
from graphfield.io.attributes import number_or_nan, plain_value, values_of
from graphfield.io.delimited.header import plain
from graphfield.io.node_values import values_for
from graphfield.structure.communities import find_communities

COMMUNITY, DEGREE, NOTHING = "community", "degree", "none"


class Variable(NamedTuple):
    title: str
    values: Array | list[Any]  # a list has None where a node has no value
    is_detected: bool = False  # whether these are our own communities

    def numbers(self) -> Array | None:
        """NaN where there is no value. None, unless all values are numbers."""
        if isinstance(self.values, np.ndarray):
            return self.values.astype(float)
        if not set(map(type, self.values)) <= {int, float, type(None)}:
            return None
        numbers = np.fromiter(map(number_or_nan, self.values), float, len(self.values))
        return np.where(np.abs(numbers) < 1e300, numbers, np.nan)


def attribute_named(graph: Graph, wanted: str) -> Any:
    names = list(graph.node_attributes)
    alike = (name for name in names if plain(str(name)) == plain(wanted))
    return wanted if wanted in names else next(alike, None)


def variable(graph: Graph, asked: Any, option: str) -> Variable:
    """An attribute of the graph goes before what we would work out under that name."""
    if not isinstance(asked, str):
        title = getattr(asked, "name", None)
        return Variable(str(title or ""), list(map(plain_value, values_for(graph, asked, option))))
    check_name(graph, asked, option)
    if (name := attribute_named(graph, asked)) is not None:
        return Variable(str(name), list(map(plain_value, values_of(graph.node_attributes[name]))))
    if asked in (COMMUNITY, DEGREE):
        return communities(graph) if asked == COMMUNITY else degrees(graph)
    return Variable("id", graph.nodes)


def check_name(graph: Graph, asked: str, option: str) -> None:
    known = [COMMUNITY, DEGREE, "id", NOTHING]
    if asked not in known and attribute_named(graph, asked) is None:
        names = ", ".join(map(repr, [*known, *graph.node_attributes][:30]))
        raise GraphfieldError(f"{option}: the nodes have no attribute {asked!r}; there are {names}")


def communities(graph: Graph) -> Variable:
    return Variable(COMMUNITY, find_communities(graph), is_detected=True)


def degrees(graph: Graph) -> Variable:
    return Variable(DEGREE, np.diff(graph.indptr))


def is_nothing(asked: Any) -> bool:
    return isinstance(asked, str) and asked == NOTHING


class Names:
    """The nodes' labels: as asked, or their `label` or `name`, or else their ids."""

    def __init__(self, graph: Graph, asked: Any) -> None:
        if asked is None:
            asked = next((n for n in ("label", "name") if attribute_named(graph, n)), None)
        self.graph = graph
        self.values = None if asked is None else variable(graph, asked, "label_by").values

    @property
    def are_numbers(self) -> bool:
        ids = self.graph.ids
        return self.values is None and (
            isinstance(ids, np.ndarray) or isinstance(ids[0], int | np.integer)
        )

    def of(self, nodes: Array) -> list[str]:
        ids = ids_at(self.graph.ids, nodes)
        values = [None] * len(ids) if self.values is None else ids_at(self.values, nodes)
        return [
            f"{v:.6g}" if type(v) is float else str(own if v in (None, "") else v)
            for own, v in zip(ids, values, strict=True)
        ]
