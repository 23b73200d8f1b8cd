"""Read an edge list."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError
from graphfield.graph import EdgeTable, Graph
from graphfield.io.assembly import assemble
from graphfield.io.columns import (
    IGNORE_WEIGHTS,
    Choices,
    Columns,
    choose_columns,
    is_optional,
    unnamed_columns,
)
from graphfield.io.delimited import comments
from graphfield.io.delimited.cells import Cells, Shape, parse_block
from graphfield.io.delimited.dialect import SEPARATOR_NAMES, find_separator, head_lines
from graphfield.io.delimited.header import Top, is_number, plain, read_top
from graphfield.io.delimited.networkx_data import data_as_column, has_networkx_data
from graphfield.io.numbering import number_columns, plain_integers
from graphfield.io.text import Block, PathLike, read_blocks

_OTHER_FORMATS = re.compile(
    rb'\s*(%%MatrixMarket|<\?xml|<graphml|<gexf|\{\s*"|\[\s*[\[{]|\*vertices\s|\*network\s'
    rb'|(strict\s+)?(di)?graph\s*("[^"\n]*"|\w*)\s*\{|(creator\s[^\n]*\s*)?graph\s*\[)',
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Plan:
    top: Top
    names: list[str]
    columns: Columns
    shape: Shape


def read_edge_list(path: PathLike, choices: Choices, *, keep: bool) -> Graph:
    """`keep` stores the columns of numbers in the graph, so that a layout can choose another."""
    blocks = read_blocks(path)
    first = next(blocks, Block(b"", str(path), 1))
    if _OTHER_FORMATS.match(first.data[:4096]):
        raise GraphfieldError(f"{first.file} is not an edge list, the only format that can be read")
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
    return assemble(table, weight, length, _report(plan), keep=keep)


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
        columns = choose_columns(names, choices)
    except GraphfieldError as error:
        raise GraphfieldError(f"{first.file}: {error}") from None
    wanted = [columns.source, columns.target, columns.weight, columns.length]
    wanted += [at for at in range(width) if keep and holds_numbers(at)]
    shape = Shape(
        separator, width, [at for at in dict.fromkeys(wanted) if at is not None], bool(top.names)
    )
    return _Plan(top, names, columns, shape)


def _read_body(blocks: Iterator[Block], plan: _Plan, choices: Choices) -> EdgeTable:
    ends: tuple[list[Any], list[Any]] = [], []
    values: dict[int, list[Array]] = {at: [] for at in plan.shape.wanted[2:]}
    hashtag: GraphfieldError | None = None
    for block in blocks:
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
    attributes = {plan.names[at]: np.concatenate(values.pop(at)) for at in reversed(list(values))}
    return EdgeTable(ids, sources, targets, dict(reversed(attributes.items())))


def _read_values(cells: Cells, columns: Columns, values: dict[int, list[Array]]) -> None:
    for at in list(values):
        if at == columns.weight:
            values[at].append(cells.numbers(at, "weight", IGNORE_WEIGHTS))
        elif at == columns.length:
            values[at].append(cells.numbers(at, "length"))
        else:
            try:
                values[at].append(cells.numbers(at, "value"))
            except GraphfieldError:
                del values[at]  # not a column of numbers after all, and nobody asked for it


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
    return None if at is None else plan.names[at]


def _report(plan: _Plan) -> dict[str, Any]:
    names = plan.top.names or unnamed_columns(plan.shape.width, third_is_weight=False)
    return {
        "format": "edge list",
        "separator": SEPARATOR_NAMES[plan.shape.separator],
        "header": plan.top.names is not None,
        "title_rows": plan.top.title_rows,
        **{role: None if at is None else names[at] for role, at in vars(plan.columns).items()},
    }
