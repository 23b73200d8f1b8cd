"""The drop-ins, by networkx's own tests and by its conventions."""

import inspect

import networkx as nx
import numpy as np
import pytest
from helpers import least_gap
from networkx.drawing.tests import test_layout as theirs

from graphfield import networkx as ours

NAMES = ["spring_layout", "fruchterman_reingold_layout", "kamada_kawai_layout"]
BOTH = [ours.spring_layout, ours.kamada_kawai_layout]
# These also draw in one dimension.
LEFT_OUT = {"test_smoke_int", "test_smoke_string"}
THEIR_TESTS = [
    name
    for name, test in vars(theirs.TestLayout).items()
    if name.startswith("test_")
    and name not in LEFT_OUT
    and any(f"nx.{function}" in inspect.getsource(test) for function in NAMES)
]


@pytest.fixture
def swapped(monkeypatch):
    for name in NAMES:
        monkeypatch.setattr(nx, name, getattr(ours, name))


def gap(positions, a, b):
    return np.linalg.norm(positions[a] - positions[b])


@pytest.mark.parametrize("name", THEIR_TESTS)
def test_networkx_s_own_tests_pass(name, swapped):
    theirs.TestLayout.setup_class()
    getattr(theirs.TestLayout(), name)()


@pytest.mark.parametrize("name", NAMES)
def test_signatures_are_networkx_s(name):
    def parameters(module):
        found = inspect.signature(getattr(module, name)).parameters.values()
        return [(p.name, p.kind, p.default) for p in found]

    assert parameters(ours) == parameters(nx)


@pytest.mark.parametrize("layout", BOTH)
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_results_follow_the_conventions(layout, kind):
    graph = kind(nx.grid_2d_graph(4, 3))
    graph.add_edges_from([((0, 0), (0, 0)), ((0, 1), (0, 0)), ("a", 1.5)])
    positions = layout(graph, scale=3, center=(10, 20, 30), dim=3, store_pos_as="at")
    points = np.array(list(positions.values())) - (10, 20, 30)
    assert list(positions) == list(graph)
    assert np.abs(points).max() == pytest.approx(3)
    np.testing.assert_allclose(points.mean(axis=0), 0, atol=1e-9)
    assert graph.nodes["a"]["at"] is positions["a"]


@pytest.mark.parametrize("layout", BOTH)
@pytest.mark.parametrize("dim", [-1, 1, 4])
def test_other_dimensions_are_refused(layout, dim):
    with pytest.raises(ValueError, match="can only handle 2 or 3"):
        layout(nx.path_graph(3), dim=dim)


def test_weight_is_a_strength_in_one_and_a_length_in_the_other():
    graph = nx.Graph([(0, 1, {"w": 1.9}), (1, 2), (2, 0)])
    pulled, measured = (layout(graph, weight="w") for layout in BOTH)
    assert gap(pulled, 0, 1) < 0.9 * gap(pulled, 1, 2)
    assert gap(measured, 0, 1) == pytest.approx(1.9 * gap(measured, 1, 2), rel=0.02)
    called = ours.kamada_kawai_layout(graph, weight=lambda u, v, data: data.get("w", 1))
    assert np.array_equal(called[0], measured[0])


@pytest.mark.parametrize("options", [{"scale": None}, {"pos": {0: (0, 0)}, "fixed": [0]}])
def test_without_rescaling_k_and_weights_set_the_size(options):
    graph = nx.Graph([(0, 1, {"weight": 8})])
    assert gap(ours.spring_layout(graph, k=6, **options), 0, 1) == pytest.approx(3, rel=0.05)


def test_a_seed_gives_one_drawing_and_another_seed_another():
    graph = nx.karate_club_graph()
    a, b, c = (ours.spring_layout(graph, seed=s)[0] for s in (1, np.random.RandomState(1), 2))
    assert np.array_equal(a, b)
    assert not np.array_equal(a, c)


def test_given_distances_are_used_even_if_no_path_could_have_them():
    def drawn(far):
        return ours.kamada_kawai_layout(nx.empty_graph(3), {0: {1: 3, 2: far}, 1: {2: 4}})

    assert gap(drawn(5), 0, 2) / gap(drawn(5), 0, 1) == pytest.approx(5 / 3, rel=0.01)
    assert gap(drawn(14), 1, 2) / gap(drawn(14), 0, 1) > 1.02 * 4 / 3


def test_no_iterations_only_rescale_the_start():
    graph = nx.path_graph(4)
    start = nx.random_layout(graph, seed=0)
    for node, position in nx.spring_layout(graph, pos=start, iterations=0).items():
        np.testing.assert_allclose(
            ours.spring_layout(graph, pos=start, iterations=0)[node], position
        )


@pytest.mark.parametrize("layout", BOTH)
def test_components_part_even_from_a_mixed_up_start(layout):
    graph = nx.disjoint_union(nx.grid_2d_graph(6, 6), nx.path_graph(2))
    positions = layout(graph, pos=nx.random_layout(graph, seed=1))
    assert gap(positions, 36, 37) < 2 * gap(positions, 0, 1)
    assert min(gap(positions, 36, node) for node in range(36)) > gap(positions, 0, 1)


def test_a_larger_k_parts_crowded_nodes():
    def least(k):
        return least_gap(list(ours.spring_layout(nx.les_miserables_graph(), k, seed=0).values()))

    assert least(1) > 2 * least(None)
