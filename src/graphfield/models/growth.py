"""Position the new nodes of a graph. The work follows their number and their edges."""

from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array
from graphfield.fields.extension import extend_features
from graphfield.fields.field import Field
from graphfield.fields.names import name_keys
from graphfield.graph import Graph, Ids, ids_at
from graphfield.io.spelling import NO_MATCH
from graphfield.models.edges import EdgeList, graph_of
from graphfield.models.homes import find_homes, tether
from graphfield.models.roll import Nodes
from graphfield.models.shelf import Shelf
from graphfield.models.state import State
from graphfield.pipeline.methods import choose_solver
from graphfield.pipeline.run import lay_out
from graphfield.runtime.hashing import derive_key
from graphfield.runtime.points import axes_of
from graphfield.runtime.progress import drive
from graphfield.structure.arcs import Arcs, lengths_of, restricted
from graphfield.structure.components import label_components

_FEWEST_LANDMARKS = 6  # a smaller component has too few to tell new nodes apart


class Growth(NamedTuple):
    nodes: Nodes  # the new ones, in the graph's order
    shelf: Shelf


def grow(state: State, ids: Ids, rows: Array, edges: EdgeList) -> Growth:
    """`rows` has each node's row in the roll, or NO_MATCH if it is new."""
    recipe, field, roll = state.recipe, state.field, state.roll
    is_new = rows == NO_MATCH
    edges = edges.among(is_new[edges.sources] | is_new[edges.targets])
    is_near = is_new.copy()
    is_near[edges.sources] = is_near[edges.targets] = True
    near = np.flatnonzero(is_near)
    local = graph_of(near, edges.renumbered(np.cumsum(is_near) - 1))
    arcs, nodes, is_new = lengths_of(local, recipe.gauge), roll.take(rows[near]), is_new[near]
    _, components, positions = nodes

    order = find_homes(arcs.indptr, arcs.indices, ~is_new, components)
    is_adrift = is_new.copy()
    is_adrift[order] = False
    at_home = np.repeat(components, np.diff(arcs.indptr)) == components[arcs.indices]
    arcs = restricted(arcs, np.ones(len(near), bool), at_home)
    key = derive_key(recipe.key, roll.count)

    is_charted = _is_charted(components, field) & ~is_adrift
    charted = order[is_charted[order]]
    if len(charted):
        keys = name_keys(ids_at(ids, near[charted]))
        extend_features(arcs, nodes.table, charted, components, keys, field.charts, field.dim)
        positions[charted] = field.draw(
            nodes.table[charted], components[charted], keys, recipe.blend
        )
    if len(charted) < len(order):
        is_stray = ~is_charted & ~is_adrift
        given = np.where(is_new[:, None], np.nan, positions)[is_stray]
        positions[is_stray] = _solved(restricted(arcs, is_stray), given, field.dim, key)
    lengths = np.ones(len(arcs.indices)) if arcs.values is None else np.array(arcs.values)
    tether(arcs.indptr, arcs.indices, lengths, order, positions, axes_of(positions))
    shelf = state.shelf.covering(positions[order])

    if is_adrift.any():
        adrift = restricted(arcs, is_adrift)
        shelf, positions[is_adrift] = shelf.stow(_solved(adrift, None, field.dim, key))
        components[is_adrift] = -1 - roll.count - label_components(adrift.indptr, adrift.indices)[0]
    return Growth(Nodes(*(column[is_new] for column in nodes)), shelf)


def _is_charted(components: Array, field: Field) -> Array:
    bounds, is_charted = field.charts.bounds, components >= 0
    is_charted &= components < len(bounds) - 1
    known = components[is_charted]
    is_charted[is_charted] = bounds[known + 1] - bounds[known] >= _FEWEST_LANDMARKS
    return np.asarray(is_charted)


def _solved(arcs: Arcs, given: Array | None, dim: int, key: int) -> Array:
    """The field knows nothing of a component that it was not fitted on, so forces draw it."""
    n = len(arcs.indptr) - 1
    graph = Graph(np.arange(n), arcs.indptr, arcs.indices, lengths=arcs.values)
    pinned = np.zeros(n, bool) if given is None else ~np.isnan(given[:, 0])
    solver = choose_solver("snap-tfdp", {"effort": "fast"})
    return drive(lay_out(graph, solver, dim, key, given, pinned, {}), False)
