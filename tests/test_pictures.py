import io

import networkx as nx
import numpy as np
import pytest
from helpers import matrix
from lxml import etree
from matplotlib.figure import Figure
from PIL import Image

import graphfield as gf
from benchmarks.graphs import blocks, grid, path
from graphfield.render.lettering import load_font
from graphfield.render.scene import compose
from graphfield.render.style import Style


def pixels(drawing, tmp_path, **options):
    drawing.save(tmp_path / "out.png", **options)
    return np.asarray(Image.open(tmp_path / "out.png").convert("RGB"), int)


def test_nodes_and_edges_are_where_the_drawing_has_them(tmp_path):
    page = pixels(gf.drawing_of(path(3), [(0, 0), (1, 0), (1, 1)]), tmp_path, size=400)
    inked = page.min(axis=2) < 240
    assert inked[370:, 200].any() and inked[200, 370:].any()
    assert not inked[:300, :300].any()


@pytest.mark.parametrize(
    "edges",
    [grid(16), blocks(3_000, count=10), blocks(150_000, count=30)],
    ids=["small", "medium", "large"],
)
@pytest.mark.parametrize("dim", [2, 3])
def test_a_picture_is_neither_blank_nor_a_blot(tmp_path, edges, dim):
    page = pixels(gf.layout(edges, dim=dim, effort="fast"), tmp_path)
    assert 0.002 < (page.min(axis=2) < 160).mean() < 0.7


@pytest.mark.parametrize("n", [0, 1, 2])
def test_a_graph_without_edges_can_be_drawn(tmp_path, n):
    page = pixels(gf.layout(matrix(np.empty((0, 2), int), n)), tmp_path)
    assert (page < 255).any() == (n > 0)


@pytest.fixture(scope="module")
def novel():
    network = nx.les_miserables_graph()
    for at, data in enumerate(network.nodes.values()):
        data.update(side="ab"[at % 2], age=at + 0.5, paint=f"#0000{at:02x}")
    del network.nodes["Valjean"]["side"]
    network.nodes["Valjean"]["label"] = "</script><b> $x_$ \0"
    return gf.layout(network)


def scene_of(drawing, **options):
    return compose(drawing.graph, drawing.positions, Style(**options))


def words(scene):
    return [text.words for text in scene.texts]


def test_labels_do_not_collide_and_stay_on_the_page(novel):
    scene = scene_of(novel)
    font = load_font(scene.font, scene.texts[0].size)
    boxes = np.array([np.add(font.getbbox(t.words, anchor="ls"), t[:2] * 2) for t in scene.texts])
    lows, highs = boxes[:, :2], boxes[:, 2:]
    assert len(boxes) > 65 and lows.min() >= 0 and (highs <= [scene.width, scene.height]).all()
    assert ((lows[:, None] < highs) & (lows < highs[:, None])).all(axis=2).sum() == len(boxes)
    assert words(scene_of(novel, max_labels=1, label_by="id")) == ["Valjean"]


def test_colours_and_sizes_follow_attributes_and_the_legend_explains_them(novel):
    scene = scene_of(novel, color_by="Side", size_by="age", max_labels=0)
    assert words(scene)[:6] == ["side", "a", "b", "no value", "age", "0.5"]
    assert (np.diff(scene.radii) > 0).all()
    assert [scene.colours[n].tolist() for n in (0, 1, novel.nodes.index("Valjean"))] == [
        mark.colour.tolist() for mark in scene.marks[:3]
    ]
    assert min(mark.x for mark in scene.marks) > scene.points[:, 0].max()
    assert scene_of(novel, color_by="paint").colours[5].tolist() == [0, 0, 5]
    brightness = scene_of(
        novel, color_by={n: at * 0.1 for at, n in enumerate(novel.nodes)}
    ).colours.sum(1)
    assert brightness[0] > brightness[40] > brightness[-1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"color_by": "sde"}, "no attribute 'sde'.*'side'"),
        ({"size_by": "side"}, "needs numbers"),
        ({"color_by": [1, 2]}, "2 values"),
        ({"theme": "blue"}, "theme must be"),
        ({"font": "none.ttf"}, "cannot read the font"),
    ],
)
def test_bad_options(options, message, novel, tmp_path):
    with pytest.raises(gf.GraphfieldError, match=message):
        novel.save(tmp_path / "out.png", **options)


def test_legends_tell_close_numbers_apart_and_are_in_natural_order(novel):
    close = words(scene_of(novel, color_by=1000 + np.arange(77) / 760, max_labels=0))
    assert close[1::2] == ["1000", "1000.05", "1000.1"]
    classes = words(scene_of(novel, color_by=["c10", "c9", -2, -1] * 19 + [3], max_labels=0))
    assert classes[1:] == ["-2", "-1", "3", "c9", "c10"]


def test_the_dark_theme(novel, tmp_path):
    page = pixels(novel, tmp_path, theme="dark", color_by="degree", highlight=["Javert"])
    assert np.median(page) < 40 and page.max() > 200 and max(page.shape) == 1600


def test_svg_and_pdf_are_vectors_and_text_stays_text(novel, tmp_path):
    for name in ("out.svg", "out.pdf"):
        novel.save(tmp_path / name, color_by="age", highlight=["Javert"])
    root = etree.parse(tmp_path / "out.svg")
    assert "</script><b> $x_$" in [text.text for text in root.iter("{*}text")]
    assert not list(root.iter("{*}script", "{*}b", "{*}image"))
    pdf = (tmp_path / "out.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and b"/FontFile2" in pdf and b"/Subtype /Image" not in pdf


def test_a_large_svg_holds_pixels(tmp_path):
    gf.layout(blocks(20_000), effort="fast").save(tmp_path / "out.svg", size=600)
    assert len(list(etree.parse(tmp_path / "out.svg").iter("{*}image"))) == 1


def test_on_an_axis_nodes_are_at_their_own_coordinates_and_notebooks_get_a_picture(novel):
    axis = novel.plot(Figure().add_subplot(), size_by="none")
    assert np.allclose(
        axis.collections[1].get_offsets().sum(axis=0), novel.positions.sum(axis=0), atol=1e-2
    )
    assert max(Image.open(io.BytesIO(novel._repr_png_()[0])).size) == 1280
