"""A batch whose arcs are on the workers."""

import numpy as np

from graphfield.arrays import Array, bounds_of, per_item
from graphfield.cluster.shards import as_batch, joined, row_sizes
from graphfield.cluster.team import Future, Team
from graphfield.pipeline.anchoring import spread_offsets
from graphfield.structure.arcs import Arcs
from graphfield.structure.batch import Batch, arcs_at, gathered, make_batch, outline

_NONE = np.empty(0)


class ClusterBatch(Batch):
    team: Team
    shards: list[Future]
    ranges: list[range]  # of each shard's nodes
    most_gathered: int  # arcs; a smaller batch is not worth the traffic of each epoch


def batch_of(
    team: Team, shards: list[Future], ranges: list[range], bounds: Array, most_gathered: int
) -> Batch:
    degrees = np.concatenate(team.gather(team.each_of(_degrees, shards, ranges)))
    batch = ClusterBatch(*outline(bounds_of(row_sizes(team, shards, ranges)), degrees, bounds))
    batch.team, batch.shards, batch.ranges, batch.most_gathered = (
        team,
        shards,
        ranges,
        most_gathered,
    )
    return gathered(batch) if batch.n_arcs <= most_gathered else batch


def _degrees(shard: Arcs, own: range) -> Array:
    indptr, indices, weights, *_ = as_batch(shard, _NONE, _NONE)
    return make_batch(indptr[own.start : own.stop + 1], indices, weights, _NONE).degrees


@gathered.register
def _gathered(batch: ClusterBatch) -> Batch:
    return as_batch(joined(batch.team.gather(batch.shards)), batch.degrees, batch.bounds)


@arcs_at.register
def _arcs_at(batch: ClusterBatch, arcs: Array) -> tuple[Array, Array]:
    firsts = batch.indptr[[own.start for own in batch.ranges]]
    holders = np.searchsorted(firsts, arcs, "right") - 1
    asked = [arcs[holders == holder] - first for holder, first in enumerate(firsts)]
    answers = batch.team.gather(batch.team.each_of(_look_up, batch.shards, asked))
    order = np.argsort(np.argsort(holders, kind="stable"))
    targets, weights = (np.concatenate(parts)[order] for parts in zip(*answers, strict=True))
    return targets, weights


def _look_up(shard: Arcs, arcs: Array) -> tuple[Array, Array]:
    return arcs_at(as_batch(shard, _NONE, _NONE), arcs)


@spread_offsets.register
def _spread_offsets(batch: ClusterBatch, known: Array, offsets: Array) -> None:
    """A round trip for each hop."""
    reached, front = known.copy(), np.flatnonzero(known)
    while len(front):
        offers = batch.team.gather(batch.team.each(_offered, batch.shards, front, offsets[front]))
        front, sums = _summed(*map(np.concatenate, zip(*offers, strict=True)))
        front, sums = front[~reached[front]], sums[~reached[front]]
        offsets[front], reached[front] = sums[:, 1:] / sums[:, :1], True


def _offered(shard: Arcs, front: Array, offsets: Array) -> tuple[Array, Array]:
    """The front's neighbours, each with the count and the sum of the offsets beside it."""
    starts, sizes = shard.indptr[front], shard.indptr[front + 1] - shard.indptr[front]
    bounds = bounds_of(sizes)
    neighbours = shard.indices[per_item(starts - bounds[:-1], bounds) + np.arange(bounds[-1])]
    return _summed(neighbours, per_item(np.column_stack([np.ones(len(front)), offsets]), bounds))


def _summed(nodes: Array, rows: Array) -> tuple[Array, Array]:
    distinct, places = np.unique(nodes, return_inverse=True)
    return distinct, np.column_stack([np.bincount(places, part, len(distinct)) for part in rows.T])
