"""Find the nodes and edges that nearly touch or cross, in time linear in the drawing."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from graphfield.arrays import Array, Int
from graphfield.fields.energies.contacts import depth, gap
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.points import Axes, axes_of, row

_MARKS_PER_EDGE = 2
_MOST_MARKS = 60_000
_WINDOW = 12  # marks met on each side, in the order of a k-d tree's leaves


class Candidates(NamedTuple):
    triples: Array  # node, start, end
    quads: Array  # the ends of two edges


def find_candidates(
    points: Array, nodes: Array, edges: Array, margin: float, random: np.random.Generator
) -> Candidates:
    """Marks lie on the nodes and along the edges. Each is tried against those near it."""
    spans = points[edges[:, 1]] - points[edges[:, 0]]
    reach = np.cumsum(np.linalg.norm(spans, axis=1) + 2 * margin, dtype=float)
    count = min(_MARKS_PER_EDGE * len(edges), _MOST_MARKS)
    marked = np.searchsorted(reach, (np.arange(count) + random.random()) / count * reach[-1])
    marks = points[edges[marked, 0]] + random.random((count, 1)) * spans[marked]
    # A new turn each time moves the tree's cuts, across which neighbours are missed.
    turn = np.linalg.qr(random.normal(size=(points.shape[1],) * 2))[0]
    tree = KDTree(np.vstack([marks, points[nodes]]) @ turn, 4, False, balanced_tree=False)
    ends = np.vstack([edges[marked], np.column_stack([nodes, nodes])])[tree.indices]
    owners = np.concatenate([marked, len(edges) + np.arange(len(nodes))])[tree.indices]
    first, second = _close_pairs(points, ends, margin, axes_of(points)).T
    pairs = np.minimum(owners[first], owners[second]) << 32 | np.maximum(
        owners[first], owners[second]
    )
    pairs.sort()
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    edge, other = edges[pairs >> 32], pairs & 0xFFFFFFFF
    is_node = other >= len(edges)
    return Candidates(
        np.column_stack([nodes[other[is_node] - len(edges)], edge[is_node]]),
        np.hstack([edge[~is_node], edges[other[~is_node]]]),
    )


@kernel
def _close_pairs(points: Array, ends: Array, margin: float, axes: Axes) -> Array:
    """`ends` has each mark's edge, or its node twice."""
    pairs, count = np.empty((len(ends) * _WINDOW, 2), np.int32), 0
    for at in range(len(ends)):
        a, b = ends[at, 0], ends[at, 1]
        for other in range(at + 1, min(at + 1 + _WINDOW, len(ends))):
            pairs[count, 0], pairs[count, 1] = at, other
            count += _are_close(points, a, b, ends[other, 0], ends[other, 1], margin, axes)
    return pairs[:count]


@inline
def _are_close(points: Array, a: Int, b: Int, c: Int, d: Int, margin: float, axes: Axes) -> bool:
    if (a == c) | (a == d) | (b == c) | (b == d) | ((a == b) & (c == d)):
        return False
    if a != b and c != d:
        return len(axes) == 2 and depth(points, a, b, c, d)[0].distance > -margin
    node, start, end = (a, c, d) if a == b else (c, a, b)
    contact = gap(row(points, node, axes), row(points, start, axes), row(points, end, axes))
    return bool(contact.distance < margin)
