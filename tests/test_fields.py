"""What each Fling method achieves, and the parts that it rests on."""

import sys

import networkx as nx
import numpy as np
import pytest
import torch
from helpers import are_finite_and_distinct, edge_lengths, least_gap, python
from scipy.spatial import Delaunay

import graphfield as gf
from benchmarks.baselines.mds import landmark_mds, pivot_mds
from benchmarks.graphs import adjacency, blocks, grid, mesh, star, tree
from graphfield.fields.energies import contacts
from graphfield.fields.energies.candidates import find_candidates
from graphfield.fields.energies.far_field import Sums
from graphfield.fields.energies.majorisation import Majorisation
from graphfield.fields.energies.stress import Minibatch, stress
from graphfield.fields.features import survey
from graphfield.fields.learner import Learner
from graphfield.fields.network import new_network
from graphfield.fields.sampling import Sampler
from graphfield.runtime.progress import drive
from graphfield.structure.arcs import Arcs
from graphfield.structure.batch import split


def score(drawing, name):
    return gf.score(drawing, only=name)[name]


def stress_of(graph, positions):
    return score(gf.drawing_of(graph, positions), "stress")


@pytest.mark.parametrize(("method", "share"), [("fling-stress", 0.5), ("fling", 0.65)])
@pytest.mark.parametrize("dim", [2, 3])
def test_stress_fields_beat_pivot_mds_on_a_tree(method, share, dim):
    graph = adjacency(tree(400))
    drawing = gf.layout(graph, method, dim=dim, steps=150)
    assert score(drawing, "stress") < share * stress_of(graph, pivot_mds(graph))
    assert np.median(edge_lengths(drawing)) == pytest.approx(1, rel=0.05)


@pytest.mark.parametrize("method", ["fling-stress", "fling"])
def test_lengths_recover_a_plane_figure(method):
    points = np.random.default_rng(0).random((300, 2)) * [3, 1]
    graph = nx.random_geometric_graph(300, 0.4, pos=dict(enumerate(points)))
    for u, v, data in graph.edges(data=True):
        data["km"] = np.linalg.norm(points[u] - points[v])
    assert score(gf.layout(graph, method, length="km", steps=150), "stress") < 0.002


def test_the_far_field_predicts_exact_sums_at_nodes_that_were_never_anchors():
    graph, random = gf.read_graph(mesh(600)), np.random.default_rng(0)
    arcs, nodes = Arcs(graph.indptr, graph.indices, None), random.permutation(600)
    surveyed = drive(survey(list(split(arcs)), 2, 0, None), False)
    weights = new_network(surveyed.table, 2, 1.0, 1.0, False, random)
    learner = Learner(weights, surveyed, Sampler(arcs, surveyed.components, nodes, random))
    method = Majorisation(learner)
    positions = learner.draw(nodes)[0] * torch.tensor([1.5, 0.7])  # so that there is work to do
    (forces, sums), scale = method.exact(nodes, positions, len(nodes))
    for _ in range(150):
        anchors = random.choice(400, 80, replace=False)
        known = Sums(forces[anchors], sums[anchors])
        method.far_field.learn(nodes[anchors], positions[anchors] * scale, known)
    predicted = method.far_field.read(nodes[400:], positions[400:] * scale)
    assert (predicted.forces - forces[400:]).norm() < 0.4 * forces[400:].norm()
    assert (predicted.weights - sums[400:]).norm() < 0.12 * sums[400:].norm()


def test_the_second_phase_of_vis_removes_clutter():
    edges = np.vstack([tree(400), np.random.default_rng(1).integers(400, size=(40, 2))])
    tidy = gf.score(gf.layout(edges, "fling-vis"))
    plain = gf.score(gf.layout(edges, "fling-vis", clearance=0, crossings=0))
    assert tidy["crossings"] < 0.9 * plain["crossings"]
    assert tidy["occlusion"] < 0.5 * plain["occlusion"]
    assert tidy["np1"] > 0.9 * plain["np1"]


def test_blend_runs_smoothly_from_stress_to_neighbourhoods():
    edges = tree(300)
    model = gf.fit(edges, "fling-blend", steps=250)
    assert score(model.at(0), "stress") < 1.1 * score(gf.layout(edges, "fling-stress"), "stress")
    assert score(model.at(1), "np1") > 1.5 * score(model.at(0), "np1")
    frames = np.array([model.at(blend).positions for blend in np.linspace(0, 1, 51)])
    moves = np.linalg.norm(np.diff(frames, axis=0), axis=2).max(axis=1)
    assert (moves < 0.06 * np.ptp(frames[1:], axis=1).max(axis=1)).all()
    assert np.array_equal(model.at(0.5).positions, model.layout.positions)


def test_a_fit_on_a_sample_draws_every_node():
    graph = adjacency(tree(800))
    ours = score(gf.layout(graph, "fling-stress", train_nodes=200), "stress")
    assert 1.5 * ours < min(stress_of(graph, mds(graph)) for mds in (pivot_mds, landmark_mds))


def test_only_the_sample_is_in_the_energy():
    seen, sample = set(), range(0, 300, 3)

    def energy(batch):
        seen.update(batch.indices.tolist())
        return stress(batch)

    gf.fit(mesh(300), train_nodes=sample, energy=energy, steps=5)
    assert seen == set(sample)


@pytest.mark.parametrize("method", ["fling", "fling-vis", "fling-blend"])
def test_every_method_fits_on_a_sample_and_on_a_list(method):
    graph = adjacency(grid(400))
    sampled = gf.layout(graph, method, train_nodes=150, steps=60)
    unseen = gf.fit([grid(100), grid(200)], method, steps=60).draw(graph)
    assert max(score(sampled, "stress"), score(unseen, "stress")) < 0.1


@pytest.mark.parametrize("shape", [tree, blocks, mesh])
def test_a_population_s_model_draws_unseen_members(shape):
    family = [adjacency(shape(150 + 5 * seed, seed)) for seed in range(16)]
    model = gf.fit(family[:8], steps=100)
    assert model.layout.nodes[0] == (0, 0)
    ours = np.mean([score(model.draw(graph), "stress") for graph in family[8:]])
    assert ours < 0.95 * np.mean([stress_of(graph, pivot_mds(graph)) for graph in family[8:]])


def test_twins_are_drawn_apart():
    assert least_gap(gf.layout(star(100), "fling-stress").positions) > 0.02
    assert are_finite_and_distinct(gf.layout(star(500), "fling-stress", train_nodes=50).positions)


def test_a_user_s_energy_shapes_the_drawing():
    def flat(batch):
        return stress(batch) + batch.nodes[:, 1].square().mean()

    width, height = gf.layout(grid(144), "fling-stress", energy=flat).positions.std(axis=0)
    assert height < 0.2 * width


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ({"init": np.zeros((16, 2))}, "fit and then place"),
        ({"energy": lambda batch: 1.0}, "one number"),
        ({"energy": lambda batch: batch.nodes.sum() * np.nan}, "diverged"),
        ({"train_nodes": 0.5}, "whole number"),
        ({"train_nodes": [1, 99]}, "99"),
        ({"blend": 0.5}, "no option"),
    ],
)
def test_a_wrong_argument_gets_an_error_with_the_remedy(arguments, remedy):
    with pytest.raises(gf.GraphfieldError, match=remedy):
        gf.layout(grid(16), "fling-stress", steps=3, **arguments)


def test_without_pytorch_the_error_names_the_extra():
    hide = "import sys; sys.modules['torch'] = None; import graphfield as gf; "
    ran = python("-c", hide + "gf.layout([(0, 1)]); gf.layout([(0, 1)], 'fling')")
    assert "GraphfieldError: fling needs torch" in ran.stderr
    assert "graphfield[neural]" in ran.stderr


def test_pytorch_s_state_is_left_alone():
    before = torch.get_rng_state(), torch.get_num_threads()
    with torch.no_grad():
        drawn = [gf.layout(mesh(100), "fling-vis", steps=10, threads=1).positions for _ in range(2)]
        assert not torch.is_grad_enabled()
    assert np.array_equal(*drawn)
    assert torch.equal(torch.get_rng_state(), before[0])
    assert torch.get_num_threads() == before[1]


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_fit_works_after_a_fork_and_from_several_threads():
    script = """
import multiprocessing, concurrent.futures, numpy as np, graphfield as gf
edges = np.random.default_rng(0).integers(2000, size=(8000, 2))
def fit(threads=1): return gf.layout(edges, "fling-vis", steps=5, threads=threads).positions
fit(2)
with multiprocessing.get_context("fork").Pool(1) as pool: results = [pool.apply(fit, [2])]
with concurrent.futures.ThreadPoolExecutor(3) as pool: results += pool.map(fit, [1] * 3)
print(all(np.array_equal(result, fit()) for result in results))
"""
    assert python("-c", script, timeout=120).stdout == "True\n"


@pytest.mark.parametrize(("term", "dim"), [("clearance", 2), ("clearance", 3), ("crossings", 2)])
def test_clutter_gradients_match_finite_differences(term, dim):
    random = np.random.default_rng(0)
    points = random.random((12, dim))
    groups = np.array([random.permutation(12)[:4] for _ in range(40)])

    def energy(at, gradient):
        if term == "crossings":
            return contacts.crossings(at, groups, 0.1, 2.0, gradient)
        return contacts.clearance(at, groups[:, :3].copy(), 0.5, 2.0, gradient, tuple(range(dim)))

    gradient, spare = np.zeros((2, 12, dim))
    assert energy(points, gradient) > 1
    nudges = 1e-6 * np.eye(points.size).reshape(-1, 12, dim)
    slopes = [(energy(points + d, spare) - energy(points - d, spare)) / 2e-6 for d in nudges]
    np.testing.assert_allclose(gradient.ravel(), slopes, atol=1e-4)


def test_a_sharp_count_of_candidates_is_the_number_of_crossings():
    edges, random = grid(400), np.random.default_rng(0)
    points = np.column_stack(np.divmod(np.arange(400), 20)) + random.normal(0, 0.35, (400, 2))
    points = points.astype(np.float32)
    quads = find_candidates(points, np.arange(400), edges, 0.3, random).quads
    found = contacts.crossings(points, quads, 1e-5, 1.0, np.zeros_like(points))
    assert 0.6 < found / score(gf.drawing_of(edges, points), "crossings") <= 1.001


def test_the_gradient_of_stress_is_that_of_its_value():
    torch.manual_seed(0)
    pivots, ends = torch.rand(4, 2).double(), torch.rand(2, 3, 2).double()
    distances = torch.randint(0, 4, (5, 4)).double()

    def of(nodes):
        return stress(Minibatch(nodes, pivots, distances, *ends, torch.ones(3), None, 0.0))

    assert torch.autograd.gradcheck(of, torch.rand(5, 2).double().requires_grad_(), atol=1e-3)


def test_very_uneven_lengths_do_not_upset_the_fit():
    random = np.random.default_rng(1)
    points = (100 * random.random((10, 1, 2)) + random.normal(size=(10, 30, 2))).reshape(-1, 2)
    edges = Delaunay(points).simplices[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    lengths = np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1)
    drawing = gf.layout(np.column_stack([edges, lengths]), "fling-stress", length=3)
    assert score(drawing, "stress") < 0.005
