"""Run a level's epochs on the card. Nothing crosses to or from it between them."""

from typing import Any

import cupy
import numpy as np

from graphfield.arrays import Array, per_item, run_numbers
from graphfield.cuda import card, epoch, runs
from graphfield.cuda.batch import CardBatch
from graphfield.solvers.snap.crowding import Crowd
from graphfield.solvers.snap.epoch import Setting
from graphfield.solvers.snap.stepper import stepper_for
from graphfield.solvers.snap.tiles import cut_tiles

_SEGMENT_ARCS = 32


class CardStepper:
    def __init__(self, batch: CardBatch, positions: Array, mobility: Array, samples: int) -> None:
        self.batch, self.samples, (self.n, self.dim) = batch, samples, positions.shape
        self.points = cupy.zeros((self.n, 4), np.float32)
        self.points[:, : self.dim] = cupy.asarray(positions)
        self.points[:, epoch.DEGREE] = cupy.asarray(batch.degrees)
        self.mobility = cupy.asarray(mobility)
        self.velocities, self.forces = cupy.zeros_like(self.points), cupy.zeros_like(self.points)
        self.host_tiles = tiles = cut_tiles(batch)
        lows, sizes = batch.bounds[tiles.components], np.diff(batch.bounds)[tiles.components]
        described = cupy.asarray(np.column_stack([tiles.bounds[:-1], lows, sizes]).astype(np.int32))
        self.tiles = described[runs.run_numbers(cupy.asarray(tiles.bounds), self.n)]
        self.segments, self.owners, self.firsts = _segments(batch.rows.indptr)
        self.sums = cupy.empty((len(self.owners), 5), np.float32)
        self.crowd: Crowd | None = None

    def step(self, setting: Setting, key: int) -> None:
        rows, n, points, forces = self.batch.rows, self.n, self.points, self.forces
        arcs = self.owners, self.firsts, rows.indices, rows.weights
        card.launch(epoch.pull_segments, len(self.owners), *arcs, points, setting.spring, self.sums)
        pushing = self.samples, key, setting.hardness, setting.repulsion
        card.launch(
            epoch.add_pushes, n, self.tiles, self.segments, self.sums, points, *pushing, forces
        )
        if self.crowd:
            card.launch(epoch.add_jostles, n, self.tiles, self.order, self.rooms, points, forces)
        moving = self.mobility, setting.step, setting.momentum, self.velocities
        card.launch(epoch.step_nodes, n, forces, *moving, points)
        cupy.cuda.get_current_stream().synchronize()  # for true progress, and for Ctrl-C

    def begin_crowding(self) -> None:
        self.crowd = Crowd(self.batch, self.host_tiles, self.positions())
        self.rooms = cupy.asarray(per_item(self.crowd.rooms, self.batch.bounds).astype(np.float32))
        self.components = cupy.asarray(run_numbers(self.batch.bounds).astype(np.int64))
        self.spread = cupy.asarray(self.crowd.spread)

    def line_up(self, key: int) -> None:
        if self.crowd:
            cells, bits = cupy.empty(self.n, np.int64), self.crowd.cell_bits
            coding = self.rooms, self.spread, self.dim, bits, key
            card.launch(epoch.encode_cells, self.n, self.points, *coding, cells)
            self.order = cupy.argsort(self.components << bits * self.dim | cells, kind="stable")

    def positions(self) -> Array:
        return np.ascontiguousarray(cupy.asnumpy(self.points)[:, : self.dim])


def _segments(indptr: Any) -> tuple[Any, Any, Any]:
    """Each node's first segment; each segment's node; and each segment's first arc.

    A hub's segments are as long as they are many, so no thread has more than the root of its arcs.
    """
    sizes = indptr[1:] - indptr[:-1]
    lengths = cupy.maximum(cupy.sqrt(sizes).astype(np.int64), _SEGMENT_ARCS)
    segments = runs.bounds_of((sizes + lengths - 1) // lengths)
    owners = runs.run_numbers(segments, int(segments[-1]))
    firsts = indptr[owners] + (cupy.arange(len(owners)) - segments[owners]) * lengths[owners]
    return segments, owners, cupy.concatenate([firsts, indptr[-1:]])


stepper_for.register(CardBatch, CardStepper)
