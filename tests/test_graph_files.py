"""Writing whole graphs: other programs open them, and nothing is lost."""

import json
import subprocess

import igraph
import networkx as nx
import numpy as np
import pyarrow.parquet as pq
import pytest
from helpers import program
from hypothesis import given
from hypothesis import strategies as st
from test_formats import TEXTS, node_rows

import graphfield as gf
from graphfield.cli.app import run
from graphfield.io.attributes import rows_of

AWKWARD = ["007", "7", "NA", "9007199254740993", "São Paulo", "a,b", "</script><b>", '"]; x -> y']
FILES = [
    *((f"g.{suffix}", {}) for suffix in ("graphml", "gexf", "dot", "cyjs")),
    *(("g.json", {"dialect": name}) for name in ("d3", "networkx", "graphology")),
]


@pytest.fixture(scope="module")
def network():
    network = nx.cycle_graph([*AWKWARD, "=1+1"], nx.DiGraph)
    for at, node in enumerate(network):
        network.nodes[node].update(note=f"<{node}> & more", rank=at, share=at / 7)
    for at, (_, _, data) in enumerate(network.edges(data=True)):
        data.update(weight=at + 0.5, sort="tie")
    return network


@pytest.fixture(scope="module")
def drawing(network):
    return gf.layout(network)


def networkx_reads(path, options):
    if path.suffix == ".graphml":
        return nx.read_graphml(path), lambda data: [data["x"], data["y"]]
    if path.suffix == ".gexf":
        return nx.read_gexf(path), lambda data: [data["viz"]["position"][axis] for axis in "xy"]
    edges = "links" if options["dialect"] == "d3" else "edges"
    return nx.node_link_graph(json.loads(path.read_text()), edges=edges), lambda d: [d["x"], d["y"]]


@pytest.mark.parametrize(("name", "options"), [*FILES[:2], *FILES[4:6]])
def test_networkx_opens_it(name, options, network, drawing, tmp_path):
    drawing.save(tmp_path / name, **options)
    read, position = networkx_reads(tmp_path / name, options)
    assert type(read) is nx.DiGraph
    assert [position(data) for data in read.nodes.values()] == drawing.positions.tolist()
    for own, found in [(network.nodes, read.nodes), (network.edges, read.edges)]:
        assert list(own) == list(found)
        assert all(data.items() <= found[item].items() for item, data in own.items())


def test_igraph_opens_graphml_and_networkx_opens_cytoscape(network, drawing, tmp_path):
    drawing.save(tmp_path / "g.graphml")
    read = igraph.Graph.Read_GraphML(str(tmp_path / "g.graphml"))
    assert (read.vs["x"], read.is_directed()) == (drawing.positions[:, 0].tolist(), True)
    drawing.save(tmp_path / "g.cyjs")
    document = json.loads((tmp_path / "g.cyjs").read_text())
    assert list(nx.cytoscape_graph(document).edges) == list(network.edges)


def neato(path):
    drawn = subprocess.run(
        [program("neato"), "-n", "-Tjson0", path], capture_output=True, check=True
    )
    return json.loads(drawn.stdout)


def test_neato_draws_the_nodes_where_they_are_at_a_readable_size(network, drawing, tmp_path):
    drawing.save(tmp_path / "g.dot")
    drawn = neato(tmp_path / "g.dot")
    assert [(node["name"], node["note"]) for node in drawn["objects"]] == list(
        network.nodes("note")
    )
    points = np.array([node["pos"].split(",") for node in drawn["objects"]], float)
    expected = (drawing.positions - drawing.positions[0]) * float(drawn["scale"])
    assert np.allclose(points - points[0], expected, atol=0.1)
    assert np.ptp(points) > 200


def edge_rows(graph):
    table = graph.table
    directed = np.broadcast_to(table.directed, len(table.sources)).tolist()
    ends = ([str(graph.nodes[end]) for end in column] for column in (table.sources, table.targets))
    return list(zip(*ends, directed, rows_of(table.attributes, len(directed)), strict=True))


LETTERS = st.sampled_from("a1-. \t\n,;'\"<>&{}[]=#%\\é中😀")
WORDS = st.text(LETTERS, min_size=1, max_size=6)


@pytest.mark.parametrize(("name", "options"), FILES)
@given(ids=st.lists(WORDS, min_size=1, max_size=5, unique=True), data=st.data())
def test_round_trips(name, options, tmp_path, ids, data):
    network = data.draw(st.sampled_from([nx.MultiGraph, nx.MultiDiGraph]))()
    notes = WORDS.map(lambda word: word.replace("\\", "\\\\") if name == "g.dot" else word)
    network.add_nodes_from((node, {"note": data.draw(notes)}) for node in ids)
    for pair in data.draw(st.lists(st.tuples(*[st.sampled_from(ids)] * 2), max_size=6)):
        network.add_edge(*pair, weight=data.draw(st.floats(1e-30, 1e30)))
    positions = np.random.default_rng(0).normal(size=(len(ids), data.draw(st.integers(2, 3))))
    drawing = gf.drawing_of(network, positions)
    try:
        drawing.save(tmp_path / name, **options)
    except gf.GraphfieldError as error:
        assert "DOT cannot spell" in str(error) and any("\\" in node for node in ids)
        return
    read = gf.read_graph(tmp_path / name)
    assert {str(node): row["note"] for node, row in node_rows(read).items()} == dict(
        network.nodes("note")
    )
    assert edge_rows(read) == edge_rows(drawing.graph)
    found = gf.drawing_of(network, tmp_path / name).positions
    assert (found == positions[:, : found.shape[1]]).all()
    assert found.shape == positions.shape or len(ids) == 1


@pytest.mark.parametrize(("name", "options"), FILES[:4] + FILES[6:])
def test_a_table_keeps_its_columns_loops_repeats_and_directions(name, options, file, tmp_path):
    rows = "Source,Target,Type,Year\na,b,Directed,1999\na,b,Directed,\nb,b,Undirected,2001\n"
    drawing = gf.layout(file(rows))
    drawing.save(tmp_path / name, **options)
    expected = [
        ("a", "b", True, {"Type": "Directed", "Year": 1999}),
        ("a", "b", True, {"Type": "Directed"}),
        ("b", "b", name == "g.cyjs", {"Type": "Undirected", "Year": 2001}),
    ]
    found = edge_rows(gf.read_graph(tmp_path / name))
    assert [
        (*edge[:3], {k: v for k, v in edge[3].items() if k != "dir"}) for edge in found
    ] == expected


@pytest.mark.parametrize(
    ("suffix", "old", "new", "options"),
    [
        ("graphml", '<node id="b"/>', '<node id="b"><port name="KEPT"/></node>', {}),
        ("gexf", '<node id="b"/>', '<node id="b"><viz:shape value="KEPT"/></node>', {}),
        ("dot", "subgraph cluster", "subgraph clusterKEPT", {}),
        ("cyjs", '{"id": "b"}', '{"id": "b"}, "classes": "KEPT"', {}),
        ("index.json", '{"nodes"', '{"title": "KEPT", "nodes"', {"dialect": "d3"}),
        ("graphology.json", '"c d"}]}', '"c d", "key": "KEPT"}]}', {"dialect": "graphology"}),
    ],
)
def test_a_file_of_the_same_kind_keeps_even_what_we_do_not_read(suffix, old, new, options, file):
    path = file(TEXTS[suffix].replace(old, new), f"g.{suffix}")
    for seed in (0, 1):
        drawing = gf.layout(path, seed=seed)
        drawing.save(path, **options)
        assert "KEPT" in path.read_text("utf-8")
        assert edge_rows(gf.read_graph(path)) == edge_rows(drawing.graph)
        assert (gf.drawing_of(path, path).positions == drawing.positions).all()


def test_an_attribute_makes_way_for_what_the_format_needs(tmp_path):
    network = nx.Graph([(1, 2, {"source": "a book", "far": np.inf})])
    network.nodes[1]["id"] = "own"
    gf.layout(network).save(tmp_path / "g.json", dialect="d3", scale=100)
    document = json.loads((tmp_path / "g.json").read_text())
    assert document["links"] == [{"source": 1, "target": 2, "source_": "a book", "far": "Infinity"}]
    assert document["nodes"][0]["id_"] == "own"
    assert np.hypot(*(document["nodes"][0][a] - document["nodes"][1][a] for a in "xy")) > 99


def test_positions_as_parquet_and_npy(drawing, tmp_path):
    drawing.save(tmp_path / "p.parquet"), drawing.save(tmp_path / "p.npy")
    assert pq.read_table(tmp_path / "p.parquet")["id"].to_pylist() == drawing.nodes
    assert (np.load(tmp_path / "p.npy") == drawing.positions).all()
    for name in ("p.parquet", "p.npy"):
        assert (gf.drawing_of(drawing.graph, tmp_path / name).positions == drawing.positions).all()


def test_the_command_starts_from_and_draws_a_files_own_positions(drawing, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    drawing.save("g.gexf")
    assert run("layout g.gexf --init g.gexf --fixed NA -o a.json -o a.graphml".split()) == 0
    assert json.loads((tmp_path / "a.json").read_text())["NA"] == drawing.to_dict()["NA"].tolist()
    assert nx.read_graphml("a.graphml").edges["7", "NA"]["sort"] == "tie"
    assert run("draw g.gexf -o b.npy".split()) == 0
    assert (np.load("b.npy") == drawing.positions).all()
