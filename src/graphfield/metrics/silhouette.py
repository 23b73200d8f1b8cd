"""Silhouette: how far apart the labelled classes are drawn."""

import numpy as np

from graphfield.arrays import Array, bounds_of
from graphfield.metrics.subject import Subject, sample
from graphfield.runtime.jit import kernel
from graphfield.runtime.points import Axes, axes_of, minus, row, squared
from graphfield.runtime.threads import even_bundles, run_bundles

_NODES = 6000


def silhouette(subject: Subject) -> float | None:
    """From -1 to 1. Unlike the other scores it compares classes wherever they are drawn."""
    if subject.labels is None:
        return None
    known = np.flatnonzero(subject.labels >= 0)
    known = known[sample(len(known), _NODES)]
    known = known[np.argsort(subject.labels[known], kind="stable")]
    _, classes, sizes = np.unique(subject.labels[known], return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return None
    points, values = subject.positions[known], np.empty(len(known))
    cuts = even_bundles(len(known), len(known))
    run_bundles(_silhouettes, cuts, points, classes, bounds_of(sizes), values, axes_of(points))
    return float(values.mean())


@kernel
def _silhouettes(
    begin: int, end: int, points: Array, classes: Array, bounds: Array, values: Array, axes: Axes
) -> None:
    for node in range(begin, end):
        here, own, nearest = row(points, node, axes), np.nan, np.inf
        for group in range(len(bounds) - 1):
            total, size = 0.0, bounds[group + 1] - bounds[group]
            for other in range(bounds[group], bounds[group + 1]):
                total += np.sqrt(squared(minus(row(points, other, axes), here)))
            if group == classes[node]:
                own = total / (size - 1)
            else:
                nearest = min(nearest, total / size)
        value = (nearest - own) / max(nearest, own)
        values[node] = 0 if np.isnan(value) else value  # alone in its class, or all on one point
