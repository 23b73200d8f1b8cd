"""Growing a fitted map."""

import copy

import networkx as nx
import numpy as np
import pytest
from helpers import are_finite_and_distinct, distance, least_gap
from hypothesis import given
from hypothesis import strategies as st

import graphfield as gf
from benchmarks.fields import hidden_tenth
from benchmarks.graphs import adjacency, grid, mesh, path, tree


@pytest.fixture(scope="module")
def fitted():
    """A grid of the nodes 0 to 143, a path of 200 to 209, and the lone node 300."""
    return gf.fit(np.vstack([grid(144), 200 + path(10), [[300, 300]]]), steps=100)


@pytest.fixture
def model(fitted):
    return copy.deepcopy(fitted)


def is_inside(point, others):
    return bool(((others.min(axis=0) <= point) & (point <= others.max(axis=0))).all())


@pytest.mark.parametrize("dim", [2, 3])
@pytest.mark.parametrize("edges", [mesh(500), tree(500)], ids=["mesh", "tree"])
def test_placed_nodes_fit_in_and_old_ones_stay(edges, dim):
    hidden = hidden_tenth(adjacency(edges))
    model = gf.fit(edges[~np.isin(edges, hidden).any(axis=1)], dim=dim)
    before, placed = model.layout.positions.copy(), model.place(edges)
    assert np.array_equal(np.delete(placed.positions, hidden, axis=0), before)
    assert np.array_equal(model.layout.positions, before)
    fresh = gf.layout(edges, "fling-stress", dim=dim)
    assert gf.score(placed)["stress"] < 1.2 * gf.score(fresh)["stress"]


def test_a_node_between_neighbours_lands_between_them(model):
    corners = [65, 66, 77, 78]
    (placed,) = model.add([("new", corner) for corner in corners]).positions
    assert np.linalg.norm(placed - model.layout.positions[corners].mean(axis=0)) < 0.5


def test_adding_singly_equals_placing_together(model):
    edges = [("a", 5), ("b", 70), ("b", 71), ("c", 204)]
    together = model.place(edges).to_dict()
    for name in "abc":
        added = model.add([edge for edge in edges if edge[0] == name])
        assert added.nodes == [name]
        np.testing.assert_allclose(added.positions[0], together[name], atol=1e-3)


def test_later_batches_link_to_earlier_ones(model):
    model.add([(11, "a")])
    assert model.add([("a", "b"), ("b", "c"), (0, 143)]).nodes == ["b", "c"]
    drawing = model.layout
    assert (drawing.graph.n_nodes, drawing.graph.n_edges) == (158, 264 + 9 + 4)
    assert all(0.1 < distance(drawing, *edge) < 2.1 for edge in [(11, "a"), "ab", "bc"])


def test_edges_between_old_nodes_move_nothing(model, fitted):
    assert model.add([(0, 143), (0, 205)]).nodes == []
    assert model.add([]).nodes == []
    assert np.array_equal(model.layout.positions, fitted.layout.positions)


def test_removed_nodes_are_dropped(fitted):
    placed = fitted.place([(1, 2), (2, 3)])
    assert placed.nodes == [1, 2, 3]
    assert np.array_equal(placed.positions, fitted.layout.positions[1:4])


def test_a_bridge_goes_with_most_of_its_neighbours(model):
    model.add([("x", 203), ("x", 204), ("x", 70), ("y", 203), ("y", 70), ("y", 71)])
    assert distance(model.layout, "x", 203) < 2.6
    assert distance(model.layout, "y", 70) < 2.6


def test_new_components_get_free_space_and_can_grow(model):
    for batch in range(40):
        before = model.layout.positions
        names = [f"{batch}{letter}" for letter in "abcd"]
        added = model.add([names[:2], names[1:3], names[3:] * 2]).positions
        assert np.linalg.norm(added[:, None] - before, axis=2).min() > 1.4
        assert not any(is_inside(point, before[:144]) for point in added)
    assert np.ptp(model.layout.positions, axis=0).max() < 70
    model.add([("0a", "leaf"), ("0d", "twig"), (300, "bud")])
    for edge in [("0a", "leaf"), ("0d", "twig"), (300, "bud")]:
        assert 0.3 < distance(model.layout, *edge) < 2.1


def test_new_twins_do_not_share_a_point(model):
    assert least_gap(model.add([(70, f"twin {at}") for at in range(200)]).positions) > 0


@given(
    st.lists(st.lists(st.tuples(*[st.sampled_from([0, 70, 205, 300, *"abcdefg"])] * 2)), max_size=4)
)
def test_any_stream_keeps_old_positions_and_gives_distinct_new_ones(fitted, batches):
    model = copy.deepcopy(fitted)
    for batch in batches:
        before, added = model.layout, model.add(batch)
        assert model.layout.nodes == before.nodes + added.nodes
        assert np.array_equal(
            model.layout.positions, np.vstack([before.positions, added.positions])
        )
    assert are_finite_and_distinct(model.layout.positions)


def test_changing_a_result_does_not_change_the_model(model, fitted):
    model.layout.positions[:] = 0
    added = model.add([(0, "a")])
    expected = added.positions.copy()
    added.positions[:] = 0
    assert np.array_equal(model.layout.positions, np.vstack([fitted.layout.positions, expected]))


def test_a_refused_batch_changes_nothing(model, fitted):
    with pytest.raises(gf.GraphfieldError, match="endpoint"):
        model.add([(0, "a"), ("a", None)])
    assert model.layout.nodes == fitted.layout.nodes


def test_ids_match_by_spelling_but_only_once(fitted):
    placed = fitted.place([("7", "8"), (8, "new")]).to_dict()
    assert np.array_equal([placed["7"], placed[8]], fitted.layout.positions[7:9])
    assert not np.array_equal(placed["8"], placed[8])
    with pytest.raises(gf.GraphfieldError, match="knows no node"):
        fitted.place([("p", "q")])


def test_new_edges_have_their_lengths():
    graph = nx.grid_2d_graph(10, 10)
    nx.set_edge_attributes(graph, 50, "km")
    model = gf.fit(graph, length="km", steps=100)
    graph.add_edges_from([((0, 0), "near", {"km": 25}), ((0, 0), "far", {"km": 200})])
    placed = model.place(graph)
    assert distance(placed, (0, 0), "far") > 3 * distance(placed, (0, 0), "near")
    added = model.add([((0, 0), "near", 25), ((0, 0), "far", 200)])
    np.testing.assert_allclose(added.positions, placed.positions[-2:], atol=1e-3)
    assert model.add([((0, 0), "typical")]).nodes == ["typical"]


def test_added_nodes_follow_the_blend():
    edges = tree(200)
    model = gf.fit(edges, "fling-blend", steps=60)
    grown = [*edges.tolist(), (150, "leaf")]
    placed = model.place(grown, blend=1).to_dict()
    model.add(grown[-1:])
    assert distance(model.at(1), 150, "leaf") < 5
    np.testing.assert_allclose(model.at(1).to_dict()["leaf"], placed["leaf"], atol=1e-3)


def test_only_a_blend_has_a_lambda(fitted):
    with pytest.raises(gf.GraphfieldError, match="fling-blend"):
        fitted.at(0.5)


def test_a_component_that_arrives_edge_by_edge_spreads_out(model):
    for u, v in tree(80):
        model.add([(f"t{u}", f"t{v}")])
    streamed = model.layout.positions[-80:]
    assert np.linalg.svd(streamed - streamed.mean(axis=0))[1].min() > 4
    assert streamed[:, 0].min() > model.layout.positions[:144, 0].max()


def test_leaves_stand_clear_of_their_parent(model):
    leaves = model.add([(66, f"leaf {at}") for at in range(20)]).positions
    assert np.linalg.norm(leaves - model.layout.positions[66], axis=1).min() > 0.6


def test_a_mesh_that_hangs_by_one_edge_keeps_its_shape(model):
    added = model.add([(5, 1000), *(1000 + grid(64)).tolist()])
    assert gf.score(added)["stress"] < 0.05
    assert distance(model.layout, 5, 1000) < 2.1


def test_a_known_edge_keeps_its_weight():
    model = gf.fit([("a", "b", 1.0), ("b", "c", 2.0)], steps=2)
    for batch in ([("a", "b", 1.0)], [("b", "a", 7.0)], [("c", "b")]):
        model.add(batch)
    assert model.layout.graph.weights.tolist() == [1, 1, 2, 2]


def test_lengths_are_never_dropped_silently(fitted):
    graph = nx.path_graph(8)
    nx.set_edge_attributes(graph, 5, "km")
    model = gf.fit(graph, length="km", steps=2)
    assert (model.place(gf.read_graph(graph)).graph.lengths == 5).all()
    with pytest.raises(gf.GraphfieldError, match="read without"):
        model.place(gf.read_graph(nx.path_graph(8)))
    with pytest.raises(gf.GraphfieldError, match="fitted without lengths"):
        fitted.place(graph, length="km")
    assert model.place(nx.path_graph(9), length=None).nodes[-1] == 8


def test_a_weight_column_may_change_to_another_usual_name(file):
    model = gf.fit(file("from,to,value\n1,2,4\n2,3,5\n"), steps=2)
    assert model.place(file("source,target,weight\n3,4,9\n")).graph.weights.tolist() == [9, 9]
    assert model.place(file("3,4\n")).nodes == [3, 4]


def test_networkx_s_views_count_as_sets(model):
    graph = nx.Graph([(0, "a")])
    assert model.add(graph.edges).nodes == ["a"]
    pinned = gf.layout(graph.edges, init=[[0, 0], [3, 4]], fixed=graph.nodes)
    assert pinned.positions.tolist() == [[0, 0], [3, 4]]


def test_a_list_of_small_edge_lists_is_not_taken_for_edges():
    assert gf.fit([[(0, 1), (1, 2)], [(0, 1), (1, 2), (2, 0)]], steps=2).layout.graph.n_edges == 5
    with pytest.raises(gf.GraphfieldError, match="cannot tell"):
        gf.fit([[(0, 1), (1, 2)], [(0, 1), (1, 3)]])
