"""Coarsen, draw the smallest level, then refine level by level."""

import numpy as np

from graphfield.arrays import Array, per_item
from graphfield.runtime.hashing import derive_key
from graphfield.runtime.progress import part_of
from graphfield.solvers.job import Job, Run
from graphfield.solvers.mds import pivot_start
from graphfield.solvers.snap.balance import balanced_scales
from graphfield.solvers.snap.options import SnapOptions
from graphfield.solvers.snap.rehearsal import rehearsing
from graphfield.solvers.snap.schedule import Stage, epoch_work, is_crowded, plan
from graphfield.solvers.snap.stepper import stepper_for
from graphfield.structure.batch import Batch, gathered
from graphfield.structure.coarsening import coarsen
from graphfield.structure.jitter import jitter
from graphfield.structure.scale import edge_lengths

_START_WIDTH = 8
_JITTER = 0.02
_SHORTEST_LONG_EDGE = 0.5
_MOST_INFLATION = 4  # from one level to the next
_EPOCHS_PER_LINE_UP = 3
_COARSENING_SHARE = {"full": 0.15, "fast": 0.4}  # of the time, for the progress bar


def solve(job: Job, options: SnapOptions) -> Run:
    if job.start is not None:
        return (yield from _refine_start(job, job.start, options))
    share = _COARSENING_SHARE[options.effort]
    with rehearsing(job.batch, job.dim, is_crowded(job.batch, options)):
        levels, clusters = yield from part_of(coarsen(job.batch, job.key), 0, share)
        positions = _opening(levels[-1], job.dim, job.key)
    stages = plan(levels, options)
    works = [
        1 + stage.epochs * epoch_work(level) for stage, level in zip(stages, levels, strict=True)
    ]
    done, per_work = share, (1 - share) / sum(works)

    while True:
        level, key = levels.pop(), derive_key(job.key, "level", len(levels))
        jitter(positions, _JITTER, key)
        free = np.ones(level.n_nodes, np.float32)
        run, share = _relax(level, positions, free, stages.pop(), key), works.pop() * per_work
        positions = yield from part_of(run, done, share)
        done += share
        if not levels:
            return positions
        positions = _inflated(level, positions, _MOST_INFLATION).take(clusters.pop(), axis=0)


def _opening(level: Batch, dim: int, key: int) -> Array:
    """PivotMDS, with each component centred on the origin."""
    bounds, positions = level.bounds, pivot_start(gathered(level), dim, key)
    reach = np.maximum.reduceat(np.abs(positions).max(axis=1), bounds[:-1])
    positions *= per_item(_START_WIDTH / (2 * reach + 1e-9), bounds)[:, None]
    return _inflated(level, positions, np.inf)


def _inflated(level: Batch, positions: Array, most: float) -> Array:
    """Make room for what comes next. Roads and meshes would buckle before they grew so large."""
    long_edges = edge_lengths(level, positions, 0.9)
    cramped = (long_edges > 0) & (long_edges < _SHORTEST_LONG_EDGE)
    if cramped.any():
        factors = np.ones(len(cramped), np.float32)
        factors[cramped] = np.minimum(_SHORTEST_LONG_EDGE / long_edges[cramped], most)
        positions *= per_item(factors, level.bounds)[:, None]
    return positions


def _refine_start(job: Job, start: Array, options: SnapOptions) -> Run:
    (stage,) = plan([job.batch], options)
    scales = balanced_scales(job.batch, start, stage.last_setting())
    scales = per_item(scales, job.batch.bounds)[:, None]
    positions = yield from _relax(job.batch, start * scales, job.mobility(), stage, job.key)
    return np.asarray(positions / scales)


def _relax(batch: Batch, positions: Array, mobility: Array, stage: Stage, key: int) -> Run:
    """Run a stage's epochs. `positions` is used up."""
    stepper = stepper_for(batch, positions, mobility, stage.samples)
    for epoch, setting in enumerate(stage.settings()):
        crowded_for = epoch - (stage.epochs - stage.crowded_epochs)
        if crowded_for == 0:
            stepper.begin_crowding()
        if crowded_for >= 0 and crowded_for % _EPOCHS_PER_LINE_UP == 0:
            stepper.line_up(key + epoch)
        stepper.step(setting, key + epoch)
        yield (epoch + 1) / stage.epochs
    return stepper.positions()
