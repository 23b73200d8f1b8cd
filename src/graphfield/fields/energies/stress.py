"""fling-stress: drawn distances should match graph distances."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from graphfield.errors import GraphfieldError
from graphfield.fields.learner import Learner, squared_distances
from graphfield.fields.options import StressOptions
from graphfield.fields.training import Phase

_PIVOTS, _NODES_PER_PIVOT, _EDGES = 128, 2, 32
_EDGE_SHARE = 0.002
_STEPS_BY_NODES = (10_000, 300_000), (360, 1200)
_RATE, _FULL_RATE_RADIUS = 5e-3, 300
_TINY = 1e-8


class Minibatch(NamedTuple):
    """What an energy is given at each step. Positions are (count, dim), in edge lengths."""

    nodes: Tensor
    pivots: Tensor  # held still
    distances: Tensor  # (nodes, pivots) in the graph; 0 marks a pair to leave out
    sources: Tensor
    targets: Tensor
    lengths: Tensor  # of the edges from sources to targets
    indices: Tensor  # the places of `nodes` in the graph's order
    done: float  # the share of the fit


def minibatch(learner: Learner, done: float, blend: Tensor | None = None) -> Minibatch:
    pairs = learner.sampler.pairs(_PIVOTS, _NODES_PER_PIVOT, done)
    links = learner.sampler.some_edges(_EDGES)
    groups = pairs.nodes, pairs.pivots, links.sources, links.targets
    nodes, pivots, sources, targets = learner.draw(*groups, blend=blend)
    distances, lengths, indices = map(learner.tensor, (pairs.distances, links.lengths, pairs.nodes))
    # A network that could move its few pivots would learn to throw them clear of the rest.
    return Minibatch(nodes, pivots.detach(), distances, sources, targets, lengths, indices, done)


def stress(batch: Minibatch) -> Tensor:
    """The mean of ((s·d - h) / h)², at the best scale s, which is held constant in the gradient."""
    counted = batch.distances.sign()
    # Each node counts alike, though one in a small component has few pivots.
    shares = counted / (counted.sum(dim=1, keepdim=True).clamp_min(1) * len(counted))
    drawn = (squared_distances(batch.nodes, batch.pivots) + _TINY).sqrt()
    ratios = drawn / (batch.distances + (1 - counted))
    edges = torch.linalg.vector_norm(batch.sources - batch.targets, dim=-1) / batch.lengths
    with torch.no_grad():
        weighted = shares * ratios
        scale = weighted.sum((-2, -1)) / ((weighted * ratios).sum((-2, -1)) + _TINY)
    of_pairs = (shares * (scale[..., None, None] * ratios - 1).square()).sum((-2, -1))
    of_edges = (scale[..., None] * edges - 1).square().mean(-1)
    return torch.lerp(of_pairs, of_edges, _EDGE_SHARE)


def phases(learner: Learner, options: StressOptions) -> list[Phase]:
    def energy(done: float) -> Tensor:
        value = (options.energy or stress)(minibatch(learner, done))
        if not (isinstance(value, Tensor) and value.numel() == 1 and value.requires_grad):
            raise GraphfieldError("energy must return one number: a tensor made from the positions")
        return value

    steps = int(np.interp(len(learner.nodes), *_STEPS_BY_NODES))
    return [
        Phase(
            energy,
            options.steps or steps,
            options.learning_rate or learner.paced(_RATE, _FULL_RATE_RADIUS),
        )
    ]
