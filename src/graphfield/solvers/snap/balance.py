"""Find the scale at which a given drawing neither swells nor shrinks under the forces."""

import numpy as np

from graphfield.arrays import Array, per_item
from graphfield.runtime.hashing import spread_pick
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.points import Axes, axes_of, minus, row, squared
from graphfield.runtime.threads import even_bundles, run_bundles
from graphfield.solvers.snap.epoch import Setting
from graphfield.solvers.snap.forces import pull, push
from graphfield.structure.batch import Batch
from graphfield.structure.scale import sampled_squares

_NODES = 192  # sampled from each component
_LOG_RANGE = 12.0
_HALVINGS = 12


def balanced_scales(batch: Batch, positions: Array, setting: Setting) -> Array:
    """A factor for each component, at which pull and push do equal work on a swelling."""
    scales = np.empty(len(batch.bounds) - 1, np.float32)
    cuts = even_bundles(len(scales), _HALVINGS * min(_NODES, len(positions) / len(scales)) ** 2)
    squares, weights, bounds = sampled_squares(batch, positions)
    # Each stands for so many arcs.
    weights = weights * per_item(np.diff(batch.indptr[batch.bounds]) / np.diff(bounds), bounds)
    task = (batch.degrees, batch.bounds), (squares, weights, bounds), positions, setting, scales
    run_bundles(_bisect, cuts, *task, axes_of(positions))
    return scales


@kernel
def _bisect(
    begin: int,
    end: int,
    nodes: tuple[Array, Array],
    edges: tuple[Array, Array, Array],
    positions: Array,
    setting: Setting,
    scales: Array,
    axes: Axes,
) -> None:
    (squares, weights, bounds), pairs = edges, np.empty((2, _NODES * _NODES), np.float32)
    for component in range(begin, end):
        n_pairs = _sample_pairs(nodes, component, positions, pairs, axes)
        low, high = -_LOG_RANGE, _LOG_RANGE
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            stretch, swelling = np.exp(2 * middle), 0.0
            for at in range(bounds[component], bounds[component + 1]):
                square = squares[at] * stretch
                swelling -= weights[at] * square * pull(square, setting.spring)
            for at in range(n_pairs):
                square = pairs[0, at] * stretch
                swelling += (
                    pairs[1, at] * square * push(square, setting.hardness) * setting.repulsion
                )
            low, high = (middle, high) if swelling > 0 else (low, middle)
        scales[component] = np.exp((low + high) / 2)


@inline
def _sample_pairs(
    nodes: tuple[Array, Array], component: int, positions: Array, pairs: Array, axes: Axes
) -> int:
    """Squared distances in row 0, and the charge that each stands for in row 1."""
    degrees, bounds = nodes
    low, size = bounds[component], bounds[component + 1] - bounds[component]
    picks = min(size, _NODES)
    for i in range(picks):
        for j in range(picks):
            u, v = low + spread_pick(i, picks, size), low + spread_pick(j, picks, size)
            pairs[0, i * picks + j] = squared(
                minus(row(positions, u, axes), row(positions, v, axes))
            )
            pairs[1, i * picks + j] = (degrees[u] + degrees[v]) / 2 * size / picks**2
    return picks * picks
