"""Solve a batch from the caller's positions, and hand it back in the caller's frame."""

import functools
from collections.abc import Generator
from dataclasses import replace

import numpy as np

from graphfield.arrays import Array, per_item, run_sums
from graphfield.pipeline.arranging import Piece
from graphfield.pipeline.methods import Solver
from graphfield.runtime.jit import kernel
from graphfield.runtime.progress import part_of
from graphfield.solvers.job import Job, Run
from graphfield.structure.batch import Batch
from graphfield.structure.bfs import outward_from
from graphfield.structure.jitter import jitter
from graphfield.structure.scale import edge_lengths

_START_JITTER = 0.02


def solve_anchored(
    job: Job, solver: Solver, given: Array, pinned: Array
) -> Generator[float, None, Piece]:
    batch, bounds = job.batch, job.batch.bounds
    known = ~np.isnan(given[:, 0])
    known_counts = run_sums(known, bounds)
    # Solvers work in float32, so each component is centred and scaled down to radius 1 first.
    centres, spreads, local = _standardised(given, known, bounds)
    placed, sized = known_counts > 0, spreads > 0
    if not batch.n_arcs:
        return Piece(centres.copy(), bounds, np.zeros(len(placed)), placed, sized, centres)

    done, start, takes_start = 0.0, np.zeros_like(local), solver.method.takes_start
    if not takes_start or (~sized | (2 * known_counts < np.diff(bounds))).any():
        done = 0.5
        free = yield from part_of(solver(job), 0, done)
        start = _fitted(batch, free, local, known, sized)
    # A closed form is only turned to match a start, and bent to meet its pins.
    kept = known if takes_start else pinned
    offsets = np.where(kept[:, None], local - start, 0)
    if not kept.all():
        spread_offsets(batch, kept, offsets)
    solved = (start + offsets).astype(np.float32)
    if takes_start:
        solved = yield from part_of(_refined(job, solver, solved, pinned), done, 1 - done)

    # Pins hold their component in place. Any other is put back where, and as large as, it was.
    held = run_sums(pinned, bounds) > 0
    moved_centres, moved_spreads, _ = _standardised(solved.astype(float), known, bounds)
    moved_centres[held] = 0
    scales = np.where(sized, spreads, 1) / np.where(
        sized & ~held & (moved_spreads > 0), moved_spreads, 1
    )
    edges = edge_lengths(batch, solved) * scales
    piece = Piece(solved.astype(float), bounds, edges, placed, sized, centres)
    piece.transform(scales, centres - scales[:, None] * moved_centres)
    return piece


def _refined(job: Job, solver: Solver, start: Array, pinned: Array) -> Run:
    units = edge_lengths(job.batch, start, 0.75)
    units = per_item(np.where(units > 1e-6, units, 1), job.batch.bounds)[:, None]
    start /= units
    exact = start[pinned]
    jitter(start, _START_JITTER, job.key)
    start[pinned] = exact
    solved = yield from solver(replace(job, start=start, pinned=pinned))
    return np.asarray(solved * units, np.float32)


def _standardised(positions: Array, known: Array, bounds: Array) -> tuple[Array, Array, Array]:
    """Each component's centre and radius over its known nodes, and positions in those terms."""
    counts = np.maximum(run_sums(known, bounds), 1)
    chosen = np.where(known[:, None], positions, np.nan)
    # Measured from a corner, nodes on one point have a radius of exactly 0.
    corners = np.nan_to_num(np.fmin.reduceat(chosen, bounds[:-1]))
    local = np.nan_to_num(chosen - per_item(corners, bounds))
    means = run_sums(local, bounds) / counts[:, None]
    local = (local - per_item(means, bounds)) * known[:, None]
    radii = np.sqrt(run_sums((local**2).sum(axis=1), bounds) / counts)
    return corners + means, radii, local / per_item(np.where(radii > 0, radii, 1), bounds)[:, None]


def _fitted(batch: Batch, free: Array, local: Array, known: Array, sized: Array) -> Array:
    """A free drawing, turned and scaled so that its known nodes lie near theirs (Procrustes)."""
    bounds = batch.bounds
    centres, radii, own = _standardised(free.astype(float), known, bounds)
    left, _, right = np.linalg.svd(run_sums(own[:, :, None] * local[:, None, :], bounds))
    # Twins pinned far apart must not blow the rest up beyond that distance.
    scales = np.where(sized, 1 / np.maximum(radii, edge_lengths(batch, free) / 2 + 1e-9), 1)
    turns = per_item(left @ right * scales[:, None, None], bounds)
    return np.asarray(np.einsum("nd,nde->ne", free - per_item(centres, bounds), turns))


@functools.singledispatch
def spread_offsets(batch: Batch, known: Array, offsets: Array) -> None:
    """Outward from the known nodes, give each node the mean offset of its nearer neighbours."""
    _spread_offsets(batch, known, offsets)


@kernel
def _spread_offsets(batch: Batch, known: Array, offsets: Array) -> None:
    order, hops = outward_from(batch.indptr, batch.indices, known)
    for node in order:
        nearer = 0
        for other in batch.indices[batch.indptr[node] : batch.indptr[node + 1]]:
            if hops[other] < hops[node]:
                nearer += 1
                for axis in range(offsets.shape[1]):
                    offsets[node, axis] += (offsets[other, axis] - offsets[node, axis]) / nearer
