"""Split a graph on the workers into the batches that one machine would make."""

from collections.abc import Iterator
from typing import cast

import numpy as np

from graphfield.arrays import Array, bounds_of, per_item, run_numbers
from graphfield.cluster import coarsening, stepper  # noqa: F401  # they register their versions
from graphfield.cluster.batch import batch_of
from graphfield.cluster.loading import Loaded
from graphfield.cluster.shards import as_shard, dealt, row_sizes
from graphfield.cluster.team import Future, Team
from graphfield.structure.arcs import Arcs
from graphfield.structure.batch import Part, relative_strengths, size_classes
from graphfield.structure.components import forest_of, label_forests

_MOST_GATHERED = 4_000_000  # arcs, and at most an eighth of all


def split_on(team: Team, loaded: Loaded) -> Iterator[Part]:
    _, shards, ranges = loaded
    sizes = row_sizes(team, shards, ranges)
    most_gathered = min(_MOST_GATHERED, int(sizes.sum(dtype=np.int64)) // 8)
    labels, counts = label_forests(team.gather(team.each(_forest, shards)))
    for nodes, places, bounds in size_classes(labels, counts):
        own_shards, own_ranges = shards, ranges
        if len(counts) > 1:
            own_ranges = team.ranges(bounds_of(sizes[nodes]))
            wanted = [nodes[own.start : own.stop] for own in own_ranges]
            rows = dealt(team, shards, wanted, places.copy())
            own_shards = team.each_of(as_shard, rows, own_ranges, len(nodes))
        own_shards = _weighted(team, own_shards, bounds)
        yield Part(nodes, batch_of(team, own_shards, own_ranges, bounds, most_gathered), None)


def _forest(shard: Arcs) -> Array:
    return forest_of(shard.indptr, shard.indices)


def _weighted(team: Team, shards: list[Future], bounds: Array) -> list[Future]:
    """Weights are the strengths over their mean in the component."""
    weakest, strongest = zip(*team.gather(team.each(_extremes, shards, bounds)), strict=True)
    strongest = np.max(strongest, axis=0)
    if min(weakest) >= strongest.max():
        return team.each(_unweighted, shards)
    shards = team.each(_relative, shards, bounds, strongest)
    sums, counts = np.sum(team.gather(team.each(_totals, shards, bounds)), axis=0)
    return team.each(_divided, shards, bounds, (sums / counts).astype(np.float32))


def _extremes(shard: Arcs, bounds: Array) -> tuple[float, Array]:
    """The weakest of all, and each component's strongest."""
    strongest = np.zeros(len(bounds) - 1)
    if shard.values is None:
        return np.inf, strongest
    np.maximum.at(strongest, run_numbers(shard.indptr[bounds]), shard.values)
    return float(shard.values.min(initial=np.inf)), strongest


def _unweighted(shard: Arcs) -> Arcs:
    return shard._replace(values=None)


def _relative(shard: Arcs, bounds: Array, strongest: Array) -> Arcs:
    strengths = cast(Array, shard.values)
    return shard._replace(values=relative_strengths(strengths, strongest, shard.indptr[bounds]))


def _totals(shard: Arcs, bounds: Array) -> Array:
    arc_bounds = shard.indptr[bounds]
    sums = np.bincount(run_numbers(arc_bounds), shard.values, len(bounds) - 1)
    return np.array([sums, np.diff(arc_bounds)])


def _divided(shard: Arcs, bounds: Array, means: Array) -> Arcs:
    return shard._replace(values=shard.values / per_item(means, shard.indptr[bounds]))
