"""The HTML viewer, in a real browser."""

import io

import networkx as nx
import numpy as np
import pytest
from helpers import matrix
from PIL import Image

import graphfield as gf
from benchmarks.graphs import blocks, mesh
from graphfield.render.viewer import data

MARKUP = "</script><b>{{DATA}}<!--"


@pytest.fixture(scope="module")
def drawing():
    network = nx.relabel_nodes(
        nx.karate_club_graph(), lambda node: f"Zoë {node}" if node else MARKUP
    )
    network.nodes[MARKUP][MARKUP] = "<img src=x onerror=alert(1)>"
    return gf.layout(network)


@pytest.fixture
def show(page, tmp_path):
    def show(drawing, **options):
        drawing.save(tmp_path / "map.html", **options)
        page.goto((tmp_path / "map.html").as_uri())
        page.wait_for_function("() => window.graphfield?.isPainted()")

    yield show
    assert [url for url in page.requests if not url.endswith("map.html")] == []


def screen(page, *ids):
    return np.array([page.evaluate("id => graphfield.screenOf(id)", node) for node in ids])


def pixels(page):
    page.wait_for_function("() => graphfield.isPainted()")
    return np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), int)


@pytest.mark.parametrize("has_webgl", [True, False])
def test_nodes_are_painted_at_their_positions(has_webgl, drawing, page, show):
    if not has_webgl:
        page.add_init_script("""const own = HTMLCanvasElement.prototype.getContext;
            HTMLCanvasElement.prototype.getContext = function (kind) {
                return kind === "2d" ? own.call(this, kind) : null; };""")
    show(drawing, color_by="none")
    page.uncheck("#labels")
    assert page.evaluate("graphfield.usesWebGl") == has_webgl
    points = screen(page, *drawing.nodes)
    drawn, own = ((p - p.mean(axis=0)) / p.std(axis=0).max() for p in (points, drawing.positions))
    assert np.allclose(drawn * [1, -1], own, atol=1e-4)
    columns, rows = points.astype(int).T
    assert np.abs(pixels(page)[rows, columns] - [0x2F, 0x6F, 0xB7]).max() < 3


def test_zooming_keeps_the_point_under_the_mouse_and_dragging_pans(drawing, page, show):
    show(drawing)
    pair = drawing.nodes[:2]
    before = screen(page, *pair)
    page.mouse.move(*before[0])
    page.mouse.wheel(0, -400)
    page.wait_for_function(
        "([id, x]) => graphfield.screenOf(id)[0] !== x", arg=[pair[1], before[1, 0]]
    )
    zoomed = screen(page, *pair)
    assert np.allclose(zoomed[0], before[0], atol=2)
    assert np.linalg.norm(zoomed[1] - zoomed[0]) > 2 * np.linalg.norm(before[1] - before[0])
    page.mouse.down(), page.mouse.move(*before[0] + [50, 20]), page.mouse.up()
    assert np.allclose(screen(page, *pair) - zoomed, [50, 20], atol=1)
    page.click("#fit")
    assert np.allclose(screen(page, *pair), before)


def test_hover_and_click_show_markup_as_text(drawing, page, show):
    show(drawing, title=MARKUP)
    page.mouse.move(*screen(page, MARKUP)[0])
    assert all(text in page.inner_text("#tooltip") for text in (MARKUP, "Mr. Hi", "<img src=x"))
    page.mouse.click(*screen(page, MARKUP)[0])
    assert page.locator("#selection button").count() == 16
    assert page.title() == MARKUP and page.locator("b, img").count() == 0


def test_search_ignores_case_and_accents_and_goes_to_the_node(drawing, page, show):
    show(drawing)
    page.fill("#search", "ZOE 3")
    assert page.locator("#results button").all_inner_texts()[:2] == ["Zoë 3", "Zoë 33"]
    page.press("#search", "Enter")
    assert np.allclose(screen(page, "Zoë 3"), [550, 350])


def test_colour_by_an_attribute_and_save(drawing, page, show):
    show(drawing, theme="dark")
    page.uncheck("#labels")
    page.select_option("#colour", "club")
    page.get_by_text("Officer").wait_for()
    columns, rows = screen(page, *drawing.nodes).astype(int).T
    assert len(np.unique(pixels(page)[rows, columns], axis=0)) == 2
    with page.expect_download() as download:
        page.click("#save")
    saved = np.asarray(Image.open(download.value.path()).convert("RGB"))
    assert (saved[rows, columns] == pixels(page)[rows, columns]).all()


def test_the_slider_shows_a_blends_drawings_and_new_nodes_are_ringed(page, show):
    edges = mesh(120)
    model = gf.fit(edges, "fling-blend", steps=30)
    grown = np.vstack([edges, [(0, 500)]])
    show(model.place(grown))
    for blend in (0, 1):
        page.fill("#blend", str(blend))
        own = model.place(grown, blend=blend)
        drawn = screen(page, *own.nodes)
        assert np.corrcoef(drawn[:, 0], own.positions[:, 0])[0, 1] > 1 - 1e-8
    assert page.inner_text("#highlight-row").strip() == "Highlight 1 new node"
    ringed = pixels(page)
    page.uncheck("#highlight")
    rows, columns = np.nonzero((ringed != pixels(page)).any(axis=2)[:, 260:])
    assert np.allclose([columns.mean() + 260, rows.mean()], screen(page, 500)[0], atol=4)


def test_it_says_when_it_shows_a_sample_of_the_edges(page, show, monkeypatch):
    monkeypatch.setattr(data, "_MOST_EDGES", 30_000)
    show(gf.layout(blocks(20_000), effort="fast"))
    assert "showing a sample of" in page.inner_text("#counts")
    assert (pixels(page)[:, 260:].min(axis=2) < 200).mean() > 0.02


@pytest.mark.parametrize("n", [0, 1])
def test_a_graph_without_edges(n, page, show):
    show(gf.layout(matrix(np.empty((0, 2), int), n), dim=3))
    assert page.inner_text("#counts").startswith(f"{n} node")
