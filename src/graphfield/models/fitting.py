"""From a graph to a model's state: survey, train, frame."""

from collections.abc import Generator
from typing import Any

import numpy as np

from graphfield.arrays import Array
from graphfield.checks import check_range
from graphfield.fields.columns import has_probes
from graphfield.fields.features import Survey, survey
from graphfield.fields.field import Field
from graphfield.fields.fitting import fit_network
from graphfield.fields.framing import fit_frames
from graphfield.fields.names import name_keys
from graphfield.fields.network import Weights
from graphfield.fields.options import BlendOptions, FieldOptions
from graphfield.graph import MAX_NODES, Graph
from graphfield.io.node_values import nodes_among
from graphfield.models.roll import Nodes, Roll
from graphfield.models.shelf import Shelf
from graphfield.models.state import Recipe, State
from graphfield.runtime.hashing import derive_key
from graphfield.runtime.progress import drive, part_of
from graphfield.structure.arcs import gauge_of, lengths_of
from graphfield.structure.batch import Part, split

_SURVEY_SHARE_BY_ARCS = (1e4, 1e6), (0.05, 0.4)  # of the time, for the progress bar


def fit_state(
    graph: Graph,
    is_union: bool,
    method: str,
    options: FieldOptions,
    dim: int,
    seed: int,
    device: str,
) -> Generator[float, None, State]:
    blend = float(options.blend) if isinstance(options, BlendOptions) else None
    key = derive_key(seed, "field")
    recipe = Recipe(method, key, is_union, blend, gauge_of(graph), *graph.chosen)
    trained = _trained_nodes(graph, options.train_nodes, key)
    arcs, keys = lengths_of(graph, recipe.gauge), name_keys(graph.ids)
    parts, share = list(split(arcs)), float(np.interp(len(arcs.indices), *_SURVEY_SHARE_BY_ARCS))
    # Probes let the network learn single nodes by heart, which is no help with others.
    probe_keys = None if is_union or len(trained) < graph.n_nodes else keys
    surveyed = yield from part_of(survey(parts, dim, key, probe_keys, is_union), 0, share)
    run = fit_network(arcs, surveyed, trained, method, options, dim, key, is_union, device)
    weights = yield from part_of(run, share, 1 - share)
    field, nodes = _drawn(weights, surveyed, parts, keys, blend)
    return State(recipe, field, Roll(graph, nodes), Shelf.beside(field.frames.corners))


def draw_unseen(graph: Graph, weights: Weights, recipe: Recipe) -> Array:
    parts, keys = list(split(lengths_of(graph, gauge_of(graph)))), name_keys(graph.ids)
    probe_keys = keys if has_probes(len(weights["mean"])) else None
    dim = len(weights["last.bias"])
    surveyed = drive(survey(parts, dim, recipe.key, probe_keys, recipe.is_population), False)
    return _drawn(weights, surveyed, parts, keys, recipe.blend)[1].positions


def _drawn(
    weights: Weights, surveyed: Survey, parts: list[Part], keys: Array, blend: float | None
) -> tuple[Field, Nodes]:
    table, components, charts = surveyed
    field = Field(weights, charts, fit_frames(weights, surveyed, parts))
    return field, Nodes(table, components, field.draw(table, components, keys, blend))


def _trained_nodes(graph: Graph, asked: Any, key: int) -> Array:
    if asked is None:
        return np.arange(graph.n_nodes)
    if isinstance(asked, int | float | np.number):
        check_range("train_nodes", asked, 2, MAX_NODES, whole=True)
        return np.sort(np.random.default_rng([key, 1]).permutation(graph.n_nodes)[: int(asked)])
    nodes = np.flatnonzero(nodes_among(graph, asked, "train_nodes"))
    check_range("the number of train_nodes", len(nodes), 2, MAX_NODES)
    return nodes
