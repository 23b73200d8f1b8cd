"""The number of pairs of edges that cross."""

from typing import Any

import numpy as np

from graphfield.arrays import Array
from graphfield.metrics.subject import Subject
from graphfield.runtime.jit import exact_kernel, inline
from graphfield.runtime.threads import even_bundles, run_bundles

_MOST_EDGES = 2_000_000
_MOST_TESTS = 2_000_000_000
_SEED = 0


def crossings(subject: Subject) -> int | None:
    """Exact up to 40,000 edges and for most larger sparse drawings; else from a sample."""
    if subject.positions.shape[1] != 2:
        return None
    lower, upper = subject.sampled_edges(_MOST_EDGES)
    if len(lower) < 2:
        return 0
    starts, ends = subject.positions[lower], subject.positions[upper]
    lefts, rights = np.minimum(starts[:, 0], ends[:, 0]), np.maximum(starts[:, 0], ends[:, 0])
    order = np.argsort(lefts)
    table = np.vstack([starts.T, ends.T, subject.components[lower]]).take(order, axis=1)
    # A sweep: each edge is tested against the later ones that begin before it ends.
    reaches = np.searchsorted(lefts[order], rights[order], "right")
    tests = reaches - np.arange(len(reaches))
    chances = np.minimum(1, _MOST_TESTS / 2 * (1 / tests.sum() + 1 / (len(tests) * tests)))
    chosen = np.flatnonzero(np.random.default_rng(_SEED).random(len(tests)) < chances)
    counts = np.empty(len(chosen), np.int64)
    run_bundles(
        _count, even_bundles(len(chosen), tests[chosen].mean()), chosen, reaches, table, counts
    )
    edges, sampled = subject.graph.n_edges, len(lower)
    return round(
        float((counts / chances[chosen]).sum()) * (edges / sampled * (edges - 1) / (sampled - 1))
    )


@inline
def side(ax: Any, ay: Any, bx: Any, by: Any, px: Any, py: Any) -> Any:
    """Positive if p is to the left of the line from a to b."""
    return (bx - ax) * (py - ay) - (by - ay) * (px - ax)


@exact_kernel
def _count(
    begin: int, end: int, chosen: Array, reaches: Array, table: Array, counts: Array
) -> None:
    for at in range(begin, end):
        edge, count = chosen[at], 0
        ax, ay, bx, by = table[0, edge], table[1, edge], table[2, edge], table[3, edge]
        for other in range(np.uint64(edge + 1), np.uint64(reaches[edge])):
            cx, cy, dx, dy = table[0, other], table[1, other], table[2, other], table[3, other]
            straddles = side(ax, ay, bx, by, cx, cy) * side(ax, ay, bx, by, dx, dy) < 0
            is_straddled = side(cx, cy, dx, dy, ax, ay) * side(cx, cy, dx, dy, bx, by) < 0
            count += straddles & is_straddled & (table[4, other] == table[4, edge])
        counts[at] = count
