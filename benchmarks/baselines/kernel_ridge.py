"""Kernel ridge regression in place of Fling's network: the same features, sample and energy."""

import numpy as np
import torch
from scipy.sparse.csgraph import dijkstra

import graphfield as gf
from graphfield.fields.features import survey
from graphfield.runtime.progress import drive
from graphfield.structure.arcs import Arcs
from graphfield.structure.batch import split

_RIDGE, _STEPS = 1e-4, 500


def kernel_ridge(matrix, sample: np.ndarray) -> np.ndarray:
    """A Gaussian kernel, as wide as the median distance between the sample's features."""
    graph = gf.read_graph(matrix)
    table = drive(survey(list(split(Arcs(graph.indptr, graph.indices, None))), 2, 0, None), False)[
        0
    ]
    inputs = torch.from_numpy((table - table.mean(axis=0)) / (table.std(axis=0) + 1e-3)).double()
    squares = torch.cdist(inputs, inputs[sample]).square()
    kernel = torch.exp(-squares / squares[sample].median())
    values, vectors = torch.linalg.eigh(kernel[sample])
    basis = (kernel @ vectors / (values + _RIDGE).sqrt()).float()
    known, hops = basis[sample], torch.from_numpy(dijkstra(matrix, indices=sample)[:, sample])
    hops = (hops / hops.mean()).float()
    # The network also starts from the first two features, which are PivotMDS.
    start = known.T @ torch.from_numpy(table[sample, :2])
    weights = torch.linalg.solve(known.T @ known + 0.01 * torch.eye(len(sample)), start)
    adam = torch.optim.Adam([weights.requires_grad_()], 0.02)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(adam, _STEPS)
    for _ in range(_STEPS):
        ratios = (torch.cdist(known @ weights, known @ weights) / hops.clamp_min(1e-9))[hops > 0]
        adam.zero_grad()
        ((ratios - 1).square().mean() + _RIDGE * weights.square().sum()).backward()
        adam.step()
        schedule.step()
    return (basis @ weights).detach().numpy()
