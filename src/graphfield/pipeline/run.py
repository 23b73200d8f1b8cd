"""Split a graph, solve each batch, and put the components together."""

import numpy as np

from graphfield.arrays import Array
from graphfield.graph import Graph
from graphfield.pipeline.anchoring import solve_anchored
from graphfield.pipeline.arranging import Piece, arrange
from graphfield.pipeline.methods import Solver
from graphfield.runtime.hashing import derive_key
from graphfield.runtime.progress import part_of
from graphfield.solvers.job import Job, Run
from graphfield.structure.arcs import strengths_of
from graphfield.structure.batch import split, weighted
from graphfield.structure.jitter import jitter

_LAST_JITTER = 1e-5  # of an edge; parts nodes that float32 has put on one point


def lay_out(
    graph: Graph, solver: Solver, dim: int, seed: int, given: Array | None, pinned: Array
) -> Run:
    """Positions in float64. `given` has a row of NaN for each node that the caller left out."""
    positions = np.zeros((graph.n_nodes, dim))
    if not graph.n_nodes:
        return positions
    hints, centre = _informative(given, pinned)
    pieces, done = [], 0.0
    for part in split(strengths_of(graph)):
        nodes, batch = part.nodes, weighted(part)
        share = (len(batch.indices) + batch.n_nodes) / (len(graph.indices) + graph.n_nodes)
        job = Job(batch, dim, derive_key(seed, "solve"))
        if hints is not None and not np.isnan(hints[nodes]).all():
            run = solve_anchored(job, solver, hints[nodes], pinned[nodes])
        else:
            run = Piece.solve_free(job, solver)
        pieces.append((nodes, (yield from part_of(run, done, share))))
        done += share

    unit = arrange([piece for _, piece in pieces], centre)
    for nodes, piece in pieces:
        positions[nodes] = piece.positions
    jitter(positions, unit * _LAST_JITTER, derive_key(seed, "part"))
    if given is not None:
        positions[pinned] = given[pinned]
    return positions


def _informative(given: Array | None, pinned: Array) -> tuple[Array | None, Array | float]:
    """A start with all free nodes on one point says no more than where to centre the drawing."""
    if given is None:
        return None, 0.0
    free = given[~pinned & ~np.isnan(given[:, 0])]
    if len(free) > 1 and (free == free[0]).all():
        return np.where(pinned[:, None], given, np.nan), free[0]
    return given, 0.0
