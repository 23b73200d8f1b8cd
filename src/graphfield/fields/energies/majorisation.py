"""fling: all-pairs stress majorisation, with the sums over non-edges learned from a few anchors.

A node's move is sum of w (x_j + r unit(x_i - x_j) - x_i) over sum of w, with w = 1 / r².
"""

from typing import NamedTuple

import numpy as np
import torch
from scipy.sparse import coo_array
from torch import Tensor

from graphfield.arrays import Array
from graphfield.fields.columns import DISTANCES
from graphfield.fields.energies.far_field import FarField, Sums
from graphfield.fields.learner import Learner, squared_distances
from graphfield.fields.options import FieldOptions
from graphfield.fields.training import Phase

_ANCHORS = 80
_BOUND_PIVOTS = 48
_NODES, _EDGES = 1536, 512  # a step moves all nodes if there are no more, and else a sample
_EDGES_OF_WHOLE = 16_384
_TINY = 1e-8


class Exact(NamedTuple):
    sums: Sums
    scale: Tensor  # brings the drawing to the rest lengths


class Majorisation:
    def __init__(self, learner: Learner) -> None:
        self.learner, self.far_field = learner, FarField(learner)
        sources, targets, lengths = learner.sampler.edges
        n, ends = len(learner.features), np.concatenate([sources, targets])
        lengths = np.tile(lengths, 2)
        self.links = coo_array((lengths > 0, (ends, np.roll(ends, len(sources)))), (n, n)).tocsr()
        self.stiffness = learner.tensor(np.bincount(ends, lengths**-2, n).astype(np.float32))
        shortest = np.full(n, lengths.max())
        np.minimum.at(shortest, ends, lengths)
        self.shortest = learner.tensor(shortest)

    def rest_lengths(self, anchors: Array, nodes: Array) -> Tensor:
        """Lower bounds on the distances of non-edges: by the pivots, and by two edges."""
        learner = self.learner
        hops = learner.features[:, DISTANCES][:, :_BOUND_PIVOTS]
        a, b = learner.tensor(anchors), learner.tensor(nodes)
        bounds = torch.cdist(hops[a], hops[b], p=torch.inf) * learner.radii[a]
        return torch.maximum(bounds, self.shortest[a, None] + self.shortest[b])

    def exact(self, nodes: Array, positions: Tensor, count: int) -> Exact:
        """The sums over non-edges at the first `count` nodes, with `nodes` standing for all."""
        learner, anchors, here = self.learner, nodes[:count], positions[:count]
        counted = learner.together(anchors, nodes)
        counted *= learner.tensor(~self.links[anchors][:, nodes].toarray())
        rests = self.rest_lengths(anchors, nodes)
        ratios = (squared_distances(here, positions) + _TINY).sqrt() / rests
        scale = ((counted * ratios).sum() + _TINY) / ((counted * ratios.square()).sum() + _TINY)
        weights = counted / rests.square() * (len(learner.nodes) / len(nodes))
        pulls = weights * (scale - 1 / ratios)
        forces = pulls @ positions - pulls.sum(dim=1, keepdim=True) * here
        return Exact(Sums(forces, weights.sum(dim=1)), scale)

    def energy(self, _: float) -> Tensor:
        """The squared distance of the nodes from where one majorisation step would take them."""
        learner, sampler = self.learner, self.learner.sampler
        nodes = sampler.random.permutation(sampler.some_nodes(_NODES))
        share = len(nodes) / len(learner.nodes)
        edges = sampler.some_edges(_EDGES_OF_WHOLE if share == 1 else _EDGES)
        groups = nodes, edges.sources, edges.targets
        moved, places = np.unique(np.concatenate(groups), return_inverse=True)
        own, sources, targets = learner.tensor(places).split(list(map(len, groups)))
        (drawn,) = learner.draw(moved)
        positions = drawn.detach()

        exact = self.exact(nodes, positions[own], _ANCHORS)
        positions = positions * exact.scale
        self.far_field.learn(nodes[:_ANCHORS], positions[own[:_ANCHORS]], exact.sums)
        far = self.far_field.read(moved, positions)
        forces = torch.zeros_like(positions).index_copy_(0, own, far.forces[own])
        pulls = _edge_forces(positions[sources], positions[targets], learner.tensor(edges.lengths))
        pulls *= share * len(sampler.edges.sources) / len(sources)
        forces.index_add_(0, sources, pulls).index_add_(0, targets, -pulls)
        moves = forces / (far.weights + self.stiffness[learner.tensor(moved)])[:, None]
        return (drawn * exact.scale - (positions + moves - moves.mean(dim=0))).square().sum()


def _edge_forces(sources: Tensor, targets: Tensor, lengths: Tensor) -> Tensor:
    offsets = targets - sources
    drawn = (offsets.square().sum(dim=1) + _TINY).sqrt()
    return offsets * ((1 - lengths / drawn) / lengths.square())[:, None]


def phases(learner: Learner, options: FieldOptions) -> list[Phase]:
    energy = Majorisation(learner).energy
    return [Phase(energy, options.steps or 300, options.learning_rate or 2e-3)]
