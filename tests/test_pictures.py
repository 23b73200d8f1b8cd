import numpy as np
import pytest
from helpers import matrix
from PIL import Image

import graphfield as gf
from benchmarks.graphs import blocks, grid, path


def pixels(drawing, tmp_path, **options):
    drawing.save(tmp_path / "out.png", **options)
    return np.asarray(Image.open(tmp_path / "out.png").convert("RGB"), int)


def test_nodes_and_edges_are_where_the_drawing_has_them(tmp_path):
    page = pixels(gf.drawing_of(path(3), [(0, 0), (1, 0), (1, 1)]), tmp_path, size=400)
    inked = page.min(axis=2) < 240
    assert inked[380:, 200].any() and inked[200, 380:].any()
    assert not inked[:300, :300].any()


@pytest.mark.parametrize(
    "edges",
    [grid(16), blocks(3_000, count=10), blocks(150_000, count=30)],
    ids=["small", "medium", "large"],
)
@pytest.mark.parametrize("dim", [2, 3])
def test_a_picture_is_neither_blank_nor_a_blot(tmp_path, edges, dim):
    page = pixels(gf.layout(edges, dim=dim, effort="fast"), tmp_path)
    assert 0.002 < (page.min(axis=2) < 160).mean() < 0.7


@pytest.mark.parametrize("n", [0, 1, 2])
def test_a_graph_without_edges_can_be_drawn(tmp_path, n):
    page = pixels(gf.layout(matrix(np.empty((0, 2), int), n)), tmp_path)
    assert (page < 255).any() == (n > 0)
