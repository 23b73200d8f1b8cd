"""Give each worker its rows: from Parquet files that the workers read, or from a graph here."""

import os
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from graphfield.arrays import Array, bounds_of
from graphfield.cluster.shards import as_shard, row_sizes
from graphfield.cluster.team import Future, Team
from graphfield.errors import GraphfieldError
from graphfield.graph import EdgeTable, Graph, Ids, id_list
from graphfield.io.assembly import assemble, check_size, checked_values
from graphfield.io.columns import Choices
from graphfield.io.contents import Contents
from graphfield.io.formats import parquet
from graphfield.io.load import load_graph
from graphfield.io.numbering import merge_alike
from graphfield.io.spelling import find_nodes
from graphfield.structure.arcs import Arcs, strengths_of


class Loaded(NamedTuple):
    graph: Graph
    shards: list[Future]  # with strengths
    ranges: list[range]


class GraphOnCluster(Graph):
    """It has the ids and the counts."""

    @property
    def indices(self) -> Array:
        raise GraphfieldError(
            "this graph's edges are on the cluster, so only its positions can be saved; "
            "for more, use drawing_of(path, drawing) or graphfield draw"
        )

    @indices.setter
    def indices(self, _: Any) -> None:
        pass


def load(team: Team, source: Any, choices: Choices) -> Loaded:
    if isinstance(source, str | os.PathLike) and parquet.is_parquet(source):
        return _from_parquet(team, source, choices)
    graph = load_graph(source, choices)
    arcs = strengths_of(graph)
    ranges, shards = team.ranges(arcs.indptr), []
    for worker, own in enumerate(ranges):
        indptr = arcs.indptr[own.start : own.stop + 1]
        its = slice(indptr[0], indptr[-1])
        rows = Arcs(
            indptr - indptr[0], arcs.indices[its], None if arcs.values is None else arcs.values[its]
        )
        shards.append(team.run(worker, as_shard, rows, own, graph.n_nodes))
    return Loaded(graph, shards, ranges)


def _from_parquet(team: Team, path: Any, choices: Choices) -> Loaded:
    if choices.nodes is not None:
        raise GraphfieldError("a table of nodes cannot be joined on a cluster")
    files = parquet.files_in(path)
    rows = team.gather([team.run(0, parquet.count_rows, files)])[0]
    cuts = (np.arange(team.size + 1) * sum(rows) // team.size).tolist()
    for as_text in (False, True):  # ids are integers only if they are so in every part
        parts = team.each(_read, map(range, cuts, cuts[1:]), files, rows, choices, as_text)
        own_ids, reports, shortest = zip(*team.gather(team.each(_summary, parts)), strict=True)
        if len({type(ids) for ids in own_ids if len(ids)}) < 2:
            break
    ids = _united(own_ids)
    check_size(len(ids))
    tables = team.each(_renumbered, parts, team.put(ids))
    del parts, own_ids
    ranges = team.ranges(bounds_of(reduce(np.add, team.gather(team.each(_mentions, tables)))))
    pieces = [team.each(_touching, tables, own) for own in ranges]
    graphs = team.each_of(_built, pieces, ranges)
    shards, outlines = team.each(_strengths, graphs, min(shortest)), team.each(_outline, graphs)
    del tables, pieces, graphs  # so that the workers can free them
    indptr = bounds_of(row_sizes(team, outlines, ranges))
    loops = sum(report["self_loops_dropped"] for report in reports)
    merged = {
        "self_loops_dropped": loops,
        "repeats_merged": sum(rows) - loops - int(indptr[-1]) // 2,
    }
    chosen = reports[0]["weight"], reports[0]["length"]
    return Loaded(
        GraphOnCluster(ids, indptr, indptr, chosen=chosen, report=reports[0] | merged),
        shards,
        ranges,
    )


def _read(
    own: range, files: list[str], rows: list[int], choices: Choices, as_text: bool
) -> Contents:
    """With the weights and lengths checked, and under those names."""
    table, weight, length, report = parquet.read_rows(files, rows, own, choices, as_text=as_text)
    roles = {"weight": weight, "length": length}
    values = {role: checked_values(table, name, role) for role, name in roles.items() if name}
    loops = {"self_loops_dropped": int(np.count_nonzero(table.sources == table.targets))}
    return Contents(replace(table, attributes=values), None, None, report | loops)


def _summary(part: Contents) -> tuple[Ids, dict[str, Any], float]:
    lengths = part.table.attributes.get("length", np.empty(0))
    return part.table.ids, part.report, float(lengths.min(initial=np.inf))


def _united(parts: tuple[Ids, ...]) -> Ids:
    if all(isinstance(ids, np.ndarray) for ids in parts):
        merged: Array = np.sort(np.concatenate(parts), kind="stable")
        return np.asarray(merged[np.diff(merged, prepend=merged[:1] - 1) != 0])
    return merge_alike([str(name) for ids in parts for name in id_list(ids)])[0]


def _renumbered(part: Contents, ids: Ids) -> EdgeTable:
    table = part.table
    places = find_nodes(ids, table.ids).astype(np.int32)
    only_counted: Any = range(len(ids))
    return EdgeTable(only_counted, places[table.sources], places[table.targets], table.attributes)


def _mentions(table: EdgeTable) -> Array:
    counts = (
        np.bincount(ends, minlength=len(table.ids)) for ends in (table.sources, table.targets)
    )
    return np.add(*counts).astype(np.uint32)


def _touching(table: EdgeTable, own: range) -> EdgeTable:
    kept = np.logical_or(
        *((e >= own.start) & (e < own.stop) for e in (table.sources, table.targets))
    )
    values = {role: column[kept] for role, column in table.attributes.items()}
    return EdgeTable(table.ids, table.sources[kept], table.targets[kept], values)


def _built(pieces: list[EdgeTable], own: range) -> Graph:
    roles = pieces[0].attributes
    values = {role: np.concatenate([piece.attributes[role] for piece in pieces]) for role in roles}
    ends = [
        np.concatenate(part) for part in zip(*((p.sources, p.targets) for p in pieces), strict=True)
    ]
    weight, length = (role if role in roles else None for role in ("weight", "length"))
    return assemble(
        EdgeTable(pieces[0].ids, ends[0], ends[1], values), weight, length, {}, keep=False, own=own
    )


def _strengths(graph: Graph, shortest: float) -> Arcs:
    arcs = strengths_of(graph, shortest)
    is_bare = arcs.values is None and any(
        graph.chosen
    )  # here all are alike, but perhaps not elsewhere
    return arcs._replace(values=np.ones(len(arcs.indices))) if is_bare else arcs


def _outline(graph: Graph) -> Arcs:
    return Arcs(graph.indptr, np.empty(0, np.int32), None)
