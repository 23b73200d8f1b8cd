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
_ID_KEYS = ("id", "key", "name", "label")
_ENDS = ("source", "target")


def recognises(document: Any) -> bool:
    if isinstance(document, dict):
        return "adjacency" not in document and bool(_parts(document))
    return isinstance(document, list)


def _parts(document: Any) -> dict[str, list[Any]]:
    if not isinstance(document, dict):
        return {"links": document}
    parts = {key.lower(): value for key, value in document.items()}
    if type(parts.get("graph")) is dict and "nodes" not in parts:  # the JSON Graph Format
        parts |= parts["graph"]
    nodes, links = parts.get("nodes"), parts.get("links", parts.get("edges"))
    if isinstance(nodes, dict):
        nodes = [{**(row if type(row) is dict else {}), "id": name} for name, row in nodes.items()]
    return {name: part for name, part in [("nodes", nodes), ("links", links)] if type(part) is list}


def collect(document: Any, found: Collector) -> None:
    parts, source = _parts(document), found.source
    if "links" not in parts and sum(type(part) is list for part in document.values()) > 1:
        raise source.error("it has nodes, but no list that is called links or edges")
    nodes = [node if isinstance(node, dict) else {"id": node} for node in parts.get("nodes", [])]
    links = parts.get("links", [])
    if set(map(type, links)) != {dict}:
        links = objects(source, list(map(_as_object, links)), "links")
    keys = [key for key in _ID_KEYS if all(node.get(key) is not None for node in nodes)]
    if "id" not in keys and any("id" in node for node in nodes):
        raise source.error("some of its nodes have no id")
    ends = _pop_ends(links, found)
    if set(map(type, ends)) <= {str, int}:
        ends = list(map(str, ends))
    else:
        ends = [
            spelled_id(source, _named_by(end, keys), "source or target", links[at // 2])
            for at, end in enumerate(ends)
        ]
    names, ends = _names(nodes, keys, ends, found)
    for name, node in zip(names, nodes, strict=True):
        found.node(name, node)
    directed = not isinstance(document, dict) or document.get("directed") is not False
    found.edges(ends, links, directed)


def _named_by(end: Any, keys: list[str]) -> Any:
    """D3 replaces each end by its node."""
    return end.get(keys[0] if keys else "index") if type(end) is dict else end


def _names(
    nodes: list[Row], keys: list[str], ends: list[str], found: Collector
) -> tuple[list[str], list[str]]:
    """The nodes' ids, which are taken out of them, and the ends in those terms."""
    wanted, places = set(ends), list(map(str, range(len(nodes))))
    spelled = {key: [spelled_id(found.source, n[key], key, n) for n in nodes] for key in keys}
    matches = {key: len(wanted.intersection(names)) for key, names in spelled.items()}
    key = max(matches, key=matches.__getitem__, default=None)
    is_by_id = key in ("id", "key") and matches[key] == len(wanted)
    if ends and not is_by_id and wanted <= set(places):
        found.notes["ends"] = "by index"
        key = next((key for key in keys if len(set(spelled[key])) == len(nodes)), None)
        ends = ends if key is None else [spelled[key][int(end)] for end in ends]
    elif nodes and ends and not any(matches.values()):
        raise found.source.error(
            f"its links name nodes like {ends[0]!r:.60}, which it does not list"
        )
    if key is None:
        return places, ends
    for node in nodes:
        del node[key]
    return spelled[key], ends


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
    pair = keys[places[0]], keys[places[1]]
    return [link.pop(key, None) for link in links for key in pair]


def document(listing: Listing) -> Row:
    ids = [
        name if type(name) is int and abs(name) < 2**53 else text  # JavaScript would round it
        for name, text in zip(id_list(listing.graph.ids), listing.names, strict=True)
    ]
    clash = not set(_ENDS).isdisjoint(listing.table.attributes)
    nodes = (
        {"id": name, **listing.place(making_way(row, ["id"]), point)}
        for name, (_, point, row) in zip(ids, listing.nodes(), strict=True)
    )
    links = (
        {"source": ids[source], "target": ids[target], **(making_way(row, _ENDS) if clash else row)}
        for source, target, _, row in listing.edges()
    )
    about = {"directed": listing.is_directed, "multigraph": listing.has_repeats(), "graph": {}}
    return {**about, "nodes": nodes, "links": links}


def move(document: Any, listing: Listing) -> bool:
    """Give the file's nodes their new positions, if it has the shape that `document` would have."""
    if not isinstance(document, dict) or "ends" in listing.graph.report:
        return False
    nodes: Any = document.get("nodes")
    links: Any = document.get("links", document.get("edges"))
    for items, keys in [(nodes, ["id"]), (links, ["source", "target"])]:
        if type(items) is not list or not all(_has_plain(item, keys) for item in items):
            return False
    ids = {node["id"] for node in nodes}
    if not len(nodes) == len(ids) == len(listing.names):
        return False
    if not all(link["source"] in ids and link["target"] in ids for link in links):
        return False
    for node, point in zip(nodes, listing.declared, strict=True):
        listing.place(node, point)
    document.setdefault("directed", listing.is_directed)
    document.setdefault("multigraph", listing.has_repeats())
    return True


def _has_plain(item: Any, keys: list[str]) -> bool:
    return type(item) is dict and all(type(item.get(key)) in (str, int, float) for key in keys)
