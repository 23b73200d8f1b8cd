"""Occlusion: the share of nodes that lie on, or very near, an edge that is not theirs."""

import numpy as np

from graphfield.arrays import Array
from graphfield.metrics.subject import Subject
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.points import Axes, Point, axes_of, dot, minus, plus_times, row, squared
from graphfield.runtime.threads import even_bundles, run_bundles

_NODES = 2000
_MARGIN = 0.1  # of the median edge length
_EDGES_FOR_MEDIAN = 1_000_000
_EDGES_AT_ONCE = 100_000


def occlusion(subject: Subject) -> float | None:
    if not subject.graph.n_edges:
        return None
    positions = subject.positions
    lower, upper = subject.sampled_edges(_EDGES_FOR_MEDIAN)
    margin = _MARGIN * np.sqrt(np.median(((positions[lower] - positions[upper]) ** 2).sum(axis=1)))
    sampled = subject.shuffled_nodes[:_NODES]
    clear = sampled[np.argsort(positions[sampled, 0])]
    for first in range(0, subject.graph.n_edges, _EDGES_AT_ONCE):
        lower, upper = (ends[first : first + _EDGES_AT_ONCE] for ends in subject.edges)
        covered = np.zeros(len(clear), bool)
        drawn = positions, subject.components, margin
        task = lower, upper, clear, positions[clear, 0], *drawn, covered, axes_of(positions)
        run_bundles(_cover, even_bundles(len(lower), 50), *task)
        clear = clear[~covered]
    return 1 - len(clear) / len(sampled)


@inline
def squared_gap(point: Point, start: Point, end: Point) -> float:
    along, offset = minus(end, start), minus(point, start)
    share = min(max(dot(offset, along) / (squared(along) + 1e-300), 0.0), 1.0)
    return squared(plus_times(offset, -share, along))  # type: ignore[no-any-return]


@kernel
def _cover(
    begin: int,
    end: int,
    lower: Array,
    upper: Array,
    nodes: Array,
    xs: Array,
    positions: Array,
    components: Array,
    margin: float,
    covered: Array,
    axes: Axes,
) -> None:
    """Threads may mark the same node, but none clears a mark."""
    for edge in range(begin, end):
        u, v = lower[edge], upper[edge]
        a, b = row(positions, u, axes), row(positions, v, axes)
        at = np.searchsorted(xs, min(a[0], b[0]) - margin)
        while at < len(xs) and xs[at] <= max(a[0], b[0]) + margin:
            node = nodes[at]
            is_near = not covered[at] and squared_gap(row(positions, node, axes), a, b) < margin**2
            if is_near and node != u and node != v and components[node] == components[u]:
                covered[at] = True
            at += 1
