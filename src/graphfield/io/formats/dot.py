"""Graphviz's DOT. What is written is for `neato -n`, which draws nodes where they are."""

import re
from collections.abc import Iterator
from itertools import pairwise, product
from typing import Any, BinaryIO

import numpy as np

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError
from graphfield.graph import Graph, Original
from graphfield.io.attributes import Row
from graphfield.io.columns import Choices
from graphfield.io.contents import MAX_DEPTH, Collector, Contents, too_deep
from graphfield.io.formats.dot_syntax import Defaults, Subgraph, parse
from graphfield.io.listing import GraphOptions, Listing, as_text, write_text
from graphfield.io.source import Source
from graphfield.io.text import whole_text
from graphfield.structure.scale import typical_edge

_EDGE_POINTS = 144  # two inches; Graphviz's nodes are three quarters of one wide
# DOT has no way to spell a lone backslash before a quote, a line feed or the end.
_LONE_BACKSLASH = re.compile(r'(?<!\\)(?:\\\\)*+\\(?=["\n]|\Z)')
_Members = dict[str, None]


def read(source: Source, choices: Choices, keep: bool) -> Contents:
    text = whole_text(source)
    document = parse(source, text)
    reader = _Reader(Collector(source, choices), document.is_directed, document.is_strict)
    reader.walk(document.statements, {"graph": {}, "node": {}, "edge": {}}, 0)
    for name, row in zip(reader.found.names, reader.found.node_rows, strict=True):
        if "pos" in row:
            reader.found.node(name, point=str(row.pop("pos")).rstrip("!").split(","))
        if row.get("label") in (r"\N", name.replace("\\", "\\\\")):
            del row["label"]
    opening = text[: document.closing].encode()
    return reader.found.contents("DOT", Original("dot", opening) if keep else None)


class _Reader:
    def __init__(self, found: Collector, is_directed: bool, is_strict: bool) -> None:
        self.found, self.is_directed = found, is_directed
        self.seen: dict[Any, Row] | None = {} if is_strict else None
        self.named: dict[str, _Members] = {}

    def walk(self, statements: list[Any], defaults: dict[str, Row], depth: int) -> _Members:
        """Returns the nodes that the statements name."""
        if depth > MAX_DEPTH:
            raise too_deep(self.found.source)
        members: _Members = {}
        for statement in statements:
            if isinstance(statement, Defaults):
                defaults = defaults | {statement.owner: defaults[statement.owner] | statement.row}
                continue
            named = [self._named_by(end, defaults, depth) for end in statement.ends]
            if len(named) == 1 and isinstance(statement.ends[0], list):
                for name in named[0]:
                    self.found.node(name, statement.row)
            groups = list(map(self._members, statement.ends, named))
            for tails, heads in pairwise(groups):
                count = len(self.found.edge_rows) + len(tails) * len(heads)
                self.found.source.check_implied(count, "edges")
                row = defaults["edge"] | statement.row
                for tail, head in product(tails, heads):
                    self._edge(tail, head, row)
            for names in named:
                members |= names
        return members

    def _named_by(
        self, end: list[str] | Subgraph, defaults: dict[str, Row], depth: int
    ) -> _Members:
        if isinstance(end, Subgraph):
            return self.walk(end.statements, defaults, depth + 1)
        for name in end:
            if name not in self.found.places:
                self.found.node(name, defaults["node"])
        return dict.fromkeys(end)

    def _members(self, end: list[str] | Subgraph, named: _Members) -> _Members:
        """A subgraph that is opened again still has its earlier nodes."""
        if not (isinstance(end, Subgraph) and end.name):
            return named
        self.named.setdefault(end.name, {}).update(named)
        return self.named[end.name]

    def _edge(self, tail: str, head: str, row: Row) -> None:
        if self.seen is not None:
            pair = (tail, head) if self.is_directed else frozenset((tail, head))
            if pair in self.seen:
                self.seen[pair].update(row)
                return
            row = self.seen[pair] = row.copy()
        self.found.edge(tail, head, row, self.is_directed and row.get("dir") != "none")


def write(stream: BinaryIO, graph: Graph, positions: Array, options: GraphOptions) -> None:
    write_text(stream, _lines(Listing(graph, positions, options)))


def _lines(listing: Listing) -> Iterator[str]:
    """A DOT file that was read stays as it was, clusters and all. Positions are appended."""
    original, names = listing.original("dot"), list(map(_name, listing.names))
    settings: Row = {"scale": _EDGE_POINTS / typical_edge(listing.graph, listing.positions)}
    if original:
        yield original.decode() + "\n"
        overridden = {"layout": "neato", "charset": "UTF-8"}
        settings |= {name: value for name, value in overridden.items() if name.encode() in original}
    else:
        yield "digraph {\n" if listing.is_directed else "graph {\n"
    yield f"  graph{_bracketed(settings)};\n"
    for name, (text, point, row) in zip(names, listing.nodes(), strict=True):
        row = {} if original else row
        if "\\" in text and not original:  # in a label, a backslash begins an escape
            row.setdefault("label", text.replace("\\", "\\\\"))
        yield f"  {name}{_bracketed(row | {'pos': ','.join(map(repr, point))})};\n"
    arrow = "->" if listing.is_directed else "--"
    for source, target, directed, row in () if original else listing.edges():
        if directed != listing.is_directed:
            row["dir"] = "none"
        yield f"  {names[source]} {arrow} {names[target]}{_bracketed(row)};\n"
    yield "}\n"


def _bracketed(row: Row) -> str:
    pairs = [f"{_value(name)}={_value(value)}" for name, value in row.items()]
    return f" [{', '.join(pairs)}]" if pairs else ""


def _value(value: Any) -> str:
    if type(value) is int:
        return str(value)
    if type(value) is float and np.isfinite(value):
        return repr(value) if "e" not in repr(value) else np.format_float_positional(value)
    text = _LONE_BACKSLASH.sub(r"\g<0>\\", as_text(value))
    return '"' + text.replace('"', '\\"').replace("\0", "") + '"'


def _name(text: str) -> str:
    if "\0" not in text and not _LONE_BACKSLASH.search(text):
        return _value(text)
    if re.search("[<>\0]", text):
        raise GraphfieldError(f"DOT cannot spell the id {text!r:.80}; write another format")
    return f"<{text}>"
