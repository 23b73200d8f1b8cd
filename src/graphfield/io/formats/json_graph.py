"""JSON: find a file's dialect, and write positions alone or a whole graph in one."""

import json
from dataclasses import dataclass
from typing import Any, BinaryIO

from graphfield.arrays import Array
from graphfield.checks import check_choice
from graphfield.graph import Graph, Original
from graphfield.io.columns import Choices
from graphfield.io.contents import Collector, Contents
from graphfield.io.formats import cytoscape, graphology, json_text, node_link
from graphfield.io.listing import GraphOptions, Listing, batches, items_of
from graphfield.io.source import Source
from graphfield.io.spelling import spellings
from graphfield.io.text import whole_text

# Each has TITLE, `recognises`, `collect`, `document` and `move`. They are tried in order.
_DIALECTS: dict[str, Any] = {"cytoscape": cytoscape, "graphology": graphology, "d3": node_link}


@dataclass(frozen=True)
class JsonOptions(GraphOptions):
    dialect: str = "positions"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("dialect", self.dialect, ["positions", *_DIALECTS, "networkx"])


@dataclass(frozen=True)
class CytoscapeOptions(JsonOptions):
    dialect: str = "cytoscape"


def read(source: Source, choices: Choices, keep: bool) -> Contents:
    text = whole_text(source)
    return contents_of(source, json_text.parse(source, text), choices, text if keep else None)


def contents_of(source: Source, document: Any, choices: Choices, text: str | None) -> Contents:
    for name, dialect in _DIALECTS.items():
        if dialect.recognises(document):
            found = Collector(source, choices)
            dialect.collect(document, found)
            return found.contents(dialect.TITLE, Original(name, text.encode()) if text else None)
    raise source.error("this JSON is no graph: it has no nodes and links, edges or elements")


def write(stream: BinaryIO, graph: Graph, positions: Array, options: JsonOptions) -> None:
    if options.dialect == "positions":
        pairs = zip(spellings(graph.ids), items_of(positions * options.scale), strict=True)
        pieces = json_text.joined("{", map(dict, batches(pairs)), "}")
    else:
        pieces = json_text.pieces(_document(Listing(graph, positions, options), options.dialect))
    for piece in pieces:
        stream.write(piece.encode())
    stream.write(b"\n")


def _document(listing: Listing, asked: str) -> Any:
    """A file in the same dialect stays as it was, with styles and all, but for the positions."""
    name = "d3" if asked == "networkx" else asked
    document = json.loads(original) if (original := listing.original(name)) else None
    if document is None or not _DIALECTS[name].move(document, listing):
        others = document.items() if isinstance(document, dict) else ()
        kept = {key: value for key, value in others if not isinstance(value, list | dict)}
        document = kept | _DIALECTS[name].document(listing)
    if name == "d3":
        old, new = ("links", "edges") if asked == "networkx" else ("edges", "links")
        if new not in document:
            document[new] = document.pop(old, [])
    return document
