"""JSON as graphology, Sigma.js and Gephi Lite have it."""

from typing import Any

from graphfield.io.attributes import Row
from graphfield.io.contents import Collector
from graphfield.io.formats.json_text import objects, spelled_id
from graphfield.io.listing import Listing

TITLE = "JSON, graphology"


def recognises(document: Any) -> bool:
    nodes = document.get("nodes") if isinstance(document, dict) else None
    first = nodes[0] if nodes and isinstance(nodes, list) else None
    is_node = isinstance(first, dict) and "key" in first and first.keys() <= {"key", "attributes"}
    return is_node and "links" not in document


def _rows(found: Collector, items: Any, what: str) -> list[tuple[Row, Row]]:
    items = objects(found.source, items, what)
    rows = objects(found.source, [item.get("attributes") or {} for item in items], "attributes")
    return list(zip(items, rows, strict=True))


def collect(document: Row, found: Collector) -> None:
    source, options = found.source, document.get("options")
    directed = not isinstance(options, dict) or options.get("type") != "undirected"
    for node, row in _rows(found, document["nodes"], "nodes"):
        found.node(spelled_id(source, node.get("key"), "key", node), row)
    for edge, row in _rows(found, document.get("edges", []), "edges"):
        ends = [spelled_id(source, edge.get(end), end, edge) for end in ("source", "target")]
        if "key" in edge:
            row.setdefault("id", edge["key"])
        found.edge(ends[0], ends[1], row, directed and not edge.get("undirected"))


def document(listing: Listing) -> Row:
    kind = "mixed" if listing.is_mixed else "directed" if listing.is_directed else "undirected"
    nodes = (
        {"key": name, "attributes": listing.place(row, point)}
        for name, point, row in listing.nodes()
    )
    edges = (
        {"source": listing.names[source], "target": listing.names[target], "attributes": row}
        | ({"undirected": True} if listing.is_mixed and not directed else {})
        for source, target, directed, row in listing.edges()
    )
    options = {"type": kind, "multi": listing.has_repeats(), "allowSelfLoops": True}
    return {"options": options, "attributes": {}, "nodes": nodes, "edges": edges}


def move(document: Row, listing: Listing) -> bool:
    if len(document["nodes"]) != len(listing.names):
        return False
    for node, point in zip(document["nodes"], listing.declared, strict=True):
        node["attributes"] = listing.place(node.get("attributes") or {}, point)
    return True
