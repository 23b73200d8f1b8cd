"""Paint a scene on a matplotlib axis, in the drawing's own coordinates; and so as SVG and PDF."""

import threading
import warnings
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import matplotlib
import numpy as np
from matplotlib.collections import EllipseCollection, LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patheffects import Stroke

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError
from graphfield.graph import Graph
from graphfield.render.lettering import load_font
from graphfield.render.raster import HALO, RING, paint_graph, pen_for
from graphfield.render.scene import Scene, compose
from graphfield.render.style import Style

_MOST_SHAPES = 40_000  # nodes and edges; more make a file that is slow to open, so pixels are used
_PIXELS_PER_INCH = 200
_LEAST_POINTS = 6  # of text on an axis
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
# Text stays text, which journals ask for and editors can change.
_SETTINGS: Any = {"svg.fonttype": "none", "pdf.fonttype": 42, "svg.hashsalt": "graphfield"}
_settings_lock = threading.Lock()  # matplotlib's are global


def _write(kind: str, stream: BinaryIO, graph: Graph, positions: Array, style: Style) -> None:
    scene = compose(graph, positions, style)
    inches = scene.width / _PIXELS_PER_INCH, scene.height / _PIXELS_PER_INCH
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}[kind]
    with _settings_lock, matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        if kind == "svg":  # the program that shows it finds other fonts
            warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(inches, _PIXELS_PER_INCH)
        paint_axis(figure.add_axes((0, 0, 1, 1)), scene)
        figure.savefig(
            stream, format=kind, metadata=undated, facecolor=tuple(scene.background / 255)
        )


write_svg, write_pdf = partial(_write, "svg"), partial(_write, "pdf")


def plot(axis: Any, graph: Graph, positions: Array, style: Style) -> None:
    if axis.name != "rectilinear":
        raise GraphfieldError(f"plot needs a plain 2-D axis, not one of the kind {axis.name!r}")
    side = min(axis.get_window_extent().size) * 72 / axis.figure.dpi
    paint_axis(axis, compose(graph, positions, style, min(_LEAST_POINTS / side, 0.06)))


def paint_axis(axis: Any, scene: Scene) -> None:
    (left, top), (right, bottom) = scene.frame.coordinates(
        np.array([(0, 0), (scene.width, scene.height)])
    )
    axis.set(xlim=(left, right), ylim=(bottom, top), aspect="equal", xticks=[], yticks=[])
    axis.set_facecolor(scene.background / 255)
    axis.spines[:].set_visible(False)
    axis.apply_aspect()
    pixel = axis.get_window_extent().width * 72 / axis.figure.dpi / scene.width  # in points
    if scene.graph.n_nodes + scene.graph.n_edges > _MOST_SHAPES:
        axis.imshow(paint_graph(scene), extent=(left, right, bottom, top), interpolation="none")
    else:
        _edges(axis, scene, pixel)
        order = np.argsort(scene.radii, kind="stable")
        radii = scene.radii[order]
        rims = {"edgecolors": [scene.background / 255], "linewidths": 0.12 * radii * pixel}
        _discs(
            axis, scene, scene.points[order], radii, facecolors=scene.colours[order] / 255, **rims
        )
    _marks(axis, scene, pixel)
    _texts(axis, scene, pixel)


def _edges(axis: Any, scene: Scene, pixel: float) -> None:
    if not scene.graph.n_edges:
        return
    ends = np.column_stack(scene.graph.edge_ends())
    lengths = np.linalg.norm(np.diff(scene.points[ends], axis=1)[:, 0], axis=1)
    inks = np.sqrt(np.minimum(1, pen_for(scene).fade_length / np.maximum(lengths, 1)))
    coverage = (inks * lengths).sum() * scene.edge_width / (scene.width * scene.height)
    opacities = inks * np.interp(coverage, (0.03, 0.15), (0.47, 0.2))
    colours = np.column_stack([scene.colours[ends].mean(axis=1) / 255, opacities])
    lines: Any = scene.frame.coordinates(scene.points[ends])
    strokes = LineCollection(lines, colors=colours, linewidths=scene.edge_width * pixel, zorder=1)
    axis.add_collection(strokes, autolim=False)


def _discs(axis: Any, scene: Scene, centres: Array, radii: Array, **paint: Any) -> None:
    widths = 2 * radii / scene.frame.scale
    place = {"offsets": scene.frame.coordinates(centres), "offset_transform": axis.transData}
    discs = EllipseCollection(widths, widths, 0, units="xy", zorder=2, **place, **paint)
    axis.add_collection(discs, autolim=False)


def _marks(axis: Any, scene: Scene, pixel: float) -> None:
    for shape in sorted({mark.shape for mark in scene.marks}):
        marks = [mark for mark in scene.marks if mark.shape == shape]
        places, colours = (
            np.array([m[:3] for m in marks]),
            np.array([m.colour for m in marks]) / 255,
        )
        centres, radii = places[:, :2], places[:, 2]
        if shape == "square":
            corners: Any = scene.frame.coordinates(
                centres[:, None] + radii[:, None, None] * _CORNERS
            )
            axis.add_collection(PolyCollection(corners, facecolors=colours), autolim=False)
        elif shape == "ring":
            width = RING * max(scene.width, scene.height) * pixel
            _discs(
                axis, scene, centres, radii, facecolors="none", edgecolors=colours, linewidths=width
            )
        else:
            _discs(axis, scene, centres, radii, facecolors=colours, linewidths=0)


def _texts(axis: Any, scene: Scene, pixel: float) -> None:
    family = [load_font(scene.font, 10).getname()[0] or "", "sans-serif"]
    for text in scene.texts:
        size, paper = text.size * pixel, scene.background / 255
        font = FontProperties(family=family, size=size, fname=Path(scene.font))
        place = *scene.frame.coordinates(np.array(text[:2])), text.words
        manner = {"fontproperties": font, "parse_math": False, "usetex": False}
        halo = Stroke(linewidth=2 * HALO * size, foreground=paper, joinstyle="round")
        axis.text(*place, color=paper, path_effects=[halo], zorder=3, **manner)
        axis.text(*place, color=scene.ink / 255, zorder=4, **manner)
