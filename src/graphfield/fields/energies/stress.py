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
_FIRST_FLOOR, _LAST_FLOOR = 1.0, 0.1
_TINY = 1e-8


class Minibatch(NamedTuple):
    """What an energy is given at each step. Positions are (count, dim), in edge lengths."""

    nodes: Tensor
    pivots: Tensor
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
    if not learner.sampler.has_many_pivots:
        pivots = pivots.detach()  # or the network would learn to throw those few clear of the rest
    return Minibatch(nodes, pivots, distances, sources, targets, lengths, indices, done)


def stress(batch: Minibatch) -> Tensor:
    """The mean of ((s·d - h) / h)², at the best scale s, which is held constant in the gradient.

    Very short distances count less, above all at first: they would drown out all the others.
    """
    floor = _FIRST_FLOOR * (_LAST_FLOOR / _FIRST_FLOOR) ** batch.done
    counted, units = batch.distances.sign(), batch.distances.clamp_min(floor)
    # Each node counts alike, though one in a small component has few pivots.
    shares = counted / (counted.sum(dim=1, keepdim=True).clamp_min(1) * len(counted))
    drawn = (squared_distances(batch.nodes, batch.pivots) + _TINY).sqrt() / units
    wanted = batch.distances / units
    with torch.no_grad():
        weighted = shares * drawn
        scale = (weighted * wanted).sum((-2, -1)) / ((weighted * drawn).sum((-2, -1)) + _TINY)
    of_pairs = (shares * (scale[..., None, None] * drawn - wanted).square()).sum((-2, -1))
    edges = scale[..., None] * torch.linalg.vector_norm(batch.sources - batch.targets, dim=-1)
    of_edges = ((edges - batch.lengths) / batch.lengths.clamp_min(floor)).square().mean(-1)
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
