"""GML. networkx's parser refuses repeated edges and letters beyond ASCII, which real files have."""

import re
from typing import Any

from graphfield.io.attributes import Row
from graphfield.io.columns import Choices
from graphfield.io.contents import MAX_DEPTH, Collector, Contents, too_deep
from graphfield.io.listing import AXES
from graphfield.io.source import Source
from graphfield.io.spelling import number_or_text, without_entities
from graphfield.io.text import whole_text

# A key with its value or opening bracket; a closing bracket; or what should not be there.
_ITEM = re.compile(r'(?:\s|#[^\n]*)*+(?:(\w++)\s*+(\[|"[^"]*"|[^\s\[\]"]+)|(\])|(.)|\Z)')
_Pairs = list[tuple[str, Any]]


def read(source: Source, choices: Choices, keep: bool) -> Contents:
    graphs = [value for key, value in _parse(source) if key.lower() == "graph"]
    if len(graphs) != 1 or not isinstance(graphs[0], list):
        raise source.error(f"it must hold one graph [ ... ], not {len(graphs)}")
    found = Collector(source, choices)
    directed = ("directed", 1) in graphs[0]
    for row in _rows(graphs[0], "node"):
        if "id" not in row or str(row["id"]) in found.places:
            raise source.error(f"this node has no id of its own: {row!r:.80}")
        graphics = row.get("graphics")
        has_point = isinstance(graphics, dict) and "x" in graphics
        point = [row["graphics"].pop(axis, None) for axis in AXES] if has_point else None
        found.node(str(row.pop("id")), row, point)
    for row in _rows(graphs[0], "edge"):
        ends = str(row.pop("source", None)), str(row.pop("target", None))
        if not (ends[0] in found.places and ends[1] in found.places):
            raise source.error(f"the edge {' - '.join(ends):.80} has an end that is not a node")
        found.edge(*ends, row, directed)
    found.name_by_labels(keep_ids_as="gml_id")
    return found.contents("GML")


def _parse(source: Source) -> _Pairs:
    text = whole_text(source)
    open_lists: list[_Pairs] = [[]]
    for item in _ITEM.finditer(text):
        key, value, closing, stray = item.groups()
        if value == "[":
            source.check()
            inner: _Pairs = []
            open_lists[-1].append((key, inner))
            open_lists.append(inner)
            if len(open_lists) > MAX_DEPTH:
                raise too_deep(source)
        elif key:
            is_text = value[0] == '"'
            open_lists[-1].append(
                (key, without_entities(value[1:-1]) if is_text else number_or_text(value))
            )
        elif closing and len(open_lists) > 1:
            open_lists.pop()
        elif closing or stray:
            line = text.count("\n", 0, item.end()) + 1
            raise source.error("expected a key and its value", line)
    if len(open_lists) > 1:
        raise source.error("the file is cut short: a [ is never closed", text.count("\n") + 1)
    return open_lists[0]


def _rows(graph: _Pairs, wanted: str) -> list[Row]:
    return [
        _as_dict(value) for key, value in graph if key.lower() == wanted and isinstance(value, list)
    ]


def _as_dict(pairs: _Pairs) -> Row:
    """A key that is repeated gives a list."""
    row: Row = {}
    for key, value in pairs:
        value = _as_dict(value) if type(value) is list else value
        if key not in row:
            row[key] = value
        elif type(row[key]) is list:
            row[key].append(value)
        else:
            row[key] = [row[key], value]
    return row
