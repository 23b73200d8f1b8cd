"""fling-blend: (1 - λ) · stress + λ · neighbour embedding, for every λ in one network."""

import numpy as np
import torch
from torch import Tensor

from graphfield.fields.energies.neighbours import (
    FULL_RATE_RADIUS,
    MUON_RATE,
    RATE,
    ZOOM_RATE,
    Neighbours,
)
from graphfield.fields.energies.stress import minibatch, stress
from graphfield.fields.learner import Learner
from graphfield.fields.options import FieldOptions
from graphfield.fields.training import Phase

_MEMORY = 0.9
_LEAST_STRESS = 0.01  # or a graph that can be drawn exactly would be all stress


def phases(learner: Learner, options: FieldOptions) -> list[Phase]:
    reached = learner.tensor(np.ones(2, np.float32))  # by each energy at its own end, lately

    def energy(done: float) -> Tensor:
        between = float(learner.sampler.random.beta(0.7, 0.7))
        blends = learner.tensor(np.array([0, between, 1], np.float32))
        stresses = stress(minibatch(learner, done, blends[:2]))
        batch = Neighbours(learner)
        embeddings = batch.energy(learner.draw(*batch.groups, blend=blends[1:]), done)
        ends = torch.stack([stresses[0] + _LEAST_STRESS, embeddings[1]]).detach()
        reached.lerp_(ends, 1 - _MEMORY if done else 1)
        of_stress = (stresses * (1 - blends[:2])).sum() / reached[0].clone()
        return of_stress + (embeddings * blends[1:]).sum() / reached[1].clone()

    rate = options.learning_rate or learner.paced(RATE, FULL_RATE_RADIUS)
    return [Phase(energy, options.steps or 500, rate, rate * MUON_RATE, ZOOM_RATE)]
