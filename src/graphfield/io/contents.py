"""What a reader finds in a file, and a collector for formats that list nodes and edges singly."""

import unicodedata
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from graphfield.errors import GraphfieldError
from graphfield.graph import EdgeTable, Original
from graphfield.io.attributes import Row, Rows, number_or_nan, numbers_of
from graphfield.io.columns import DEFAULT_WEIGHT, Choices, chosen_names, is_optional
from graphfield.io.numbering import number_names
from graphfield.io.source import Source

MAX_DEPTH = 100


class Contents(NamedTuple):
    table: EdgeTable
    weight: Hashable  # the attribute to read as such, or None
    length: Hashable
    report: dict[str, Any]


class Collector:
    """Nodes go by their text. One that is named again, or only by an edge, is welcome."""

    def __init__(self, source: Source, choices: Choices) -> None:
        self.source, self.choices = source, choices
        self.names: list[str] = []
        self.node_rows: list[Row] = []
        self.edge_rows: list[Row] = []
        self.places: dict[str, int] = {}
        self.notes: dict[str, Any] = {}  # for the report
        self._ends: list[int] = []
        self._directed: list[bool] = []
        self._points: dict[int, Sequence[Any]] = {}

    def node(self, name: str, row: Row | None = None, point: Sequence[Any] | None = None) -> int:
        """`point` is x, y and perhaps z, as numbers or as text."""
        place = self.places.get(name)
        if place is None:
            # An accent can be part of its letter or follow it.
            place = self.places.setdefault(unicodedata.normalize("NFC", name), len(self.names))
            self.places[name] = place
            if place == len(self.names):
                self.source.check()
                self.names.append(name)
                self.node_rows.append({})
        if row:
            self.node_rows[place].update(row)
        if point:
            self._points[place] = point
        return place

    def edge(self, source: str, target: str, row: Row, directed: bool) -> None:
        self.source.check()
        find = self.places.get
        self._ends += find(source) or self.node(source), find(target) or self.node(target)
        self.edge_rows.append(row)
        self._directed.append(directed)

    def edges(self, ends: list[str], rows: list[Row], directed: bool) -> None:
        """Many at once. `ends` has each one's source, and then its target."""
        for name in dict.fromkeys(ends):
            self.node(name)
        self._ends += map(self.places.__getitem__, ends)
        self.edge_rows += rows
        self._directed += [directed] * len(rows)

    def name_by_labels(self, keep_ids_as: str | None = None) -> None:
        """Where ids are only serial numbers, labels replace them if each node has its own."""
        labels = [str(row["label"]) for row in self.node_rows if row.get("label") not in (None, "")]
        if len({unicodedata.normalize("NFC", label) for label in labels}) == len(self.names):
            for name, row in zip(self.names, self.node_rows, strict=True):
                del row["label"]
                if keep_ids_as:
                    row[keep_ids_as] = name
            self.names = labels

    def contents(self, title: str, original: Original | None = None) -> Contents:
        if self.choices.source is not None:
            raise self.source.error(
                f"{title} names the ends of its edges; leave out source and target"
            )
        ids, ranks = number_names(self.names)
        ends = ranks[np.array(self._ends, np.int32)]
        node_rows = [self.node_rows[place] for place in np.argsort(ranks).tolist()]
        table = EdgeTable(
            ids,
            ends[0::2],
            ends[1::2],
            Rows(self.edge_rows),
            directed=np.array(self._directed, bool),
            node_attributes=Rows(node_rows),
            positions=self._positions(ranks),
            original=original and original._replace(nodes=ranks),
        )
        try:
            weight, length = _values(table, self.choices)
        except GraphfieldError as error:
            raise self.source.error(str(error)) from None
        return Contents(
            table,
            weight,
            length,
            {"format": title, "weight": weight, "length": length, **self.notes},
        )

    def _positions(self, ranks: np.ndarray) -> np.ndarray | None:
        if not self._points:
            return None
        positions = np.full((len(ranks), 3), np.nan)
        positions[ranks[list(self._points)]] = [
            list(map(number_or_nan, [*point, None, None][:3])) for point in self._points.values()
        ]
        return positions


def _values(table: EdgeTable, choices: Choices) -> tuple[Hashable, Hashable]:
    """An attribute that is only called something like a weight must also hold numbers."""
    if not len(table.sources):
        return None, None
    weight, length = chosen_names(list(table.attributes), choices)
    is_guess = is_optional(choices.weight) and str(weight).lower() != DEFAULT_WEIGHT
    if weight is not None and is_guess and np.isnan(numbers_of(table.attributes[weight])).all():
        weight = None
    return weight, length


def too_deep(source: Source, limit: int = MAX_DEPTH) -> GraphfieldError:
    return source.error(f"it is nested more deeply than the limit of {limit:,} levels")
