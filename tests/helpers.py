"""Small graphs to test on, and plain measurements of drawings."""

import contextlib
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import strategies as st
from scipy.spatial import KDTree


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


def program(name):
    """One that `make test` installs on Debian. CI must have it; elsewhere it may be absent."""
    path = shutil.which(name)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


@contextlib.contextmanager
def serving(*arguments):
    """Start `graphfield serve` on a free port, and give its address."""
    command = [sys.executable, "-m", "graphfield", "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(line.split()[-1] for line in server.stderr if line.startswith("listening"))
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()
