"""Join a table that has a row for each node to a graph: its attributes, and nodes without edges."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from graphfield.errors import GraphfieldError
from graphfield.graph import Ids, id_list
from graphfield.io.attributes import Rows, rows_of, values_of
from graphfield.io.columns import distinct_names
from graphfield.io.contents import Contents
from graphfield.io.delimited.column_types import typed_column
from graphfield.io.delimited.header import is_number, plain
from graphfield.io.delimited.node_rows import NodeRows
from graphfield.io.numbering import number_names
from graphfield.io.source import Source
from graphfield.io.spelling import NO_MATCH, Directory, match_nodes, unguard_formula

_ID_NAMES = ("id", "nodeid", "node", "key", "vertex", "name", "sharedname", "nodename", "label")
_ROW_NUMBERS = ("column1", "unnamed0", "index", "indexlevel0")
_ROWS_TRIED, _COLUMNS_TRIED = 2000, 12


class NodeTable(NamedTuple):
    file: str
    id_column: str
    names: list[str]  # of its nodes
    columns: dict[str, Any]


def delimited_nodes(source: Source, ids: Ids) -> NodeTable:
    """The first row is a header, unless it begins with a node, or there is nothing to name."""
    directory = Directory(ids)

    def is_header(cells: list[str]) -> bool:
        is_node = directory.find(cells[:1])[0][0] != NO_MATCH
        return not is_node and (len(cells) > 1 or plain(cells[0]) in (*_ID_NAMES, "nodes", "ids"))

    table = NodeRows(source, bool, is_header)
    blocks = table.read(0, list(range(1, table.width)), lambda cells: cells.columns)[1]
    titles = distinct_names(table.names or ["id", *[""] * (table.width - 1)])
    texts = {title: [block[at] for block in blocks] for at, title in enumerate(titles)}

    def spelled(title: str) -> list[str]:
        return [unguard_formula(cell) for block in texts[title] for cell in block.to_pylist()]

    title, names = _id_column(source, titles, spelled, ids, directory)
    if table.names and plain(title) not in _ID_NAMES and _recurs(table.names, blocks[0]):
        raise source.error(f"cannot tell whether {table.names} is a header; add one with id in it")
    del texts[title]
    columns = {title: typed_column(cells, table.separator) for title, cells in texts.items()}
    return NodeTable(source.name, title, names, columns)


def _recurs(names: list[str], columns: dict[int, Any]) -> bool:
    """Whether a supposed header holds what its columns hold."""
    return any(
        is_number(name) or name in columns[at][:200].to_pylist()
        for at, name in enumerate(names)
        if name
    )


def typed_nodes(source: Source, columns: dict[str, Any], ids: Ids) -> NodeTable:
    def spelled(title: str) -> list[str]:
        return ["" if cell is None else str(cell) for cell in values_of(columns[title])]

    title, names = _id_column(source, list(columns), spelled, ids, Directory(ids))
    return NodeTable(source.name, title, names, {t: c for t, c in columns.items() if t != title})


def _id_column(
    source: Source, titles: list[str], spelled: Any, ids: Ids, directory: Directory
) -> tuple[str, list[str]]:
    """The column that fits best. In a tie, one called id or the like wins, and row numbers lose."""
    likely = [title for name in _ID_NAMES for title in titles if plain(title) == name]
    likely += [title for title in titles if plain(title).endswith("id")]
    others = titles[: 1 if likely else _COLUMNS_TRIED]
    likely += sorted(others, key=lambda title: plain(title) in _ROW_NUMBERS)
    if not likely:
        raise source.error("the table has no columns")
    names = {title: spelled(title) for title in dict.fromkeys(likely)}
    for title, cells in names.items():
        if isinstance(ids, np.ndarray) and all(cell.endswith(".0") for cell in cells):
            names[title] = [cell[:-2] for cell in cells]

    def matches(title: str) -> int:
        tried = names[title][:: 1 + len(names[title]) // _ROWS_TRIED]
        return len(set(directory.find(tried)[0].tolist()) - {NO_MATCH})

    # A column that is called id may list nodes without edges, so another must do far better.
    best = max(names, key=lambda title: matches(title) * (1 + 3 * (plain(title) in _ID_NAMES)))
    if "" in names[best]:
        raise source.error(f"node {names[best].index('') + 1:,} of the table has no {best}")
    return best, names[best]


def with_node_table(contents: Contents, nodes: NodeTable) -> Contents:
    table, known = contents.table, len(contents.table.ids)
    places = match_nodes(table.ids, nodes.names, nodes.file)
    is_new = places == NO_MATCH
    new: dict[str, int] = {}
    for at in np.flatnonzero(is_new).tolist():
        places[at] = known + new.setdefault(nodes.names[at], len(new))
    rows = [*rows_of(table.node_attributes, known), *({} for _ in new)]
    listed: dict[int, Any] = {}
    for name, place, row in zip(
        nodes.names, places.tolist(), rows_of(nodes.columns, len(places)), strict=True
    ):
        if listed.setdefault(place, row) != row:
            raise GraphfieldError(f"{nodes.file} has two different rows for the node {name!r}")
        rows[place].update(row)
    ids, ranks = table.ids, np.arange(known, dtype=np.int32)
    if new and isinstance(ids, np.ndarray):
        ids, ranks = number_names([*map(str, id_list(ids)), *new])
    elif new:
        ids, ranks = [*ids, *new], np.arange(len(rows), dtype=np.int32)
    order, positions = np.argsort(ranks), table.positions
    if positions is not None:
        positions = np.vstack([positions, np.full((len(new), 3), np.nan)])[order]
    table = replace(
        table,
        ids=ids,
        sources=ranks[table.sources],
        targets=ranks[table.targets],
        node_attributes=Rows([rows[place] for place in order.tolist()]),
        positions=None if {"x", "y"} <= set(map(plain, nodes.columns)) else positions,
        original=None,
    )
    report = {
        "node_table": nodes.file,
        "node_ids": nodes.id_column,
        "nodes_without_edges_added": len(new),
    }
    return contents._replace(table=table, report=contents.report | report)
