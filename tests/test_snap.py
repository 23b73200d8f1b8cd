import numpy as np
import pytest
from helpers import edge_lengths

import graphfield as gf
from benchmarks.graphs import blocks, grid, mesh, tree
from graphfield.solvers.snap.epoch import Motion, Setting, move_tiles
from graphfield.solvers.snap.tiles import cut_tiles
from graphfield.structure.arcs import strengths_of
from graphfield.structure.batch import split, weighted


def energy(positions, weights, repulsion, spring):
    squares = ((positions[:, None] - positions) ** 2).sum(axis=2)
    degrees = weights.sum(axis=1)
    pulled = weights * (spring * squares + 0.8 * np.log1p(squares)) / 2
    pushed = repulsion / (2 * len(positions)) * (degrees[:, None] + degrees) / (1 + squares) / 2
    return (pulled + pushed).sum() / 2


@pytest.mark.parametrize("dim", [2, 3])
def test_a_node_that_meets_all_others_steps_down_the_energy(dim):
    random, edges, n = np.random.default_rng(0), mesh(20), 20
    graph = gf.read_graph(np.column_stack([edges, 1 + random.random(len(edges))]))
    batch = weighted(next(split(strengths_of(graph))))
    weights = np.zeros((n, n))
    weights[np.repeat(np.arange(n), np.diff(batch.indptr)), batch.indices] = batch.weights
    start = random.normal(size=(n, dim)).astype(np.float32)
    moved, tiles, free = np.empty_like(start), cut_tiles(batch), np.ones(n, np.float32)
    motion = Motion(start, moved, np.zeros_like(start), free, start[:0], free[:0])
    setting = Setting._make(np.float32([1, 0, 3, 0.1, 1]))
    move_tiles(0, 1, tiles, batch, motion, setting, n, 0, tuple(range(dim)))

    nudges = 1e-5 * np.eye(n * dim).reshape(-1, n, dim)
    rises = [
        energy(start + by, weights, 3, 0.1) - energy(start - by, weights, 3, 0.1) for by in nudges
    ]
    squares = ((start[:, None] - start) ** 2).sum(axis=2)
    stiffness = (weights * (0.2 + 0.8 / (1 + squares))).sum(axis=1, keepdims=True)
    forces = -np.reshape(rises, (n, dim)) / 2e-5
    np.testing.assert_allclose(moved - start, forces / stiffness, atol=1e-4)


@pytest.mark.parametrize("effort", ["full", "fast"])
@pytest.mark.parametrize(
    ("edges", "floor"),
    [(grid(3600), 0.6), (mesh(5000), 0.55), (tree(3000), 0.45)],
    ids=["grid", "mesh", "tree"],
)
def test_neighbourhoods_are_kept(edges, floor, effort):
    drawing = gf.layout(edges, effort=effort)
    assert gf.score(drawing, only=["np2"])["np2"] > floor
    assert np.median(edge_lengths(drawing)) == pytest.approx(1, rel=0.15)


@pytest.mark.parametrize("effort", ["full", "fast"])
@pytest.mark.parametrize("dim", [2, 3])
def test_communities_are_drawn_apart(effort, dim):
    drawing = gf.layout(blocks(4_800, count=12), effort=effort, dim=dim)
    assert gf.score(drawing, np.arange(4800) // 400, only=["silhouette"])["silhouette"] > 0.4
    assert drawing.positions.std(axis=0).min() > 0.3 * drawing.positions.std(axis=0).max()


@pytest.mark.parametrize(
    "option", [{"epochs": 7}, {"samples": 5}, {"attraction": 3}, {"repulsion": 9}, {"softness": 4}]
)
def test_each_option_changes_the_drawing(option):
    edges = mesh(300)
    assert np.abs(gf.layout(edges, **option).positions - gf.layout(edges).positions).max() > 0.1
