"""What the network knows of a node. Each component is described alone, and without a unit."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array, bounds_of, per_item, run_means
from graphfield.fields.bearings import settle_landmarks, take_bearings
from graphfield.fields.columns import (
    AXES,
    CENTRE,
    CHART_WIDTH,
    DEGREE,
    DISTANCES,
    LANDMARKS,
    N_AXES,
    N_PROBES,
    POTENTIALS,
    PROBE_DEPTHS,
    PROBES,
    REMOTENESS,
    SIZE,
)
from graphfield.fields.diffusion import WIDTH, neighbour_means, visits
from graphfield.fields.names import normal_draws
from graphfield.runtime.threads import even_bundles, run_bundles
from graphfield.solvers.mds import Projection, pivot_projection, project
from graphfield.structure.batch import Batch, Part
from graphfield.structure.best_scale import least_stress_scales
from graphfield.structure.pivots import Pivots, farthest_first

VISIT_FLOOR = np.float32(1e-4)
_FEWEST_STEPS, _MOST_STEPS = 8, 200
_ARC_VISITS = 60_000_000  # the budget for the walks from a landmark
_ROWS_AT_ONCE = 4096


class Charts(NamedTuple):
    """How each component's features were made, so that new nodes' can be made alike."""

    radii: Array  # the distance that its columns take as 1
    rows: Array  # one for each landmark
    bounds: Array


class Survey(NamedTuple):
    table: Array  # [node, feature]
    components: Array  # of each node
    charts: Charts

    def typical_radius(self, nodes: Array) -> float:
        return float(np.median(self.charts.radii[self.components[nodes]])) if len(nodes) else 1.0


def survey(
    parts: list[Part], dim: int, key: int, probe_keys: Array | None, is_one_of_many: bool = False
) -> Generator[float, None, Survey]:
    """Without `probe_keys` there are no probes, and the features depend on structure alone."""
    n = sum(part.batch.n_nodes for part in parts)
    width = PROBES.start if probe_keys is None else PROBES.stop
    table, components = np.zeros((n, width), np.float32), np.empty(n, np.int64)
    radii, rows = [np.empty(0, np.float32)], [np.empty((0, CHART_WIDTH), np.float32)]
    counts, done = [np.empty(0, np.int64)], 0
    for part in parts:
        nodes, batch, bounds = part.nodes, part.batch, part.batch.bounds
        components[nodes] = per_item(sum(map(len, radii)) + np.arange(len(bounds) - 1), bounds)
        table[nodes, SIZE] = per_item(np.log(np.diff(bounds)), bounds)
        table[nodes, DEGREE] = degree_feature(batch.degrees)
        pivots, radius = _measure(part, key)
        chart = _fill_distances(table, part, pivots, dim)
        if is_one_of_many or batch.largest <= LANDMARKS:
            landmarks = np.arange(n)[nodes][pivots.nodes]
            cuts = even_bundles(len(chart), 40 * chart.shape[1] ** 2)
            run_bundles(settle_landmarks, cuts, landmarks, table, dim, chart)
        yield (done + batch.n_nodes / 2) / n
        if not is_one_of_many:
            _fill_potentials(
                table, part, pivots.nodes, 2 * pivots.distances[0].max() * radius.max()
            )
        if probe_keys is not None:
            _fill_probes(table, part, probe_keys[nodes])
        radii.append(radius)
        counts.append(np.full(len(radius), chart.shape[1]))
        rows.append(chart.reshape(-1, CHART_WIDTH))
        done += batch.n_nodes
        yield done / n
    charts = Charts(np.concatenate(radii), np.concatenate(rows), bounds_of(np.concatenate(counts)))
    refine_starts(table, np.arange(n), components, charts)
    return Survey(table, components, charts)


def refine_starts(table: Array, nodes: Array, components: Array, charts: Charts) -> None:
    task = nodes, components, charts.rows, charts.bounds, table
    run_bundles(take_bearings, even_bundles(len(nodes), 8 * LANDMARKS), *task)


def degree_feature(degrees: Array) -> Array:
    return np.asarray(np.log(np.maximum(degrees, 1)))


def potential(visited: Array) -> Array:
    return np.asarray(-np.log(visited + VISIT_FLOOR))


def visits_of(potentials: Array) -> Array:
    return np.asarray(np.maximum(np.exp(-potentials) - VISIT_FLOOR, 0))


def _measure(part: Part, key: int) -> tuple[Pivots, Array]:
    """The landmarks, with distances in units of each component's mean distance to them."""
    pivots, bounds = farthest_first(part.batch, part.values, LANDMARKS, key), part.batch.bounds
    radii = run_means(pivots.distances.mean(axis=0), bounds).astype(np.float32)
    radii[radii == 0] = 1
    pivots.distances[:] /= per_item(radii, bounds)
    return pivots, radii


def _fill_distances(table: Array, part: Part, pivots: Pivots, dim: int) -> Array:
    """And all that follows from them. Returns the charts, with their landmarks not yet placed."""
    # A small component's landmarks are repeated to fill the columns.
    nodes, columns = np.arange(len(table))[part.nodes], np.arange(LANDMARKS) % len(pivots.distances)
    for first in range(0, len(nodes), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        distances = pivots.distances[columns, rows]
        table[nodes[rows], DISTANCES], table[nodes[rows], REMOTENESS] = (
            distances.T,
            distances.mean(0),
        )
    axes, projection = _axes(pivots, part.batch.bounds, dim)
    table[part.nodes, AXES], table[part.nodes, :dim] = axes, axes[:, :dim]
    charts = np.full((*projection.centres.shape, CHART_WIDTH), np.nan, np.float32)
    charts[..., CENTRE], charts[..., CENTRE + 1 :] = projection
    return charts


def _axes(pivots: Pivots, bounds: Array, dim: int) -> tuple[Array, Projection]:
    """Scaled so that the first `dim` are a fair drawing, and signed by the first landmark."""
    projection = pivot_projection(pivots, bounds, N_AXES)
    axes = project(pivots, bounds, projection)
    signs = np.where(axes[pivots.nodes[:, 0]] < 0, -1, 1).astype(np.float32)
    factors = signs * least_stress_scales(pivots, bounds, axes[:, :dim])[:, None]
    projection.axes[:] *= factors[:, None]
    return axes * per_item(factors, bounds), projection


def _fill_potentials(table: Array, part: Part, landmarks: Array, reach: float) -> None:
    steps = _steps(part.batch, reach)
    for first in range(0, LANDMARKS, WIDTH):
        columns = slice(POTENTIALS.start + first, POTENTIALS.start + first + WIDTH)
        chosen = landmarks[:, np.arange(first, first + WIDTH) % landmarks.shape[1]]
        table[part.nodes, columns] = potential(visits(part.batch, chosen, steps))


def _steps(batch: Batch, reach: float) -> int:
    affordable = _ARC_VISITS / (len(batch.indices) + batch.n_nodes)
    return int(np.clip(min(reach + 4, affordable), _FEWEST_STEPS, _MOST_STEPS))


def _fill_probes(table: Array, part: Part, keys: Array) -> None:
    now, later = np.zeros((2, len(keys), WIDTH), np.float32)
    now[:, :N_PROBES] = normal_draws(keys, 0, N_PROBES)
    for depth in range(PROBE_DEPTHS):
        if depth:
            neighbour_means(part.batch, now, later)
            now, later = later, now
        first = PROBES.start + N_PROBES * depth
        table[part.nodes, first : first + N_PROBES] = now[:, :N_PROBES]
