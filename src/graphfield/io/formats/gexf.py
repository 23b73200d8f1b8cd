"""GEXF 1.1 to 1.3, Gephi's own format."""

import re
from collections.abc import Iterator
from typing import Any, BinaryIO

from lxml import etree

from graphfield.arrays import Array
from graphfield.graph import Graph, Original
from graphfield.io.attributes import Row, number_or_nan
from graphfield.io.columns import Choices
from graphfield.io.contents import Collector, Contents
from graphfield.io.formats import xml
from graphfield.io.listing import AXES, GraphOptions, Listing, as_text
from graphfield.io.source import Source

_SPACE = "http://www.gexf.net/1.2draft"  # the version that the most programs read
_MARKS = {
    "label": "string",
    "weight": "double",
    "kind": "string",
    "start": "",
    "end": "",
    "pid": "",
}
_Declared = dict[str, tuple[str, str]]  # each attribute's title and type, by its id


def read(source: Source, choices: Choices, keep: bool) -> Contents:
    data, found = xml.read_document(source), Collector(source, choices)
    declared: dict[str, _Declared] = {"node": {}, "edge": {}}
    defaults: dict[str, Row] = {"node": {}, "edge": {}}
    usual_type = None
    for tag, element in xml.walk(source, data, "gexf", ["attribute", "node", "edge"]):
        if tag == "attribute":
            owner = "edge" if element.getparent().get("class") == "edge" else "node"
            identity, type_name = xml.required(source, element, "id"), element.get("type", "")
            title = element.get("title", identity)
            declared[owner][identity] = title, type_name.lower()
            if text := element.findtext("{*}default"):
                defaults[owner][title] = xml.typed(text, type_name.lower())
            continue
        row = defaults[tag].copy()
        point = _read_values(element, declared[tag], row)
        if tag == "node":
            found.node(xml.required(source, element, "id"), row, point)
        else:
            if element.get("id") not in (None, str(len(found.edge_rows))):
                row.setdefault("id", element.get("id"))
            usual_type = usual_type or _usual_type(element)
            ends = xml.ends_of(source, element)
            found.edge(*ends, row, element.get("type", usual_type) == "directed")
    return found.contents("GEXF", Original("gexf", data) if keep else None)


def _usual_type(edge: Any) -> str:
    said = (graph.get("defaultedgetype") for graph in edge.iterancestors("{*}graph"))
    return next(said, None) or "undirected"


def _read_values(element: Any, declared: _Declared, row: Row) -> list[str | None] | None:
    """Fill in the attributes; of a value that changes in time, the last. Returns the position."""
    point = None
    for name, text in element.items():
        if name in _MARKS:
            row[name] = xml.typed(text, _MARKS[name])
    for child in element:
        tag = xml.tag_of(child)
        if tag == "attvalues":
            for value in child:
                if (identity := value.get("for", value.get("id"))) is not None:
                    title, type_name = declared.get(identity) or (
                        identity,
                        _MARKS.get(identity, ""),
                    )
                    row[title] = xml.typed(value.get("value"), type_name)
        elif tag == "position":
            point = [child.get(axis) for axis in AXES]
        elif tag in ("size", "thickness"):
            row.setdefault(tag, xml.typed(child.get("value"), "double"))
        elif tag == "color":
            row.setdefault(tag, child.get("hex") or _hex([child.get(part) for part in "rgb"]))
    return point


def _hex(parts: list[str | None]) -> str | None:
    levels = list(map(number_or_nan, parts))
    return "#" + bytes(map(int, levels)).hex() if all(0 <= one < 256 for one in levels) else None


def write(stream: BinaryIO, graph: Graph, positions: Array, options: GraphOptions) -> None:
    xml.write(stream, Listing(graph, positions, options), "gexf", _with_positions, _lines)


def _lines(listing: Listing) -> Iterator[str]:
    yield f'{xml.DECLARATION}<gexf xmlns="{_SPACE}" xmlns:viz="{_SPACE}/viz" version="1.2">\n'
    yield f'  <graph defaultedgetype="{"directed" if listing.is_directed else "undirected"}">\n'
    keys: dict[str, dict[str, int]] = {}
    weight = _weight(listing)
    for owner, types in [("node", listing.node_types), ("edge", listing.edge_types)]:
        own = {"label"} | ({"weight"} if owner == "edge" and weight == "weight" else set())
        keys[owner] = {name: at for at, name in enumerate(types) if name not in own}
        if keys[owner]:
            yield f'    <attributes class="{owner}">\n'
            for name, at in keys[owner].items():
                described = f'title="{xml.escaped(name)}" type="{xml.TYPE_NAMES[types[name]]}"'
                yield f'      <attribute id="{at}" {described}/>\n'
            yield "    </attributes>\n"
    names = list(map(xml.escaped, listing.names))
    yield "    <nodes>\n"
    for name, (text, point, row) in zip(names, listing.nodes(), strict=True):
        label = _mark("label", row.get("label", row.get("Label", text)))
        place = "".join(map(_mark, AXES, [*point, 0.0]))
        inside = f"{_values(row, keys['node'])}{_looks(row)}<viz:position{place}/>"
        yield f'      <node id="{name}"{label}>{inside}</node>\n'
    yield "    </nodes>\n    <edges>\n"
    for number, (source, target, directed, row) in enumerate(listing.edges()):
        marks = _mark("label", row.get("label")) + _mark("weight", row.get(weight))
        marks += "" if directed == listing.is_directed else ' type="undirected"'
        ends = f'source="{names[source]}" target="{names[target]}"'
        yield f'      <edge id="{number}" {ends}{marks}>{_values(row, keys["edge"])}</edge>\n'
    yield "    </edges>\n  </graph>\n</gexf>\n"


def _weight(listing: Listing) -> str | None:
    """The attribute that Gephi should take as the weight."""
    names = "weight", str(listing.graph.chosen[0])
    return next((name for name in names if listing.edge_types.get(name) in (int, float)), None)


def _looks(row: Row) -> str:
    looks = f'<viz:size value="{row["size"]}"/>' if type(row.get("size")) is float else ""
    if re.fullmatch("#[0-9a-fA-F]{6}", colour := str(row.get("color"))):
        return f"<viz:color{''.join(map(_mark, 'rgb', bytes.fromhex(colour[1:])))}/>{looks}"
    return looks


def _mark(name: str, value: Any) -> str:
    return "" if value is None else f' {name}="{xml.escaped(as_text(value))}"'


def _values(row: Row, keys: dict[str, int]) -> str:
    values = [
        f'<attvalue for="{keys[n]}"{_mark("value", v)}/>' for n, v in row.items() if n in keys
    ]
    return f"<attvalues>{''.join(values)}</attvalues>" if values else ""


def _with_positions(root: Any, listing: Listing) -> Any:
    """The file as it was, with colours, hierarchy and time, but for the positions."""
    space = f"{etree.QName(root).namespace or _SPACE}/viz"
    # Some programs misspell this namespace, and others then fail to find what is in it.
    for element in root.iter("{*}color", "{*}size", "{*}shape", "{*}thickness", "{*}position"):
        element.tag = f"{{{space}}}{xml.tag_of(element)}"
    nodes = list(root.iter("{*}node"))
    for node, point in zip(nodes, listing.points_of([n.get("id") for n in nodes]), strict=True):
        for old in node.findall("{*}position"):
            node.remove(old)
        place = dict(zip(AXES, map(repr, [*point, 0.0]), strict=False))
        etree.SubElement(node, f"{{{space}}}position", place)
    etree.cleanup_namespaces(root)
    etree.cleanup_namespaces(root, top_nsmap={"viz": space})
    return root
