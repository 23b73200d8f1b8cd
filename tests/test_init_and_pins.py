import numpy as np
import pytest
from helpers import are_finite_and_distinct, edge_lengths, least_gap

import graphfield as gf
from benchmarks.graphs import grid, mesh, path
from graphfield.pipeline.methods import METHODS


@pytest.fixture(params=list(METHODS))
def method(request):
    return request.param


@pytest.mark.parametrize("dim", [2, 3])
def test_one_pin_comes_back_bit_for_bit_among_its_neighbours(method, dim):
    pin = np.array([1000.1, -1 / 3, 1e-9])[:dim]
    drawing = gf.layout(grid(100), method, dim=dim, init={5: pin}, fixed=[5])
    assert drawing.positions[5].tobytes() == pin.tobytes()
    assert edge_lengths(drawing).max() < 4 * np.median(edge_lengths(drawing))
    assert least_gap(drawing.positions) > 0.05


def test_pins_in_two_components_each_hold_their_own(method):
    pins = {0: (-500.5, 3.0), 36: (700.25, 0.1)}
    drawing = gf.layout(np.vstack([grid(36), grid(36) + 36]), method, fixed=pins)
    assert {node: tuple(drawing.positions[node]) for node in pins} == pins
    assert edge_lengths(drawing).max() < 5


def test_pinned_corners_stretch_a_grid_between_them(method):
    corners = {0: (0, 0), 9: (90, 0), 90: (0, 90), 99: (90, 90)}
    drawing = gf.layout(grid(100), method, fixed=corners)
    assert gf.score(drawing, only=["crossings"])["crossings"] == 0
    assert np.abs(drawing.positions.mean(axis=0) - 45).max() < 10


def test_a_start_of_zeros_separates(method):
    drawing = gf.layout(grid(100), method, init=np.zeros((100, 2)))
    assert least_gap(drawing.positions) > 0.1 * np.median(edge_lengths(drawing))


def test_a_partial_start_keeps_its_frame_and_gains_the_rest(method):
    edges = mesh(400)
    earlier = gf.layout(edges, method).positions * 50 + (3000, -200)
    drawing = gf.layout(edges, method, init=dict(enumerate(earlier[:350])), seed=1)
    moves = np.linalg.norm(drawing.positions - earlier, axis=1)
    assert np.median(moves[:350]) < 75
    assert np.median(moves[350:]) < 100


def test_the_start_is_not_written_to(method):
    start = np.random.default_rng(0).random((20, 2))
    kept = start.copy()
    assert are_finite_and_distinct(gf.layout(path(20), method, init=start, fixed=[3]).positions)
    assert (start == kept).all()


def test_components_without_a_start_keep_clear_of_those_with_one(method):
    edges = np.vstack([grid(25), grid(25) + 25])
    first = gf.layout(grid(25), method)
    positions = gf.layout(edges, method, init=first, fixed=first.nodes).positions
    low, high = first.positions.min(axis=0), first.positions.max(axis=0)
    assert not ((low <= positions[25:]) & (positions[25:] <= high)).all(axis=1).any()


def test_ids_from_a_file_match_by_spelling(file):
    start = file("id,x,y\n7,1.5,2.5\nother,0,0\n", "start.csv")
    assert tuple(gf.layout([(7, 8)], init=start, fixed=["7"]).positions[0]) == (1.5, 2.5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"init": {"x": (0, 0)}}, "no id in init"),
        ({"init": np.zeros((2, 2))}, "2 rows for 3 nodes"),
        ({"init": {0: (0, 0, 0)}}, "dim is 2"),
        ({"init": {0: (0, np.inf)}}, "beyond"),
        ({"fixed": [0]}, "no position"),
        ({"init": {0: (0, 0)}, "fixed": [9]}, "not in the graph"),
    ],
)
def test_a_wrong_start_is_refused(arguments, message):
    with pytest.raises(gf.GraphfieldError, match=message):
        gf.layout(path(3), **arguments)
