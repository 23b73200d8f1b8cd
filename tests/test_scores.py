"""Scores against their definitions, worked out slowly."""

from itertools import combinations

import numpy as np
import pytest
from helpers import matrix, small_graphs
from hypothesis import given
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

import graphfield as gf
from benchmarks.graphs import blocks, grid, mesh, path
from graphfield.metrics import crossings


def scattered(source, dim=2, **choices):
    graph = gf.read_graph(source, **choices)
    return gf.drawing_of(graph, np.random.default_rng(0).random((graph.n_nodes, dim)))


def distances(drawing):
    graph = drawing.graph
    lengths = np.ones(len(graph.indices)) if graph.lengths is None else graph.lengths
    rows = lengths.copy(), graph.indices.copy(), graph.indptr.astype(np.int32)
    true = dijkstra(csr_array(rows, shape=(graph.n_nodes,) * 2))
    return true, np.where(np.isinf(true), np.inf, cdist(drawing.positions, drawing.positions))


def slow_stress(drawing):
    true, drawn = distances(drawing)
    pairs = (true > 0) & np.isfinite(true)
    ratios = drawn[pairs] / true[pairs]
    return np.mean((ratios * ratios.sum() / (ratios**2).sum() - 1) ** 2)


def slow_overlaps(drawing, hops):
    for true, drawn in zip(*distances(drawing), strict=True):
        if ball := set(np.flatnonzero((true > 0) & (true <= hops))):
            near = set(np.argsort(drawn)[1 : len(ball) + 1])
            yield len(ball & near), len(ball | near)


def slow_crossings(drawing):
    at, true = drawing.positions @ [1, 1j], distances(drawing)[0]

    def parts(a, b, c, d):
        return ((at[c] - at[a]) / (at[b] - at[a])).imag * (
            (at[d] - at[a]) / (at[b] - at[a])
        ).imag < 0

    return sum(
        len({a, b, c, d}) == 4 and true[a, c] < np.inf and parts(a, b, c, d) and parts(c, d, a, b)
        for (a, b), (c, d) in combinations(zip(*drawing.graph.edge_ends(), strict=True), 2)
    )


@pytest.mark.parametrize("dim", [2, 3])
@given(graph=small_graphs().filter(lambda graph: (graph.row != graph.col).any()))
def test_scores_follow_their_definitions(graph, dim):
    drawing = scattered(graph, dim)
    scores = gf.score(drawing)
    one, two = (np.array(list(slow_overlaps(drawing, hops))).T for hops in (1, 2))
    assert scores["stress"] == pytest.approx(slow_stress(drawing), abs=1e-9)
    assert scores["np1"] == pytest.approx(one[0].sum() / one[1].sum())
    assert scores["np2"] == pytest.approx((two[0] / two[1]).mean())
    assert scores["crossings"] == (slow_crossings(drawing) if dim == 2 else None)


def test_nearest_nodes_are_exact_on_a_larger_graph():
    drawing = gf.layout(blocks(1_500, count=5))
    shared, union = np.array(list(slow_overlaps(drawing, 2))).T
    assert gf.score(drawing, only=["np2"])["np2"] == pytest.approx((shared / union).mean())


def test_stress_follows_edge_lengths():
    edges = mesh(150)
    lengths = np.random.default_rng(0).uniform(0.1, 5, len(edges))
    drawing = scattered(np.column_stack([edges, lengths]), length="weight")
    assert gf.score(drawing)["stress"] == pytest.approx(slow_stress(drawing))


def test_a_perfect_grid_scores_perfectly():
    scores = gf.score(gf.drawing_of(grid(49), np.column_stack(np.divmod(np.arange(49), 7))))
    assert (scores["np1"], scores["crossings"], scores["occlusion"]) == (1, 0, 0)


def test_a_node_on_a_foreign_edge_is_occluded():
    drawing = gf.drawing_of(path(4), [(0, 0), (2, 0), (1, 1), (1, 0.05)])
    assert gf.score(drawing)["occlusion"] == 0.25


def test_silhouette_has_a_known_answer_and_skips_unlabelled_nodes():
    drawing = gf.drawing_of(path(5), [(0, 0), (1, 0), (3, 0), (4, 0), (9, 9)])
    expected = np.mean([1 - 1 / 3.5, 1 - 1 / 2.5])
    assert gf.score(drawing, ["a", "a", "b", "b", None])["silhouette"] == pytest.approx(expected)


def test_sampled_crossings_are_near_the_exact_count(monkeypatch):
    drawing = scattered(mesh(1500))
    exact = gf.score(drawing, only=["crossings"])["crossings"]
    monkeypatch.setattr(crossings, "_MOST_EDGES", 3000)
    monkeypatch.setattr(crossings, "_MOST_TESTS", 1_500_000)
    assert gf.score(drawing, only=["crossings"])["crossings"] == pytest.approx(exact, rel=0.1)


def test_a_graph_without_edges_has_no_scores():
    scores = gf.score(scattered(matrix(np.empty((0, 2), int), 3)))
    assert scores == {"stress": None, "np1": None, "np2": None, "crossings": 0, "occlusion": None}


def test_a_wide_file_of_labels_must_name_their_column(file):
    drawing = gf.drawing_of([(1, 2), (3, 4)], [[0, 0], [0, 1], [9, 0], [9, 1]])
    rows = "1,0,a\n2,1,a\n3,0,b\n4,1,b\n"
    assert gf.score(drawing, file("id,x,label\n" + rows))["silhouette"] > 0.8
    with pytest.raises(gf.GraphfieldError, match="named label"):
        gf.score(drawing, file("id,x,group\n" + rows))
