"""Spread values over a graph by taking, again and again, the mean of each node's neighbours."""

import numpy as np

from graphfield.arrays import Array
from graphfield.runtime.jit import kernel
from graphfield.runtime.threads import bundles_by_work, run_bundles
from graphfield.structure.batch import Batch

RESTART = 0.05
WIDTH = 32  # columns spread together; a fixed number lets the sums stay in registers
_NEGLIGIBLE = np.float32(1e-20)  # arithmetic on much smaller numbers is very slow


def neighbour_means(batch: Batch, values: Array, means: Array, kept: float = 1.0) -> None:
    """Fill `means`. Both tables are float32 and WIDTH wide."""
    cuts = bundles_by_work(4 * (batch.indptr + np.arange(len(batch.indptr))))
    run_bundles(_average, cuts, batch.indptr, batch.indices, values, np.float32(kept), means)


def visits(batch: Batch, landmarks: Array, steps: int) -> Array:
    """How often restarting walks from each landmark visit each node, relative to endless walks.

    `landmarks` has a row for each component and up to WIDTH columns.
    """
    volumes = np.diff(batch.indptr[batch.bounds])[:, None]
    sources = RESTART * np.maximum(volumes, 1) / np.maximum(batch.degrees[landmarks], 1)
    now, later = np.zeros((2, batch.n_nodes, WIDTH), np.float32)
    for step in range(steps + 1):
        if step:
            neighbour_means(batch, now, later, 1 - RESTART)
        now, later = later, now
        now[landmarks, np.arange(landmarks.shape[1])] += sources
    return now[:, : landmarks.shape[1]]


@kernel
def _average(
    begin: int, end: int, indptr: Array, indices: Array, values: Array, kept: float, means: Array
) -> None:
    sums = np.empty(WIDTH, np.float32)
    for node in range(begin, end):
        for column in range(WIDTH):
            sums[column] = 0
        for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            for column in range(WIDTH):
                sums[column] += values[np.uint32(indices[arc]), column]
        share = kept / np.float32(max(1, indptr[node + 1] - indptr[node]))
        for column in range(WIDTH):
            mean = sums[column] * share
            means[node, column] = mean if abs(mean) > _NEGLIGIBLE else 0
