"""Breadth-first search."""

import numpy as np

from graphfield.arrays import Array
from graphfield.runtime.jit import inline

UNREACHED = -1


@inline
def flood(indptr: Array, indices: Array, hops: Array, queue: Array, sources: int) -> int:
    """Count hops outward from `queue[:sources]`, through the nodes whose hops are UNREACHED.

    Returns the number of nodes reached, which `queue` then lists, nearest first.
    """
    done, reached = 0, sources
    while done < reached:
        node = queue[done]
        done += 1
        for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            other = np.uint32(indices[arc])
            if hops[other] == UNREACHED:
                hops[other] = hops[node] + 1
                queue[reached] = other
                reached += 1
    return reached
