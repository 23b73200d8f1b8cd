"""Graphs to test on, and plain measurements of drawings."""

import subprocess
import sys

import numpy as np
import scipy.sparse as sp
from hypothesis import strategies as st
from scipy.spatial import Delaunay, KDTree


def path(n):
    return np.column_stack([np.arange(n - 1), np.arange(1, n)])


def star(leaves):
    return np.column_stack([np.zeros(leaves, int), np.arange(1, leaves + 1)])


def clique(n):
    return np.column_stack(np.triu_indices(n, 1))


def grid(rows, columns):
    at = np.arange(rows * columns).reshape(rows, columns)
    across = np.column_stack([at[:, :-1].ravel(), at[:, 1:].ravel()])
    return np.vstack([across, np.column_stack([at[:-1].ravel(), at[1:].ravel()])])


def tree(n, seed=0):
    children = np.arange(1, n)
    return np.column_stack([np.random.default_rng(seed).integers(children), children])


def mesh(n, seed=0):
    corners = Delaunay(np.random.default_rng(seed).random((n, 2))).simplices
    return np.vstack([corners[:, [0, 1]], corners[:, [1, 2]], corners[:, [2, 0]]])


def blocks(count, size, degree=10, inside=0.9, seed=0):
    """A connected graph of communities. Node i belongs to number i // size."""
    random, n = np.random.default_rng(seed), count * size
    u = random.integers(n, size=n * degree // 2)
    near = u // size * size + random.integers(size, size=len(u))
    v = np.where(random.random(len(u)) < inside, near, random.integers(n, size=len(u)))
    return np.vstack([np.column_stack([u, v]), path(n)])


def matrix(edges, n=None):
    n = edges.max() + 1 if n is None else n
    return sp.coo_array((np.ones(len(edges), bool), tuple(edges.T)), shape=(n, n))


@st.composite
def small_graphs(draw, most=30):
    """Sparse matrices with any mix of lone nodes, loops, repeats and components."""
    n = draw(st.integers(1, most))
    nodes = st.integers(0, n - 1)
    edges = draw(st.lists(st.tuples(nodes, nodes), max_size=3 * n))
    return matrix(np.array(edges, int).reshape(-1, 2), n)


def edges_of(graph):
    """{frozenset of two ids: weight}"""
    rows = np.repeat(np.arange(graph.n_nodes), np.diff(graph.indptr))
    weights = np.ones(len(rows)) if graph.weights is None else graph.weights
    return {
        frozenset((graph.nodes[u], graph.nodes[v])): weight
        for u, v, weight in zip(rows, graph.indices, weights, strict=True)
    }


def edge_lengths(drawing):
    lower, upper = drawing.graph.edge_ends()
    return np.linalg.norm(drawing.positions[lower] - drawing.positions[upper], axis=1)


def distance(drawing, a, b):
    positions = drawing.to_dict()
    return np.linalg.norm(positions[a] - positions[b])


def least_gap(positions):
    return KDTree(positions).query(positions, 2)[0][:, 1].min()


def are_finite_and_distinct(positions):
    return np.isfinite(positions).all() and len(np.unique(positions, axis=0)) == len(positions)


def python(*arguments, **options):
    return subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, **options
    )
