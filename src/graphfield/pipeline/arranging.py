"""Bring solved components to one scale, and pack those that the caller did not place."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from graphfield.arrays import Array, per_item
from graphfield.pipeline.methods import Solver
from graphfield.solvers.job import Job
from graphfield.structure.packing import pack_boxes
from graphfield.structure.scale import edge_lengths

_GAP_IN_EDGES = 1.5
_GAP_IN_SPACINGS = 0.5  # keeps small components visible beside a giant with very short edges
_GAP_IN_WIDTHS = 0.03


@dataclass
class Piece:
    """A solved batch. Apart from the positions, arrays have an entry for each component."""

    positions: Array
    bounds: Array
    edges: Array  # the median edge length
    placed: Array  # whether the caller said where it goes
    sized: Array  # whether the caller's positions also set its scale
    anchors: Array  # the point that stays put when it is scaled

    @staticmethod
    def solve_free(job: Job, solver: Solver) -> Generator[float, None, "Piece"]:
        batch, count = job.batch, len(job.batch.bounds) - 1
        if len(batch.indices):
            positions = yield from solver(job)
        else:
            positions = np.zeros((batch.n_nodes, job.dim), np.float32)
        no, origins = np.zeros(count, bool), np.zeros((count, job.dim))
        edges = edge_lengths(batch, positions)
        return Piece(positions.astype(float), batch.bounds, edges, no, no, origins)

    def transform(self, scales: Array | None, shifts: Array) -> None:
        if scales is not None:
            self.positions *= self._per_node(scales[:, None])
        self.positions += self._per_node(shifts)

    def _per_node(self, values: Array) -> Array:
        return values if len(values) == 1 else per_item(values, self.bounds)

    def corners(self) -> tuple[Array, Array]:
        starts = self.bounds[:-1]
        return np.minimum.reduceat(self.positions, starts), np.maximum.reduceat(
            self.positions, starts
        )


def arrange(pieces: list[Piece], centre: Array | float) -> float:
    """Move the pieces into the caller's frame, or around `centre`. Returns the unit length."""
    callers_edges = np.concatenate(
        [np.repeat(p.edges, np.diff(p.bounds) * p.sized) for p in pieces]
    )
    callers_edges = callers_edges[callers_edges > 0]
    unit = float(np.median(callers_edges)) if len(callers_edges) else 1.0
    for piece in pieces:
        scales = np.ones(len(piece.edges))
        np.divide(unit, piece.edges, out=scales, where=~piece.sized & (piece.edges > 0))
        piece.transform(scales, piece.anchors * (1 - scales[:, None]))
    if not all(piece.placed.all() for piece in pieces):
        shifts = _packing_shifts(pieces, unit, centre)
        cuts = np.cumsum([len(piece.edges) for piece in pieces])[:-1]
        for piece, shift in zip(pieces, np.split(shifts, cuts), strict=True):
            piece.transform(None, shift)
    return unit


def _packing_shifts(pieces: list[Piece], unit: float, centre: Array | float) -> Array:
    """Boxes are packed in x and y. The placed components count as one box, which does not move."""
    lows, highs = map(np.concatenate, zip(*(piece.corners() for piece in pieces), strict=True))
    placed = np.concatenate([piece.placed for piece in pieces])
    shifts = np.zeros_like(lows)
    if placed.any():
        lows = np.vstack([lows[~placed], lows[placed].min(axis=0)])
        highs = np.vstack([highs[~placed], highs[placed].max(axis=0)])
    sizes = (highs - lows)[:, :2]
    spacing = np.sqrt(sizes.prod(axis=1).sum() / sum(len(piece.positions) for piece in pieces))
    gap = max(_GAP_IN_EDGES * unit, _GAP_IN_SPACINGS * spacing)
    sizes = sizes + gap + _GAP_IN_WIDTHS * sizes.max(axis=1, keepdims=True)
    corners = pack_boxes(sizes) if len(sizes) > 1 else -sizes / 2
    moves = -(lows + highs) / 2
    moves[:, :2] += corners + sizes / 2
    if placed.any():
        shifts[~placed] = moves[:-1] - moves[-1]
        return shifts
    moves[:, :2] -= (corners.min(axis=0) + (corners + sizes).max(axis=0)) / 2
    return np.asarray(moves + centre)
