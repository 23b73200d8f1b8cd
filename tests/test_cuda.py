"""The CUDA path, on a simulated card and on a real one."""

import contextlib
from functools import partial

import numpy as np
import pytest
import torch

import graphfield as gf
from benchmarks.graphs import blocks, mesh, star, triangles
from graphfield.structure.batch import UNWEIGHTED, gathered, make_batch
from graphfield.structure.contraction import contract
from graphfield.structure.pairing import pair_up

cupy = pytest.importorskip("cupy")
HAS_CARD = cupy.cuda.is_available()
NEEDS_CARD = pytest.mark.skipif(not HAS_CARD, reason="needs an NVIDIA card")


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    return tmp_path_factory.mktemp("kernels")


@pytest.fixture
def simulated(libraries, monkeypatch):
    from simulated_card import SimulatedCupy, SimulatedKernel

    from graphfield.cuda import batch, card, coarsening, layout, runs, stepper

    simulated, translated = SimulatedCupy(), card.translated

    def translate(function, is_helper=False):
        return (
            translated(function, True)
            if is_helper
            else SimulatedKernel(translated(function), libraries)
        )

    for module in (batch, coarsening, runs, stepper):
        monkeypatch.setattr(module, "cupy", simulated)
    monkeypatch.setattr(card, "translated", translate)
    monkeypatch.setattr(layout, "using_card", contextlib.nullcontext)
    return simulated


@pytest.fixture(params=["simulated", pytest.param("real", marks=NEEDS_CARD)])
def card(request):
    return request.getfixturevalue("simulated") if request.param == "simulated" else None


def weighted(edges):
    return np.column_stack([edges, 1 + edges.sum(axis=1) % 5])


GRAPHS = {
    "blocks": blocks(700),
    "weighted": weighted(blocks(700)),
    "hub": np.vstack([star(3500), mesh(3500)]),
    "components": np.vstack([triangles(30), mesh(100) + 30, mesh(120) + 130]),
}


@pytest.mark.parametrize("dim", [2, 3])
@pytest.mark.parametrize("name", GRAPHS)
def test_each_node_moves_as_on_the_processor(name, dim, card):
    start = gf.layout(GRAPHS[name], dim=dim, epochs=1)
    run = partial(gf.layout, GRAPHS[name], dim=dim, init=start, fixed=[40], epochs=4, samples=20)
    expected = run().positions
    moves = np.linalg.norm(expected - start.positions, axis=1).mean()
    # Rounding can swap two nodes along the curve, which changes whom a few others meet.
    errors = np.linalg.norm(run(device="cuda").positions - expected, axis=1)
    assert np.quantile(errors, 0.97) < 1e-3 * moves


@pytest.mark.parametrize("name", GRAPHS)
def test_a_level_is_coarsened_as_on_the_processor(name, card):
    from graphfield.cuda.layout import to_card

    graph = gf.read_graph(GRAPHS[name])
    weights = UNWEIGHTED if graph.weights is None else graph.weights.astype(np.float32)
    batch = make_batch(graph.indptr, graph.indices, weights, np.array([0, graph.n_nodes]))
    clusters, bounds = pair_up(batch, 7)
    assert (pair_up(to_card(batch), 7)[0] == clusters).all()
    own, expected = (gathered(contract(b, clusters, bounds, 7)) for b in (to_card(batch), batch))
    assert (own.indptr == expected.indptr).all() and np.allclose(own.degrees, expected.degrees)
    rows = np.repeat(np.arange(own.n_nodes), np.diff(own.indptr))
    assert (own.indices == expected.indices[np.lexsort((expected.indices, rows))]).all()


@pytest.mark.parametrize("edges", [mesh(4000), blocks(4000, degree=30)], ids=["mesh", "thinned"])
def test_quality_is_within_two_percent(edges, card):
    def quality(**options):
        drawings = (gf.layout(edges, seed=seed, epochs=60, **options) for seed in range(3))
        return np.mean([gf.score(drawing, only="np2")["np2"] for drawing in drawings])

    assert quality(device="cuda") > 0.98 * quality()


def test_nothing_crosses_between_epochs_and_no_thread_takes_a_whole_hub(simulated):
    from graphfield.cuda.stepper import _segments

    counts = []
    for epochs in (4, 12):
        simulated.crossings = 0
        gf.layout(GRAPHS["blocks"], epochs=epochs, device="cuda")
        counts.append(simulated.crossings)
    assert counts[0] == counts[1]
    firsts = _segments(simulated.asarray(np.array([0, 3, 3, 1_000_003])))[2]
    assert np.diff(simulated.asnumpy(firsts)).tolist() == [3] + [1000] * 1000


@pytest.mark.skipif(HAS_CARD, reason="needs a machine without a card")
@pytest.mark.parametrize("method", ["snap-tfdp", "fling-stress"])
def test_without_a_card(method):
    with pytest.raises(gf.GraphfieldError, match=r"NVIDIA card.*use device cpu"):
        gf.layout([(0, 1)], method, device="cuda")


def test_a_method_that_has_no_cuda_path_says_so():
    with pytest.raises(gf.GraphfieldError, match="stress runs only on device cpu"):
        gf.layout([(0, 1)], "stress", device="cuda")


@NEEDS_CARD
def test_too_little_memory():
    cupy.get_default_memory_pool().set_limit(1 << 20)
    try:
        with pytest.raises(gf.GraphfieldError, match="too little memory"):
            gf.layout(blocks(100_000), device="cuda")
    finally:
        cupy.get_default_memory_pool().set_limit(0)


@pytest.mark.skipif(
    not torch.cuda.is_available(), reason="needs an NVIDIA card, and PyTorch for it"
)
@pytest.mark.parametrize("method", ["fling-stress", "fling", "fling-vis", "fling-blend"])
def test_fields_train_on_the_card(method):
    stresses = [gf.score(gf.layout(mesh(500), method, device=d))["stress"] for d in ("cuda", "cpu")]
    assert stresses[0] < 1.25 * stresses[1]
