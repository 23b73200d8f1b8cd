"""Graphs that are already in memory."""

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse as sp
from helpers import edges_of
from hypothesis import given
from hypothesis import strategies as st

import graphfield as gf

ROWS = [(0, 1, 2.0), (1, 2, 0.5), (3, 1, 4.0)]
COLUMNS = dict(zip(["source", "target", "weight"], map(list, zip(*ROWS, strict=True)), strict=True))
MATRIX = sp.coo_array((COLUMNS["weight"], (COLUMNS["source"], COLUMNS["target"])), shape=(4, 4))
NETWORKX_KINDS = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]


@pytest.mark.parametrize(
    "source",
    [
        ROWS,
        np.array(ROWS),
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS)[["weight", "target", "source"]],
        pl.DataFrame(COLUMNS),
        pa.table(COLUMNS),
        MATRIX,
        sp.csr_matrix(MATRIX + MATRIX.T),
        MATRIX.tocsc(),
        MATRIX.tolil(),
        igraph.Graph([row[:2] for row in ROWS], edge_attrs={"weight": COLUMNS["weight"]}),
        *(kind([(u, v, {"weight": w}) for u, v, w in ROWS]) for kind in NETWORKX_KINDS),
    ],
    ids=lambda source: type(source).__name__,
)
def test_every_kind_of_object_gives_the_same_graph(source):
    assert edges_of(gf.read_graph(source)) == {frozenset((u, v)): w for u, v, w in ROWS}
    assert set(edges_of(gf.read_graph(source, weight=None)).values()) == {1}


def test_python_ids_keep_their_kind_and_order():
    graph = nx.Graph()
    graph.add_nodes_from([(1, 2), "b", 7, frozenset("x")])
    graph.add_edge(7, (1, 2))
    drawing = gf.layout(graph)
    assert drawing.nodes == list(drawing.to_dict()) == list(graph)


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6), st.integers(1, 9)), min_size=1))
def test_repeats_merge_by_the_stated_rules(rows):
    totals, shortest = {}, {}
    for u, v, value in rows:
        totals[u, v] = totals.get((u, v), 0) + value
        shortest[frozenset((u, v))] = min(shortest.get(frozenset((u, v)), 99), value)
    pairs = {
        frozenset(p): max(w, totals.get(p[::-1], 0)) for p, w in totals.items() if p[0] != p[1]
    }
    assert edges_of(gf.read_graph(rows)) == pairs
    assert edges_of(gf.read_graph([row[:2] for row in rows])) == dict.fromkeys(pairs, 1)
    measured = gf.read_graph(rows, length="weight")
    as_weights = gf.Graph(measured.ids, measured.indptr, measured.indices, measured.lengths)
    assert edges_of(as_weights) == {pair: shortest[pair] for pair in pairs}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (np.zeros((5, 5)), "shape"),
        (sp.eye_array(3, 4), "square"),
        ([(1, 2), (3,)], "must all be"),
        (pd.DataFrame({"source": ["a", None], "target": ["b", "c"]}), "row 1"),
        (42, "cannot make a graph"),
    ],
)
def test_what_is_no_graph_is_refused(source, message):
    with pytest.raises(gf.GraphfieldError, match=message):
        gf.layout(source)
