"""The second network of `fling`: it predicts a node's sums over all its non-neighbours."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import gelu

from graphfield.arrays import Array
from graphfield.fields.columns import AXES, DISTANCES
from graphfield.fields.learner import Learner
from graphfield.fields.network import HIDDEN, apply_layer, new_layer
from graphfield.fields.optimisers import Adam

_INNER_STEPS, _RATE = 3, 1e-2
_WIDEST = 6.0  # of an input; a hub among twins can lie very far out
_LEAST_WEIGHT = 0.1
_STRAIN = 0.03  # a typical move, in radii


class Sums(NamedTuple):
    forces: Tensor  # the numerator of the move
    weights: Tensor  # its denominator


class FarField:
    def __init__(self, learner: Learner) -> None:
        self.learner, random = learner, learner.sampler.random
        self.traits = learner.features[:, AXES.start : DISTANCES.start]
        self.mean, self.spread = (
            self.traits.mean(dim=0),
            self.traits.std(dim=0, correction=0).clamp_min(0.1),
        )
        layers = new_layer("hidden", learner.dim + len(self.mean), HIDDEN, random, gain=2)
        layers |= new_layer("out", HIDDEN, learner.dim + 1, random, gain=0)
        self.weights = {name: w.to(learner.device).requires_grad_() for name, w in layers.items()}
        self.adam = Adam(list(self.weights.values()))

    def learn(self, nodes: Array, positions: Tensor, sums: Sums) -> None:
        inputs, units = self._inputs(nodes, positions)
        weights = sums.weights[:, None] + _LEAST_WEIGHT
        wanted = torch.cat([sums.forces / (weights * units), weights.log()], dim=1)
        self.most_log_weight = float(wanted[:, -1].max()) + 1
        for _ in range(_INNER_STEPS):
            error = (self._predict(inputs) - wanted).square().mean()
            self.adam.step(list(torch.autograd.grad(error, self.adam.weights)), _RATE)

    def read(self, nodes: Array, positions: Tensor) -> Sums:
        inputs, units = self._inputs(nodes, positions)
        with torch.no_grad():
            predicted = self._predict(inputs)
        weights = predicted[:, -1:].clamp_max(self.most_log_weight).exp()
        return Sums(predicted[:, :-1] * weights * units, weights[:, 0])

    def _inputs(self, nodes: Array, positions: Tensor) -> tuple[Tensor, Tensor]:
        rows = self.learner.tensor(nodes)
        radii, traits = self.learner.radii[rows], (self.traits[rows] - self.mean) / self.spread
        return torch.cat([2 * positions / radii, traits], dim=1).clamp(
            -_WIDEST, _WIDEST
        ), _STRAIN * radii

    def _predict(self, inputs: Tensor) -> Tensor:
        return apply_layer(self.weights, "out", gelu(apply_layer(self.weights, "hidden", inputs)))
