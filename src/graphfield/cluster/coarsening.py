"""Coarsen on the workers, to the very levels that one machine would make."""

from itertools import chain

import numpy as np

from graphfield.arrays import Array, bounds_of
from graphfield.cluster.batch import ClusterBatch, batch_of
from graphfield.cluster.shards import as_batch, as_shard, dealt
from graphfield.structure.arcs import Arcs
from graphfield.structure.batch import Batch
from graphfield.structure.contraction import (
    Merging,
    contract,
    longest_row,
    merged_rows,
    merged_sizes,
    merging_of,
)
from graphfield.structure.pairing import partners_in

_ALWAYS_GATHERED = 30_000  # arcs of a coarse level


@partners_in.register
def _partners_in(batch: ClusterBatch, key: int) -> Array:
    team = batch.team
    common = team.put(batch.degrees), batch.bounds, key
    return np.concatenate(team.gather(team.each_of(_partners, batch.shards, batch.ranges, *common)))


def _partners(shard: Arcs, own: range, degrees: Array, bounds: Array, key: int) -> Array:
    return partners_in(as_batch(shard, degrees, bounds), key)[own.start : own.stop]


@contract.register
def _contract(batch: ClusterBatch, clusters: Array, bounds: Array, key: int) -> Batch:
    team, total = batch.team, int(bounds[-1])
    _, _, members, member_bounds, arcs_before, _ = merging_of(batch, clusters, total)
    ranges = team.ranges(arcs_before)
    own_bounds = [member_bounds[own.start : own.stop + 1] for own in ranges]
    wanted = [members[edges[0] : edges[-1]] for edges in own_bounds]
    rows = dealt(team, batch.shards, wanted, np.arange(batch.n_nodes, dtype=np.int32))
    shares = [(edges - edges[0], own.start) for edges, own in zip(own_bounds, ranges, strict=True)]
    mergings = team.each_of(_merging, rows, shares, team.put(clusters))

    def sizes_of(sample: Array) -> list[int]:
        asked = [sample[(sample >= own.start) & (sample < own.stop)] - own.start for own in ranges]
        return list(chain(*team.gather(team.each_of(merged_sizes, mergings, asked))))

    most = longest_row(batch.n_arcs, total, sizes_of)
    shards = team.each_of(_merged, mergings, ranges, total, most, key)
    del rows, mergings[:]  # so that the workers can free them
    return batch_of(team, shards, ranges, bounds, max(batch.most_gathered, _ALWAYS_GATHERED))


def _merging(rows: Arcs, share: tuple[Array, int], clusters: Array) -> Merging:
    member_bounds, first = share
    batch = as_batch(rows, np.empty(0, np.float32), np.empty(0, np.int64))
    members = np.arange(batch.n_nodes, dtype=np.int32)
    return Merging(batch, clusters, members, member_bounds, rows.indptr[member_bounds], first)


def _merged(merging: Merging, own: range, total: int, most: int, key: int) -> Arcs:
    sizes, indices, weights = merged_rows(merging, most, key)
    return as_shard(Arcs(bounds_of(sizes), indices, weights), own, total)
