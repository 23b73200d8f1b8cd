"""Run the iteration on ever finer versions of the graph, so that meshes unfold."""

import numpy as np

from graphfield.arrays import Array, per_item
from graphfield.runtime.hashing import derive_key
from graphfield.runtime.progress import part_of
from graphfield.solvers.fr.balance import balance
from graphfield.solvers.fr.iteration import System, iterate
from graphfield.solvers.fr.options import FrOptions
from graphfield.solvers.job import Job, Run
from graphfield.solvers.mds import pivot_start
from graphfield.structure.batch import Batch
from graphfield.structure.coarsening import coarsen
from graphfield.structure.jitter import jitter

_ROUNDS_BY_NODES = (100, 1000, 20_000), (200, 90, 50)
_COARSE_ROUNDS = 30
_FIRST_TEMPERATURE, _COARSE_TEMPERATURE = 0.6, 0.8  # in typical edges
_JITTER = 0.05
_HOTTEST = 1e6  # in k; keeps cubes of lengths within float32
_COARSENING_SHARE = 0.05


def default_rounds(nodes: int) -> int:
    return int(np.interp(nodes, *_ROUNDS_BY_NODES))


def describe(theta: float) -> str:
    return f"Barnes-Hut, theta {theta:g}" if theta else "exact"


def solve(job: Job, options: FrOptions) -> Run:
    """The result is in units of k, or in those of the job's start."""
    job.report.setdefault("repulsion", describe(options.theta_for(job.batch.largest, job.dim)))
    ones: Array = np.ones(job.batch.n_nodes, np.float32)
    if job.start is not None:
        scales = per_item(balance(job.batch, ones, job.start)[0], job.batch.bounds)[:, None]
        settled = yield from _settle(job, job.batch, ones, job.start * scales, options)
        return np.asarray(settled / scales)

    levels, clusters = yield from part_of(coarsen(job.batch, job.key), 0, _COARSENING_SHARE)
    masses = [ones]
    for labels in clusters:
        masses.append(np.bincount(labels, masses[-1]).astype(np.float32))
    positions, done = pivot_start(levels[-1], job.dim, job.key), _COARSENING_SHARE
    per_node = (1 - done) / sum(level.n_nodes for level in levels)
    while True:
        level, share = levels.pop(), len(masses[-1]) * per_node
        run = _settle(job, level, masses.pop(), positions, options)
        positions = yield from part_of(run, done, share)
        if not levels:
            return positions
        positions, done = positions.take(clusters.pop(), axis=0), done + share


def _settle(job: Job, level: Batch, masses: Array, positions: Array, options: FrOptions) -> Run:
    bounds, is_finest, k = level.bounds, level is job.batch, options.k or 1
    scales, edges = (per_item(values, bounds) for values in balance(level, masses, positions))
    if job.start is None:
        offsets = np.zeros_like(positions)
        jitter(offsets, _JITTER, derive_key(job.key, level.n_nodes))
        positions = positions * scales[:, None] + offsets * edges[:, None]
    rounds = default_rounds(level.largest)
    if not is_finest:
        temperatures, rounds = _COARSE_TEMPERATURE * edges, max(_COARSE_ROUNDS, rounds // 2)
    elif options.temperature is None:
        temperatures = _FIRST_TEMPERATURE * edges
    else:
        temperatures = np.full_like(edges, min(options.temperature / k, _HOTTEST))
    if is_finest and options.rounds is not None:
        rounds = int(options.rounds)
    if job.pinned is not None:
        temperatures[job.pinned] = 0
    system = System(*level[:3], bounds, masses, 1.0, options.theta_for(level.largest, job.dim))
    return iterate(system, positions, temperatures, rounds, is_finest * options.tolerance / k)
