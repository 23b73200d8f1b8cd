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
    # For an energy with a scale of its own: if the zoom lagged, the drawing would warp to shrink.
    zoom_rate: float = 0.0


def train(weights: Weights, phases: list[Phase]) -> Generator[float, None, None]:
    trained = {name: w.requires_grad_() for name, w in weights.items() if name not in CONSTANTS}
    done, total = 0, sum(phase.steps for phase in phases)
    for phase in phases:
        optimisers = _optimisers(dict(trained), phase)
        in_order = [weight for optimiser, _ in optimisers for weight in optimiser.weights]
        for step in range(phase.steps):
            pace = min(1, (step + 1) / _WARM_UP_STEPS) * (1 - step / phase.steps)
            gradients = iter(torch.autograd.grad(phase.energy(step / phase.steps), in_order))
            for optimiser, rate in optimisers:
                optimiser.step([next(gradients) for _ in optimiser.weights], rate * pace)
            done += 1
            yield done / total
    for weight in trained.values():
        weight.requires_grad_(False)


def _optimisers(rest: Weights, phase: Phase) -> list[tuple[Adam | Muon, float]]:
    special: list[tuple[Adam | Muon, float]] = []
    if phase.muon_rate:
        special.append((Muon([rest.pop(name) for name in _HIDDEN_MATRICES]), phase.muon_rate))
    if phase.zoom_rate:
        special.append((Adam([rest.pop("zoom")]), phase.zoom_rate))
    return [(Adam(list(rest.values())), phase.rate), *special]
