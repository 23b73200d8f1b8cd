"""JSON as Cytoscape.js, and Cytoscape's .cyjs export, have it."""

from collections.abc import Iterator
from typing import Any

from graphfield.io.attributes import Row
from graphfield.io.contents import Collector
from graphfield.io.formats.json_text import objects, spelled_id
from graphfield.io.listing import AXES, Listing, making_way

TITLE = "JSON, Cytoscape.js"


def _elements(document: Any) -> list[tuple[str | None, Any]]:
    """Each element, with its group if the list that it is in tells."""
    elements = document.get("elements", document) if isinstance(document, dict) else document
    lists = {None: elements} if isinstance(elements, list) else {}
    if isinstance(elements, dict):
        lists = {group: elements.get(group) for group in ("nodes", "edges")}  # type: ignore[misc]
    return [(group, one) for group, part in lists.items() if type(part) is list for one in part]


def _is_edge(group: str | None, element: Row) -> bool:
    group = group or element.get("group")
    return group == "edges" if group else {"source", "target"} <= element["data"].keys()


def recognises(document: Any) -> bool:
    first = next((element for _, element in _elements(document)), None)
    if first is None:
        return isinstance(document, dict) and isinstance(document.get("elements"), dict | list)
    is_element = isinstance(first, dict) and isinstance(first.get("data"), dict)
    return is_element and not {"id", "key", "source"} & first.keys()


def collect(document: Any, found: Collector) -> None:
    elements, source = _elements(document), found.source
    objects(source, [element for _, element in elements], "elements")
    objects(source, [element.get("data") for _, element in elements], "elements' data")
    directed = not isinstance(document, dict) or document.get("directed") is not False
    edges = []
    for group, element in elements:
        row, place = element["data"], element.get("position")
        if _is_edge(group, element):
            edges.append(row)
        else:
            point = [place.get(axis) for axis in AXES] if isinstance(place, dict) else None
            name = spelled_id(source, row.pop("id", None), "id", row)
            if row.get("value") == name:
                del row["value"]
            found.node(name, row, point)
    for row in edges:
        ends = [spelled_id(source, row.pop(end, None), end, row) for end in ("source", "target")]
        found.edge(ends[0], ends[1], row, directed)


def document(listing: Listing) -> Row:
    nodes = _nodes(listing)
    about = {"data": {}, "directed": listing.is_directed, "multigraph": listing.has_repeats()}
    return {**about, "elements": {"nodes": nodes, "edges": _edges(listing)}}


def _nodes(listing: Listing) -> Iterator[Row]:
    """A `parent` must be a node. networkx, unlike Cytoscape, looks for the id in `value`."""
    names = set(listing.names)
    for name, point, row in listing.nodes():
        row = making_way(row, ["id"] if str(row.get("parent")) in names else ["id", "parent"])
        yield {"data": {"id": name, "value": name, **row}, "position": listing.place({}, point)}


def _edges(listing: Listing) -> Iterator[Row]:
    """Nodes and edges share one set of ids, so an edge keeps its own only if that is free."""
    taken = set(listing.names)
    for source, target, _, row in listing.edges():
        is_free = type(row.get("id")) is str and row["id"] not in taken
        if is_free:
            taken.add(row["id"])
        row = making_way(row, ["source", "target"] if is_free else ["source", "target", "id"])
        yield {"data": {"source": listing.names[source], "target": listing.names[target], **row}}


def move(document: Any, listing: Listing) -> bool:
    nodes = [element for group, element in _elements(document) if not _is_edge(group, element)]
    if len(nodes) != len(listing.names):
        return False
    for node, point in zip(nodes, listing.declared, strict=True):
        node["position"] = listing.place({}, point)
    return True
