"""fling-vis: neighbour embedding, then with terms against occlusion and crossings."""

from torch import Tensor

from graphfield.fields.energies.clutter import Clutter
from graphfield.fields.energies.neighbours import (
    FULL_RATE_RADIUS,
    MUON_RATE,
    RATE,
    WHOLE_GRAPH_NODES,
    ZOOM_RATE,
    Neighbours,
)
from graphfield.fields.learner import Learner
from graphfield.fields.options import VisOptions
from graphfield.fields.training import Phase

_FIRST_SHARE = 0.4
_FADE_IN = 0.2
_SECOND_RATE = 0.12  # a faster second phase shakes large meshes into folds


def phases(learner: Learner, options: VisOptions) -> list[Phase]:
    steps = options.steps or 700 + min(len(learner.nodes), WHOLE_GRAPH_NODES) // 16
    rate, clutter = (
        options.learning_rate or learner.paced(RATE, FULL_RATE_RADIUS),
        Clutter(learner, options),
    )

    def embed(done: float) -> Tensor:
        batch = Neighbours(learner)
        return batch.energy(learner.draw(*batch.groups), done)

    def tidy(done: float) -> Tensor:
        batch = Neighbours(learner)
        drawn = learner.draw(*batch.groups, clutter.next_nodes())
        return batch.energy(drawn[:-1]) + min(1, done / _FADE_IN) * clutter.energy(drawn[-1], done)

    first = Phase(embed, max(1, int(_FIRST_SHARE * steps)), rate, rate * MUON_RATE, ZOOM_RATE)
    if not (options.clearance or options.crossings):
        return [first]
    rate *= _SECOND_RATE
    return [first, Phase(tidy, steps - first.steps, rate, rate * MUON_RATE)]
