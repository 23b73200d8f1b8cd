"""stress, pivot-mds and landmark-mds."""

import numpy as np
import pytest
from helpers import distance, edge_lengths
from scipy.spatial.distance import pdist

import graphfield as gf
from benchmarks.baselines import mds
from benchmarks.graphs import adjacency, blocks, clique, grid, path, tree


def stress(drawing):
    return gf.score(drawing, only="stress")["stress"]


@pytest.mark.parametrize("method", ["stress", "landmark-mds"])
@pytest.mark.parametrize("dim", [2, 3])
def test_distances_between_real_points_are_recovered_in_their_unit(method, dim):
    lengths = pdist(250 * np.random.default_rng(0).random((30, dim)))
    drawing = gf.layout(np.column_stack([clique(30), lengths]), method, length=3, dim=dim)
    np.testing.assert_allclose(pdist(drawing.positions), lengths, atol=0.5)


@pytest.mark.parametrize("method", ["stress", "pivot-mds", "landmark-mds"])
def test_components_share_the_unit_of_length(method):
    drawing = gf.layout([("a", "b", 2), ("c", "d", 50), ("d", "e", 50)], method, length=3)
    np.testing.assert_allclose(edge_lengths(drawing), [2, 50, 50], rtol=0.01)
    assert distance(drawing, "c", "e") == pytest.approx(100, rel=0.01)


@pytest.mark.parametrize(
    "edges", [tree(1500), grid(1600), blocks(1500)], ids=["tree", "grid", "blocks"]
)
def test_pivots_come_close_to_all_pairs(edges):
    whole, sparse = gf.layout(edges, "stress"), gf.layout(edges, "stress", pivots=512)
    assert (whole.report["pairs"], sparse.report["pairs"]) == ("all", "edges and 512 pivots")
    assert stress(whole) < stress(sparse) < 1.08 * stress(whole)
    assert stress(whole) < 0.9 * stress(gf.layout(edges, "pivot-mds"))


def test_components_that_are_solved_in_turns_are_each_drawn_well():
    drawing = gf.layout(np.vstack([grid(1600) + 1600 * at for at in range(3)]), "stress")
    assert stress(drawing) < 0.012


@pytest.mark.parametrize("name", ["pivot_mds", "landmark_mds"])
def test_mds_agrees_with_the_plain_version(name):
    graph = adjacency(grid(900))
    plain = stress(gf.drawing_of(graph, getattr(mds, name)(graph)))
    assert stress(gf.layout(graph, name.replace("_", "-"))) == pytest.approx(plain, rel=0.1)


def test_one_pin_keeps_the_unit():
    drawing = gf.layout(
        np.column_stack([path(9), np.full(8, 7)]), "stress", length=3, fixed={0: (5, 5)}
    )
    np.testing.assert_allclose(edge_lengths(drawing), 7, rtol=0.02)


@pytest.mark.parametrize("method", ["stress", "pivot-mds"])
def test_a_component_without_a_start_takes_the_unit_of_those_with_one(method):
    drawing = gf.layout([(0, 1, 1), (2, 3, 100)], method, length=3, init={0: (0, 0), 1: (2, 0)})
    np.testing.assert_allclose(edge_lengths(drawing), [2, 200], rtol=0.01)


def test_pivots_cope_with_very_uneven_lengths():
    edges = np.column_stack([tree(2000), np.random.default_rng(0).lognormal(0, 2, 1999)])
    whole, sparse = (gf.layout(edges, "stress", length=3, pivots=p) for p in (2000, 512))
    assert stress(sparse) < 1.2 * stress(whole)
