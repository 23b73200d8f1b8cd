"""Split a graph, solve each batch, and put the components together."""

from collections.abc import Iterable

import numpy as np

from graphfield.arrays import Array
from graphfield.checks import check_range
from graphfield.graph import Graph
from graphfield.pipeline.anchoring import solve_anchored
from graphfield.pipeline.arranging import Piece, arrange
from graphfield.pipeline.methods import Solver
from graphfield.runtime.hashing import derive_key
from graphfield.runtime.progress import part_of
from graphfield.solvers.job import Job, Run
from graphfield.structure.arcs import gauge_of, lengths_of, strengths_of
from graphfield.structure.batch import Part, split, weighted
from graphfield.structure.jitter import jitter
from graphfield.structure.scale import log_lengths

_LAST_JITTER = 1e-5  # of an edge; parts nodes that float32 has put on one point


def lay_out(
    graph: Graph,
    solver: Solver,
    dim: int,
    seed: int,
    given: Array | None,
    pinned: Array,
    report: dict[str, str],
    parts: Iterable[Part] | None = None,
) -> Run:
    """Positions in float64. `given` has a row of NaN for each node that the caller left out.

    `parts` are the graph's batches, if they have been found elsewhere.
    """
    if not graph.n_nodes:
        return np.zeros((0, dim))
    raw = solver.method.raw(solver.options)
    if given is None or raw is None:
        return (yield from _by_components(graph, solver, dim, seed, given, pinned, report, parts))
    done, known = 0.0, ~np.isnan(given[:, 0])
    if not known.all():
        done, filler = 0.5, solver._replace(options=raw.filling_options)
        run = _by_components(graph, filler, dim, seed, given, known, {}, parts)
        given = yield from part_of(run, 0, done)
    return (yield from part_of(raw.run(graph, given, pinned, report), done, 1 - done))


def _by_components(
    graph: Graph,
    solver: Solver,
    dim: int,
    seed: int,
    given: Array | None,
    pinned: Array,
    report: dict[str, str],
    parts: Iterable[Part] | None,
) -> Run:
    method = solver.method
    own_unit: float | None
    if method.reads_lengths:
        gauge = gauge_of(graph)
        check_range("the median length", gauge.length, 1e-100, 1e100)
        parts, own_unit = split(lengths_of(graph, gauge)), gauge.length
    else:
        parts = parts or split(strengths_of(graph))
        own_unit = method.unit(solver.options) if method.unit else None
    hints, centre = _informative(given, pinned)
    pieces, done = [], 0.0
    for part in parts:
        batch, lengths = (
            (part.batch, part.values) if method.reads_lengths else (weighted(part), None)
        )
        nodes, job = part.nodes, Job(batch, dim, derive_key(seed, "solve"), report, lengths)
        share = (batch.n_arcs + batch.n_nodes) / (2 * graph.n_edges + graph.n_nodes)
        if hints is not None and not np.isnan(hints[nodes]).all():
            run = solve_anchored(job, solver, hints[nodes], pinned[nodes])
        else:
            run = Piece.solve_free(job, solver)
        piece = yield from part_of(run, done, share)
        if method.reads_lengths:
            piece.true_edges = np.exp(log_lengths(batch, lengths)) * (batch.n_arcs > 0)
        pieces.append((nodes, piece))
        done += share

    unit = arrange([piece for _, piece in pieces], centre, own_unit)
    positions = pieces[0][1].positions
    if not isinstance(pieces[0][0], slice):  # which a connected graph has
        positions = np.empty((graph.n_nodes, dim))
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
