"""Pajek, with the lists, matrices and partitions that networkx's parser does not read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphfield.io.attributes import Row
from graphfield.io.columns import Choices
from graphfield.io.contents import Collector, Contents
from graphfield.io.delimited.header import is_number
from graphfield.io.source import Source
from graphfield.io.spelling import number_or_text, without_entities
from graphfield.io.text import whole_text

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_SHAPES = {"ellipse", "box", "diamond", "triangle", "cross", "empty", "house", "man", "woman"}
_NODE_VALUES = {"*partition", "*vector", "*permutation"}


class _Section(NamedTuple):
    kind: str
    words: list[str]  # those that follow the kind
    line: int
    rows: list[tuple[int, str]]  # with their lines


def read(source: Source, choices: Choices, keep: bool) -> Contents:
    network, title = _Network(source, choices), None
    for section in _sections(source):
        if section.kind in _NODE_VALUES:
            title = " ".join(section.words) or section.kind[1:]
        elif section.kind == "*cluster":
            title = ""  # a list of some nodes, which is passed over
        elif section.kind == "*vertices" and title is not None:
            if title:
                network.read_values(section, title)
            title = None
        elif section.kind == "*vertices":
            network.read_vertices(section)
        elif section.kind in ("*arcs", "*edges", "*arcslist", "*edgeslist"):
            network.read_edges(section)
        elif section.kind == "*matrix":
            network.read_matrix(section)
        elif section.kind not in ("*network", "*description", "*end"):
            raise source.error(
                f"{section.kind:.40} is not a section that can be read", section.line
            )
    if network.sizes is None:
        raise source.error("it has no *Vertices line")
    if not network.has_edge_section:
        raise source.error("the file is cut short: it has no *Edges or *Arcs line")
    network.found.name_by_labels()
    return network.found.contents("Pajek")


def _sections(source: Source) -> Iterator[_Section]:
    section = None
    for line, text in enumerate(map(str.strip, whole_text(source).split("\n")), 1):
        if text.startswith("*"):
            if section:
                yield section
            kind, *words = _words(text)
            section = _Section(kind.lower(), words, line, [])
        elif text and not text.startswith(("%", "#")):
            if section is None:
                raise source.error("expected *Vertices", line)
            section.rows.append((line, text))
    if section:
        yield section


def _words(text: str) -> list[str]:
    if '"' not in text:
        return text.split()
    return [without_entities(quoted) or bare for quoted, bare in _WORD.findall(text)]


def _pairs(words: list[str]) -> Row:
    return dict(zip(words[0::2], map(number_or_text, words[1::2]), strict=False))


class _Network:
    def __init__(self, source: Source, choices: Choices) -> None:
        self.source, self.found = source, Collector(source, choices)
        self.sizes: list[int] | None = None  # all nodes, and those of the first of two modes
        self.has_edge_section = False

    def node(self, word: str, line: int) -> str:
        name = word.lstrip("0")
        if name not in self.found.places:
            raise self.source.error(f"{word!r:.40} is not the number of a vertex", line)
        return name

    def read_vertices(self, section: _Section) -> None:
        if self.sizes is not None:
            raise self.source.error("a second network begins; save each in a file", section.line)
        self.sizes = [n for n in map(number_or_text, section.words[:2]) if type(n) is int]
        if not self.sizes:
            raise self.source.error("*Vertices must be followed by their number", section.line)
        self.source.check_implied(self.sizes[0], "nodes")
        for number in range(1, self.sizes[0] + 1):
            self.found.node(str(number))
        for line, text in section.rows:
            vertex, *words = _words(text)
            row: Row = {"label": words.pop(0)} if words else {}
            point: list[str] = []
            while words and is_number(words[0]) and len(point) < 3:
                point.append(words.pop(0))
            if words and words[0] in _SHAPES:
                row["shape"] = words.pop(0)
            self.found.node(self.node(vertex, line), _pairs(words) | row, point)

    def read_values(self, section: _Section, title: str) -> None:
        for number, (line, text) in enumerate(section.rows, 1):
            self.found.node(self.node(str(number), line), {title: number_or_text(text)})

    def read_edges(self, section: _Section) -> None:
        self.has_edge_section = True
        directed, is_list = section.kind.startswith("*arcs"), section.kind.endswith("list")
        relation: Row = {"relation": section.words[-1].lstrip(":")} if section.words else {}
        for line, text in section.rows:
            words, row = _words(text), relation.copy()
            if words[0].endswith(":"):
                row["relation"] = words.pop(0)[:-1]
            if len(words) < 2 - is_list:
                raise self.source.error("this row has no target node", line)
            source = self.node(words[0], line)
            if len(words) > 2 and not is_list:
                has_weight = is_number(words[2])
                row |= _pairs(words[2 + has_weight :])
                if has_weight:
                    row["weight"] = number_or_text(words[2])
            for target in words[1:] if is_list else words[1:2]:
                self.found.edge(source, self.node(target, line), row, directed)

    def read_matrix(self, section: _Section) -> None:
        self.has_edge_section = True
        count, *first_mode = self.sizes or [0]
        height, skipped = (first_mode[0], first_mode[0]) if first_mode else (count, 0)
        cells = [word for _, text in section.rows for word in text.split()]
        if len(cells) != height * (count - skipped):
            message = f"the matrix must have {height:,} rows of {count - skipped:,} numbers"
            raise self.source.error(message, section.line)
        for at, weight in enumerate(map(number_or_text, cells)):
            if weight != 0:
                row, column = divmod(at, count - skipped)
                self.found.edge(str(row + 1), str(skipped + column + 1), {"weight": weight}, True)
