"""What the network knows of a node. Each component is described alone, and without a unit."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array, bounds_of, per_item, run_means
from graphfield.fields.diffusion import WIDTH, neighbour_means, visits
from graphfield.fields.names import normal_draws
from graphfield.solvers.mds import Projection, pivot_projection, project
from graphfield.structure.batch import Batch, Part
from graphfield.structure.best_scale import least_stress_scales
from graphfield.structure.pivots import Pivots, farthest_first

LANDMARKS, N_AXES, N_PROBES = 64, 8, 6
PROBE_DEPTHS = 6  # each is the last one smoothed; only the first tells twins apart

# The columns of the table.
AXES = slice(0, N_AXES)  # principal components of the squared distances
SIZE = N_AXES
DEGREE = SIZE + 1
DISTANCES = slice(DEGREE + 1, DEGREE + 1 + LANDMARKS)  # unlike potentials, they never saturate
POTENTIALS = slice(DISTANCES.stop, DISTANCES.stop + LANDMARKS)
PROBES = slice(POTENTIALS.stop, POTENTIALS.stop + N_PROBES * PROBE_DEPTHS)

VISIT_FLOOR = np.float32(1e-4)
_FEWEST_STEPS, _MOST_STEPS = 8, 200
_ARC_VISITS = 60_000_000  # the budget for the walks from a landmark
_ROWS_AT_ONCE = 4096


class Charts(NamedTuple):
    """How each component's features were made, so that new nodes' can be made alike."""

    radii: Array  # the distance that its columns take as 1
    # Its map from distances to axes: a row for each landmark, with the centre first.
    loadings: Array
    loading_bounds: Array


class Survey(NamedTuple):
    table: Array  # [node, feature]
    components: Array  # of each node
    charts: Charts

    @property
    def has_probes(self) -> bool:
        return bool(self.table.shape[1] > PROBES.start)


def survey(
    parts: list[Part], dim: int, key: int, probe_keys: Array | None
) -> Generator[float, None, Survey]:
    """Without `probe_keys` there are no probes, and the features depend on structure alone."""
    n = sum(part.batch.n_nodes for part in parts)
    width = PROBES.start if probe_keys is None else PROBES.stop
    table, components = np.empty((n, width), np.float32), np.empty(n, np.int64)
    radii, loadings = [np.empty(0, np.float32)], [np.empty((0, 1 + N_AXES), np.float32)]
    counts, done = [np.empty(0, np.int64)], 0
    for part in parts:
        nodes, batch, bounds = part.nodes, part.batch, part.batch.bounds
        components[nodes] = per_item(sum(map(len, radii)) + np.arange(len(bounds) - 1), bounds)
        table[nodes, SIZE] = per_item(np.log(np.diff(bounds)), bounds)
        table[nodes, DEGREE] = degree_feature(batch.degrees)
        pivots, radius = _measure(part, key)
        _fill_distances(table, part, pivots)
        table[nodes, AXES], projection = _axes(pivots, bounds, dim)
        yield (done + batch.n_nodes / 2) / n
        _fill_potentials(table, part, pivots.nodes, 2 * pivots.distances[0].max() * radius.max())
        if probe_keys is not None:
            _fill_probes(table, part, probe_keys[nodes])
        radii.append(radius)
        counts.append(np.full(len(radius), len(pivots.distances)))
        rows = np.concatenate([projection.centres[..., None], projection.axes], axis=2)
        loadings.append(rows.reshape(-1, 1 + N_AXES).astype(np.float32))
        done += batch.n_nodes
        yield done / n
    bounds = bounds_of(np.concatenate(counts))
    return Survey(
        table, components, Charts(np.concatenate(radii), np.concatenate(loadings), bounds)
    )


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


def _fill_distances(table: Array, part: Part, pivots: Pivots) -> None:
    """A small component's landmarks are repeated to fill the columns."""
    nodes, columns = np.arange(len(table))[part.nodes], np.arange(LANDMARKS) % len(pivots.distances)
    for first in range(0, len(nodes), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        table[nodes[rows], DISTANCES] = pivots.distances[columns, rows].T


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
