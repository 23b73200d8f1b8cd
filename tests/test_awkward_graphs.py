"""What every method owes to odd graphs."""

import random

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
from helpers import are_finite_and_distinct, distance, edge_lengths, least_gap, matrix, small_graphs
from hypothesis import given
from hypothesis import strategies as st

import graphfield as gf
from benchmarks.graphs import clique, grid, mesh, path, star
from graphfield.fields.options import FIELD_METHODS
from graphfield.pipeline.methods import METHODS

STEPS_OPTION = {"snap-tfdp": "epochs", "fr": "rounds", "stress": "epochs", "fling-stress": "steps"}
TRIANGLES = [(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (5, 3)]


@pytest.fixture(params=[*METHODS, *FIELD_METHODS])
def method(request):
    return request.param


def layout(graph, method, steps=40, **options):
    """Fields get a short fit."""
    return gf.layout(
        graph, method, **options, **{"steps": steps} if method in FIELD_METHODS else {}
    )


@pytest.mark.parametrize("dim", [2, 3])
@pytest.mark.parametrize(
    ("n", "edges"), [(0, []), (1, []), (2, []), (2, [(0, 1)]), (7, []), (3, [(0, 0), (2, 2)])]
)
def test_trivial_graphs_get_finite_distinct_positions(method, dim, n, edges):
    graph = matrix(np.array(edges, int).reshape(-1, 2), n)
    for seed in range(5):
        positions = layout(graph, method, 5, dim=dim, seed=seed).positions
        assert positions.shape == (n, dim)
        assert np.isfinite(positions).all()
        assert n < 2 or least_gap(positions) > 0.1


@given(graph=small_graphs(), dim=st.sampled_from([2, 3]), seed=st.integers(0, 2**64 - 1))
def test_any_small_graph_gets_finite_distinct_positions(method, graph, dim, seed):
    assert are_finite_and_distinct(layout(graph, method, 5, dim=dim, seed=seed).positions)


@pytest.mark.parametrize("method", STEPS_OPTION)
def test_two_triangles_stay_readable_in_a_long_run(method):
    drawing = gf.layout(TRIANGLES, method, **{STEPS_OPTION[method]: 5000})
    lengths = edge_lengths(drawing)
    assert lengths.min() > 0.8 * lengths.max()
    assert least_gap(drawing.positions) > 0.8 * lengths.min()
    assert np.ptp(drawing.positions, axis=0).max() < 6 * lengths.max()


def test_many_components_are_packed_apart_at_one_scale(method):
    giant, count = grid(2500), 100_000
    firsts = 2500 + 3 * np.arange(count)[:, None, None]
    drawing = layout(np.vstack([giant, (firsts + clique(3)).reshape(-1, 2)]), method)
    lengths = edge_lengths(drawing)
    typical = np.median(lengths[: len(giant)])
    small = np.median(lengths[len(giant) :])
    # fr's scale is k, and under one k the edges of a large graph are stretched.
    assert small == pytest.approx(1 if method == "fr" else typical, rel=0.25)
    triangles = drawing.positions[2500:].reshape(count, 3, 2)
    assert least_gap(triangles.mean(axis=1)) > 1.5 * small
    low, high = drawing.positions[:2500].min(axis=0), drawing.positions[:2500].max(axis=0)
    assert not ((low < triangles) & (triangles < high)).all(axis=2).any()
    assert np.ptp(drawing.positions, axis=0).prod() < 20 * count * typical**2


@pytest.mark.parametrize("edges", [star(100_000), clique(300)], ids=["star", "clique"])
def test_alike_nodes_do_not_share_a_point(method, edges):
    assert are_finite_and_distinct(layout(edges, method).positions)


def test_a_long_path_is_not_a_knot(method):
    drawing = layout(path(100_000), method)
    assert are_finite_and_distinct(drawing.positions)
    scores = gf.score(drawing, only=["crossings", "stress"])
    assert scores["crossings"] < 1000
    assert scores["stress"] < 0.2


def test_a_heavy_edge_is_shortest_as_weight(method):
    drawing = layout([(0, 1, 8), (1, 2, 1), (2, 0, 1)], method)
    assert distance(drawing, 0, 1) < 0.9 * min(distance(drawing, 1, 2), distance(drawing, 2, 0))


def test_a_heavy_edge_is_longest_as_length(method):
    drawing = layout([(0, 1, 1.8), (1, 2, 1), (2, 0, 1)], method, length="weight")
    assert distance(drawing, 0, 1) > 1.1 * max(distance(drawing, 1, 2), distance(drawing, 2, 0))


@pytest.mark.parametrize("factor", [1e12, 1e-12])
def test_the_unit_of_weight_does_not_matter(method, factor):
    edges = grid(64)
    weights = np.random.default_rng(0).integers(1, 9, len(edges))
    plain, scaled = (
        layout(np.column_stack([edges, weights * by]), method).positions for by in (1, factor)
    )
    np.testing.assert_allclose(scaled, plain, atol=1e-3)


def test_weight_zero_does_not_pull(method):
    ring = [(u, v, 1.0) for u, v in path(30)]
    drawn = layout([*ring, (0, 29, 0.0)], method).positions
    np.testing.assert_allclose(drawn, layout(ring, method).positions, atol=1e-9)
    assert are_finite_and_distinct(layout([(0, 1, 0), (1, 2, 0)], method).positions)


@pytest.mark.parametrize("bad", [-1, np.nan, np.inf, "heavy"])
def test_a_bad_weight_names_its_edge_and_the_way_out(bad):
    graph = nx.Graph([("a", "b", {"weight": 1}), ("b", "c", {"weight": bad})])
    with pytest.raises(gf.GraphfieldError, match=r"'b' - 'c'.*weight=None"):
        gf.layout(graph)
    assert len(gf.layout(graph, weight=None).positions) == 3


@pytest.mark.parametrize("bad", [0, -2, np.nan])
def test_a_bad_length_names_its_edge(bad):
    with pytest.raises(gf.GraphfieldError, match=r"'b' - 'c'.*length"):
        gf.layout(nx.Graph([("a", "b", {"km": 1}), ("b", "c", {"km": bad})]), length="km")


def test_a_call_leaves_its_inputs_and_global_random_state_alone(method):
    edges = mesh(200)
    unsorted = sp.csr_array(matrix(edges).astype(float))
    graph = nx.Graph(edges.tolist())
    before = edges.copy(), unsorted.copy(), nx.to_dict_of_dicts(graph)
    states = random.getstate(), np.random.get_state()[1].copy()  # noqa: NPY002
    for source in (edges, unsorted, graph):
        layout(source, method)
    assert (edges == before[0]).all()
    assert (unsorted.indices == before[1].indices).all()
    assert (unsorted.data == before[1].data).all()
    assert nx.to_dict_of_dicts(graph) == before[2]
    assert random.getstate() == states[0]
    assert (np.random.get_state()[1] == states[1]).all()  # noqa: NPY002


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ({"method": "spring"}, "snap-tfdp"),
        ({"iterations": 5}, "epochs"),
        ({"effort": "quick"}, "'fast'"),
        ({"epochs": -1}, "from 0"),
        ({"dim": 4}, "2 or 3"),
        ({"threads": 0}, "from 1"),
        ({"seed": 0.5}, "whole number"),
        ({"device": "tpu"}, "(?i)cpu"),
    ],
)
def test_a_wrong_argument_gets_an_error_with_the_remedy(arguments, remedy):
    with pytest.raises(gf.GraphfieldError, match=remedy):
        gf.layout(TRIANGLES, **arguments)
