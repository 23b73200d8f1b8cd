"""What a picture shows, and where, in pixels."""

from dataclasses import dataclass

import numpy as np

from graphfield.arrays import Array
from graphfield.graph import Graph
from graphfield.io.node_values import nodes_among
from graphfield.render.colouring import chosen_colouring, rgb
from graphfield.render.labels import place_labels
from graphfield.render.legend import Legend
from graphfield.render.lettering import Mark, Text, font_file, load_font
from graphfield.render.projection import Frame, fit_to_page, flattened
from graphfield.render.sizing import chosen_sizing, typical_radius
from graphfield.render.style import THEMES, Style
from graphfield.render.variables import Names, is_nothing
from graphfield.structure.scale import typical_edge

_SMALLEST_DISC = 1.1
_MARGIN, _LEGEND_TEXT, _WIDEST_LEGEND = 0.035, 0.015, 0.25  # of the picture's side
_LABEL_TEXT_BY_COUNT = (30, 300), (0.016, 0.0105)
_FULLY_LABELLED, _FULLY_NUMBERED, _FEW_LABELS = 150, 100, 20  # nodes, with names or only numbers
_MOST_RINGS = 20_000


@dataclass(frozen=True)
class Scene:
    graph: Graph
    frame: Frame
    width: int
    height: int
    points: Array
    radii: Array
    colours: Array  # RGB bytes for each node; an edge blends those of its ends
    background: Array
    ink: Array  # of text
    edge_width: float
    marks: list[Mark]
    texts: list[Text]
    font: str

    @property
    def is_cloud(self) -> bool:
        """Whether the nodes are too small for discs, so that only their density can show."""
        return len(self.radii) > 0 and bool(np.mean(self.radii) < _SMALLEST_DISC)

    @property
    def is_dark(self) -> bool:
        return bool(self.background.mean() < 128)


def compose(graph: Graph, positions: Array, style: Style, least_text: float = 0) -> Scene:
    """`least_text` is the smallest text that can be read, as a share of the picture's side."""
    size, theme, font = style.size, THEMES[style.theme], font_file(style.font)
    colouring, sizing = (
        chosen_colouring(graph, style.color_by, theme),
        chosen_sizing(graph, style.size_by),
    )
    radius, margin = size * typical_radius(graph.n_nodes), size * _MARGIN
    flat = flattened(positions)
    if 0 < graph.n_nodes <= _FULLY_LABELLED:  # labels need room, and edges must show between discs
        margin *= 1.6
        edge = typical_edge(graph, flat) / (np.ptp(flat, axis=0).max() or 1)
        radius = float(np.clip(size * edge / 4, radius / 3, radius))
    legend = Legend(load_font(font, size * max(_LEGEND_TEXT, least_text)), size * _WIDEST_LEGEND)
    if style.legend or (style.legend is None and style.color_by is not None):
        legend.add_colours(colouring)
    if style.legend or (style.legend is None and style.size_by is not None):
        legend.add_sizes(sizing, radius, rgb(theme.muted)[0])

    column = int(legend.width + margin) if legend.width else 0
    frame = fit_to_page(flat, (size - column, size), margin, legend.height)
    points, radii = frame.pixels(flat), sizing.factors * np.float32(radius)
    texts, marks = legend.moved(frame.width, (frame.height - legend.height) / 2)
    background, ink = rgb(theme.background + theme.text)
    if style.highlight is not None:
        ringed = np.flatnonzero(nodes_among(graph, style.highlight, "highlight"))[:_MOST_RINGS]
        marks += [Mark(*points[n], radii[n] + size / 500, ink, "ring") for n in ringed]  # type: ignore[call-arg]
    texts += _labels(graph, style, points, radii, frame, least_text)
    drawn = points, radii, colouring.colours(), background, ink, max(1.0, radius / 5)
    return Scene(graph, frame, frame.width + column, frame.height, *drawn, marks, texts, font)


def _labels(
    graph: Graph, style: Style, points: Array, radii: Array, frame: Frame, least_text: float
) -> list[Text]:
    if not graph.n_nodes or style.max_labels == 0 or is_nothing(style.label_by):
        return []
    names, n = Names(graph, style.label_by), graph.n_nodes
    most = style.max_labels
    if most is None and names.are_numbers:
        most = n if n <= _FULLY_NUMBERED else 0
    elif most is None:
        most = n if n <= _FULLY_LABELLED else _FEW_LABELS
    if not most:
        return []
    tried = np.lexsort((-np.diff(graph.indptr), -radii))[: 3 * most]
    text_size = style.size * max(least_text, float(np.interp(min(most, n), *_LABEL_TEXT_BY_COUNT)))
    named = dict(zip(tried.tolist(), names.of(tried), strict=True))
    font = load_font(font_file(style.font), text_size)
    return place_labels(named, most, points, radii, (frame.width, frame.height), font)
