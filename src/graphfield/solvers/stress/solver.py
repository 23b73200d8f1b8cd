"""Choose between all pairs and pivots, and keep the tables of distances within bounds."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from graphfield.arrays import per_item
from graphfield.runtime.progress import part_of
from graphfield.solvers.job import Job, Run
from graphfield.solvers.mds import pivot_projection, project
from graphfield.solvers.stress import all_pairs, sparse
from graphfield.solvers.stress.options import StressOptions
from graphfield.structure.batch import UNWEIGHTED, make_batch
from graphfield.structure.best_scale import least_stress_scales
from graphfield.structure.jitter import jitter
from graphfield.structure.pivots import farthest_first

_ALL_PAIRS_NODES = 6000
_TABLE_ENTRIES = 4_000_000  # for the small components that are solved together
_EPOCHS_BY_NODES = (100, 1000), (100, 40)
_SPARSE_EPOCHS_BY_NODES = (20_000, 300_000), (200, 40)
_PIVOTS_BY_NODES = (20_000, 100_000, 400_000, 2_000_000), (1024, 512, 256, 64)
_START_PIVOTS = 16
_JITTER = 0.1


def solve(job: Job, options: StressOptions, edges_are_exact: bool = False) -> Run:
    positions = np.empty((job.batch.n_nodes, job.dim), np.float32)
    for nodes, share in _shares(job, options.pivots or _ALL_PAIRS_NODES):
        run = _solve_share(share, options, edges_are_exact)
        n = job.batch.n_nodes
        positions[nodes] = yield from part_of(run, nodes.start / n, share.batch.n_nodes / n)
    return positions


def _solve_share(job: Job, options: StressOptions, edges_are_exact: bool) -> Run:
    bounds, largest = job.batch.bounds, job.batch.largest
    pivots = farthest_first(job.batch, job.lengths, _START_PIVOTS, job.key)
    if job.start is None:
        start = project(pivots, bounds, pivot_projection(pivots, bounds, job.dim))
    else:
        start = job.start
    scales = per_item(least_stress_scales(pivots, bounds, start), bounds)[:, None]
    positions = start * scales
    if job.start is None:
        jitter(positions, _JITTER, job.key)
    is_sparse = largest > (options.pivots or _ALL_PAIRS_NODES)
    usual = np.interp(largest, *_SPARSE_EPOCHS_BY_NODES if is_sparse else _EPOCHS_BY_NODES)
    epochs = int(usual if options.epochs is None else options.epochs)
    if not is_sparse:
        job.report.setdefault("pairs", "all")
        positions = yield from all_pairs.descend(job, positions, epochs, edges_are_exact)
    else:
        count = int(options.pivots or np.interp(largest, *_PIVOTS_BY_NODES) // 64 * 64)
        job.report.setdefault("pairs", f"edges and {count:,} pivots")
        positions = yield from sparse.descend(job, positions, epochs, count)
    return positions if job.start is None else np.asarray(positions / scales)


def _shares(job: Job, most_for_all_pairs: int) -> Iterator[tuple[slice, Job]]:
    """Runs of components, each as a job of its own."""
    (indptr, indices, _, _, bounds), largest = job.batch, job.batch.largest
    together = max(1, _TABLE_ENTRIES // largest**2) if largest <= most_for_all_pairs else 1
    if len(bounds) - 1 <= together:
        yield slice(0, job.batch.n_nodes), job
        return
    for first in range(0, len(bounds) - 1, together):
        own = bounds[first : first + together + 1]
        nodes, arcs = slice(own[0], own[-1]), slice(indptr[own[0]], indptr[own[-1]])
        rows = indptr[own[0] : own[-1] + 1] - arcs.start, indices[arcs] - np.int32(own[0])
        share = replace(
            job,
            batch=make_batch(*rows, UNWEIGHTED, own - own[0]),
            lengths=None if job.lengths is None else job.lengths[arcs],
            start=None if job.start is None else job.start[nodes],
            pinned=None if job.pinned is None else job.pinned[nodes],
        )
        yield nodes, share
