"""Run epochs on one level. A graphics card and a cluster each have a stepper of their own."""

import functools
from typing import Protocol

import numpy as np

from graphfield.arrays import Array
from graphfield.runtime.points import axes_of
from graphfield.runtime.threads import bundles_by_work, run_bundles
from graphfield.solvers.snap.crowding import Crowd
from graphfield.solvers.snap.epoch import Motion, Setting, move_tiles
from graphfield.solvers.snap.tiles import Tiles, cut_tiles
from graphfield.structure.batch import Batch


class Stepping(Protocol):
    def step(self, setting: Setting, key: int) -> None: ...

    def begin_crowding(self) -> None:
        """From now on, nodes also repel those beside them in the last line-up."""

    def line_up(self, key: int) -> None: ...

    def positions(self) -> Array: ...


class CrowdedHere(Stepping):
    """For a stepper whose crowd is worked out in this process."""

    batch: Batch
    tiles: Tiles
    crowd: Crowd | None = None

    def begin_crowding(self) -> None:
        self.crowd = Crowd(self.batch, self.tiles, self.positions())

    def line_up(self, key: int) -> None:
        if self.crowd:
            self.crowd.line_up(self.positions(), key)


class Stepper(CrowdedHere):
    def __init__(self, batch: Batch, positions: Array, mobility: Array, samples: int) -> None:
        self.batch, self.samples, self.tiles = batch, samples, cut_tiles(batch)
        self.cuts = tile_bundles(batch, self.tiles, samples)
        moved, velocities = np.empty_like(positions), np.zeros_like(positions)
        self.motion = Motion(positions, moved, velocities, mobility, positions[:0], mobility[:0])

    def step(self, setting: Setting, key: int) -> None:
        positions, moved, velocities, mobility, *jostles = self.motion
        if self.crowd:
            jostles = list(self.crowd.jostle(positions))
        motion = Motion(positions, moved, velocities, mobility, *jostles)
        task = self.tiles, self.batch, motion, setting, self.samples, key, axes_of(positions)
        run_bundles(move_tiles, self.cuts, *task)
        self.motion = Motion(moved, positions, *motion[2:])

    def positions(self) -> Array:
        return self.motion.positions


def tile_bundles(batch: Batch, tiles: Tiles, samples: int) -> list[int]:
    return bundles_by_work(batch.indptr[tiles.bounds] + tiles.bounds * (4 + samples // 8))


@functools.singledispatch
def stepper_for(batch: Batch, positions: Array, mobility: Array, samples: int) -> Stepping:
    """`positions` is used up."""
    return Stepper(batch, positions, mobility, samples)
