"""What only a field can do: fit on a sample, place new nodes, blend, and draw unseen graphs."""

import argparse
import time
from pathlib import Path

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree

import graphfield as gf
from benchmarks import graphs
from benchmarks.baselines.kernel_ridge import kernel_ridge
from benchmarks.baselines.mds import landmark_mds, pivot_mds
from benchmarks.layouts import graphs_in
from benchmarks.table import print_header, print_row

_BATCH = 100


def score(name, matrix, positions):
    return gf.score(gf.drawing_of(matrix, positions), only=name)[name]


def timed(call, *arguments):
    began = time.perf_counter()
    return call(*arguments), time.perf_counter() - began


def sampled(matrix):
    """The stress of all nodes after a fit on min(500, N/2), and the others' over it."""
    n = matrix.shape[0]
    sample = np.random.default_rng(0).permutation(n)[: min(500, n // 2)]
    ours = score("stress", matrix, gf.layout(matrix, "fling-stress", train_nodes=sample))
    others = pivot_mds(matrix), landmark_mds(matrix), kernel_ridge(matrix, sample)
    return [ours, *(score("stress", matrix, positions) / ours for positions in others)]


def hidden_tenth(matrix):
    """Leaves of a random spanning tree, so that the rest stays connected."""
    random, costs = np.random.default_rng(0), matrix.astype(float)
    costs.data = 1 + random.random(matrix.nnz)
    tree = minimum_spanning_tree(costs).tocoo()
    leaves = np.flatnonzero(np.bincount(np.r_[tree.row, tree.col]) == 1)
    return random.permutation(leaves)[: matrix.shape[0] // 10]


def growth(matrix):
    """A tenth of the nodes are hidden from the fit, and then placed."""
    edges, hidden = graphs.edge_list(matrix), hidden_tenth(matrix)
    model = gf.fit(edges[~np.isin(edges, hidden).any(axis=1)])
    fresh, refit = timed(gf.layout, matrix, "fling-stress")
    placed, placing = timed(model.place, matrix)
    arrivals = ~np.isin(edges, hidden[_BATCH:]).any(axis=1) & np.isin(edges, hidden).any(axis=1)
    adding = timed(model.add, edges[arrivals].tolist())[1]
    ratio = score("stress", matrix, placed) / score("stress", matrix, fresh)
    return [ratio, refit, placing, adding, refit / adding]


def blend(matrix):
    """Each end of fling-blend, over a field trained for that end alone."""
    model, seconds = timed(gf.fit, matrix, "fling-blend")
    alone = (
        gf.layout(matrix, "fling-stress"),
        gf.layout(matrix, "fling-vis", clearance=0, crossings=0),
    )
    ratios = [
        score(name, matrix, model.at(end)) / score(name, matrix, alone[end])
        for end, name in enumerate(("stress", "np1"))
    ]
    return [*ratios, seconds]


def population():
    """Fitted on 20 graphs of 200 to 600 nodes: the mean stress of 20 others."""
    print_header(["family", "model.draw", "PivotMDS", "fit s", "draw s"])
    sizes = np.random.default_rng(0).integers(200, 600, 40)
    for shape in (graphs.tree, graphs.blocks, graphs.mesh):
        family = [graphs.adjacency(shape(n, seed)) for seed, n in enumerate(sizes)]
        model, seconds = timed(gf.fit, family[:20])
        stresses = [
            np.mean([score("stress", matrix, draw(matrix)) for matrix in family[20:]])
            for draw in (model.draw, pivot_mds)
        ]
        print_row([shape.__name__, *stresses, seconds, timed(model.draw, family[-1])[1]])


TABLES = {
    "sampled": (sampled, ["stress", "PivotMDS", "landmark MDS", "kernel ridge"]),
    "growth": (growth, ["stress over refit's", "refit s", "place s", "add 100 s", "refit / add"]),
    "blend": (blend, ["stress at 0", "np1 at 1", "fit s"]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=[*TABLES, "population"])
    parser.add_argument("graphs", nargs="*", help="folders, files, or shapes such as grid:10000")
    parser.add_argument("--nodes", nargs=2, type=int, default=[1000, 5000], help="least and most")
    asked = parser.parse_args()
    gf.fit(graphs.mesh(100), steps=2).add([(0, 100), (101, 102)])  # loads or compiles the kernels
    if asked.table == "population":
        return population()
    measure, columns = TABLES[asked.table]
    print_header(["graph", "nodes", *columns])
    for name in (graph for given in asked.graphs for graph in graphs_in(given)):
        matrix = graphs.load(name)[0]
        if asked.nodes[0] <= matrix.shape[0] <= asked.nodes[1]:
            print_row([Path(name).name.split(".")[0], matrix.shape[0], *measure(matrix)])


if __name__ == "__main__":
    main()
