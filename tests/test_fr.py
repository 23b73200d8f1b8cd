"""Fruchterman-Reingold: its five theorems, on the kernels that users run, and its drawings."""

from typing import NamedTuple

import numpy as np
import pytest
import scipy.sparse as sp
from helpers import are_finite_and_distinct, edge_lengths
from hypothesis import given
from hypothesis import strategies as st

import graphfield as gf
from benchmarks.graphs import blocks, clique, grid, mesh, path, star


class Case(NamedTuple):
    graph: sp.sparray
    start: np.ndarray
    k: float

    def run(self, **options):
        return gf.layout(
            self.graph, "fr", dim=self.start.shape[1], init=self.start, k=self.k, theta=0, **options
        ).positions

    def forces(self):
        return gf.fr.forces(self.graph, self.start, self.k)


@st.composite
def cases(draw):
    random, n = np.random.default_rng(draw(st.integers(0, 2**32))), draw(st.integers(1, 70))
    weights = np.triu(
        3 * random.random((n, n)) * (random.random((n, n)) < draw(st.floats(0, 1))), 1
    )
    start = random.normal(size=(n, draw(st.sampled_from([2, 3])))) * draw(st.floats(0.5, 20))
    return Case(sp.csr_array(weights), start, draw(st.floats(0.1, 10)))


temperatures = st.floats(1e-3, 1e3)


@given(cases())
def test_the_force_is_minus_the_gradient_of_the_energy(case):
    way = 1e-6 * np.random.default_rng(0).normal(size=case.start.shape)
    higher, lower = (gf.fr.energy(case.graph, case.start + s * way, case.k) for s in (1, -1))
    work = case.forces() * way
    assert (lower - higher) / 2 == pytest.approx(work.sum(), abs=1e-5 * np.abs(work).sum() + 1e-12)


@given(cases())
def test_the_energy_is_the_stated_sum(case):
    distances = np.linalg.norm(case.start[:, None] - case.start, axis=2)
    logs = np.log(distances[np.triu_indices(len(distances), 1)])
    expected = (case.graph.toarray() * distances**3).sum() / (3 * case.k) - case.k**2 * logs.sum()
    assert gf.fr.energy(case.graph, case.start, case.k) == pytest.approx(expected)


@given(cases(), temperatures, st.integers(1, 4))
def test_each_step_is_the_force_cut_to_the_temperature(case, temperature, rounds):
    stepped = case
    for done in range(rounds):
        forces, limit = stepped.forces(), temperature * (1 - done / rounds)
        sizes = np.linalg.norm(forces, axis=1, keepdims=True)
        stepped = stepped._replace(start=stepped.start + forces * limit / np.maximum(sizes, limit))
    result = case.run(temperature=temperature, rounds=rounds)
    np.testing.assert_allclose(result, stepped.start, atol=1e-6 * temperature)


@given(cases(), temperatures)
def test_a_round_moves_exactly_the_nodes_that_have_a_force(case, temperature):
    moved = case.run(temperature=temperature, rounds=1) != case.start
    assert np.array_equal(moved.any(axis=1), case.forces().any(axis=1))


@given(st.integers(-8, 8), temperatures)
def test_a_drawing_without_a_gradient_is_left_as_it_is(power, temperature):
    case = Case([(0, 1)], np.array([[0, 0], [2.0**power, 0]]), 2.0**power)
    assert not case.forces().any()
    assert np.array_equal(case.run(temperature=temperature), case.start)


@given(st.floats(0.01, 100), st.floats(0, 7), st.sampled_from([(2, 1), (3, 1.5 ** (1 / 3))]))
def test_an_edge_and_a_straight_path_balance_where_they_should(k, angle, balance):
    n, length = balance
    line = np.outer(np.arange(n), [np.cos(angle), np.sin(angle)]) * k * length
    assert np.abs(gf.fr.forces(path(n), line, k)).max() < 1e-12 * k
    settled = gf.layout(path(n), "fr", k=k, rounds=500)
    np.testing.assert_allclose(edge_lengths(settled), k * length, rtol=0.01)


@given(cases(), temperatures, st.integers(0, 20))
def test_a_run_stops_on_time_and_within_the_sum_of_its_temperatures(case, temperature, rounds):
    reports = []
    result = case.run(temperature=temperature, rounds=rounds, progress=reports.append)
    assert len(reports) == rounds + 1
    most = temperature * (rounds + 1) / 2 if rounds else 0
    assert np.linalg.norm(result - case.start, axis=1).max() <= most * (1 + 1e-9)


@pytest.mark.parametrize("theta", [0, 1])
def test_nodes_on_one_point_are_parted_the_same_way_each_time(theta):
    case = {"init": np.ones((100, 2)), "theta": theta, "k": 1}
    first, second = (gf.layout(clique(100), "fr", threads=n, **case).positions for n in (1, 3))
    assert are_finite_and_distinct(first)
    assert np.array_equal(first, second)


@pytest.mark.parametrize("dim", [2, 3])
@pytest.mark.parametrize("edges", [mesh(3000), blocks(3000)], ids=["mesh", "blocks"])
def test_the_tree_s_repulsion_is_within_two_percent(edges, dim):
    drawing = gf.layout(edges, "fr", dim=dim)
    theta = float(drawing.report["repulsion"].split()[-1])
    exact, near = (
        gf.fr.forces(sp.csr_array((3000, 3000)), drawing.positions, theta=t) for t in (0, theta)
    )
    assert 0 < np.linalg.norm(near - exact) < 0.02 * np.linalg.norm(exact)


def test_theta_zero_is_exact_at_any_size():
    assert gf.layout(grid(1600), "fr", theta=0, rounds=2).report == {"repulsion": "exact"}


def test_a_mesh_unfolds():
    assert gf.score(gf.layout(grid(4900), "fr"), only="crossings")["crossings"] < 10


def test_a_raw_run_fills_in_missing_nodes_and_keeps_pins():
    drawing = gf.layout(path(5), "fr", fixed={0: (0.1, 0.2), 4: (30.1, 0.2)}, k=5, theta=0)
    assert drawing.positions[[0, 4]].tolist() == [[0.1, 0.2], [30.1, 0.2]]
    np.testing.assert_allclose(edge_lengths(drawing), 7.5, rtol=0.15)


def test_a_tolerance_ends_the_run_early():
    reports = []
    Case(path(2), np.array([[0, 0], [1.0, 0]]), 1).run(tolerance=1e-4, progress=reports.append)
    assert len(reports) == 2


def test_a_large_star_is_a_disc_and_not_a_ring():
    lengths = edge_lengths(gf.layout(star(20_000), "fr"))
    assert np.median(lengths) < 0.9 * lengths.max()
