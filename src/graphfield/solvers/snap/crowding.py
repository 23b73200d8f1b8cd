"""Short-range repulsion, which opens up the clumps that bounded forces leave.

Random negatives almost never find a node's close neighbours in the drawing. Here each node also
meets those next to it along a Z-order curve, which is shifted at random each time it is drawn.
"""

from typing import Any

import numpy as np

from graphfield.arrays import Array, per_item
from graphfield.runtime.hashing import uniform
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.points import (
    ORIGIN,
    ZERO,
    Axes,
    axes_of,
    column,
    minus,
    plus_times,
    row,
    set_column,
    set_row,
    squared,
)
from graphfield.runtime.threads import bundles_by_work, run_bundles
from graphfield.solvers.snap.forces import jostle
from graphfield.solvers.snap.tiles import TILE_NODES, Tiles
from graphfield.structure.batch import Batch
from graphfield.structure.scale import edge_lengths, radii

REACH = 12  # nodes met on each side along the curve
_CELLS_PER_ROOM = 8
_CHARGE = _STIFFNESS = 3
_FAR = (np.float32(1e9), ZERO, ZERO)
_ROOM_IN_SPACINGS, _ROOM_IN_EDGES = 3.5, 2.0
STRENGTH = np.float32(0.015)


class Crowd:
    def __init__(self, batch: Batch, tiles: Tiles, positions: Array) -> None:
        self.batch, self.tiles, self.axes = batch, tiles, axes_of(positions)
        bounds = batch.bounds
        sizes = np.diff(bounds)
        # About the spacing of evenly spread nodes, but not many edges long, or paths would buckle.
        even = _ROOM_IN_SPACINGS * radii(positions, bounds) * sizes ** (-1 / len(self.axes))
        self.rooms = np.minimum(even, _ROOM_IN_EDGES * edge_lengths(batch, positions, 0.9)) + 1e-9
        self.cuts = bundles_by_work(tiles.bounds * 8)
        self.place_bits = int(sizes.max()).bit_length()
        self.cell_bits = min(16, (63 - self.place_bits - len(sizes).bit_length()) // len(self.axes))
        self.firsts = per_item(bounds[:-1], bounds)
        self.order = np.empty(len(positions), np.int64)
        self.jostles = np.empty_like(positions), np.empty(len(positions), np.float32)
        bits = np.arange(8)
        self.spread = ((np.arange(256)[:, None] >> bits & 1) << bits * len(self.axes)).sum(axis=1)

    def line_up(self, positions: Array, key: int) -> None:
        """Sort each component's nodes along the curve."""
        coding = self.spread, self.cell_bits, self.place_bits, key, self.order, self.axes
        run_bundles(_encode, self.cuts, self.tiles, self.firsts, positions, self.rooms, *coding)
        self.order.sort()
        self.order &= (1 << self.place_bits) - 1
        self.order += self.firsts

    def jostle(self, positions: Array) -> tuple[Array, Array]:
        """The crowd's force on each node, and its stiffness. The next call overwrites both."""
        crowd = self.order, self.rooms, self.jostles, self.axes
        run_bundles(_jostle_tiles, self.cuts, self.tiles, self.batch, positions, *crowd)
        return self.jostles


@inline
def cell_code(
    coordinate: Any, room: Any, axis: Any, dim: Any, bits: Any, key: Any, spread: Array
) -> Any:
    """One axis's bits of a place on the curve."""
    mask = (np.int64(1) << bits) - 1
    shift = (4 + np.float64(uniform(key, axis))) * np.float64(mask)
    cell = np.int64(np.float64(coordinate) * (_CELLS_PER_ROOM / np.float64(room)) + shift) & mask
    return (spread[cell & 255] | spread[cell >> 8] << 8 * dim) << axis


@kernel
def _encode(
    begin: int,
    end: int,
    tiles: Tiles,
    firsts: Array,
    positions: Array,
    rooms: Array,
    spread: Array,
    cell_bits: int,
    place_bits: int,
    key: int,
    codes: Array,
    axes: Axes,
) -> None:
    """A code holds the component, the cell on the curve, and the node's place in its component."""
    dim = len(axes)
    for tile in range(begin, end):
        component = tiles.components[tile]
        room = np.float32(rooms[component])
        for node in range(tiles.bounds[tile], tiles.bounds[tile + 1]):
            code = component << cell_bits * dim
            for axis in range(dim):
                code |= cell_code(positions[node, axis], room, axis, dim, cell_bits, key, spread)
            codes[node] = code << place_bits | node - firsts[node]


@kernel
def _jostle_tiles(
    begin: int,
    end: int,
    tiles: Tiles,
    batch: Batch,
    positions: Array,
    order: Array,
    rooms: Array,
    jostles: tuple[Array, Array],
    axes: Axes,
) -> None:
    """Tiles here are runs of places along the curve, so their nodes are close together."""
    line = np.empty((4, TILE_NODES + 2 * REACH), np.float32)
    forces = np.empty((4, TILE_NODES), np.float32)
    for tile in range(begin, end):
        first, size = tiles.bounds[tile], tiles.bounds[tile + 1] - tiles.bounds[tile]
        component = tiles.components[tile]
        low, high = batch.bounds[component], batch.bounds[component + 1]
        for at in range(size + 2 * REACH):
            place = first + at - REACH
            node = np.uint64(order[np.uint64(min(max(place, low), high - 1))])
            set_column(line, at, row(positions, node, axes) if low <= place < high else _FAR, axes)
            line[_CHARGE, at] = batch.degrees[node] * STRENGTH
        _jostle_line(line, size, np.float32(rooms[component] ** -2), forces, axes)
        for at in range(size):
            node = np.uint64(order[np.uint64(first + at)])
            set_row(jostles[0], node, column(forces, at, axes), axes)
            jostles[1][node] = forces[_STIFFNESS, at]


@inline
def _jostle_line(line: Array, size: int, per_squared_room: Any, forces: Array, axes: Axes) -> None:
    for at in range(size):
        set_column(forces, at, ORIGIN, axes)
        forces[_STIFFNESS, at] = ZERO
    for side in range(2):
        for shift in range(side * (REACH + 1), side * (REACH + 1) + REACH, 4):
            for at in range(size):
                here, charge = column(line, at + REACH, axes), line[_CHARGE, at + REACH]
                total, stiffness = column(forces, at, axes), forces[_STIFFNESS, at]
                for turn in range(4):
                    other = np.uint64(at + shift + turn)
                    offset = minus(here, column(line, other, axes))
                    strength = (charge + line[_CHARGE, other]) * jostle(
                        squared(offset) * per_squared_room
                    )
                    total = plus_times(total, strength, offset)
                    stiffness += strength
                set_column(forces, at, total, axes)
                forces[_STIFFNESS, at] = stiffness
