"""The energy, the forces and the iteration on a whole graph, in the caller's own coordinates."""

from functools import partial

import numpy as np

from graphfield.arrays import Array, frozen, per_item
from graphfield.graph import Graph
from graphfield.runtime.jit import kernel
from graphfield.runtime.points import Axes, axes_of, minus, row, squared
from graphfield.runtime.threads import even_bundles, run_bundles
from graphfield.solvers.fr.iteration import Forces, System, iterate
from graphfield.solvers.fr.options import FrOptions
from graphfield.solvers.fr.solver import default_rounds, describe
from graphfield.solvers.job import RawRun, Run


def raw_run(options: FrOptions) -> RawRun | None:
    """With these options a start is taken as it is. Scaling it would leave k without meaning."""
    if options.theta != 0 and options.k is None:
        return None
    return RawRun(partial(_run, options), FrOptions(k=options.k))


def _run(
    options: FrOptions, graph: Graph, positions: Array, pinned: Array, report: dict[str, str]
) -> Run:
    report["repulsion"] = describe(options.theta_for(*positions.shape))
    k, n, temperature = float(options.k or 1), graph.n_nodes, options.temperature
    system = _system(graph, k, options.theta_for(*positions.shape))
    if options.theta != 0:
        system = system._replace(weights=system.weights / mean_strength(graph))
    if temperature is None:
        lengths = _arc_lengths(graph, positions)
        edge = float(np.median(lengths)) if len(lengths) else 0.0
        temperature = max(k, min(edge, np.ptp(positions, axis=0).max() / 10))
    rounds = default_rounds(n) if options.rounds is None else int(options.rounds)
    temperatures = np.where(pinned, 0.0, temperature)
    return iterate(system, positions.copy(), temperatures, rounds, options.tolerance)


def mean_strength(graph: Graph) -> float:
    weights = _strengths(graph)
    return float(weights[weights > 0].mean()) if weights.any() else 1.0


def forces(graph: Graph, positions: Array, k: float, theta: float) -> Array:
    result = np.zeros_like(positions)
    if graph.n_nodes:
        Forces(_system(graph, k, theta)).fill(positions, result)
    return result


def energy(graph: Graph, positions: Array, k: float) -> float:
    weights, logs = _strengths(graph), np.zeros(graph.n_nodes)
    cubes = _arc_lengths(graph, positions) ** 3 * (weights if len(weights) else 1)
    cuts = even_bundles(len(logs), 4 * len(logs))
    run_bundles(_sum_logs, cuts, positions, logs, axes_of(positions))
    return float(cubes.sum() / (6 * k) - k * k * logs.sum())


def _strengths(graph: Graph) -> Array:
    """Weight over length, at the caller's own scale; empty if all are 1."""
    weights = np.empty(0) if graph.weights is None else graph.weights.copy()
    return weights if graph.lengths is None else (weights if len(weights) else 1) / graph.lengths


def _system(graph: Graph, k: float, theta: float) -> System:
    bounds, masses = frozen(np.array([0, graph.n_nodes])), np.ones(graph.n_nodes)
    return System(graph.indptr, graph.indices, _strengths(graph), bounds, masses, k, theta)


def _arc_lengths(graph: Graph, positions: Array) -> Array:
    offsets = per_item(positions, graph.indptr) - positions[graph.indices]
    return np.asarray(np.linalg.norm(offsets, axis=1))


@kernel
def _sum_logs(begin: int, end: int, positions: Array, logs: Array, axes: Axes) -> None:
    for node in range(begin, end):
        for other in range(node):
            offset = minus(row(positions, node, axes), row(positions, other, axes))
            logs[node] += np.log(squared(offset)) / 2
