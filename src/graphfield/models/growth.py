"""Position the new nodes of a graph. The work follows their number and their edges."""

from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array, per_item
from graphfield.fields.extension import extend_features
from graphfield.fields.field import Field
from graphfield.fields.names import name_keys, normal_draws
from graphfield.graph import Ids, ids_at
from graphfield.io.spelling import NO_MATCH
from graphfield.models.edges import EdgeList, graph_of
from graphfield.models.homes import find_homes, tether
from graphfield.models.offshoots import (
    draw_by_forces,
    in_large_pendant,
    label_groups,
    set_on,
    unit_vectors,
)
from graphfield.models.roll import Nodes
from graphfield.models.shelf import Shelf
from graphfield.models.state import State
from graphfield.runtime.hashing import derive_key
from graphfield.runtime.points import axes_of
from graphfield.structure.arcs import lengths_of, restricted

_FIRST_DRAW = 200  # after those of the field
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
    table, components, positions = nodes

    order = find_homes(arcs.indptr, arcs.indices, ~is_new, components)
    is_adrift = is_new.copy()
    is_adrift[order] = False
    at_home = per_item(components, arcs.indptr) == components[arcs.indices]
    arcs = restricted(arcs, np.ones(len(near), bool), at_home)
    keys = np.zeros(len(near), np.int64)
    keys[is_new] = name_keys(ids_at(ids, near[is_new]))
    chances = normal_draws(keys, _FIRST_DRAW, field.dim)

    groups, is_charted = label_groups(arcs, is_new), _is_charted(components, field)
    by_field = is_new & ~is_adrift & is_charted
    if recipe.blend is None:  # in a blend, all that hangs on the map must move with λ
        by_field &= ~in_large_pendant(arcs, is_new, groups)
    if len(drawn := order[by_field[order]]):
        extend_features(arcs, table, drawn, components, keys[drawn], field.charts, field.dim)
        positions[drawn] = field.draw(table[drawn], components[drawn], keys[drawn], recipe.blend)
    # The start of a node that the field did not draw is free to hold its heading.
    headings, key = table[:, : field.dim], derive_key(recipe.key, roll.count)
    if len(offshoots := order[~by_field[order]]):
        chosen = is_new & ~is_adrift & ~by_field
        positions[chosen] = draw_by_forces(arcs, chosen, field.dim, key)
        set_on(arcs, offshoots, groups, chances, positions, headings)
    ways = unit_vectors(chances)
    tether(arcs.indptr, arcs.indices, arcs.lengths(), order, ways, positions, axes_of(positions))
    shelf = state.shelf.covering(positions[order])

    if is_adrift.any():
        shelf, positions[is_adrift] = shelf.stow(draw_by_forces(arcs, is_adrift, field.dim, key))
        headings[is_adrift, 0] = 1  # away from the map
    founds = is_adrift | (is_new & is_charted & ~by_field)
    components[founds] = -1 - roll.count - np.unique(groups[founds], return_inverse=True)[1]
    return Growth(Nodes(*(column[is_new] for column in nodes)), shelf)


def _is_charted(components: Array, field: Field) -> Array:
    bounds, is_charted = field.charts.bounds, components >= 0
    is_charted &= components < len(bounds) - 1
    known = components[is_charted]
    is_charted[is_charted] = bounds[known + 1] - bounds[known] >= _FEWEST_LANDMARKS
    return np.asarray(is_charted)
