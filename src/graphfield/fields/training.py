"""The one training loop."""

from collections.abc import Callable, Generator
from typing import NamedTuple

import torch
from torch import Tensor

from graphfield.fields.network import CONSTANTS, Weights
from graphfield.fields.optimisers import Adam, Muon

_WARM_UP_STEPS = 15
_HIDDEN_MATRICES = ("first.weight", "second.weight")


class Phase(NamedTuple):
    energy: Callable[[float], Tensor]  # of a fresh minibatch, given the share of the phase done
    steps: int
    rate: float
    muon_rate: float = 0.0  # if not 0, the hidden matrices are trained by Muon


def train(weights: Weights, phases: list[Phase]) -> Generator[float, None, None]:
    trained = {name: w.requires_grad_() for name, w in weights.items() if name not in CONSTANTS}
    done, total = 0, sum(phase.steps for phase in phases)
    for phase in phases:
        by_muon = _HIDDEN_MATRICES if phase.muon_rate else ()
        adam = Adam([weight for name, weight in trained.items() if name not in by_muon])
        muon = Muon([trained[name] for name in by_muon])
        for step in range(phase.steps):
            pace = min(1, (step + 1) / _WARM_UP_STEPS) * (1 - step / phase.steps)
            energy = phase.energy(step / phase.steps)
            gradients = list(torch.autograd.grad(energy, adam.weights + muon.weights))
            adam.step(gradients[: len(adam.weights)], phase.rate * pace)
            muon.step(gradients[len(adam.weights) :], phase.muon_rate * pace)
            done += 1
            yield done / total
    for weight in trained.values():
        weight.requires_grad_(False)
