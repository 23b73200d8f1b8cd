"""The real Cytoscape.js and D3, in a browser, on our positions."""

import functools
import json
import shutil
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from helpers import program, serving

import graphfield as gf


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    shutil.copytree(Path(__file__).parents[1] / "integrations", folder, dirs_exist_ok=True)
    if not (folder / "node_modules").exists():
        subprocess.run([program("npm"), "ci", "--silent"], cwd=folder, check=True)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def server(site):
    with serving("--allow-origin", site[1]) as address:
        yield address


@pytest.fixture
def example(page, site, server):
    with page.expect_response("**/layout?*"):
        page.goto(f"{site[1]}/cytoscape/?port={server.rpartition(':')[2]}")
    page.evaluate("() => new Promise(done => setTimeout(done, 200))")
    return page


RUN = """async (options) => {
    const seen = [];
    const layout = cy.layout({name: "snap-tfdp", error: (e) => seen.push(e.message), ...options});
    cy.on("layoutstart layoutready layoutstop", (event) => seen.push(event.type));
    const stopped = layout.promiseOn("layoutstop");
    layout.run();
    if (options.stopAtOnce) layout.stop();
    await stopped;
    await new Promise((done) => setTimeout(done));
    cy.off("layoutstart layoutready layoutstop");
    return [seen, cy.nodes().map((node) => [node.position("x"), node.position("y")])];
}"""


@pytest.mark.parametrize("animate", [False, True])
def test_cytoscape_shows_our_positions(animate, example, server):
    options = {"url": server, "iterations": 50, "alpha": 2.0, "gpu": False, "animate": animate}
    seen, points = example.evaluate(RUN, options)
    assert seen == ["layoutstart", "layoutready", "layoutstop"]
    tree = np.array([(node + 1, node // 3) for node in range(59)])
    assert np.allclose(points, 80 * gf.layout(tree, epochs=50, softness=2.0).positions)


def test_a_locked_node_stays_among_its_neighbours(example, server):
    example.evaluate("() => void cy.$id('n0').position({x: 9000, y: 9000}).lock()")
    points = np.array(example.evaluate(RUN, {"url": server})[1])
    assert points[0].tolist() == [9000, 9000] and np.abs(points[1] - 9000).max() < 500


def test_a_bounding_box_and_compound_nodes(example, server):
    example.evaluate("""() => {
        cy.add({data: {id: "box"}});
        cy.$("#n20, #n40, #n59").move({parent: "box"});
    }""")
    box = {"x1": 5000, "y1": 5000, "w": 100, "h": 100}
    points = np.array(example.evaluate(RUN, {"url": server, "boundingBox": box})[1])[:60]
    assert np.abs(points - 5050).max() == pytest.approx(50)
    assert np.ptp(points[[20, 40, 59]], axis=0).max() < 25


def test_a_refused_or_stopped_layout_still_ends(example, server):
    seen, before = example.evaluate(RUN, {"url": server, "iterations": -1})
    assert "epochs must be" in seen[1] and seen[2] == "layoutstop"
    assert "422" in example.errors.pop()
    options = {"url": server, "stopAtOnce": True, "seed": 5}
    assert example.evaluate(RUN, options) == [["layoutstart", "layoutstop"], before]


def test_cytoscape_opens_our_json(example, tmp_path):
    drawing = gf.layout([("a", "b"), ("b", '"c"')])
    drawing.save(tmp_path / "g.cyjs")
    script = """({elements}) => cytoscape({elements, layout: {name: "preset"}})
        .nodes().map((node) => [node.position("x"), node.position("y")])"""
    points = example.evaluate(script, json.loads((tmp_path / "g.cyjs").read_text()))
    assert points == drawing.positions.tolist()


def test_d3_shows_what_the_second_command_wrote(page, site):
    command = Path(sys.executable).with_name("snap-tfdp")
    arguments = "--input graph.json --output positions.json --seed 2".split()
    subprocess.run([command, *arguments], cwd=site[0] / "d3", check=True)
    page.goto(f"{site[1]}/d3/")
    page.wait_for_selector("circle")
    script = "circles => circles.map((one) => [one.cx.baseVal.value, -one.cy.baseVal.value])"
    points = np.array(page.eval_on_selector_all("circle", script))
    own = gf.layout(site[0] / "d3/graph.json", seed=2).positions
    assert np.allclose(*((p - p.mean(axis=0)) / np.ptp(p[:, 0]) for p in (points, own)), atol=1e-5)
