"""Make the picture of docs/methods.md, in the folder given. Needs matplotlib and networkx."""

import sys
import tempfile
import time
from pathlib import Path

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np

import graphfield as gf

METHODS = ["snap-tfdp", "fr", "stress", "pivot-mds", "fling-stress", "fling-vis"]


def sheet_with_holes():
    graph = nx.triangular_lattice_graph(50, 90)
    holes = [(12, 14), (32, 18), (22, 37)]
    return graph.subgraph(
        n for n in graph if np.linalg.norm(np.subtract(holes, n), axis=1).min() > 7
    )


GRAPHS = {
    "mesh": sheet_with_holes(),
    "tree": nx.barabasi_albert_graph(1500, 1, seed=0),
    "communities": nx.planted_partition_graph(12, 150, 0.05, 0.0004, seed=0),
}

figure, axes = plt.subplots(len(GRAPHS), len(METHODS), figsize=(16, 9.4), layout="constrained")
with tempfile.TemporaryDirectory() as folder:
    for row, source in zip(axes, GRAPHS.values(), strict=True):
        graph = gf.read_graph(source)
        for axis, method in zip(row, METHODS, strict=True):
            gf.layout(graph, method, **{"steps": 20} if "fling" in method else {})  # warms up
            began = time.perf_counter()
            drawing = gf.layout(graph, method)
            seconds, scores = time.perf_counter() - began, gf.score(drawing, only=["stress", "np2"])
            drawing.save(Path(folder, "panel.png"), size=800)
            axis.imshow(plt.imread(Path(folder, "panel.png")))
            figures = f"stress {scores['stress']:.3f}, np2 {scores['np2']:.2f}"
            axis.set_title(f"{method}, {seconds:.2g} s\n{figures}", size=11)
            axis.set_anchor("N")
            axis.axis("off")
figure.savefig(Path(sys.argv[1], "methods.png"), dpi=90)
