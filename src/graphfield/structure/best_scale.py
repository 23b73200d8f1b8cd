"""The scale at which a drawing's distances best match the graph's."""

import numpy as np

from graphfield.arrays import Array
from graphfield.runtime.hashing import spread_pick
from graphfield.runtime.jit import kernel
from graphfield.runtime.points import Axes, axes_of, minus, row, squared
from graphfield.runtime.threads import bundles_by_work, run_bundles
from graphfield.structure.pivots import Pivots

_NODES = 2048  # sampled from each component


def least_stress_scales(pivots: Pivots, bounds: Array, positions: Array) -> Array:
    """A float32 factor for each component, judged on the pairs that have a pivot in them."""
    scales, points = np.empty(len(bounds) - 1, np.float32), np.ascontiguousarray(positions)
    cuts = bundles_by_work(bounds * len(pivots.distances))
    run_bundles(_fit_scales, cuts, pivots, bounds, points, scales, axes_of(points))
    return scales


@kernel
def _fit_scales(
    begin: int, end: int, pivots: Pivots, bounds: Array, positions: Array, scales: Array, axes: Axes
) -> None:
    for component in range(begin, end):
        size, ratios, squares = bounds[component + 1] - bounds[component], 0.0, 0.0
        for p in range(len(pivots.distances)):
            pivot = row(positions, pivots.nodes[component, p], axes)
            for pick in range(min(size, _NODES)):
                node = bounds[component] + spread_pick(pick, _NODES, size)
                if pivots.distances[p, node] > 0:
                    drawn = np.sqrt(np.float64(squared(minus(row(positions, node, axes), pivot))))
                    ratio = drawn / pivots.distances[p, node]
                    ratios, squares = ratios + ratio, squares + ratio * ratio
        scales[component] = ratios / squares if squares > 0 else 1.0
