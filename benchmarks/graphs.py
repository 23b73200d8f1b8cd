"""The graphs to measure on: files of edges, and generated shapes."""

from pathlib import Path

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components
from scipy.spatial import Delaunay

import graphfield as gf


def adjacency(edges: np.ndarray) -> sp.csr_array:
    """The symmetric 0/1 matrix of an (m, 2) array."""
    return _matrix(gf.read_graph(edges))


def _matrix(graph: gf.Graph) -> sp.csr_array:
    ones = np.ones(len(graph.indices), np.int8)
    rows = ones, graph.indices.copy(), graph.indptr.astype(np.int32)
    return sp.csr_array(rows, shape=(graph.n_nodes, graph.n_nodes))


def edge_list(graph: sp.csr_array) -> np.ndarray:
    upper = sp.triu(graph).tocoo()
    return np.column_stack([upper.row, upper.col]).astype(np.int32)


def load(name: str) -> tuple[sp.csr_array, np.ndarray | None]:
    """A shape such as grid:10000[:weighted], or a file's largest component; and any labels.

    Line i of NAME.labels.gz, beside the file, is the class of node i.
    """
    shape, _, size = name.partition(":")
    if size.endswith(":weighted"):
        matrix, labels = load(name.removesuffix(":weighted"))
        matrix.data = 1.0 + sum(matrix.nonzero()) % 7
        return matrix, labels
    if shape == "social":
        edges, labels = social(int(size), int(8.625 * int(size)))
        return adjacency(edges), labels
    if shape in SHAPES:
        return adjacency(SHAPES[shape](int(size))), None
    graph, path = gf.read_graph(name, weight=None), Path(name)
    matrix = _matrix(graph)
    component = connected_components(matrix)[1]
    kept = np.flatnonzero(component == np.bincount(component).argmax())
    labels = path.with_name(f"{path.name.split('.')[0]}.labels.gz")
    classes = np.loadtxt(labels, dtype=int)[graph.ids[kept]] if labels.exists() else None
    return matrix[kept][:, kept].sorted_indices(), classes


def path(n: int) -> np.ndarray:
    return np.column_stack([np.arange(n - 1), np.arange(1, n)])


def star(n: int) -> np.ndarray:
    return np.column_stack([np.zeros(n - 1, int), np.arange(1, n)])


def clique(n: int) -> np.ndarray:
    return np.column_stack(np.triu_indices(n, 1))


def grid(n: int) -> np.ndarray:
    side = round(n**0.5)
    at = np.arange(side * side).reshape(side, side)
    across = np.column_stack([at[:, :-1].ravel(), at[:, 1:].ravel()])
    return np.vstack([across, np.column_stack([at[:-1].ravel(), at[1:].ravel()])])


def tree(n: int, seed: int = 0) -> np.ndarray:
    children = np.arange(1, n)
    return np.column_stack([np.random.default_rng(seed).integers(children), children])


def mesh(n: int, seed: int = 0) -> np.ndarray:
    corners = Delaunay(np.random.default_rng(seed).random((n, 2))).simplices
    return np.vstack([corners[:, [0, 1]], corners[:, [1, 2]], corners[:, [2, 0]]])


def blocks(n: int, seed: int = 0, *, count: int = 10, degree: int = 10) -> np.ndarray:
    """A connected graph of `count` communities, each a run of n // count nodes."""
    random, size = np.random.default_rng(seed), n // count
    u = random.integers(size * count, size=n * degree // 2)
    near = u // size * size + random.integers(size, size=len(u))
    v = np.where(random.random(len(u)) < 0.9, near, random.integers(n, size=len(u)))
    return np.vstack([np.column_stack([u, v]), path(n)])


def shuffled(n: int) -> np.ndarray:
    """A grid with one diagonal in each cell, whose nodes are in no order."""
    side = round(n**0.5)
    at = np.random.default_rng(0).permutation(side * side).reshape(side, side)
    return np.vstack(
        [at.ravel()[grid(n)], np.column_stack([at[:-1, :-1].ravel(), at[1:, 1:].ravel()])]
    )


def dense(n: int) -> np.ndarray:
    return blocks(n, count=4, degree=n // 5)


def triangles(n: int) -> np.ndarray:
    return (3 * np.arange(n // 3)[:, None, None] + clique(3)).reshape(-1, 2)


SHAPES = {
    shape.__name__: shape
    for shape in (path, star, clique, grid, tree, mesh, shuffled, blocks, dense, triangles)
}


def social(n: int, m: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """About m edges and n labels: heavy-tailed degrees and communities, shuffled ids.

    85% of edges stay inside a community. social(4_000_000, 34_500_000) has the
    size of the LiveJournal graph.
    """
    rng = np.random.default_rng(seed)
    sizes: list[int] = []
    while sum(sizes) < n:
        sizes.append(int(min(n / 20, n / 2000 * (1 + rng.pareto(1.0)))) + 8)
    community = np.repeat(np.arange(len(sizes)), sizes)[:n]
    mass = np.r_[0, np.cumsum(np.minimum(1 + rng.pareto(1.8, n), 300))]
    bounds = mass[np.searchsorted(community, np.arange(len(sizes) + 1))]
    u = np.r_[np.arange(n), np.searchsorted(mass, np.sort(rng.random(m - n)) * mass[-1]) - 1]
    inside = rng.random(m) < 0.85
    low = np.where(inside, bounds[community[u]], 0)
    high = np.where(inside, bounds[community[u] + 1], mass[-1])
    v = np.clip(np.searchsorted(mass, low + rng.random(m) * (high - low)) - 1, 0, n - 1)
    shuffle = rng.permutation(n)
    u, v = shuffle[u], shuffle[v]
    keys = np.unique((np.minimum(u, v) * n + np.maximum(u, v))[u != v])
    return np.c_[keys // n, keys % n].astype(np.int32), community[np.argsort(shuffle)]


def social_in_chunks(n: int, m: int, count: int = 16):
    """Several such graphs, of which one edge in twenty is moved to end anywhere."""
    for part in range(count):
        edges = social(n // count, m // count, seed=part)[0] + np.int32(part * (n // count))
        edges[::20, 1] = np.random.default_rng(part).integers(
            n // count * count, size=len(edges[::20])
        )
        yield edges
