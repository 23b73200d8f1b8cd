"""Find the scale at which a given drawing neither swells nor shrinks under the forces."""

import numpy as np

from graphfield.arrays import Array
from graphfield.runtime.hashing import spread_pick
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.points import Axes, axes_of, minus, row, squared
from graphfield.runtime.threads import even_bundles, run_bundles
from graphfield.solvers.snap.epoch import Setting
from graphfield.solvers.snap.forces import pull, push
from graphfield.structure.batch import Batch
from graphfield.structure.scale import arc_count, sample_squared_length

_ARCS, _NODES = 1024, 192  # sampled from each component
_LOG_RANGE = 12.0
_HALVINGS = 12


def balanced_scales(batch: Batch, positions: Array, setting: Setting) -> Array:
    """A factor for each component, at which pull and push do equal work on a swelling."""
    scales = np.empty(len(batch.bounds) - 1, np.float32)
    cuts = even_bundles(len(scales), _HALVINGS * min(_NODES, len(positions) / len(scales)) ** 2)
    run_bundles(_bisect, cuts, batch, positions, setting, scales, axes_of(positions))
    return scales


@kernel
def _bisect(
    begin: int,
    end: int,
    batch: Batch,
    positions: Array,
    setting: Setting,
    scales: Array,
    axes: Axes,
) -> None:
    edges, pairs = np.empty((2, _ARCS), np.float32), np.empty((2, _NODES * _NODES), np.float32)
    for component in range(begin, end):
        n_edges = _sample_edges(batch, component, positions, edges, axes)
        n_pairs = _sample_pairs(batch, component, positions, pairs, axes)
        low, high = -_LOG_RANGE, _LOG_RANGE
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            stretch, swelling = np.exp(2 * middle), 0.0
            for at in range(n_edges):
                square = edges[0, at] * stretch
                swelling -= edges[1, at] * square * pull(square, setting.spring)
            for at in range(n_pairs):
                square = pairs[0, at] * stretch
                swelling += (
                    pairs[1, at] * square * push(square, setting.hardness) * setting.repulsion
                )
            low, high = (middle, high) if swelling > 0 else (low, middle)
        scales[component] = np.exp((low + high) / 2)


@inline
def _sample_edges(batch: Batch, component: int, positions: Array, edges: Array, axes: Axes) -> int:
    """Squared lengths in row 0, and the weight that each stands for in row 1."""
    arcs = arc_count(batch, component)
    picks = min(arcs, _ARCS)
    for pick in range(picks):
        arc, edges[0, pick] = sample_squared_length(batch, component, pick, picks, positions, axes)
        edges[1, pick] = (batch.weights[arc] if len(batch.weights) else 1.0) * arcs / picks
    return picks


@inline
def _sample_pairs(batch: Batch, component: int, positions: Array, pairs: Array, axes: Axes) -> int:
    low = batch.bounds[component]
    size = batch.bounds[component + 1] - low
    picks = min(size, _NODES)
    for i in range(picks):
        for j in range(picks):
            u, v = low + spread_pick(i, picks, size), low + spread_pick(j, picks, size)
            pairs[0, i * picks + j] = squared(
                minus(row(positions, u, axes), row(positions, v, axes))
            )
            pairs[1, i * picks + j] = (batch.degrees[u] + batch.degrees[v]) / 2 * size / picks**2
    return picks * picks
