"""Read an edge list."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from graphfield.errors import GraphfieldError
from graphfield.graph import EdgeTable, ids_at
from graphfield.io.attributes import Deferred, directions_in
from graphfield.io.columns import (
    IGNORE_WEIGHTS,
    Choices,
    Columns,
    choose_columns,
    distinct_names,
    is_optional,
    unnamed_columns,
)
from graphfield.io.contents import Contents
from graphfield.io.delimited import comments
from graphfield.io.delimited.cells import Cells, Shape, parse_block
from graphfield.io.delimited.column_types import typed_column
from graphfield.io.delimited.dialect import SEPARATOR_NAMES, find_separator, head_lines
from graphfield.io.delimited.header import (
    Top,
    is_number,
    plain,
    read_top,
)
from graphfield.io.delimited.integer_pairs import integer_pairs
from graphfield.io.delimited.networkx_data import data_as_column, has_networkx_data
from graphfield.io.delimited.other_tables import refuse_other_tables
from graphfield.io.numbering import number_columns, plain_integers, two_sets
from graphfield.io.source import Source
from graphfield.io.text import Block, read_blocks

# KONECT and SNAP say in their first comments what kind of graph follows.
_TWO_SETS = re.compile(rb"\s*% *bip\b")
_UNDIRECTED = re.compile(rb"\s*(% *sym|# *Undirected graph)\b")


@dataclass(frozen=True)
class _Plan:
    top: Top
    names: list[str]
    columns: Columns
    shape: Shape


def read(source: Source, choices: Choices, keep: bool) -> Contents:
    blocks = read_blocks(source)
    first = next(blocks)
    if has_networkx_data(head_lines(first)):
        weighted = b"'weight': " in first.data
        blocks = (data_as_column(block, weighted) for block in chain([first], blocks))
        first = next(blocks)
    plan = _plan(first, choices, keep)
    table = _read_body(chain([first.after(plan.top.body_begins)], blocks), plan, choices)
    if plan.top.doubtful and _first_edge_stands_alone(table):
        raise GraphfieldError(
            f"{first.file}: cannot tell whether the first row, {plan.top.rows[0][:2]}, is a header "
            "or an edge; pass header=True or False (--header or --no-header)"
        )
    weight, length = (_name(plan, at) for at in (plan.columns.weight, plan.columns.length))
    return Contents(_of_its_kind(table, first.data), weight, length, _report(plan))


def _of_its_kind(table: EdgeTable, opening: bytes) -> EdgeTable:
    """Edges run from source to target, unless the file says otherwise."""
    if _TWO_SETS.match(opening):
        sides = (np.unique(ends, return_inverse=True) for ends in (table.sources, table.targets))
        (lefts, sources), (rights, targets) = sides
        numbered = two_sets(ids_at(table.ids, lefts), sources, ids_at(table.ids, rights), targets)
        return EdgeTable(*numbered, table.attributes, directed=False)
    return replace(table, directed=directions_in(table.attributes, not _UNDIRECTED.match(opening)))


def _plan(first: Block, choices: Choices, keep: bool) -> _Plan:
    lines = head_lines(first)
    separator = find_separator(lines)
    if choices.comments is not False:
        lines = comments.without_remarks(lines, separator)
    weight = None if is_optional(choices.weight) else choices.weight
    chosen = {choices.source, choices.target, weight, choices.length} - {None}
    asked = {plain(str(name)) for name in chosen if not str(name).isdecimal()}
    top = read_top(lines, separator, choices.header, choices.comments is not False, asked)
    width = len(top.names) if top.names else max([2, *map(len, top.rows)])

    def holds_numbers(at: int) -> bool:
        cells = [row[at] for row in top.rows if at < len(row) and row[at]]
        return 2 * sum(map(is_number, cells)) >= len(cells) > 0

    names = top.names or unnamed_columns(width, holds_numbers(2))
    try:
        if choices.source is None:
            refuse_other_tables(top)
        columns = choose_columns(names, choices)
    except GraphfieldError as error:
        raise GraphfieldError(f"{first.file}: {error}") from None
    wanted = [columns.source, columns.target, columns.weight, columns.length]
    wanted += range(width) if keep else []
    shape = Shape(
        separator, width, [at for at in dict.fromkeys(wanted) if at is not None], bool(top.names)
    )
    return _Plan(top, names, columns, shape)


def _read_body(blocks: Iterator[Block], plan: _Plan, choices: Choices) -> EdgeTable:
    ends: tuple[list[Any], list[Any]] = [], []
    values: dict[int, list[Any]] = {at: [] for at in sorted(plan.shape.wanted[2:])}
    hashtag: GraphfieldError | None = None
    for block in blocks:
        if plan.shape.width == 2 and (pairs := integer_pairs(block.data, plan.shape.separator)):
            for blocks_of_end, at in zip(ends, plan.shape.wanted, strict=True):
                blocks_of_end += pairs[at]
            continue
        block = comments.without_line(block, plan.top.header_line)
        if choices.comments is None and not hashtag:
            hashtag = _doubt_about_comment(block, plan.shape)
        if choices.comments is not False:
            block = comments.without_comments(block, plan.shape.separator)
        cells = parse_block(block, plan.shape)
        for blocks_of_end, at, role in zip(
            ends, plan.shape.wanted, ("source", "target"), strict=False
        ):
            texts = cells.filled(at, f"{role} node")
            integers = plain_integers(texts)
            blocks_of_end.append(texts if integers is None else integers)
        _read_values(cells, plan.columns, values)
    ids, sources, targets = number_columns(*ends)
    if hashtag and (isinstance(ids, list) or not len(ids)):
        raise hashtag
    attributes = {
        title: np.concatenate(values.pop(at))
        if at in (plan.columns.weight, plan.columns.length)
        else partial(typed_column, values.pop(at), plan.shape.separator)
        for at, title in enumerate(distinct_names(plan.names))
        if at in values
    }
    return EdgeTable(ids, sources, targets, Deferred(attributes))


def _read_values(cells: Cells, columns: Columns, values: dict[int, list[Any]]) -> None:
    for at, blocks in values.items():
        if at == columns.weight:
            blocks.append(cells.numbers(at, "weight", IGNORE_WEIGHTS))
        elif at == columns.length:
            blocks.append(cells.numbers(at, "length"))
        else:
            blocks.append(cells.columns[at])


def _doubt_about_comment(block: Block, shape: Shape) -> GraphfieldError | None:
    line = comments.comment_like_an_edge(block, shape)
    if line is None:
        return None
    remedy = "pass comments=True or False (--comments or --no-comments)"
    return block.error(line, f"cannot tell whether this is a comment or an edge; {remedy}")


def _first_edge_stands_alone(table: EdgeTable) -> bool:
    ends = [table.sources[0], table.targets[0]]
    return not any(np.isin(later[1:], ends).any() for later in (table.sources, table.targets))


def _name(plan: _Plan, at: int | None) -> str | None:
    return None if at is None else distinct_names(plan.names)[at]


def _report(plan: _Plan) -> dict[str, Any]:
    names = plan.top.names or unnamed_columns(plan.shape.width, third_is_weight=False)
    return {
        "format": "edge list",
        "separator": SEPARATOR_NAMES[plan.shape.separator],
        "header": plan.top.names is not None,
        "title_rows": plan.top.title_rows,
        **{role: None if at is None else names[at] for role, at in vars(plan.columns).items()},
    }
