"""Run a level's epochs on the workers, which send each other only their nodes' new positions."""

import operator
from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array
from graphfield.cluster.batch import ClusterBatch
from graphfield.cluster.shards import as_batch
from graphfield.runtime.points import axes_of
from graphfield.runtime.threads import run_bundles
from graphfield.solvers.snap.epoch import Motion, Setting, move_tiles
from graphfield.solvers.snap.stepper import CrowdedHere, stepper_for, tile_bundles
from graphfield.solvers.snap.tiles import Tiles, cut_tiles
from graphfield.structure.arcs import Arcs
from graphfield.structure.batch import Batch

_EPOCHS_PER_CHECKPOINT = 50  # the most that a lost worker makes the others redo


class _Share(NamedTuple):
    """What a worker needs for each epoch."""

    batch: Batch
    own: slice
    tiles: Tiles  # those with any of its nodes
    mobility: Array
    samples: int


class ClusterStepper(CrowdedHere):
    batch: ClusterBatch

    def __init__(
        self, batch: ClusterBatch, positions: Array, mobility: Array, samples: int
    ) -> None:
        self.batch, self.team, self.tiles, self.epochs = batch, batch.team, cut_tiles(batch), 0
        common = self.team.put((batch.degrees, batch.bounds, self.tiles, mobility))
        self.shares = self.team.each_of(_share, batch.shards, batch.ranges, common, samples)
        self.pieces = self._put(self._parts(positions))
        self.velocities = self.team.each(np.zeros_like, self.pieces)

    def _parts(self, values: Array) -> list[Array]:
        return [values[own.start : own.stop] for own in self.batch.ranges]

    def _put(self, parts: list[Array]) -> list[object]:
        return [self.team.put(part, worker) for worker, part in enumerate(parts)]

    def step(self, setting: Setting, key: int) -> None:
        team, before = self.team, self.pieces
        jostles = (
            [None] * team.size
            if self.crowd is None
            else list(zip(*map(self._parts, self.crowd.jostle(self.positions())), strict=True))
        )
        own = zip(self.shares, self.velocities, jostles, strict=True)
        moves = [
            team.run(worker, _move, *its, before, np.array(setting), key)
            for worker, its in enumerate(own)
        ]
        self.pieces, self.velocities = (team.each(operator.getitem, moves, at) for at in (0, 1))
        del moves
        team.wait(before)  # the workers stay one epoch ahead of this
        self.epochs += 1
        if self.epochs % _EPOCHS_PER_CHECKPOINT == 0:
            self.pieces, self.velocities = (
                self._put(team.gather(f)) for f in (self.pieces, self.velocities)
            )

    def positions(self) -> Array:
        return np.concatenate(self.team.gather(self.pieces))


def _share(
    shard: Arcs, own: range, common: tuple[Array, Array, Tiles, Array], samples: int
) -> _Share:
    degrees, bounds, tiles, mobility = common
    first = np.searchsorted(tiles.bounds, own.start, "right") - 1
    last = max(np.searchsorted(tiles.bounds, own.stop), first)
    tiles = Tiles(
        tiles.bounds[first : last + 1].copy(),
        tiles.components[first:last].copy(),
        tiles.turns.copy(),
    )
    return _Share(
        as_batch(shard, degrees, bounds),
        slice(own.start, own.stop),
        tiles,
        mobility.copy(),
        samples,
    )


def _move(
    share: _Share,
    velocities: Array,
    jostles: tuple[Array, Array] | None,
    pieces: list[Array],
    setting: Array,
    key: int,
) -> tuple[Array, Array]:
    """A tile may reach into another worker's nodes. What comes out for those is dropped."""
    batch, own, tiles, mobility, samples = share
    positions = np.concatenate(pieces)

    def for_all(values: Array) -> Array:
        whole = np.zeros((len(positions), *values.shape[1:]), np.float32)
        whole[own] = values
        return whole

    crowd = (positions[:0], mobility[:0]) if jostles is None else map(for_all, jostles)
    motion = Motion(positions, np.empty_like(positions), for_all(velocities), mobility, *crowd)
    task = tiles, batch, motion, Setting._make(setting), samples, key, axes_of(positions)
    run_bundles(move_tiles, tile_bundles(batch, tiles, samples), *task)
    return motion.moved[own], motion.velocities[own]


stepper_for.register(ClusterBatch, ClusterStepper)
