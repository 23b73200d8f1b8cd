"""Overlap removal."""

import numpy as np
import pytest
import scipy.sparse as sp
from helpers import least_gap
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

import graphfield as gf
from benchmarks.graphs import grid, star, tree
from graphfield.cli.app import run


def scatter(points):
    return gf.drawing_of(sp.csr_array((len(points),) * 2), points)


@given(
    st.integers(0, 2**32),
    st.integers(1, 120),
    st.sampled_from([2, 3]),
    st.sampled_from([0, 1, 20]),
    st.floats(0, 1),
)
def test_no_overlap_is_left_and_pins_stay(seed, n, dim, spread, pinned_share):
    random = np.random.default_rng(seed)
    points, sizes = (
        spread * random.random((n, dim)),
        random.lognormal(size=n) * (random.random(n) < 0.9),
    )
    pinned = random.random(n) < pinned_share
    after = gf.remove_overlaps(scatter(points), sizes, fixed=np.flatnonzero(pinned)).positions
    a, b = np.triu_indices(n, 1)
    assert ((pdist(after) >= (sizes[a] + sizes[b]) / 2) | (pinned[a] & pinned[b])).all()
    assert np.array_equal(after[pinned], points[pinned])


def test_a_drawing_without_overlaps_is_not_touched():
    drawing = gf.layout(grid(100))
    assert np.array_equal(gf.remove_overlaps(drawing, 0.2).positions, drawing.positions)


def test_the_drawing_keeps_its_neighbourhoods():
    before, after = gf.layout(tree(1000)), gf.layout(tree(1000), sizes=1)
    assert least_gap(before.positions) < 1 <= least_gap(after.positions)
    assert gf.score(after)["np2"] > 0.85 * gf.score(before)["np2"]


@pytest.mark.parametrize("method", ["fr", "stress", "pivot-mds", "fling-stress"])
def test_it_follows_any_method_without_wasting_room(method):
    positions = gf.layout(star(2000), method, sizes=1).positions
    assert least_gap(positions) >= 1
    assert np.median(np.linalg.norm(positions - np.median(positions, axis=0), axis=1)) < 80


@pytest.mark.parametrize("bad", [-1, np.nan, {0: "big"}, [1, 2, 3], {"other": 1}])
def test_bad_sizes_are_refused(bad):
    with pytest.raises(gf.GraphfieldError, match="size"):
        gf.layout([(0, 1)], sizes=bad)


def test_the_command_reads_sizes_from_a_file(file, tmp_path):
    graph, sizes = file("1,2\n"), file("id;x;size\n1;0;9,5\n2;0;4,5\n", "sizes.csv")
    assert (
        run(["layout", str(graph), "--node-sizes", str(sizes), "-o", str(tmp_path / "o.csv")]) == 0
    )
    assert least_gap(gf.drawing_of(graph, tmp_path / "o.csv").positions) >= 7


def test_a_crowded_drawing_swells_where_it_is():
    far = gf.drawing_of(grid(100), gf.layout(grid(100)).positions + 1e6)
    assert np.abs(gf.remove_overlaps(far, 3).positions.mean(axis=0) - 1e6).max() < 3
