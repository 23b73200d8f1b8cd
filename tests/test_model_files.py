"""Saving and loading models, in Python and through the commands."""

import json
import pickle
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import safetensors
import safetensors.numpy
from helpers import python

import graphfield as gf
from benchmarks.graphs import grid
from graphfield.cli.app import run

STORED = Path(__file__).with_name("models")


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "map.gfm"
    gf.fit(grid(100), steps=20).save(path)
    return path


def contents(path):
    with safetensors.safe_open(path, "numpy") as opened:
        return safetensors.numpy.load_file(path), json.loads(opened.metadata()["graphfield"])


@pytest.mark.parametrize("method", ["fling-stress", "fling-blend"])
def test_a_loaded_model_goes_on_as_the_saved_one(method, tmp_path):
    graph = nx.relabel_nodes(nx.grid_2d_graph(9, 9), {(0, 0): "São\n\ud800", (0, 1): 2**70})
    nx.set_edge_attributes(graph, 2.5, "weight")
    model = gf.fit(graph, method, dim=3, steps=20)
    model.add([((4, 4), ("new", (1, "x"))), ("p", "q")])
    model.save(tmp_path / "map.gfm")
    loaded = gf.load_model(tmp_path / "map.gfm")
    for one in (model, loaded):
        one.add([(("new", (1, "x")), "newer", 5.0), ("q", "r", 1.0), ("s", "t", 1.0)])
    assert loaded.layout.nodes == model.layout.nodes
    assert np.array_equal(loaded.layout.positions, model.layout.positions)
    assert np.array_equal(loaded.layout.graph.weights, model.layout.graph.weights)


@pytest.mark.parametrize("edges", [[], [(0, 0)]], ids=["empty", "lone"])
def test_a_model_of_nothing_can_be_saved_and_grown(edges, tmp_path):
    gf.fit(edges).save(tmp_path / "map.gfm")
    assert np.isfinite(gf.load_model(tmp_path / "map.gfm").place([(0, 1)]).positions).all()


@pytest.mark.parametrize("file", sorted(STORED.glob("*.gfm")), ids=lambda file: file.stem)
def test_a_file_of_each_format_version_places_as_it_did(file):
    expected = json.loads(file.with_suffix(".json").read_text())
    placed = gf.load_model(file).place(expected["edges"])
    np.testing.assert_allclose(placed.positions, expected["positions"], atol=1e-3)


def test_the_network_s_size_does_not_depend_on_the_graph(saved, tmp_path):
    gf.fit(grid(2500), steps=2).save(tmp_path / "large.gfm")
    small, large = (
        {name: a.shape for name, a in contents(path)[0].items() if name.startswith("network/")}
        for path in (saved, tmp_path / "large.gfm")
    )
    assert small == large != {}


def test_other_ids_are_refused_and_the_old_file_stays(file):
    path = file("before", "map.gfm")
    with pytest.raises(gf.GraphfieldError, match="ints, strings or tuples"):
        gf.fit([(0.5, 1.5)], steps=2).save(path)
    assert path.read_text() == "before"


def test_damage_is_noticed(saved, file):
    data, random = saved.read_bytes(), np.random.default_rng(0)
    damaged = [
        b"",
        pickle.dumps({}),
        safetensors.numpy.save({"x": np.ones(2)}),
        data[:-1],
        data[:99],
    ]
    for at in [*random.integers(1500, size=40), *random.integers(len(data), size=20)]:
        damaged.append(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
    for content in damaged:
        with pytest.raises(gf.GraphfieldError, match="damaged"):
            gf.load_model(file(content, "bad.gfm"))


def test_a_newer_or_missing_file_says_so(saved, tmp_path):
    arrays, about = contents(saved)
    newer = {"graphfield": json.dumps(about | {"version": 99})}
    safetensors.numpy.save_file(arrays, tmp_path / "new.gfm", newer)
    with pytest.raises(gf.GraphfieldError, match="upgrade graphfield"):
        gf.load_model(tmp_path / "new.gfm")
    with pytest.raises(gf.GraphfieldError, match="No such file"):
        gf.load_model(tmp_path / "none.gfm")


def test_the_commands_fit_and_then_place_in_a_new_process(file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "a,b,km\n" + "".join(f"{u},{v},3\n" for u, v in grid(100))
    file(rows, "old.csv"), file(rows + "5,new,4\n", "new.csv")
    assert run("fit old.csv --model m.gfm -o a.csv --steps 20 --length km".split()) == 0
    placed = python("-m", "graphfield", *"place m.gfm new.csv --save-model m.gfm".split())
    old = (tmp_path / "a.csv").read_text().splitlines()
    assert [row[:4] for row in set(placed.stdout.splitlines()) - set(old)] == ["new,"]
    assert gf.load_model("m.gfm").layout.graph.lengths.max() == 4


@pytest.mark.parametrize("command", ["fit g.csv --model g.csv", "fit g.csv --model m.csv -o m.csv"])
def test_a_command_does_not_write_over_its_other_files(command, file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    graph = file("1,2\n", "g.csv")
    assert run(command.split()) == 1
    assert graph.read_text() == "1,2\n"
    assert not (tmp_path / "m.csv").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file sizes")
def test_a_full_disk_leaves_the_old_model_and_nothing_else(saved, file, tmp_path):
    target = file("before", "map.gfm")
    script = f"""
import resource, graphfield as gf
model = gf.load_model({str(saved)!r})
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
model.save({str(target)!r})
"""
    assert "GraphfieldError: cannot write" in python("-c", script).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["before"]
