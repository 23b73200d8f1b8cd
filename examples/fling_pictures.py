"""Make the two pictures of docs/fling.md, in the folder given. Needs matplotlib."""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import LineCollection
from scipy.spatial import Delaunay, KDTree

import graphfield as gf


def panel(axis, drawing, title, colours, sizes):
    ends = np.column_stack(drawing.graph.edge_ends())
    axis.add_collection(LineCollection(drawing.positions[ends], colors="#9aa5b1", linewidths=0.5))
    axis.scatter(*drawing.positions.T, s=sizes, c=colours, linewidths=0, zorder=2)
    axis.set(title=title, aspect="equal", adjustable="datalim")
    axis.axis("off")


def growth(random):
    side = np.arange(32)
    points = np.stack(np.meshgrid(side, side), axis=2).reshape(-1, 2) + random.random((1024, 2)) / 2
    points = points[np.abs(np.linalg.norm(points - 15.5, axis=1) - 10.5) < 5]
    edges = Delaunay(points).simplices[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    edges = edges[np.linalg.norm(np.diff(points[edges], axis=1)[:, 0], axis=1) < 2]
    patch = KDTree(points).query([28, 22], 15)[1]
    late = np.union1d(patch, random.choice(len(points), 50))
    model = gf.fit(edges[~np.isin(edges, late).any(axis=1)])
    grown = model.place(edges)
    is_late = np.isin(grown.nodes, late)
    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 5), layout="tight")
    left.update_datalim(grown.positions)
    panel(left, model.layout, "model.layout", "#2f6fb7", 14)
    colours = np.where(is_late, "#f0731a", "#2f6fb7")
    panel(right, grown, "model.place(grown)", colours, 14 + 16 * is_late)
    return figure


def blend(random):
    groups = np.arange(600) // 50
    u = np.tile(np.arange(600), 3)
    steps = random.choice([0, 1, 3], len(u), p=[0.95, 0.04, 0.01])
    v = (groups[u] + steps) % 12 * 50 + random.integers(50, size=len(u))
    model = gf.fit(np.column_stack([u, v]), "fling-blend")
    figure, axes = plt.subplots(1, 5, figsize=(15, 3.3), layout="tight")
    for axis, at in zip(axes, np.linspace(0, 1, 5), strict=True):
        panel(axis, model.at(at), f"λ = {at:g}", plt.cm.turbo(groups / 11), 8)
    return figure


for make in (growth, blend):
    make(np.random.default_rng(0)).savefig(Path(sys.argv[1], f"fling-{make.__name__}.png"))
