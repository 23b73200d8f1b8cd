"""Bring solved components to one scale, and pack those that the caller did not place."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from graphfield.arrays import Array, per_item
from graphfield.pipeline.methods import Solver
from graphfield.solvers.job import Job
from graphfield.structure.packing import box_shifts
from graphfield.structure.scale import corners, edge_lengths


@dataclass
class Piece:
    """A solved batch. Apart from the positions, arrays have an entry for each component."""

    positions: Array
    bounds: Array
    edges: Array  # the median edge length
    placed: Array  # whether the caller said where it goes
    sized: Array  # whether the caller's positions also set its scale
    anchors: Array  # the point that stays put when it is scaled
    true_edges: Array | None = None  # a typical given length, for a method that matches them

    @staticmethod
    def solve_free(job: Job, solver: Solver) -> Generator[float, None, "Piece"]:
        batch, count = job.batch, len(job.batch.bounds) - 1
        if batch.n_arcs:
            positions = yield from solver(job)
        else:
            positions = np.zeros((batch.n_nodes, job.dim), np.float32)
        no, origins = np.zeros(count, bool), np.zeros((count, job.dim))
        edges = edge_lengths(batch, positions)
        return Piece(positions.astype(float), batch.bounds, edges, no, no, origins)

    def transform(self, scales: Array | None, shifts: Array) -> None:
        if scales is not None:
            self.positions *= self._per_node(scales[:, None])
        # NumPy is slow to broadcast along rows as short as these.
        for coordinates, shift in zip(self.positions.T, shifts.T, strict=True):
            if shift.any():
                coordinates += self._per_node(shift)

    def _per_node(self, values: Array) -> Array:
        return values if len(values) == 1 else per_item(values, self.bounds)


def arrange(pieces: list[Piece], centre: Array | float, own_unit: float | None) -> float:
    """Move the pieces into the caller's frame, or around `centre`. Returns a typical edge length.

    If the method has a unit of its own, components keep their proportions to each other.
    """
    drawn, true = (
        [p.edges for p in pieces],
        [p.true_edges for p in pieces if p.true_edges is not None],
    )
    callers_edge = _median(pieces, drawn, sized=True)
    if true:
        own_edge = _median(pieces, true, sized=callers_edge is not None) or 1.0
    else:
        own_edge = (own_unit and _median(pieces, drawn, sized=False)) or 1.0
    unit = callers_edge or own_edge * (own_unit or 1.0)
    for piece in pieces:
        edges = np.full(len(piece.edges), own_edge) if own_unit else piece.edges
        scales = np.divide(unit, edges, out=np.ones(len(edges)), where=~piece.sized & (edges > 0))
        piece.transform(scales, piece.anchors * (1 - scales[:, None]))
    if not all(piece.placed.all() for piece in pieces):
        shifts = _packing_shifts(pieces, unit, centre)
        cuts = np.cumsum([len(piece.edges) for piece in pieces])[:-1]
        for piece, shift in zip(pieces, np.split(shifts, cuts), strict=True):
            piece.transform(None, shift)
    return unit


def _median(pieces: list[Piece], values: list[Array], sized: bool) -> float | None:
    """Over the nodes of the components whose scale the caller did, or did not, set."""
    counts = np.concatenate([np.diff(piece.bounds) * (piece.sized == sized) for piece in pieces])
    edges = np.repeat(np.concatenate(values), counts)
    return float(np.median(edges[edges > 0])) if edges.any() else None


def _packing_shifts(pieces: list[Piece], unit: float, centre: Array | float) -> Array:
    """The placed components count as one box, which does not move."""
    lows, highs = np.hstack([corners(piece.positions, piece.bounds) for piece in pieces])
    placed = np.concatenate([piece.placed for piece in pieces])
    shifts = np.zeros(lows.shape)
    if placed.any():
        lows = np.vstack([lows[~placed], lows[placed].min(axis=0)])
        highs = np.vstack([highs[~placed], highs[placed].max(axis=0)])
    moves = box_shifts(lows, highs, sum(len(piece.positions) for piece in pieces), unit)
    if placed.any():
        shifts[~placed] = moves[:-1] - moves[-1]
        return shifts
    return np.asarray(moves + centre)
