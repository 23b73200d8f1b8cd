"""A shard is one worker's rows: `Arcs` for all nodes, in which the others' rows are empty."""

import numpy as np

from graphfield.arrays import Array, frozen, per_item
from graphfield.cluster.team import Future, Team
from graphfield.structure.arcs import Arcs
from graphfield.structure.batch import UNWEIGHTED, Batch, take_rows


def as_batch(shard: Arcs, degrees: Array, bounds: Array) -> Batch:
    weights = UNWEIGHTED if shard.values is None else shard.values
    return Batch(*map(frozen, (shard.indptr, shard.indices, weights, degrees, bounds)))


def as_shard(rows: Arcs, own: range, nodes: int) -> Arcs:
    return rows._replace(indptr=np.pad(rows.indptr, (own.start, nodes - own.stop), "edge"))


def joined(pieces: list[Arcs]) -> Arcs:
    """Each row is empty in all pieces but one."""
    indptr = np.sum([piece.indptr for piece in pieces], axis=0)
    holders = np.argmax([np.diff(piece.indptr) for piece in pieces], axis=0).astype(np.uint16)
    holders, like = per_item(holders, indptr), pieces[0].values
    indices = np.empty(len(holders), np.int32)
    values = None if like is None else np.empty(len(holders), like.dtype)
    for holder, piece in enumerate(pieces):
        indices[its := holders == holder] = piece.indices
        if values is not None:
            values[its] = piece.values
    return Arcs(indptr, indices, values)


def dealt(team: Team, shards: list[Future], wanted: list[Array], places: Array) -> list[Future]:
    """Bring each worker the rows that it wants, in that order, with their neighbours' `places`."""
    numbers = team.put(places)
    pieces = [team.each(_taken, shards, team.put(nodes), numbers) for nodes in wanted]
    return team.each(joined, pieces)


def _taken(shard: Arcs, nodes: Array, places: Array) -> Arcs:
    values = shard.values if shard.values is None else frozen(shard.values)
    return take_rows(Arcs(frozen(shard.indptr), frozen(shard.indices), values), nodes, places)


def row_sizes(team: Team, shards: list[Future], ranges: list[range]) -> Array:
    return np.concatenate(team.gather(team.each_of(_sizes, shards, ranges)))


def _sizes(shard: Arcs, own: range) -> Array:
    return np.diff(shard.indptr[own.start : own.stop + 1]).astype(np.int32)
