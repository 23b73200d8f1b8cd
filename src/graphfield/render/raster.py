"""Paint a scene as pixels, shaded by density so that crowded regions keep their detail."""

from itertools import pairwise
from typing import BinaryIO

import numpy as np
from PIL import Image

from graphfield.arrays import Array
from graphfield.graph import Graph
from graphfield.render.ink import Pen, develop, ink_dots, ink_edges, paint_discs
from graphfield.render.scene import Scene, compose
from graphfield.render.style import Style
from graphfield.runtime.threads import bundles_by_work, run_bundles, thread_count
from graphfield.structure.scale import sampled_edges

_STROKES_PER_PIXEL = 12  # the budget for edges; more would not show
_INK_PER_PIXEL = 0.15  # long edges fade only as far as is needed to stay under this
_SAMPLED_EDGES = 4096
_TONES = 4096


def write_png(stream: BinaryIO, graph: Graph, positions: Array, style: Style) -> None:
    page = paint(compose(graph, positions, style.size))
    Image.fromarray(page).save(stream, "PNG", compress_level=3)


def paint(scene: Scene) -> Array:
    """An (height, width, 3) array of bytes."""
    graph = scene.graph
    page = np.tile(scene.background, (scene.height, scene.width, 1))
    sheet = np.zeros((scene.height, scene.width, 4), np.float32)
    bands = np.linspace(0, scene.height, min(thread_count(), 8) + 1).astype(int).tolist()
    if graph.n_edges:
        strokes = graph.indptr, graph.indices, scene.points, scene.colours, _pen(scene), sheet
        for nodes in pairwise(bundles_by_work(graph.indptr)):
            run_bundles(ink_edges, bands, nodes, *strokes)
        run_bundles(develop, bands, sheet, *_edge_tones(sheet, scene.is_cloud), page)
    nodes_drawn = scene.points, scene.radii, scene.colours
    if scene.is_cloud:
        run_bundles(ink_dots, bands, *nodes_drawn, sheet)
        run_bundles(develop, bands, sheet, *_node_tones(sheet), page)
    else:
        order = np.argsort(scene.radii, kind="stable")
        run_bundles(paint_discs, bands, order, *nodes_drawn, scene.background, page)
    return page


def _pen(scene: Scene) -> Pen:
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


def _edge_tones(sheet: Array, is_cloud: bool) -> tuple[Array, Array, float]:
    inks, per_step, heavy = _ink_scale(sheet, 0.9)
    ceiling = 0.75 if heavy < 2 else 0.6
    amounts = (inks / heavy) ** (1 if heavy < 2 else 0.75)
    return ceiling * amounts / (amounts + 0.6), np.ones(_TONES), per_step


def _node_tones(sheet: Array) -> tuple[Array, Array, float]:
    """A lone node still shows. Where the page is full of ink, more of it darkens the colour."""
    inks, per_step, heavy = _ink_scale(sheet, 0.8)
    opacities = 1 - np.exp(-1.3 * np.minimum(inks, 1) * (np.maximum(inks, 1) / heavy) ** 0.6)
    return opacities, 1 - 0.11 * np.log(np.maximum(inks / (2 * heavy), 1)), per_step
