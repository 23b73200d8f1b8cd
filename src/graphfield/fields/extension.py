"""The features of new nodes, from those of their neighbours, by the rules that made those."""

import numpy as np
from scipy.sparse import csr_array

from graphfield.arrays import Array
from graphfield.fields.columns import (
    AXES,
    CENTRE,
    DEGREE,
    DISTANCES,
    LANDMARKS,
    N_AXES,
    N_PROBES,
    POTENTIALS,
    PROBES,
    REMOTENESS,
    SIZE,
    has_probes,
)
from graphfield.fields.diffusion import RESTART
from graphfield.fields.features import Charts, degree_feature, potential, refine_starts, visits_of
from graphfield.fields.names import normal_draws
from graphfield.runtime.jit import kernel
from graphfield.structure.arcs import Arcs

_ROUNDS = 12  # for new nodes that depend on each other
_FIRST_DISTANCE, _FIRST_AXIS = DISTANCES.start, AXES.start


def extend_features(
    arcs: Arcs, table: Array, order: Array, components: Array, keys: Array, charts: Charts, dim: int
) -> None:
    """Fill the rows of the nodes in `order`, each of which has an old or an earlier neighbour.

    `keys` are those nodes' name keys. No arc joins two components.
    """
    indptr, indices, lengths = arcs.indptr, arcs.indices, arcs.lengths()
    degrees = np.diff(indptr)
    table[order] = 0
    table[order, DISTANCES] = np.inf
    table[order, DEGREE] = degree_feature(degrees[order])
    for sweep in range(_ROUNDS):
        turns = order[::-1].copy() if sweep % 2 else order
        if not _shorten(indptr, indices, lengths, turns, components, charts.radii, table):
            break
    _project(order, components, charts.rows, charts.bounds, table)
    table[order, REMOTENESS] = table[order, DISTANCES].mean(axis=1)
    table[order, :dim] = table[order, AXES][:, :dim]
    refine_starts(table, order.astype(np.int64), components, charts)

    shares = np.repeat(1 / np.maximum(degrees, 1), degrees).astype(np.float32)
    means = csr_array((shares, indices, indptr), shape=(len(table),) * 2)[order]
    visited = visits_of(table[:, POTENTIALS])
    visited[order] = 0
    for _ in range(_ROUNDS):
        visited[order] = (1 - RESTART) * (means @ visited)
    table[order, POTENTIALS] = potential(visited[order])
    if has_probes(table.shape[1]):
        table[order, PROBES.start : PROBES.start + N_PROBES] = normal_draws(keys, 0, N_PROBES)
        for first in range(PROBES.start + N_PROBES, PROBES.stop, N_PROBES):
            table[order, first : first + N_PROBES] = means @ table[:, first - N_PROBES : first]


@kernel
def _shorten(
    indptr: Array,
    indices: Array,
    lengths: Array,
    order: Array,
    components: Array,
    radii: Array,
    table: Array,
) -> bool:
    """One sweep of Bellman-Ford for all landmarks, and whether it changed anything."""
    changed = False
    for node in order:
        for arc in range(indptr[node], indptr[node + 1]):
            other, step = indices[arc], np.float32(lengths[arc] / radii[components[node]])
            table[node, SIZE] = max(table[node, SIZE], table[other, SIZE])
            for column in range(_FIRST_DISTANCE, _FIRST_DISTANCE + LANDMARKS):
                through = table[other, column] + step
                changed |= through < table[node, column]
                table[node, column] = min(table[node, column], through)
    return changed


@kernel
def _project(nodes: Array, components: Array, rows: Array, bounds: Array, table: Array) -> None:
    for node in nodes:
        first = bounds[components[node]]
        for p in range(bounds[components[node] + 1] - first):
            centred = table[node, _FIRST_DISTANCE + p] ** 2 - rows[first + p, CENTRE]
            for axis in range(N_AXES):
                table[node, _FIRST_AXIS + axis] += centred * rows[first + p, CENTRE + 1 + axis]
