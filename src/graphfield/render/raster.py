"""Paint a scene as pixels, shaded by density so that crowded regions keep their detail."""

import zlib
from itertools import pairwise
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageDraw

from graphfield.arrays import Array
from graphfield.graph import Graph
from graphfield.render.ink import Pen, develop, ink_dots, ink_edges, paint_discs
from graphfield.render.lettering import load_font
from graphfield.render.scene import Scene, compose
from graphfield.render.style import Style
from graphfield.runtime.threads import bundles_by_work, run_bundles, thread_count
from graphfield.structure.scale import sampled_edges

_STROKES_PER_PIXEL = 4  # the budget for edges; more would not show
_INK_PER_PIXEL = 0.15  # long edges fade only as far as is needed to stay under this
_SAMPLED_EDGES = 4096
_TONES = 4096
HALO = 0.12  # of the size of text
RING = 0.0012  # of the picture's side


def write_png(stream: BinaryIO, graph: Graph, positions: Array, style: Style) -> None:
    scene = compose(graph, positions, style)
    page = paint_graph(scene)
    _paint_marks(page, scene)
    image = Image.fromarray(page)
    pencil, ink, paper = (
        ImageDraw.Draw(image),
        *(tuple(c.tolist()) for c in (scene.ink, scene.background)),
    )
    for x, y, words, size in scene.texts:
        halo = {"stroke_width": HALO * size, "stroke_fill": paper}
        pencil.text((x, y), words, ink, load_font(scene.font, size), "ls", **halo)  # type: ignore[arg-type]
    image.save(stream, "PNG", compress_level=1, compress_type=zlib.Z_RLE)


def _paint_marks(page: Array, scene: Scene) -> None:
    half_ring = RING * max(scene.width, scene.height) / 2
    for x, y, radius, colour, shape in scene.marks:
        reach = radius + half_ring + 1
        area = page[
            max(int(y - reach), 0) : int(y + reach + 1), max(int(x - reach), 0) : int(x + reach + 1)
        ]
        down, across = np.indices(area.shape[:2]) + 0.5
        down, across = down + max(int(y - reach), 0) - y, across + max(int(x - reach), 0) - x
        outside = (
            np.maximum(abs(down), abs(across)) if shape == "square" else np.hypot(down, across)
        ) - radius
        cover = np.clip(0.5 - (abs(outside) - half_ring if shape == "ring" else outside), 0, 1)
        area[:] = area + cover[..., None] * (colour - area.astype(float)) + 0.5


def paint_graph(scene: Scene) -> Array:
    """The nodes and edges, as a (height, width, 3) array of bytes."""
    graph = scene.graph
    page = np.tile(scene.background, (scene.height, scene.width, 1))
    sheet = np.zeros((scene.height, scene.width, 4), np.float32)
    bands = np.linspace(0, scene.height, min(thread_count(), 8) + 1).astype(int).tolist()
    if graph.n_edges:
        strokes = graph.indptr, graph.indices, scene.points, scene.colours, pen_for(scene), sheet
        for nodes in pairwise(bundles_by_work(graph.indptr)):
            run_bundles(ink_edges, bands, nodes, *strokes)
        run_bundles(develop, bands, sheet, *_edge_tones(sheet), page)
    nodes_drawn = scene.points, scene.radii, scene.colours
    if scene.is_cloud:
        run_bundles(ink_dots, bands, *nodes_drawn, sheet)
        run_bundles(develop, bands, sheet, *_node_tones(sheet, scene.is_dark), page)
    else:
        order = np.argsort(scene.radii, kind="stable")
        run_bundles(paint_discs, bands, order, *nodes_drawn, scene.background, page)
    return page


def pen_for(scene: Scene) -> Pen:
    graph = scene.graph
    lengths = sampled_edges(graph, scene.points, _SAMPLED_EDGES)
    limits = np.geomspace(1, 4 * max(scene.width, scene.height), 60)
    strokes = np.minimum(lengths, limits[:, None]).mean(axis=1) * graph.n_edges
    affordable = limits[strokes <= _STROKES_PER_PIXEL * scene.width * scene.height].max(initial=1)
    inks = np.sqrt(np.minimum(lengths, limits[:, None]) * lengths).mean(axis=1) * graph.n_edges
    uncluttered = limits[inks * scene.edge_width <= _INK_PER_PIXEL * scene.width * scene.height]
    fade_length = uncluttered.max(initial=max(2 * np.median(lengths), 8 * scene.edge_width))
    return Pen._make(np.array([scene.edge_width, fade_length, affordable], np.float32))


def _ink_scale(sheet: Array, quantile: float) -> tuple[Array, float, float]:
    """The ink at each step of a table of tones, the steps per root of ink, and a heavy amount."""
    inks = sheet[::3, ::3, 3]
    inks = inks[inks > 0]
    heavy = max(1.0, float(np.quantile(inks, quantile))) if len(inks) else 1.0
    per_step = _TONES / np.sqrt(64 * heavy)
    return ((np.arange(_TONES) + 0.5) / per_step) ** 2, float(per_step), heavy


def _edge_tones(sheet: Array) -> tuple[Array, Array, float]:
    inks, per_step, heavy = _ink_scale(sheet, 0.9)
    ceiling = 0.75 if heavy < 2 else 0.6
    amounts = (inks / heavy) ** (1 if heavy < 2 else 0.75)
    return ceiling * amounts / (amounts + 0.6), np.ones(_TONES), per_step


def _node_tones(sheet: Array, is_dark: bool) -> tuple[Array, Array, float]:
    """A lone node still shows. Where the page is full of ink, more of it deepens the colour."""
    inks, per_step, heavy = _ink_scale(sheet, 0.8)
    opacities = 1 - np.exp(-1.3 * np.minimum(inks, 1) * (np.maximum(inks, 1) / heavy) ** 0.6)
    depths = 0.11 * np.log(np.maximum(inks / (2 * heavy), 1))
    return opacities, 1 + 2 * depths if is_dark else 1 - depths, per_step
