"""Neighbourhood preservation: whether a node's graph neighbours are also its nearest as drawn."""

import numpy as np

from graphfield.arrays import Array
from graphfield.metrics.nearest import Blocks, kth_nearest
from graphfield.metrics.subject import Subject
from graphfield.runtime.jit import exact_kernel, inline
from graphfield.runtime.points import Axes, axes_of, minus, row, squared
from graphfield.runtime.threads import even_bundles, run_bundles

_NODES = 5000


def np1(subject: Subject) -> float | None:
    """One hop, with the Jaccard index pooled over the nodes."""
    shared, union = _overlaps(subject, 1)
    return float(shared.sum() / union.sum()) if len(union) else None


def np2(subject: Subject) -> float | None:
    """Two hops, with the Jaccard index averaged over the nodes."""
    shared, union = _overlaps(subject, 2)
    return float((shared / union).mean()) if len(union) else None


def _overlaps(subject: Subject, hops: int) -> tuple[Array, Array]:
    """For each sampled node, the intersection and union of its ball and as many nearest nodes."""
    graph, nodes = subject.graph, subject.shuffled_nodes
    nodes = nodes[np.diff(graph.indptr)[nodes] > 0][:_NODES]
    shared, sizes = np.empty(len(nodes)), np.empty(len(nodes))
    if len(nodes):
        drawn = subject.positions, subject.components, subject.blocks
        task = nodes, hops, graph.indptr, graph.indices, *drawn, shared, sizes
        cuts = even_bundles(len(nodes), 20 * graph.n_nodes**0.5)
        run_bundles(_count_shared, cuts, *task, axes_of(subject.positions))
    return shared, 2 * sizes - shared


@exact_kernel
def _count_shared(
    begin: int,
    end: int,
    nodes: Array,
    hops: int,
    indptr: Array,
    indices: Array,
    positions: Array,
    components: Array,
    blocks: Blocks,
    shared: Array,
    sizes: Array,
    axes: Axes,
) -> None:
    """Nodes that tie for the last places share them."""
    seen, ball = np.zeros(len(positions), np.bool_), np.empty(len(positions) + 1, np.int32)
    scratch = np.empty(len(positions) + 1)
    for at in range(begin, end):
        size = _gather_ball(nodes[at], hops, indptr, indices, seen, ball)
        here = row(positions, nodes[at], axes)
        kth, nearer, tied = kth_nearest(blocks, components[nodes[at]], here, size, scratch, axes)
        tie_share = (size - nearer - (kth == 0)) / (tied - (kth == 0))
        shared[at], sizes[at] = 0, size - 1
        for node in ball[1:size]:
            square = squared(minus(row(positions, node, axes), here))
            shared[at] += (square < kth) + tie_share * (square == kth)


@inline
def _gather_ball(
    centre: int, hops: int, indptr: Array, indices: Array, seen: Array, ball: Array
) -> int:
    ball[0], seen[centre] = centre, True
    done, size = 0, 1
    for _ in range(hops):
        frontier, done = ball[done:size], size
        for node in frontier:
            for other in indices[indptr[node] : indptr[node + 1]]:
                ball[size] = other
                size += not seen[other]
                seen[other] = True
    for node in ball[:size]:
        seen[node] = False
    return size
