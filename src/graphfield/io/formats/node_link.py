"""JSON with nodes and links, as D3 and networkx have it; or a bare list of edges."""

from dataclasses import replace
from typing import Any

from graphfield.graph import id_list
from graphfield.io.attributes import Row
from graphfield.io.columns import find_column
from graphfield.io.contents import Collector
from graphfield.io.delimited.header import worded_ends
from graphfield.io.formats.json_text import objects, spelled_id
from graphfield.io.listing import Listing, making_way

TITLE = "JSON, nodes and links"
_ID_KEYS = ("id", "name", "label")


def recognises(document: Any) -> bool:
    if isinstance(document, dict):
        return "adjacency" not in document and bool(_parts(document))
    return isinstance(document, list)


def _parts(document: Row) -> dict[str, Any]:
    parts = {key.lower(): value for key, value in document.items() if isinstance(value, list)}
    found = {"nodes": parts.get("nodes"), "links": parts.get("links", parts.get("edges"))}
    return {name: part for name, part in found.items() if part is not None}


def collect(document: Any, found: Collector) -> None:
    parts = _parts(document) if isinstance(document, dict) else {"links": document}
    if "links" not in parts and any(
        type(v) is list and v is not parts["nodes"] for v in document.values()
    ):
        raise found.source.error("it has nodes, but no list that is called links or edges")
    nodes = [node if isinstance(node, dict) else {"id": node} for node in parts.get("nodes", [])]
    links = objects(found.source, list(map(_as_object, parts.get("links", []))), "links")
    ends = _pop_ends(links, found)
    key = next((key for key in _ID_KEYS if nodes and all(key in node for node in nodes)), None)
    if key is None and any("id" in node for node in nodes):
        key = "id"
    ends = [end.get(key, end.get("index")) if type(end) is dict else end for end in ends]
    names = [spelled_id(found.source, node.get(key), "id", node) for node in nodes] if key else []
    by_index = _are_indices(ends, nodes, key)
    if key is None or (by_index and len(set(names)) < len(names)):
        if nodes and ends and not by_index:
            raise found.source.error("its nodes have no id, and its links are not by index")
        names = list(map(str, range(len(nodes))))
    else:
        for node in nodes:
            del node[key]
    for name, node in zip(names, nodes, strict=True):
        found.node(name, node)
    directed = not isinstance(document, dict) or document.get("directed") is not False
    for at, link in enumerate(links):
        pair = ends[2 * at : 2 * at + 2]
        source, target = (
            names[end] if by_index else spelled_id(found.source, end, "source or target", pair)
            for end in pair
        )
        found.edge(source, target, link, directed)


def _as_object(link: Any) -> Any:
    if type(link) is not list or len(link) not in (2, 3):
        return link
    more = (
        link[2]
        if type(link[-1]) is dict and link[2:]
        else dict(zip(["weight"], link[2:], strict=False))
    )
    return {**more, "source": link[0], "target": link[1]}


def _pop_ends(links: list[Row], found: Collector) -> list[Any]:
    """Each link's source, and then its target."""
    if not links:
        return []
    keys, asked = list(links[0]), found.choices
    if asked.source is not None:
        places = find_column(keys, asked.source), find_column(keys, asked.target)
        found.choices = replace(asked, source=None, target=None)
    elif (worded := worded_ends(keys)) is None:
        raise found.source.error(f"links need a source and a target, but have {keys!r:.100}")
    else:
        places = worded
    return [link.pop(keys[at], None) for link in links for at in places]


def _are_indices(ends: list[Any], nodes: list[Row], key: str | None) -> bool:
    """Whole numbers are places in the list of nodes, unless all of them are ids."""
    if not ends or set(map(type, ends)) != {int} or not 0 <= min(ends) <= max(ends) < len(nodes):
        return False
    return key != "id" or not set(ends) <= {n["id"] for n in nodes if type(n["id"]) in (int, float)}


def document(listing: Listing) -> Row:
    ids = [
        name if type(name) is int and abs(name) < 2**53 else text  # JavaScript would round it
        for name, text in zip(id_list(listing.graph.ids), listing.names, strict=True)
    ]
    nodes = (
        {"id": name, **listing.place(making_way(row, ["id"]), point)}
        for name, (_, point, row) in zip(ids, listing.nodes(), strict=True)
    )
    links = (
        {"source": ids[source], "target": ids[target], **making_way(row, ["source", "target"])}
        for source, target, _, row in listing.edges()
    )
    about = {"directed": listing.is_directed, "multigraph": listing.has_repeats(), "graph": {}}
    return {**about, "nodes": nodes, "links": links}


def move(document: Any, listing: Listing) -> bool:
    """Give the file's nodes their new positions, if it lists them all."""
    nodes = document.get("nodes") if isinstance(document, dict) else None
    if not isinstance(nodes, list) or not all(isinstance(node, dict) for node in nodes):
        return False
    if len(nodes) != len(listing.names):
        return False
    for node, point in zip(nodes, listing.declared, strict=True):
        listing.place(node, point)
    return True
