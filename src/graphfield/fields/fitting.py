"""Train a network on a surveyed graph."""

import importlib
from collections.abc import Generator

import numpy as np

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError
from graphfield.fields.columns import DISTANCES, LANDMARKS, SIZE, has_probes
from graphfield.fields.features import Survey
from graphfield.fields.learner import Learner
from graphfield.fields.network import Weights, new_network
from graphfield.fields.options import FIELD_METHODS, BlendOptions, FieldOptions
from graphfield.fields.sampling import Sampler
from graphfield.fields.training import train
from graphfield.structure.arcs import Arcs

_EXAMPLES = 4096  # rows of features that set the standardisation
# A network that must serve nodes it has not seen should not lean on faint patterns.
_DAMPING, _DAMPING_TO_GENERALISE = 0.1, 8.0
# Outputs are in radii, so on a long graph a slight roughness in them would tangle the edges.
_DETAILED_RADIUS = 25
_SMALL_SIZE = np.log(LANDMARKS + 0.5)


def fit_network(
    arcs: Arcs,
    survey: Survey,
    nodes: Array,
    method: str,
    options: FieldOptions,
    dim: int,
    key: int,
    is_population: bool,
    device: str,
) -> Generator[float, None, Weights]:
    """`nodes` are those in the energy. It trains on `device`, and returns to the processor."""
    random, components = np.random.default_rng(key), survey.components
    nodes = nodes[np.bincount(components[nodes])[components[nodes]] > 1]
    # In a small component all nodes are landmarks, so its bearings are already a good drawing.
    is_large = survey.table[nodes, SIZE] > _SMALL_SIZE
    least_size = _SMALL_SIZE if is_large.any() and not is_population else 0
    nodes = nodes[is_large] if least_size else nodes
    examples = survey.table[np.sort(random.permutation(nodes)[:_EXAMPLES])]
    if is_population:
        examples[:, DISTANCES.start :] = 0  # the network is blind to columns that never vary
    damping = _DAMPING if has_probes(examples.shape[1]) or is_population else _DAMPING_TO_GENERALISE
    detail = min(1, _DETAILED_RADIUS / survey.typical_radius(nodes)) ** 1.5
    weights = new_network(examples, dim, damping, detail, isinstance(options, BlendOptions), random)
    weights["least_size"].fill_(least_size)
    weights = {name: weight.to(device) for name, weight in weights.items()}
    if len(nodes):
        learner = Learner(weights, survey, Sampler(arcs, components, nodes, random))
        energies = importlib.import_module(f"graphfield.fields.energies.{FIELD_METHODS[method][1]}")
        yield from train(weights, energies.phases(learner, options))
    if not all(weight.isfinite().all() for weight in weights.values()):
        raise GraphfieldError("the fit diverged; lower learning_rate, or check the energy for NaN")
    return {name: weight.cpu() for name, weight in weights.items()}
