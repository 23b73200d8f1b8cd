"""GraphML, as Gephi, Cytoscape, yEd, igraph and networkx write it."""

from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

from graphfield.arrays import Array
from graphfield.graph import Graph, Original
from graphfield.io.attributes import Row, number_or_nan
from graphfield.io.columns import Choices
from graphfield.io.contents import Collector, Contents
from graphfield.io.formats import xml
from graphfield.io.listing import AXES, GraphOptions, Listing, as_text
from graphfield.io.source import Source
from graphfield.structure.scale import typical_edge

_YED_EDGE = 120  # pixels; yEd's nodes are 30 wide
_STRUCTURE = {"node": {"id"}, "edge": {"source", "target", "directed"}}


class _Key(NamedTuple):
    name: str
    type_name: str


def read(source: Source, choices: Choices, keep: bool) -> Contents:
    data, found = xml.read_document(source), Collector(source, choices)
    keys: dict[str, _Key] = {}
    defaults: dict[str, Row] = {"node": {}, "edge": {}}
    for tag, element in xml.walk(source, data, "graphml", ["key", "node", "edge", "hyperedge"]):
        if tag == "key":
            _declare(source, element, keys, defaults)
        elif tag == "hyperedge":
            raise source.error("hyperedges cannot be read", element.sourceline)
        else:
            row = defaults[tag].copy()
            row.update(item for item in element.items() if item[0] not in _STRUCTURE[tag])
            point = _read_data(element, keys, row)
            if tag == "node":
                found.node(xml.required(source, element, "id"), row, point)
            else:
                found.edge(*xml.ends_of(source, element), row, _is_directed(element))
    return found.contents("GraphML", Original("graphml", data) if keep else None)


def _declare(source: Source, element: Any, keys: dict[str, _Key], defaults: dict[str, Row]) -> None:
    identity = xml.required(source, element, "id")
    key = _Key(element.get("attr.name", identity), element.get("attr.type", "string").lower())
    keys[identity] = key
    if text := element.findtext("{*}default"):
        for owner, row in defaults.items():
            if element.get("for", "all") in (owner, "all"):
                row[key.name] = xml.typed(text, key.type_name)


def _read_data(element: Any, keys: dict[str, _Key], row: Row) -> list[float] | None:
    """Fill in the attributes. Returns the position in yEd's graphics, if there is one."""
    point = None
    for data in element:
        identity = data.get("key")
        if identity is None:
            continue
        if not len(data):
            name, type_name = keys.get(identity) or _Key(identity, "string")
            row[name] = xml.typed(data.text or "", type_name)
            continue
        for label in data.iter("{*}NodeLabel", "{*}EdgeLabel"):
            if label.text and label.text.strip():
                row.setdefault("label", label.text)
        if (box := data.find(".//{*}Geometry")) is not None:
            point = [number_or_nan(box.get(axis)) + half for axis, half in _halves(box).items()]
    return None if "x" in row and "y" in row else point


def _halves(box: Any) -> dict[str, float]:
    """yEd places a node by its corner."""
    sides = {"x": "width", "y": "height"}
    return {axis: number_or_nan(box.get(side, 0)) / 2 for axis, side in sides.items()}


def _is_directed(edge: Any) -> bool:
    if (said := edge.get("directed")) is not None:
        return said in ("true", "1")
    return edge.getparent() is not None and edge.getparent().get("edgedefault") == "directed"


def write(stream: BinaryIO, graph: Graph, positions: Array, options: GraphOptions) -> None:
    xml.write(stream, Listing(graph, positions, options), "graphml", _with_positions, _lines)


def _lines(listing: Listing) -> Iterator[str]:
    yield xml.DECLARATION + '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    keys: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
    node_types = listing.node_types | dict.fromkeys(listing.axes, float)
    for owner, types in [("node", node_types), ("edge", listing.edge_types)]:
        for name, kind in types.items():
            key = keys[owner][name] = f"{owner[0]}{len(keys[owner])}"
            described = f'attr.name="{xml.escaped(name)}" attr.type="{xml.TYPE_NAMES[kind]}"'
            yield f'  <key id="{key}" for="{owner}" {described}/>\n'
    yield f'  <graph edgedefault="{"directed" if listing.is_directed else "undirected"}">\n'
    names = list(map(xml.escaped, listing.names))
    for name, (_, point, row) in zip(names, listing.nodes(), strict=True):
        yield f'    <node id="{name}">{_data(listing.place(row, point), keys["node"])}</node>\n'
    for source, target, directed, row in listing.edges():
        exception = "" if directed == listing.is_directed else ' directed="false"'
        ends = f'source="{names[source]}" target="{names[target]}"'
        yield f"    <edge {ends}{exception}>{_data(row, keys['edge'])}</edge>\n"
    yield "  </graph>\n</graphml>\n"


def _data(row: Row, keys: dict[str, str]) -> str:
    return "".join(
        [f'<data key="{keys[name]}">{xml.escaped(as_text(v))}</data>' for name, v in row.items()]
    )


def _with_positions(root: Any, listing: Listing) -> Any:
    """The file as it was, with groups, ports and graphics, but for the positions."""
    space = root.tag.removesuffix("graphml")
    old = {
        key.get("attr.name", key.get("id")): key
        for key in root.iterfind("{*}key")
        if key.get("for", "all") in ("node", "all")
    }
    replaced = AXES if {"x", "y"} <= old.keys() else listing.axes
    stale = {old[axis].get("id") for axis in replaced if axis in old}
    keys = [_position_key(root, space, axis, old.get(axis)) for axis in listing.axes]
    nodes, pixels = (
        list(root.iter("{*}node")),
        _YED_EDGE / typical_edge(listing.graph, listing.positions),
    )
    for node, point in zip(nodes, listing.points_of([n.get("id") for n in nodes]), strict=True):
        for data in node.findall("{*}data"):
            if data.get("key") in stale:
                node.remove(data)
        for box in node.iterfind("{*}data//{*}Geometry"):
            for (axis, half), value in zip(_halves(box).items(), point, strict=False):
                box.set(axis, repr(value * pixels - half))
        inner = node.find("{*}graph")
        for key, value in zip(keys, point, strict=True):
            data = node.makeelement(f"{space}data", key=key)
            data.text = repr(value)
            node.append(data) if inner is None else inner.addprevious(data)
    for bend in root.findall(".//{*}Path/{*}Point"):
        bend.getparent().remove(bend)
    return root


def _position_key(root: Any, space: str, axis: str, key: Any) -> str:
    if key is None:
        taken, identity = {other.get("id") for other in root.iterfind("{*}key")}, axis
        while identity in taken:
            identity += "_"
        key = root.makeelement(f"{space}key", {"id": identity, "for": "node", "attr.name": axis})
        root.insert(len(root.findall("{*}desc")), key)
    key.set("attr.type", "double")
    return str(key.get("id"))
