"""Neighbour embedding: edges attract, and all other pairs repel."""

import torch
from torch import Tensor

from graphfield.arrays import Array
from graphfield.fields.learner import Learner, squared_distances

WHOLE_GRAPH_NODES = 6000  # up to here a step draws every node
MUON_RATE = 4.0  # times Adam's
ZOOM_RATE = 0.1
RATE, FULL_RATE_RADIUS = 5e-3, 40
_EDGES, _EDGES_OF_WHOLE = 2048, 16_384
_REPELLERS, _REPELLED_EACH = 128, 4
_CORE = 0.01
_REPULSION = 3.0
_EARLY, _EXAGGERATION = 0.3, 4.0


class Neighbours:
    """One minibatch. `groups` are the nodes whose positions `energy` takes."""

    def __init__(self, learner: Learner) -> None:
        whole = len(learner.nodes) <= WHOLE_GRAPH_NODES
        edges = learner.sampler.some_edges(_EDGES_OF_WHOLE if whole else _EDGES)
        some, others = learner.sampler.with_companions(_REPELLERS, _REPELLED_EACH)
        self.groups: list[Array] = [edges.sources, edges.targets, some, others]
        self.lengths = learner.tensor(edges.lengths)
        together = learner.together(some, others)
        self.shares = together / (together.sum(dim=1, keepdim=True).clamp_min(1) * len(some))

    def energy(self, positions: list[Tensor], done: float = 1.0) -> Tensor:
        sources, targets, some, others = positions
        stretches = (sources - targets).square().sum(-1) / self.lengths.square()
        pull = torch.log1p(stretches).mean(-1) * (_EXAGGERATION if done < _EARLY else 1)
        push = torch.log1p(1 / (squared_distances(some, others) + _CORE))
        return pull + _REPULSION * (self.shares * push).sum((-2, -1))
